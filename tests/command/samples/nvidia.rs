use serde_json::{Value, json};

use super::cuobjdump::{self, Image};
use super::{check_samples, vendor_text};
use crate::harness::*;

check_samples! {
    agrees_with_cuobjdump {
        library_before_a_release: "before.so",
        library_after_a_release: "after.so",
        library_of_two_modules: "libdemo.so",
        device_linked_library: "librdc.so",
        static_library: "libdemo.a",
        host_object: "kernels.o",
        relocatable_caller: "rdc_caller.o",
        relocatable_callee: "rdc_callee.o",
        link_time_optimized_object: "tiny_lto.o",
        windows_library: "windows.dll",
        windows_object: "windows.obj",
        plain_fatbin: "kernels_plain.fatbin",
        lz4_fatbin: "kernels_lz4.fatbin",
        zstd_fatbin: "features_zstd.fatbin",
        fatbin_with_groups: "tiny_concat.fatbin",
        abi_7_cubin: "kernels_sm80_abi7.cubin",
        abi_8_cubin: "kernels_sm90_abi8.cubin",
        cubin_with_line_tables: "features_sm86_lineinfo.cubin",
        cubin_with_unusual_parameters: "layout_sm90.cubin",
        suffix_in_abi_7_flags: "features_sm90a_abi7.cubin",
        suffix_in_abi_8_flags: "tiny_sm100a_cuda129.cubin",
        suffix_in_an_attribute: "tiny_sm120a.cubin",
    }
    agrees_but_for_the_family_suffix {
        suffix_in_the_tool_note: "features_sm100f.cubin",
    }
    agrees_but_for_the_loose_ptx {
        code_kept_as_data: "embedded.so",
    }
    agrees_with_its_assembled_cubin {
        compiled_ptx: "kernels_sm80.ptx",
        ptx_with_line_information: "features_sm90_lineinfo.ptx",
        handwritten_ptx: "layout_sm90.ptx",
    }
}

fn report(sample: &str) -> Value {
    Input::sample(&format!("nvidia/{sample}")).report()
}

fn vendor_images(sample: &str) -> Vec<Image> {
    cuobjdump::images(&vendor_text("nvidia", sample))
}

fn agrees_with_cuobjdump(sample: &str) {
    compare(&report(sample), &vendor_images(sample));
}

/// For a bare cubin, cuobjdump names the target only in `-lelf`, which drops the `f`.
fn agrees_but_for_the_family_suffix(sample: &str) {
    let mut images = vendor_images(sample);
    images[0].target.push('f');
    compare(&report(sample), &images);
}

/// cuobjdump was given each blob on its own, and does not read bare PTX.
fn agrees_but_for_the_loose_ptx(sample: &str) {
    let mut images = vendor_images(sample);
    images.push(Image { kind: "ptx", target: "sm_75".into(), ..Image::default() });
    compare(&report(sample), &images);
}

fn agrees_with_its_assembled_cubin(sample: &str) {
    let (report, images) = (report(sample), vendor_images(sample));
    assert_has(&report["objects"], json!([{"kind": "ptx", "target": images[0].target, "inspection": "complete"}]));
    assert_eq!(rows(&report["kernels"]).len(), images[0].kernels.len());
    for kernel in &images[0].kernels {
        let expected = json!({"parameters": kernel.parameters.as_ref().unwrap(), "registers": {"physical": null}});
        assert_has(find(&report["kernels"], json!({"name": kernel.name})), expected);
    }
}

fn compare(report: &Value, images: &[Image]) {
    let is_image = |object: &&Value| object["kind"] != "cuda-group" && object["kind"] != "member";
    let mut objects: Vec<&Value> = rows(&report["objects"]).iter().filter(is_image).collect();
    // cuobjdump prints the linked section first, wherever it is in the file.
    objects.sort_by_key(|object| object["relocatable"] == true);
    assert_eq!(objects.len(), images.len());
    assert_eq!(report["coverage"]["discovery"], "complete");
    for (object, image) in objects.into_iter().zip(images) {
        let inspection = if image.kind == "lto-ir" { "unsupported" } else { "complete" };
        let expected = json!({"kind": image.kind, "target": image.target, "member": image.member});
        assert_has(object, expected);
        assert_eq!(object["inspection"], inspection);
        if let Some(is_compressed) = image.is_compressed {
            assert_eq!(object["compression"] != "none", is_compressed, "{object}");
        }
        match (image.kind, &image.version) {
            ("ptx", Some(version)) => assert_eq!(object["producer"]["ptx_isa"], *version),
            ("cubin", _) => compare_kernels(report, object, image),
            _ => {}
        }
    }
}

fn compare_kernels(report: &Value, object: &Value, image: &Image) {
    let own = rows(&report["kernels"]).iter().filter(|kernel| kernel["object_id"] == object["id"]);
    let kernels: Value = own.cloned().collect();
    assert_eq!(rows(&kernels).len(), image.kernels.len(), "{object}");
    let is_linked = object["location"]["section_name"] != "__nv_relfatbin";
    let architecture: u32 = image.target.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap();
    for kernel in &image.kernels {
        let reserved = if is_linked && architecture >= 90 && kernel.shared > 0 { 1024 } else { 0 };
        let mut expected = json!({
            "target": image.target,
            "relocatable": !is_linked,
            "registers": {"physical": kernel.registers},
            "shared_bytes": kernel.shared,
            "reserved_shared_bytes": reserved,
            "constant_banks": kernel.banks,
        });
        // Before linking, cuobjdump's STACK is 0 and the report has the frame instead.
        if is_linked {
            expected["private_bytes"] = json!(kernel.stack);
        }
        if let Some(parameters) = &kernel.parameters {
            expected["parameters"] = json!(parameters);
            expected["parameter_count"] = json!(parameters.len());
        }
        assert_has(find(&kernels, json!({"name": kernel.name})), expected);
    }
}

#[track_caller]
fn assert_kernel(report: &Value, name: &str, expected: Value) {
    assert_has(find(&report["kernels"], json!({"name": name})), expected);
}

#[test]
fn spills_are_counted_from_annotations_and_never_from_the_stack() {
    let annotated = report("kernels_sm90_abi8.cubin");
    assert_kernel(&annotated, "spills", json!({"spills": {"instructions": 26}, "max_threads": 1024}));
    assert_kernel(&annotated, "stack_array", json!({"spills": {"instructions": 0}, "max_threads": null}));
    let older = report("kernels_sm80_abi7.cubin");
    assert_kernel(&older, "spills", json!({"spills": {"instructions": null}}));
    assert_kernel(&older, "saxpy", json!({"spills": {"instructions": 0}}));
}

#[test]
fn barriers_and_names_are_read_in_both_abis() {
    for sample in ["kernels_sm80_abi7.cubin", "kernels_sm90_abi8.cubin"] {
        let report = report(sample);
        let expected = json!({"barriers": 1, "demangled": "void demo::reverse_tile<float, 256>(float*)"});
        assert_kernel(&report, "_ZN4demo12reverse_tileIfLi256EEEvPT_", expected);
        assert_kernel(&report, "saxpy", json!({"barriers": 0, "demangled": "saxpy", "parameter_bytes": 24}));
    }
}

#[test]
fn launch_attributes_are_those_of_the_source() {
    for sample in ["features_sm90a_abi7.cubin", "features_sm100f.cubin", "features_sm90_lineinfo.ptx"] {
        let report = report(sample);
        assert_kernel(&report, "async_copy", json!({"max_threads": 128}));
        assert_kernel(&report, "big_parameter", json!({"parameter_bytes": 20_012}));
        assert_kernel(&report, "capped", json!({"launch": {"max_registers": 40}}));
        assert_kernel(&report, "clustered", json!({"launch": {"cluster": [2, 1, 1]}}));
    }
}

#[test]
fn ptx_shared_memory_includes_the_module_variables_that_a_kernel_uses() {
    let report = report("layout_sm90.ptx");
    assert_kernel(&report, "arrays", json!({"shared_bytes": 356}));
    assert_kernel(&report, "pointers", json!({"shared_bytes": 0}));
}

#[test]
fn each_codec_is_named() {
    for (sample, codec) in [("kernels_lz4.fatbin", "lz4"), ("features_zstd.fatbin", "zstd")] {
        assert!(rows(&report(sample)["objects"]).iter().all(|object| object["compression"] == codec), "{sample}");
    }
}

#[test]
fn the_overview_leaves_out_relocatable_copies_that_the_lists_keep() {
    let library = Input::sample("nvidia/librdc.so");
    let copies = library.run("kernels --json --kind cubin").json();
    assert_eq!(column(&copies["rows"], "relocatable"), json!([true, true, false, false]));
    assert_has(&library.run("--json").json(), json!({"kernel_names": 1, "compiled_kernels": 2}));
    assert_mentions(library.run("").text(), &["relocatable"]);
    assert_has(&Input::sample("nvidia/rdc_caller.o").run("--json").json(), json!({"compiled_kernels": 2}));
}

#[test]
fn a_release_that_spills_shows_it() {
    let mirror = json!({"name": "mirror", "target": "sm_80"});
    assert_eq!(find(&report("before.so")["kernels"], mirror.clone())["spills"]["instructions"], 0);
    assert_eq!(find(&report("after.so")["kernels"], mirror)["spills"]["instructions"], 26);
}
