use serde_json::{Value, json};

use crate::build::ptx::Ptx;
use crate::harness::*;

#[track_caller]
fn only_kernel(text: &str, inspection: &str) -> Value {
    let report = Input::new(text).report();
    assert_has(&report, json!({"objects": [{"inspection": inspection}], "kernels": [{}]}));
    report["kernels"][0].clone()
}

#[test]
fn the_alignment_of_a_pointee_moves_no_parameter() {
    let parameters = ".param .u64 .ptr .global .align 16 a, .param .u64 .ptr.global .align 32 b,
        .param .u64 .ptr .global.align 64 c, .param .u64 .ptr.global.align 128 d,
        .param .u64.ptr.global.align 256 e, .param.u64.ptr .global .align\t1 f,
        .param .b8 .align 8 x[8], .param .u32 n";
    let kernel = only_kernel(&Ptx { parameters, ..Ptx::default() }.text(), "complete");
    assert_eq!(column(&kernel["parameters"], "offset"), json!([0, 8, 16, 24, 32, 40, 48, 56]));
    assert_eq!(kernel["parameter_bytes"], 60);
}

#[test]
fn a_call_prototype_declares_no_registers() {
    let body = ".reg.b32 %r<9>;\nshape: .callprototype (.reg .b32 _) _ (.reg .b64 _, .param .b32 _);";
    let kernel = only_kernel(&Ptx { body, ..Ptx::default() }.text(), "complete");
    assert_has(&kernel, json!({"registers": {"virtual": [{"count": 9}], "physical": null}, "parameter_count": 2}));
}

#[test]
fn names_may_start_with_a_percent_sign() {
    let ptx = Ptx { name: "%kernel", body: ".reg .b32 %0;\n.reg .b64 %r0;", ..Ptx::default() };
    let expected = json!({"name": "%kernel", "registers": {"virtual": [{"count": 1}, {"count": 1}]}});
    assert_has(&only_kernel(&ptx.text(), "complete"), expected);
}

#[test]
fn a_pragma_does_not_end_a_kernel() {
    for ptx in [
        Ptx { directives: ".pragma \"nounroll\";", ..Ptx::default() },
        Ptx { body: ".pragma \"nounroll\";\n.reg .b32 %r<4>;", ..Ptx::default() },
        Ptx::default(),
    ] {
        let text = ptx.text();
        let (start, end) = (text.find(".entry").unwrap(), text.rfind('}').unwrap() + 1);
        let expected = json!({
            "parameter_bytes": 12,
            "registers": {"virtual": [{"count": 4}]},
            "location": {"offset": start, "size": end - start},
        });
        assert_has(&only_kernel(&text, "complete"), expected);
    }
}

#[test]
fn the_oldest_ptx_has_its_parameters_in_the_body() {
    let start = ".version 1.3\n.target sm_10\n.entry old\n{\n.param .u32 count;\n";
    assert_eq!(only_kernel(&format!("{start}exit;\n}}\n"), "complete")["parameter_count"], 1);
    assert_has(&Input::new(start).report()["objects"], json!([{"inspection": "malformed"}]));
}

#[test]
fn an_unknown_qualifier_leaves_the_parameter_bytes_unknown() {
    let ptx = Ptx { parameters: ".param .novel .u64 data", ..Ptx::default() };
    assert_has(&only_kernel(&ptx.text(), "partial"), json!({"name": "kernel", "parameter_bytes": null}));
}

#[test]
fn shared_memory_without_a_size_must_be_extern() {
    let with = |body| Ptx { body, ..Ptx::default() }.text();
    let expected = json!({"shared_bytes": null, "parameter_bytes": 12});
    assert_has(&only_kernel(&with(".shared .align 4 .b8 x[];"), "partial"), expected);
    assert_eq!(only_kernel(&with(".shared .align 4 .b8 x[40];"), "complete")["shared_bytes"], 40);
}
