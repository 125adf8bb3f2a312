use serde_json::{Value, json};

use super::llvm::{self, number};
use super::{check_samples, vendor_text};
use crate::harness::*;

check_samples! {
    agrees_with_llvm {
        code_object_v2: "v2-gfx803.hsaco",
        code_object_v3: "v3-gfx906.hsaco",
        code_object_v4: "v4-gfx908.hsaco",
        code_object_v5: "v5-gfx90a.hsaco",
        code_object_v6: "v6-gfx1201.hsaco",
        opencl_kernels: "v4-gfx1030-opencl.hsaco",
        wave64_on_rdna: "v5-gfx1030-wave64.hsaco",
        descriptors_that_llvm_refuses: "v5-gfx1100-clang19.hsaco",
        generic_target: "v6-gfx11-generic.hsaco",
        gfx1250: "v6-gfx1250.hsaco",
        with_lines: "lines-gfx942.hsaco",
        preloaded_arguments: "v6-gfx942-preload.hsaco",
        two_metadata_notes: "two-notes-gfx1100.hsaco",
        unlinked_code_object: "unlinked-gfx1100.o",
        handwritten_code_object: "hand-gfx942.co",
        pal_shaders: "pal-gfx1030.elf",
        mesa_shaders: "mesa-gfx900.elf",
        plain_bundle: "plain.hipfb",
        compressed_bundle_v1: "ccob1.hipfb",
        compressed_bundle_v2: "ccob2.hipfb",
        compressed_bundle_v3: "ccob3.hipfb",
        zlib_bundle: "ccob2-zlib.hipfb",
        bundle_with_spirv: "spirv.hipfb",
        new_triple_spelling: "new-spelling.hipfb",
        host_object: "host.o",
        windows_object: "host-coff.obj",
        library_of_plain_bundles: "libtwo.so",
        library_of_compressed_bundles: "libtwo-zstd.so",
        windows_library: "two.dll",
        bitcode_in_sections: "rdc.o",
        bitcode_in_offload_records: "newdriver.o",
        openmp_library: "libopenmp.so",
    }
    agrees_with_the_compilers_comments {
        cdna_assembly: "v5-gfx90a.s",
        rdna_assembly: "v6-gfx1201.s",
    }
}

fn report(sample: &str) -> Value {
    Input::sample(&format!("amd/{sample}")).report()
}

fn having(list: &Value, field: &str, value: impl Into<Value>) -> Value {
    let value = value.into();
    rows(list).iter().filter(|row| row[field] == value).cloned().collect()
}

fn agrees_with_llvm(sample: &str) {
    let (report, text) = (report(sample), vendor_text("amd", sample));
    let (objects, images) = (&report["objects"], llvm::images(&text));
    assert!(!images.is_empty());
    assert_eq!(report["coverage"]["discovery"], "complete");
    assert_eq!(rows(&having(objects, "kind", "amdgpu")).len(), images.len());
    assert_eq!(rows(&having(objects, "kind", "host")).len(), text.matches("== entry host-").count());
    assert_has(&having(objects, "kind", "hip-bundle"), json!(llvm::compressed_bundles(&text)));
    for image in images {
        let object = find(objects, json!({"sha256": image.sha256}));
        assert_has(object, image.object);
        assert_has(&having(&report["kernels"], "object_id", object["id"].clone()), json!(image.kernels));
    }
}

fn agrees_with_the_compilers_comments(sample: &str) {
    let kernel = |text: &str| {
        let vgpr = number(text, "; TotalNumVgprs:").or(number(text, "; NumVgprs:"));
        json!({
            "registers": {"vgpr": vgpr, "sgpr": number(text, "; TotalNumSgprs:")},
            "private_bytes": number(text, "; ScratchSize:"),
            "shared_bytes": number(text, "; LDSByteSize:"),
        })
    };
    let text = vendor_text("amd", sample);
    let own_comments = text.split("; Kernel info:").skip(1).filter_map(|rest| rest.split("; Function info:").next());
    assert_has(&report(sample)["kernels"], own_comments.map(kernel).collect());
}

#[test]
fn a_bare_image_has_its_features_in_its_target() {
    for (sample, target) in [
        ("v2-gfx803.hsaco", "gfx803"),
        ("v4-gfx908.hsaco", "gfx908:sramecc+:xnack-"),
        ("v5-gfx90a.hsaco", "gfx90a:xnack+"),
        ("v6-gfx11-generic.hsaco", "gfx11-generic"),
        ("hand-gfx942.co", "gfx942"),
    ] {
        assert_has(&report(sample)["targets"], json!([{"target": target}]));
    }
}

#[test]
fn every_compressed_bundle_decodes_to_the_plain_one() {
    let plain = sha256(Input::sample("amd/plain.hipfb").bytes());
    for sample in ["ccob1.hipfb", "ccob2.hipfb", "ccob2-zlib.hipfb", "ccob3.hipfb"] {
        let report = report(sample);
        assert_has(&report["objects"][0], json!({"kind": "hip-bundle", "sha256": plain}));
        assert_eq!(column(&report["targets"], "encoded_bytes"), json!([null, null]), "images share one stream");
    }
}

#[test]
fn each_bundle_of_a_library_has_its_own_targets() {
    let expected = json!({
        "units": [{}, {}],
        "targets": [{"target": "gfx942", "object_count": 2}, {"target": "gfx1100", "object_count": 1}],
    });
    assert_has(&report("libtwo-zstd.so"), expected);
}

#[test]
fn a_new_triple_spelling_is_no_conflict() {
    let report = report("new-spelling.hipfb");
    assert_eq!(find(&report["objects"], json!({"kind": "amdgpu"}))["target_consistency"], "consistent");
}

#[test]
fn v2_arguments_are_laid_out_by_their_alignment() {
    let offsets = |sample| column(&find(&report(sample)["kernels"], json!({"name": "shift"}))["parameters"], "offset");
    assert_eq!(offsets("v2-gfx803.hsaco"), offsets("v3-gfx906.hsaco"));
}

#[test]
fn a_symbol_of_size_zero_still_has_code() {
    assert!(report("hand-gfx942.co")["kernels"][0]["code_bytes"].as_u64() > Some(0));
}
