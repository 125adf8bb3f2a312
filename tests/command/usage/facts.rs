//! Live registers, source lines and blocks, beside what nvdisasm and llvm-addr2line say of the samples.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::harness::{Folder, Input, SAMPLES, assert_has, assert_mentions, column, find, rows};

const WITH_LINES: &str = "nvidia/features_sm86_lineinfo.cubin";

fn text_of(sample: &str) -> String {
    String::from_utf8(Input::sample(sample).bytes()).unwrap()
}

/// Each instruction that nvdisasm speaks of, with what it says.
fn beside_nvdisasm(sample: &str, facts: &str) -> Vec<(Value, String)> {
    let ours = Input::sample(&format!("nvidia/{sample}")).run("code --name * --json").json();
    let pair = |line: &str| {
        let [name, address, said] = Vec::from_iter(line.split(' ')).try_into().unwrap();
        (find(&ours["rows"], json!({"name": name, "address": address})).clone(), said.into())
    };
    Vec::from_iter(text_of(&format!("nvidia/expected/facts/{sample}.{facts}")).lines().map(pair))
}

#[test]
fn live_registers_are_nvdisasms() {
    for sample in ["features_sm100f.cubin", "features_sm86_lineinfo.cubin", "kernels_sm90_abi8.cubin"] {
        let all = beside_nvdisasm(sample, "live");
        assert!(all.len() > 70);
        for (row, count) in all.iter().filter(|(row, _)| row["name"] != "calls_function") {
            assert_eq!(row["live"]["general"].to_string(), *count, "{row}");
        }
    }
}

/// nvdisasm takes R3 for overwritten here, though `STG.E desc[UR4][R2.64], R7` reads it after the call.
#[test]
fn a_value_lives_through_a_subroutine_that_leaves_it_alone() {
    let peak = Input::sample("nvidia/kernels_sm90_abi8.cubin").run("pressure --name calls_function --json").json();
    assert_has(&peak["rows"][0], json!({"text": "FFMA R7, R0, R5, 1", "is_complete": true}));
    assert_eq!(column(&peak["rows"][0]["values"], "registers"), json!(["R0–R4", "R5", "R7"]));
}

#[test]
fn the_peak_is_nvdisasms_and_its_values_add_up_to_it() {
    let counts = beside_nvdisasm("kernels_sm90_abi8.cubin", "live").into_iter();
    let most = counts.filter(|(row, _)| row["name"] == "spills").map(|(_, count)| count.parse::<u64>().unwrap()).max();
    let peak =
        Input::sample("nvidia/kernels_sm90_abi8.cubin").run("pressure --name spills --json").json()["rows"][0].take();
    assert_eq!(peak["live"]["general"].as_u64(), most);
    assert_eq!(rows(&peak["values"]).iter().map(|value| value["count"].as_u64()).sum::<Option<u64>>(), most);
}

#[test]
fn an_amd_peak_is_within_the_descriptor() {
    for sample in ["v5-gfx90a", "v6-gfx942-preload", "v6-gfx1201", "v5-gfx1030-wave64"] {
        let input = Input::sample(&format!("amd/{sample}.hsaco"));
        let (peaks, kernels) = (input.run("pressure --name * --json").json(), input.run("kernels --json").json());
        for kernel in rows(&kernels["rows"]) {
            let live = &find(&peaks["rows"], json!({"name": kernel["name"]}))["live"];
            let count = live["general"].as_u64().unwrap() + live["accumulator"].as_u64().unwrap();
            assert!((1..=kernel["registers"]["vgpr"].as_u64().unwrap()).contains(&count), "{sample}: {live}, {kernel}");
        }
    }
}

#[test]
fn sass_source_lines_are_nvdisasms() {
    let all = beside_nvdisasm("features_sm86_lineinfo.cubin", "lines");
    assert!(all.iter().any(|(row, _)| !rows(&row["source"]["inlined_at"]).is_empty()));
    for (row, place) in all {
        assert_eq!(format!("{},{}", row["source"]["file"], row["source"]["line"]), place, "{row}");
    }
}

#[test]
fn amd_source_lines_are_llvms() {
    let input = Input::sample("amd/lines-gfx942.hsaco");
    let pages = ["*", "_Z5depthPKii"].map(|name| input.run(&format!("code --name {name} --json")).json());
    let number = |hex: &str| u64::from_str_radix(hex.trim_start_matches("0x"), 16).unwrap();
    let sources = pages.iter().flat_map(|page| rows(&page["rows"]));
    let sources: HashMap<_, _> =
        sources.map(|row| (number(row["address"].as_str().unwrap()), &row["source"])).collect();
    let expected = text_of("amd/expected/lines-gfx942.lines");
    assert!(expected.lines().count() > 500);
    for (address, place) in expected.lines().map(|line| line.split_once(": ").unwrap()) {
        let source = sources[&number(address)];
        let ours =
            source["file"].as_str().map(|file| format!("{}:{}", file.rsplit('/').next().unwrap(), source["line"]));
        assert_eq!(ours.as_deref(), Some(place).filter(|place| !place.ends_with(":0")), "{address}");
    }
}

#[test]
fn source_text_is_found_by_the_end_of_its_path_however_it_was_saved() {
    let shown =
        |folder: &str| Input::sample(WITH_LINES).run(&format!("code --name histogram --source {folder}")).text();
    let clean = shown(&format!("{SAMPLES}/nvidia/src"));
    assert_mentions(&clean, &["features.cu:18  __syncthreads();\n\tBAR.SYNC"]);
    let source = text_of("nvidia/src/features.cu").replace('\n', "\r\n");
    let folder = Folder::new();
    folder.write("other/features.cu", "wrong\n".repeat(60)).write("nvidia/features.cu", format!("\u{feff}{source}"));
    assert_eq!(shown(&folder.input().path), clean);
    folder
        .write("also/nvidia/features.cu", "")
        .write("more/src/nvidia/features.cu", "")
        .write("too/src/nvidia/features.cu", "");
    let unclear = Input::sample(WITH_LINES).run(&format!("code --name histogram --source {}", folder.input().path));
    assert_mentions(unclear.stderr, &["could be any of", "more/src", "too/src"]);
}

#[test]
fn size_by_source_line_counts_nvdisasms_instructions() {
    let mut expected = HashMap::<String, u64>::new();
    for (_, place) in beside_nvdisasm("features_sm86_lineinfo.cubin", "lines") {
        *expected.entry(place.replace('"', "").replace(',', ":")).or_default() += 16;
    }
    let size = |by: &str| Input::sample(WITH_LINES).run(&format!("size --by {by} --limit 100 --json")).json();
    let lines = size("source-line");
    let bytes = |row: &Value| (row["name"].as_str().unwrap().to_owned(), row["decoded_bytes"].as_u64().unwrap());
    assert_eq!(rows(&lines["rows"]).iter().map(bytes).collect::<HashMap<_, _>>(), expected);
    assert_has(find(&size("inlined")["rows"], json!({"name": "atomicAdd"})), json!({"decoded_bytes": 32}));
}

#[test]
fn dot_has_each_block_and_edge_and_marks_a_loop() {
    let body = ".reg .pred %p;\n@%p bra DONE;\nAGAIN:\nbar.sync 0;\n@%p bra AGAIN;\nDONE:\nret;";
    let dot =
        Input::new(format!(".version 8.0\n.target sm_80\n.entry k {{\n{body}\n}}")).run("code --name k --dot").text();
    let mut edges = Vec::from_iter(dot.lines().filter(|line| line.contains("->")).map(str::trim));
    edges.sort_unstable();
    assert_eq!(Vec::from_iter(edges.iter().map(|edge| &edge[..8])), ["b0 -> b1", "b0 -> b2", "b1 -> b1", "b1 -> b2"]);
    assert_eq!(
        Vec::from_iter(edges.iter().map(|edge| edge.contains("penwidth"))),
        [false, false, true, false],
        "{dot}"
    );
}

#[test]
fn the_totals_of_operations_are_what_their_filters_find() {
    for (sample, name) in [("nvidia/features_sm100f.cubin", "histogram"), ("amd/v5-gfx90a.hsaco", "big_lds")] {
        let ops = |options: &str| Input::sample(sample).run(&format!("ops --name {name} --json {options}")).json();
        let all = ops("");
        assert!(rows(&all["totals"]).len() > 2);
        for total in rows(&all["totals"]) {
            assert_eq!(ops(&format!("--kind {}", total["kind"].as_str().unwrap()))["total"], total["count"]);
        }
        let shared = rows(&all["rows"]).iter().filter(|row| row["from"] == "shared" || row["to"] == "shared");
        assert_eq!(ops("--space shared")["rows"], json!(Vec::from_iter(shared)));
    }
    let waits = Input::sample("amd/v5-gfx90a.hsaco").run("ops --name axpy --kind sync --json").json();
    assert_has(&waits["rows"][0], json!({"opcode": "s_waitcnt"}));
}
