//! `grep`, and what kernels use. Counts are made from the vendors' listings, or follow from the samples' sources.

use std::collections::BTreeMap;

use regex::Regex;
use serde_json::{Value, json};

use crate::harness::{Input, Run, assert_has, assert_mentions, column, fatlens, find, rows};

const FEATURES: &str = "nvidia/features_sm100f.cubin";
const GFX90A: &str = "amd/v5-gfx90a.hsaco";

fn grep(input: &Input, regex: &str, options: &[&str]) -> Run {
    fatlens(&[&["grep", &input.path, regex], options].concat())
}

fn text_of(sample: &str) -> String {
    String::from_utf8(Input::sample(sample).bytes()).unwrap()
}

#[test]
fn sass_counts_are_those_of_cuobjdumps_listing() {
    let listing = text_of("nvidia/expected/sass/features_sm100f.cubin.txt");
    for regex in [r"^LDG\.E\.(64|128)", r"\bR[45]\b", r"0x38[08]\]$", "."] {
        let (matcher, mut expected, mut kernel) = (Regex::new(regex).unwrap(), BTreeMap::<&str, u64>::new(), "");
        for line in listing.lines() {
            match line.split_once("*/") {
                None => kernel = line,
                Some((_, text)) if matcher.is_match(text.trim_matches([' ', ';'])) => {
                    *expected.entry(kernel).or_default() += 1;
                }
                Some(_) => {}
            }
        }
        let found = grep(&Input::sample(FEATURES), regex, &["--json"]).json();
        let counts =
            rows(&found["rows"]).iter().map(|row| (row["name"].as_str().unwrap(), row["count"].as_u64().unwrap()));
        assert!(!expected.is_empty());
        assert_eq!(counts.collect::<BTreeMap<_, _>>(), expected, "{regex}");
    }
}

#[test]
fn amd_lines_are_those_of_llvm_objdumps_listing() {
    let (listing, regex) = (text_of("amd/expected/code/v5-gfx90a.hsaco.txt"), r"^(ds_|v_mfma)|vmcnt\(0\)$");
    let matcher = Regex::new(regex).unwrap();
    let fields = listing.lines().map(|line| Vec::from_iter(line.split('\t')));
    let expected: Value =
        fields.filter(|line| matcher.is_match(line[2])).map(|line| json!([line[0], line[2]])).collect();
    let found = grep(&Input::sample(GFX90A), regex, &["--lines", "--json"]).json();
    let mut lines = Vec::from_iter(rows(&found["rows"]).iter().map(|row| json!([row["address"], row["text"]])));
    lines.sort_by_key(|line| line[0].to_string());
    assert!(lines.len() > 10);
    assert_eq!(json!(lines), expected);
}

#[test]
fn filters_and_letter_case_narrow_a_search_that_takes_in_ptx() {
    let input = Input::sample("nvidia/features_zstd.fatbin");
    let found = grep(&input, r"^mma\.sync", &["--json"]).json();
    assert!(!rows(&found["rows"]).is_empty());
    rows(&found["rows"])
        .iter()
        .for_each(|row| assert_has(row, json!({"name": "tensor_mma", "kind": "ptx", "count": 1})));
    let total = |regex, options: &[&str]| {
        grep(&Input::sample(FEATURES), regex, &[options, &["--json"]].concat()).json()["total"].take()
    };
    assert_eq!([total("hmma", &[]), total("hmma", &["-i"]), total("EXIT", &["--name", "capped"])], [0, 1, 1]);
}

#[test]
fn a_bad_expression_and_a_saved_report_are_refused() {
    let input = Input::sample(FEATURES);
    grep(&input, "LDG(", &["--json"]).error(2, "invalid_request");
    let error = grep(&Input::new(input.run("report").text()), "LDG", &["--json"]).error(2, "invalid_request");
    assert_mentions(&error["message"], &["binary"]);
}

#[test]
fn code_that_cannot_be_decoded_is_said_not_to_be_searched() {
    let found = grep(&Input::sample("nvidia/kernels_lz4.fatbin"), "EXIT", &["--json"]).json();
    assert_mentions(&found["notes"], &["sm_60"]);
}

#[test]
fn each_kernel_uses_what_its_source_asks_for() {
    for sample in [FEATURES, "nvidia/features_sm86_lineinfo.cubin", "nvidia/features_sm90_lineinfo.ptx"] {
        let found = Input::sample(sample).run("kernels --uses --json").json();
        let uses =
            |name: &str, expected: Value| assert_has(&find(&found["rows"], json!({"name": name}))["uses"], expected);
        uses("tensor_mma", json!({"tensor": [{"unit": "mma", "type": "f16", "count": 1}], "widest_global_load": 16}));
        uses("async_copy", json!({"async_copies": 1, "tma_copies": 0, "tensor": [], "atomics": 0}));
        uses("histogram", json!({"atomics": 2, "widest_global_load": 1, "fp64": 0}));
        uses("capped", json!({"fp64": 1, "calls": 0, "local_stores": 0}));
    }
}

/// Clang marks each spill and reload in the assembly of the same source.
#[test]
fn amd_spills_are_local_and_a_stack_behind_a_flat_address_is_unknown() {
    let assembly = text_of("amd/v5-gfx90a.s");
    let body = assembly.split("\nspill:").nth(1).unwrap().split("s_endpgm").next().unwrap();
    let found = Input::sample(GFX90A).run("kernels --uses --json").json();
    let uses = |name: &str, expected: Value| assert_has(&find(&found["rows"], json!({"name": name}))["uses"], expected);
    let [stores, loads] = ["Folded Spill", "Folded Reload"].map(|remark| body.matches(remark).count());
    uses("spill", json!({"local_stores": stores, "local_loads": loads, "local_in_loops": 0}));
    uses("tally", json!({"local_stores": null}));
    uses("matrix", json!({"tensor": [{"unit": "mfma", "type": "f32", "count": 1}]}));
    uses("recurse", json!({"calls": 1}));
}

#[test]
fn uses_are_worked_out_when_a_condition_names_them_and_can_gate() {
    let input = Input::sample(FEATURES);
    assert!(input.run("kernels --json").json()["rows"][0].get("uses").is_none());
    let found = input.run("kernels --where uses.atomics>0 --json").json();
    assert_eq!(column(&found["rows"], "name"), json!(["histogram"]));
    assert_eq!(input.run("kernels --sort -uses.fp64 --json").json()["rows"][0]["name"], "capped");
    let code = |options: &str| input.run(&format!("kernels {options}")).code.unwrap();
    assert_eq!(code("--where uses.tensor~mma --expect some"), 0);
    assert_eq!(code("--where uses.tensor~wgmma --expect some"), 3);
    assert_eq!(code("--where uses.fp64>0 --expect none"), 3);
}
