use serde_json::json;

use crate::build::bundle::{self, Entry, GFX900, Version, bundle};
use crate::build::code_object::CodeObject;
use crate::build::cubin::Cubin;
use crate::build::elf::{Elf, PROGBITS, Section, with_section_table_past_the_end};
use crate::build::fatbin::{self, ZLIB, ZSTD, fatbin, ptx_and_cubin};
use crate::build::pe::Pe;
use crate::build::ptx::Ptx;
use crate::harness::*;

#[test]
fn a_compressed_fatbin_gives_its_images_kernels_and_targets() {
    for (codec, name) in [(ZSTD, "zstd"), (ZLIB, "zlib")] {
        let (input, text) = (Input::new(ptx_and_cubin(codec)), Ptx::default().text());
        let kernel = json!({"name": "kernel", "parameter_count": 2, "parameter_bytes": 12});
        let expected = json!({
            "format_version": 1,
            "artifact": {"file_size": input.bytes().len(), "sha256": sha256(input.bytes())},
            "format": "cuda-fatbin",
            "coverage": {"discovery": "complete", "payloads": "complete"},
            "units": [{"relocatable": false}],
            "objects": [
                {"kind": "ptx", "compression": name, "inspection": "complete", "sha256": sha256(&text)},
                {"kind": "cubin", "compression": name, "sha256": sha256(Cubin::default().bytes())},
            ],
            "kernels": [kernel, kernel],
            "targets": [{"target": "sm_80", "kernel_count": 1}, {"target": "sm_90", "kernel_count": 1}],
            "ptx_artifacts": [{"sha256": sha256(&text), "byte_length": text.len()}],
        });
        assert_has(&input.report(), expected);
    }
}

#[test]
fn an_inventory_lists_images_without_reading_them() {
    let object = json!({"inspection": "inventory", "sha256": null});
    let target = json!({"kernel_count": 0, "kernel_coverage": "not-requested"});
    let expected = json!({
        "analysis": "inventory",
        "coverage": {"discovery": "complete", "payloads": "not-requested"},
        "objects": [object, object],
        "targets": [target, target],
        "kernels": [],
    });
    assert_has(&Input::new(ptx_and_cubin(ZSTD)).report_with("--analysis inventory"), expected);
}

#[test]
fn a_compressed_bundle_does_not_end_at_its_own_magic() {
    let plain = bundle(&[Entry::host(), Entry::new(GFX900, "before CCOB after")]);
    for version in [Version::One, Version::Two] {
        let file = bundle::compressed(version, &plain);
        let report = Input::new(&file).report_with("--analysis inventory");
        let (header, parent) = (version.header_bytes(), &report["objects"][0]["id"]);
        let objects = json!([
            {
                "kind": "hip-bundle",
                "compression": "zlib",
                "location": {"container_id": null, "offset": header, "size": file.len() - header},
                "decoded_size": plain.len(),
                "sha256": sha256(&plain),
            },
            {"kind": "host", "parent_id": parent, "inspection": "complete"},
            {"kind": "amdgpu", "parent_id": parent, "target": "gfx900", "location": {"container_id": parent}},
        ]);
        assert_has(&report, json!({"objects": objects, "coverage": {"discovery": "complete"}}));
    }
}

#[test]
fn bitcode_in_a_bundle_is_listed_but_unsupported() {
    let bitcode = b"BC\xc0\xde and the rest of a module";
    let input = Input::new(bundle(&[Entry::new(GFX900, bitcode)]));
    assert_has(&input.report_with("--analysis inventory"), json!({"objects": [{"inspection": "inventory"}]}));

    let report = input.report();
    let object = json!({"kind": "amdgpu", "inspection": "unsupported", "sha256": sha256(bitcode)});
    assert_has(&report, json!({"objects": [object], "coverage": {"payloads": "partial"}}));
    assert_mentions(&report["objects"][0]["limitations"], &["bitcode", "validity", "inner target", "not checked"]);
}

#[test]
fn an_image_whose_section_table_is_past_its_end_is_malformed() {
    let image = with_section_table_past_the_end(CodeObject::default().bytes());
    let report = Input::new(bundle(&[Entry::new(GFX900, image)])).report();
    let expected =
        json!({"objects": [{"inspection": "malformed"}], "kernels": [], "coverage": {"payloads": "partial"}});
    assert_has(&report, expected);
}

#[test]
fn damage_stays_in_its_own_image() {
    let good = || fatbin::Entry::cubin(90, Cubin::default().bytes());
    let bad = fatbin::Entry::cubin(90, with_section_table_past_the_end(Cubin::default().bytes()));
    let report = Input::new(fatbin(&[good(), bad, good()])).report();
    assert_eq!(column(&report["objects"], "inspection"), json!(["complete", "malformed", "complete"]));
    assert_has(&report["targets"], json!([{"object_count": 3, "kernel_count": 2, "kernel_coverage": "partial"}]));
}

#[test]
fn a_read_never_leaves_its_section() {
    for count_in_next_section in [0u64, 1] {
        let host = Elf::host([
            Section::new(".hip_fatbin", PROGBITS, bundle::MAGIC.into()),
            Section::new(".data", PROGBITS, [count_in_next_section, 0, 0, 0].map(u64::to_le_bytes).concat()),
        ]);
        let expected = json!({
            "objects": [{"kind": "native-section", "inspection": "malformed", "location": {"size": 24}}],
            "coverage": {"discovery": "partial", "payloads": "partial"},
        });
        assert_has(&Input::new(host.bytes()).report(), expected);
    }
}

#[test]
fn a_bundle_of_no_entries_is_a_complete_section() {
    let host = Elf::host([Section::new(".hip_fatbin", PROGBITS, bundle(&[]))]);
    let expected = json!({
        "objects": [{"kind": "native-section", "inspection": "complete", "location": {"size": 32}}],
        "coverage": {"discovery": "complete", "payloads": "complete"},
    });
    assert_has(&Input::new(host.bytes()).report(), expected);
}

#[test]
fn a_host_that_is_cut_off_is_scanned_and_partial() {
    let mut host = Elf::host([Section::new(".nv_fatbin", PROGBITS, ptx_and_cubin(ZSTD))]).bytes();
    host.truncate(host.len() - 3 * 64);
    assert_has(&Input::new(host).report(), json!({"kernels": [{}, {}], "coverage": {"discovery": "partial"}}));
}

#[test]
fn a_host_with_no_gpu_code_is_a_complete_answer() {
    let input = Input::new(Elf::host([Section::new(".text", PROGBITS, vec![0x90; 64])]).bytes());
    let coverage = json!({"discovery": "complete", "payloads": "complete"});
    assert_has(&input.report(), json!({"format": "elf", "objects": [], "coverage": coverage}));
    assert_mentions(input.run("--strict").text(), &["No GPU code"]);
}

#[test]
fn a_dos_program_is_not_taken_for_a_pe_image() {
    let pe = Pe::new(".nv_fatb", ptx_and_cubin(ZSTD));
    let object = json!({"inspection": "complete", "location": {"section_name": ".nv_fatb"}});
    assert_has(&Input::new(pe.bytes()).report(), json!({"format": "pe", "objects": [object, object]}));

    let dos = Input::new(Pe { dos_relocation_offset: 60, ..pe }.bytes());
    let error = dos.run("report").error(1, "target_unavailable");
    assert_mentions(&error["message"], &["MZ header declares no PE image"]);
}
