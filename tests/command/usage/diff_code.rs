//! `fatlens diff` on the code itself.

use serde_json::json;

use crate::build::ptx::Ptx;
use crate::harness::{Folder, Input, Run, assert_has, assert_mentions, column, fatlens, find, sha256};

fn diff(old: &Input, new: &Input, options: &str) -> Run {
    new.run(&format!("diff {options} {}", old.path))
}

fn ptx(body: &str) -> Input {
    Input::new(Ptx { body: &format!(".reg .f32 %f<9>; .reg .pred %p;\n{body}"), ..Ptx::default() }.text())
}

/// The sample with one bit changed in the first instruction of `kernel` that starts with `opcode`.
fn edited(sample: &str, kernel: &str, opcode: &str, byte: usize) -> Input {
    let input = Input::sample(sample);
    let found = fatlens(&["grep", &input.path, opcode, "--name", kernel, "--lines", "--json"]).json();
    let address = &found["rows"][0]["address"];
    let listed = input.run(&format!("disasm --name {kernel} --json")).json();
    let printed = find(&listed["rows"], json!({"address": address}))["bytes"].as_str().unwrap();
    let little_endian = |word: &str| hex::decode(word.trim_start_matches("0x")).unwrap().into_iter().rev();
    let word = Vec::from_iter(printed.split(' ').flat_map(little_endian));
    let mut bytes = input.bytes();
    let at = bytes.windows(word.len()).position(|window| window == word).unwrap();
    bytes[at + byte] ^= 1;
    Input::new(bytes)
}

#[track_caller]
fn assert_one_instruction_differs(old: &Input, new: &Input, kernel: &str) {
    let changed = json!({"change": "changed", "name": kernel, "code_changed": true, "figures": []});
    assert_has(&diff(old, new, "--json").json(), json!({"rows": [changed], "code_not_compared": 0}));
    assert_mentions(diff(old, new, &format!("--code {kernel}")).text(), &["1 line removed, 1 line added"]);
    assert_eq!([old, new].map(|other| diff(old, other, "--fail-on code").code.unwrap()), [0, 3]);
}

#[test]
fn one_instruction_of_ptx_is_found() {
    let [old, new] = ["add", "sub"].map(|opcode| ptx(&format!("{opcode}.f32 %f3, %f1, %f2;")));
    assert_one_instruction_differs(&old, &new, "kernel");
    assert_mentions(diff(&old, &new, "--code kernel").text(), &["−1 add", "+1 sub"]);
}

#[test]
fn one_register_of_sass_or_amdgpu_is_found_unless_numbering_is_ignored() {
    let cases =
        [("nvidia/features_sm100f.cubin", "tensor_mma", "HMMA", 8), ("amd/v5-gfx90a.hsaco", "matrix", "v_mfma", 4)];
    for (sample, kernel, opcode, byte) in cases {
        let (old, new) = (Input::sample(sample), edited(sample, kernel, opcode, byte));
        assert_one_instruction_differs(&old, &new, kernel);
        assert_mentions(diff(&old, &new, &format!("--code {kernel} --ignore-registers")).text(), &[": the same."]);
    }
}

#[test]
fn what_only_moved_or_was_renamed_is_no_change() {
    let old = ptx("$L__BB0_1:\nadd.f32 %f3, %f1, %f2;\n@%p bra $L__BB0_1;");
    let new = ptx("// A remark.\n.loc 1 2 3\n$L__BB7_2:\n  add.f32 %f6,%f4,%f5;\n@%p bra $L__BB7_2;");
    assert_has(&diff(&old, &new, "--json").json(), json!({"rows": [], "unchanged": 1}));
    // Four kernels of the same source at other addresses. `tally` reaches a variable by its distance.
    let [old, new] = ["amd/libtwo.so", "amd/lines-gfx942.hsaco"].map(Input::sample);
    assert_has(&diff(&old, &new, "--json").json(), json!({"unchanged": 4, "code_not_compared": 0}));
}

#[test]
fn a_saved_report_compares_code_only_if_it_was_saved_with_it() {
    let [old, new] = ["add", "sub"].map(|opcode| ptx(&format!("{opcode}.f32 %f3, %f1, %f2;")));
    let [plain, with_code] = ["report", "report --code"].map(|words| Input::new(old.run(words).text()));
    assert_has(&diff(&plain, &new, "--json").json(), json!({"rows": [], "code_not_compared": 1}));
    assert_mentions(diff(&plain, &new, "").text().to_lowercase(), &["code not compared"]);
    diff(&plain, &new, "--fail-on code --json").error(2, "invalid_request");
    assert_eq!(column(&diff(&with_code, &new, "--json").json()["rows"], "code_changed"), json!([true]));
}

#[test]
fn gates_fail_on_new_local_memory_and_on_lost_tensor_instructions() {
    let codes =
        |old, new, gate| [[old, new], [new, old]].map(|[a, b]| diff(a, b, &format!("--fail-on {gate}")).code.unwrap());
    let [before, after] = ["nvidia/before.so", "nvidia/after.so"].map(Input::sample);
    assert_eq!(codes(&before, &after, "local-memory"), [3, 0]);
    let with = ptx("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%f1, %f2}, {%f3}, {%f4}, {%f1, %f2};");
    assert_eq!(codes(&with, &ptx("ret;"), "tensor"), [3, 0]);
}

#[test]
fn one_kernel_is_shown_for_two_targets() {
    let shown = Input::sample("nvidia/libdemo.so").run("diff --code saxpy --targets sm_80,sm_90").text();
    assert_mentions(shown, &["SASS for sm_80 → sm_90", "24 → 32 instructions", "+4 LDC"]);
}

#[test]
fn lost_ptx_names_the_cards_that_stop_running() {
    let module = |target| Input::new(format!(".version 8.0\n.target {target}\n.entry k {{ ret; }}"));
    let (old, new) = (module("sm_80"), module("sm_90"));
    let found = diff(&old, &new, "--json").json();
    assert_has(&found, json!({"ptx_lost": ["sm_80"]}));
    assert_has(find(&found["cards_lost"], json!({"gpu": "A100"})), json!({"target": "sm_80"}));
    assert!(!found["cards_lost"].to_string().contains("H100"));
    assert_eq!(found["artifacts"]["before"]["sha256"], sha256(old.bytes()));
    assert_eq!([[&old, &new], [&new, &old]].map(|[a, b]| diff(a, b, "--fail-on card-lost").code.unwrap()), [3, 0]);
}

#[test]
fn ptx_that_was_only_among_the_relocatable_code_is_lost_too() {
    let shown = diff(&Input::sample("nvidia/librdc.so"), &Input::sample("nvidia/tiny_sm120a.cubin"), "--json").json();
    assert_has(&shown, json!({"ptx_lost": ["sm_90"]}));
}

#[test]
fn a_windows_library_pairs_with_its_linux_one() {
    let (linux, windows, code) = (Folder::new(), Folder::new(), Input::sample("nvidia/tiny_sm120a.cubin").bytes());
    linux.write("pkg/libfast.so", &code).write("pkg/ext.cpython-312-x86_64-linux-gnu.so", &code);
    windows.write("pkg/fast.dll", &code).write("pkg/ext.cp312-win_amd64.pyd", &code);
    assert_has(&diff(&linux.input(), &windows.input(), "--json").json(), json!({"rows": [], "unchanged": 2}));
}
