//! `fatlens diff`. The figures of `before.so` and `after.so` are those of the samples' README.

use serde_json::{Value, json};

use crate::build::ptx::Ptx;
use crate::harness::{Input, Run, assert_has, assert_mentions, column, find, rows};

fn diff(old: &Input, new: &Input, options: &str) -> Run {
    new.run(&format!("diff {options} {}", old.path))
}

fn samples() -> [Input; 2] {
    ["nvidia/before.so", "nvidia/after.so"].map(Input::sample)
}

fn module(name: &str, parameters: &str) -> Input {
    Input::new(Ptx { name, parameters, ..Ptx::default() }.text())
}

fn saved(input: &Input, edit: impl FnOnce(&mut Value)) -> Input {
    let mut report = input.run("report").json();
    edit(&mut report);
    // The version tells the format, so it stays first.
    report.as_object_mut().unwrap().remove("format_version");
    Input::new(report.to_string().replacen('{', "{\"format_version\":1,", 1))
}

#[test]
fn the_samples_differ_as_they_were_built_to() {
    let [before, after] = samples();
    let found = diff(&before, &after, "--json").json();
    assert_has(&found, json!({"targets_lost": ["sm_75"], "targets_gained": [], "limitations": []}));
    let worst = json!({"change": "changed", "name": "mirror", "before": {"registers": {"physical": 48}},
        "after": {"registers": {"physical": 32}, "private_bytes": 56, "spills": {"instructions": 26}}});
    assert_has(&found["rows"][0], worst);
    let on_sm_80 = |name| find(&found["rows"], json!({"name": name, "target": "sm_80"}));
    assert_has(on_sm_80("added"), json!({"change": "added", "before": null, "with_image_set": false}));
    assert_has(on_sm_80("removed"), json!({"change": "removed", "after": null}));
    assert_has(rows(&found["rows"]).last().unwrap(), json!({"target": "sm_75", "with_image_set": true}));
    assert_mentions(diff(&before, &after, "").text(), &["Lost sm_75.", "48 → 32", "0 → 56"]);

    let baseline = Input::new(before.run("report --code").text());
    assert_has(&diff(&baseline, &after, "--json").json()["rows"], found["rows"].clone());
}

#[test]
fn a_gate_fails_only_on_a_regression() {
    let [before, after] = samples();
    for (gate, forward, backward) in [("spills", 3, 0), ("stack", 3, 0), ("registers", 0, 3), ("target-lost", 3, 0)] {
        let code = |old, new| diff(old, new, &format!("--fail-on {gate}")).code.unwrap();
        assert_eq!(
            [code(&before, &after), code(&after, &before), code(&after, &after)],
            [forward, backward, 0],
            "{gate}"
        );
    }
    assert_eq!(diff(&before, &after, "--fail-on size").code, Some(3));
}

#[test]
fn what_is_unknown_is_no_change() {
    let [_, after] = samples();
    let unknown = saved(&after, |report| {
        report["kernels"].as_array_mut().unwrap().iter_mut().for_each(|row| row["spills"]["instructions"] = Value::Null)
    });
    assert_has(&diff(&unknown, &after, "--json --fail-on spills").json(), json!({"rows": []}));

    let inventory = Input::new(after.run("report --analysis inventory").text());
    let found = diff(&inventory, &after, "--json").json();
    assert_has(&found, json!({"rows": [], "unchanged": 0}));
    assert_mentions(&found["limitations"], &["The old side is an inventory"]);
    diff(&inventory, &after, "--json --fail-on spills").error(2, "invalid_request");
}

#[test]
fn a_partial_side_is_said() {
    let whole = Input::sample("nvidia/kernels_plain.fatbin");
    let cut = Input::new(&whole.bytes()[..whole.bytes().len() / 2]);
    assert_mentions(diff(&whole, &cut, "").text(), &["The new side was only partly read"]);
    assert_eq!(diff(&whole, &cut, "--strict").code, Some(3));
}

#[test]
fn a_kernel_keeps_its_identity_across_namespaces_and_signatures() {
    let old = module("_ZN3cub17CUB_200500_800_NS1kEi", ".param .u32 a");
    let new = module("_ZN3cub16_V_300200_SM_8001kEii", ".param .u32 a, .param .u32 b");
    let changed = json!({"change": "changed", "figures": ["parameter_count", "parameter_bytes"]});
    assert_has(&diff(&old, &new, "--json").json(), json!({"rows": [changed]}));
}

#[test]
fn equal_copies_of_a_name_pair_first() {
    let copies = |parameters: &[&str]| {
        let entries = parameters.iter().map(|list| format!(".entry k({list}) {{ ret; }}\n")).collect::<String>();
        Input::new(format!(".version 8.8\n.target sm_80\n{entries}"))
    };
    let found = diff(&copies(&[".param .u32 a", ".param .u64 a"]), &copies(&[".param .u64 a"]), "--json").json();
    assert_eq!((column(&found["rows"], "change"), &found["unchanged"]), (json!(["removed"]), &json!(1)));
}

#[test]
fn markdown_fits_a_comment_and_keeps_names_as_text() {
    let entries: String = (0..3000).map(|number| format!(".entry kernel_{number}() {{ ret; }}\n")).collect();
    let many = Input::new(format!(".version 8.8\n.target sm_80\n{entries}"));
    let odd = saved(&module("k", ""), |report| {
        report["kernels"][0]["name"] = "a|b`<i>".into();
        report["artifact"]["name"] = "<b>@all".into();
    });
    let text = diff(&odd, &many, "--markdown").text();
    assert!(text.len() <= 21_000);
    let kept = text.lines().filter(|line| line.starts_with("| added") || line.starts_with("| removed")).count();
    let count = format!("The first {kept} of 3,001 rows");
    assert_mentions(&text, &[r"`a\|b'<i>`", r"\<b\>\@&#8203;all", &count]);
}

#[test]
fn ptx_side_by_side_marks_only_what_changed() {
    let text = |parameters, body| Input::new(Ptx { parameters, body, ..Ptx::default() }.text());
    let old = text(".param .u32 a", ".reg .b32 %r<2>;\nmov.u32 %r1, 7;\nst.u32 [0], %r1;");
    let new = text(".param .u64 a", ".reg .b32 %r<3>;\nneg.s32 %r1, 1;\nmov.u32 %r2, 7;\nst.u32 [0], %r2;");
    let shown = diff(&old, &new, "--ptx kernel").text();
    assert_mentions(&shown, &["1 line removed, 2 lines added"]);
    assert!(
        shown.lines().any(|line| line.trim_start().starts_with('>') && line.ends_with("neg.s32 %r1, 1;")),
        "{shown}"
    );
}

#[test]
fn the_verdict_and_its_causes_come_first() {
    let [before, after] = samples();
    let verdict = |old, new, options: &str| {
        serde_json::from_str::<Value>(&diff(old, new, &format!("--json {options}")).stdout).unwrap()["verdict"].take()
    };
    assert_has(&verdict(&after, &after, ""), json!({"outcome": "same", "causes": []}));
    assert_mentions(verdict(&before, &after, ""), &["worse", "sm_75 lost", "more spills in 2 kernels"]);
    assert_has(&verdict(&before, &after, "--fail-on registers"), json!({"outcome": "passed"}));
    assert_has(
        &verdict(&before, &after, "--fail-on stack"),
        json!({"outcome": "failed", "causes": ["a larger stack in 2 kernels"]}),
    );
    let text = diff(&before, &after, "--markdown --fail-on stack").stdout;
    assert_eq!(text.lines().nth(2), Some("**The gate fails: a larger stack in 2 kernels.**"));
    assert_mentions(text, &["| `mirror` | ", "Spills 0 → 26 on sm_80", "<details>"]);
}

#[test]
fn filters_narrow_a_comparison_and_a_gate_fails_if_they_leave_nothing() {
    let [before, after] = samples();
    let found = diff(&before, &after, "--json --target sm_80 --name mirror").json();
    assert_has(&found, json!({"targets_lost": [], "cards_lost": [], "rows": [{"name": "mirror", "target": "sm_80"}]}));
    let code = |filter: &str| diff(&before, &after, &format!("--fail-on spills {filter}")).code.unwrap();
    assert_eq!(
        ["--name mirror", "--name added", "--kind ptx", "--member nothing", "--kind ptx --allow-empty"].map(code),
        [3, 3, 3, 3, 0]
    );
}

#[test]
fn a_target_that_one_library_gains_is_not_called_new_to_the_package() {
    let [before, after] = samples().map(|input| input.bytes());
    let [old, new] = [&after, &before]
        .map(|changed| Input::new(super::size::wheel(&[("liba.so", before.clone()), ("libb.so", changed.clone())])));
    assert_mentions(diff(&old, &new, "").text(), &["Gained sm_75, in at least one library."]);
}

#[test]
fn a_library_that_comes_with_spills_or_goes_is_a_cause() {
    let [plain, spilling] =
        ["nvidia/before.so", "nvidia/kernels_sm90_abi8.cubin"].map(|name| (name, Input::sample(name).bytes()));
    let [one, two] = [&[plain.clone()][..], &[plain, spilling]].map(|members| Input::new(super::size::wheel(members)));
    assert_eq!(diff(&one, &two, "--fail-on new-spills").code, Some(3));
    assert_has(
        &diff(&two, &one, "--json").json()["verdict"],
        json!({"outcome": "worse", "causes": ["1 library lost"]}),
    );
}
