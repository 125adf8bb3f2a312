use serde_json::{Value, json};

use crate::build::bundle::{Entry as BundleEntry, bundle};
use crate::build::code_object::{CodeObject, GFX900, Metadata, note};
use crate::build::cubin::Cubin;
use crate::build::elf::Elf;
use crate::build::fatbin::{Entry, FAMILY, fatbin};
use crate::build::ptx::Ptx;
use crate::harness::*;

const GFX906: &str = "amdgcn-amd-amdhsa--gfx906";

fn report_of_notes(notes: impl Into<Vec<Metadata>>) -> Value {
    Input::new(CodeObject::with_notes(notes).bytes()).report()
}

#[test]
fn other_spellings_of_a_target_are_consistent() {
    let file = fatbin(&[
        Entry::ptx(80, &Ptx { target: "compute_80", ..Ptx::default() }),
        Entry::ptx(100, &Ptx { target: "sm_100f", ..Ptx::default() }).with(FAMILY),
    ]);
    let objects = json!([
        {"target": "sm_80", "payload_target": "compute_80", "target_consistency": "consistent"},
        {"target": "sm_100f", "payload_target": "sm_100f", "target_consistency": "consistent"},
    ]);
    assert_has(&Input::new(file).report()["objects"], objects);
}

#[test]
fn bare_ptx_keeps_its_own_spelling() {
    let input = Input::new(Ptx { target: "compute_80", ..Ptx::default() }.text());
    assert_has(&input.report(), json!({"format": "ptx", "objects": [{"target": "compute_80"}]}));
    assert_eq!(input.run("kernels --json --target sm_80").json()["total"], 1);
}

#[test]
fn an_image_for_another_target_than_its_container_says_is_a_conflict() {
    let amd = CodeObject::with_notes([Metadata::new("kernel", "amdgpu9.00-amd-amdhsa--gfx900")]).bytes();
    for (file, target, payload_target) in [
        (fatbin(&[Entry::cubin(80, Cubin::default().bytes())]), "sm_80", "sm_90"),
        (
            bundle(&[BundleEntry::new("hipv4-amdgpu11.00-amd-amdhsa--gfx1100", amd)]),
            "gfx1100",
            "amdgpu9.00-amd-amdhsa--gfx900",
        ),
    ] {
        let expected = json!({
            "objects": [{"payload_target": payload_target, "target_consistency": "conflict", "inspection": "partial"}],
            "kernels": [{"name": "kernel", "target": target}],
        });
        assert_has(&Input::new(file).report(), expected);
    }
}

#[test]
fn an_old_style_target_id_selects_its_entry_alone() {
    let with_xnack = CodeObject { flags: 0x72f, ..CodeObject::with_notes([Metadata::new("kernel", Value::Null)]) };
    let input = Input::new(bundle(&[
        BundleEntry::new("hip-amdgcn-amd-amdhsa--gfx906+xnack", with_xnack.bytes()),
        BundleEntry::new("hip-amdgcn-amd-amdhsa--gfx900", CodeObject::default().bytes()),
    ]));
    let expected = json!({
        "selection": {"targets": ["gfx906+xnack"]},
        "objects": [{"inspection": "complete"}, {"inspection": "not-selected"}],
        "kernels": [{"name": "kernel"}],
        "coverage": {"discovery": "complete", "payloads": "complete"},
    });
    assert_has(&input.report_with("--target gfx906+xnack"), expected);
}

#[test]
fn cubin_flags_that_name_no_target_are_not_guessed_at() {
    let input = Input::new(Elf { flags: 0x0601_6402, ..Cubin::default().elf() }.bytes());
    let expected = json!({
        "objects": [{"target": null, "cuda_target_header": {"os_abi": 0x41, "flags": "0x06016402"}}],
        "targets": [],
        "coverage": {"discovery": "partial"},
    });
    assert_has(&input.report(), expected);
    assert_eq!(input.run("--json").json()["coverage"]["discovery"], "partial");
    assert_mentions(input.run("").text(), &["partly read", "target"]);
}

#[test]
fn notes_that_disagree_with_each_other_are_each_kept() {
    let report = report_of_notes([Metadata::new("first", GFX900), Metadata::new("second", GFX906)]);
    let notes = json!([{"target": GFX900, "target_state": "declared"}, {"target": GFX906, "target_state": "declared"}]);
    let object = json!({"target": null, "payload_target": null, "amd_target_metadata": {"notes": notes}});
    assert_has(&report, json!({"objects": [object], "kernels": [{"name": "first"}, {"name": "second"}]}));
    let locations = column(&report["objects"][0]["amd_target_metadata"]["notes"], "location");
    assert!(locations[0]["offset"].as_u64() < locations[1]["offset"].as_u64(), "{locations}");
}

#[test]
fn a_note_that_disagrees_with_the_header_leaves_the_target_unknown() {
    let metadata = json!({"flags": "0x0000012c", "processor": "gfx900", "notes": [{"target": GFX906}]});
    let object = json!({"target": null, "payload_target": null, "amd_target_metadata": metadata});
    let report = report_of_notes([Metadata::new("kernel", GFX906)]);
    assert_has(&report, json!({"objects": [object], "kernels": [{"name": "kernel"}]}));
}

#[test]
fn equal_notes_give_their_target() {
    let report = report_of_notes([Metadata::new("first", GFX900), Metadata::new("second", GFX900)]);
    let object = json!({"payload_target": GFX900, "inspection": "complete"});
    assert_has(&report, json!({"objects": [object], "targets": [{"target": "gfx900", "kernel_count": 2}]}));
}

#[test]
fn a_note_without_a_target_leaves_it_to_the_header() {
    let metadata = json!({"note_coverage": "complete", "notes": [{"target": null, "target_state": "absent"}]});
    let report = report_of_notes([Metadata::new("kernel", Value::Null)]);
    assert_has(&report["objects"], json!([{"target": "gfx900", "amd_target_metadata": metadata}]));
}

#[test]
fn a_number_is_not_a_target() {
    let metadata = json!({"note_coverage": "partial", "notes": [{"target": null, "target_state": "invalid"}]});
    let report = report_of_notes([Metadata::new("kernel", 900)]);
    assert_has(&report["objects"], json!([{"target": null, "payload_target": null, "amd_target_metadata": metadata}]));
}

#[test]
fn kernels_before_an_unreadable_note_are_kept() {
    let unreadable = note("AMD", 10, b"\xff\xfe{[ not YAML".into());
    for (after_notes, is_malformed) in [(unreadable, false), (vec![1, 2, 3], true)] {
        let report = Input::new(CodeObject { after_notes, ..CodeObject::default() }.bytes()).report();
        let object = json!({"amd_target_metadata": {"note_coverage": "partial"}});
        let coverage = json!({"payloads": "partial"});
        assert_has(&report, json!({"objects": [object], "kernels": [{"name": "kernel"}], "coverage": coverage}));
        assert!(!is_malformed || report["objects"][0]["inspection"] == "malformed", "{}", report["objects"]);
    }
}

#[test]
fn the_flags_of_a_host_image_are_not_read_as_amd_flags() {
    let host = Elf { flags: 0x12c, ..Elf::host([]) };
    let report = Input::new(bundle(&[BundleEntry::new("hipv4-amdgcn-amd-amdhsa--", host.bytes())])).report();
    let object = json!({
        "inspection": "malformed",
        "target": null,
        "payload_target": null,
        "target_consistency": "unknown",
        "amd_target_metadata": null,
    });
    assert_has(&report, json!({"objects": [object], "targets": []}));
}
