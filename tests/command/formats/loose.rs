//! GPU code where no table announces it, and what lies beside it.

use serde_json::json;

use crate::build::host::library;
use crate::harness::{Folder, Input, assert_has, assert_mentions, column, fatlens, find, sha256};

fn module(name: &str) -> String {
    format!(
        "//\n// by hand\n//\n\n.version 8.0\n.target sm_80\n.address_size 64\n\n.visible .entry {name}()\n{{\n\tret;\n}}\n\n"
    )
}

#[test]
fn ptx_among_strings_that_have_no_nul_ends_where_its_grammar_does() {
    let modules = Vec::from_iter((0..3000).map(|number| module(&format!("k{number}"))));
    for neighbour in ["", "ready", ".rs/src/main.rs", "{ not found; }", "see http://x"] {
        let text = format!("some{neighbour}{}{neighbour}{}", modules.join(neighbour), "more words ".repeat(20_000));
        let report = Input::new(library(".rodata", &[text.into_bytes()], &[])).run("report --strict").json();
        assert_eq!(
            column(&report["objects"], "sha256"),
            json!(Vec::from_iter(modules.iter().map(sha256))),
            "{neighbour}"
        );
    }
}

#[test]
fn an_image_behind_a_header_is_found_in_any_file() {
    for sample in ["nvidia/tiny_sm120a.cubin", "amd/hand-gfx942.co"] {
        let image = Input::sample(sample).bytes();
        for header in [b"0123456789".repeat(4), b"\x80\x04\0pickle".repeat(50_000)] {
            let (entry, cache) = ([header, image.clone()].concat(), Folder::new());
            assert_has(
                &Input::new(&entry).report(),
                json!({"format": "data", "objects": [{"sha256": sha256(&image)}]}),
            );
            find(
                &cache.write("entry", entry).write("other", b"\0\x01").input().report()["objects"],
                json!({"sha256": sha256(&image)}),
            );
        }
    }
    Input::new(b"\0\x01 nothing").run("--json").error(1, "unsupported_target");
}

/// 40,000 bytes fit twice in the 100 KiB of an sm_120, which makes 8 of its 48 warps.
#[test]
fn a_triton_cache_has_each_kernel_once_with_its_launch() {
    let (cache, cubin) = (Folder::new(), Input::sample("nvidia/tiny_sm120a.cubin"));
    cache.write("ABC/add_one.cubin", cubin.bytes()).write("ABC/add_one.ptx", module("add_one"));
    cache.write(
        "ABC/add_one.json",
        json!({"name": "add_one", "shared": 40_000, "num_warps": 4, "hash": "0"}).to_string(),
    );
    cache.write("ABC/__grp__add_one.json", r#"{"child_paths": {}}"#);
    let kernel = json!({"kind": "cubin", "dynamic_shared_bytes": 40_000, "max_threads": 128, "occupancy": 17});
    assert_has(&cache.input().report(), json!({"kernels": [kernel], "coverage": {"payloads": "complete"}}));
    assert_has(
        &cache.input().run("occupancy --json").json(),
        json!({"rows": [{"blocks": 2, "dynamic_shared_bytes": 40_000}]}),
    );
    assert_eq!(cache.input().run("check --gpu sm_120 --all --require native").code, Some(0));
    assert_mentions(cache.input().run("code --name add_one --ptx").text(), &[".entry add_one"]);
    let found = fatlens(&["grep", &cache.input().path, "ret|EXIT", "--json"]).json();
    assert_eq!(column(&found["rows"], "kind"), json!(["cubin"]));

    let before = Input::new(cache.input().run("report --code").text());
    cache.write("ABC/add_one.json", json!({"name": "add_one", "shared": 80_000, "num_warps": 4}).to_string());
    let changes = fatlens(&["diff", &before.path, &cache.input().path, "--json"]).json();
    assert_has(&changes["rows"], json!([{"figures": ["dynamic_shared_bytes"]}]));
}

#[test]
fn dynamic_shared_memory_is_said_to_be_taken_as_0_where_there_may_be_some() {
    let said =
        |options: &str| Input::sample("nvidia/kernels_sm80_abi7.cubin").run(&format!("occupancy {options}")).text();
    assert_mentions(said("--name dynamic_shared"), &["taken as 0"]);
    assert!(!said("--name dynamic_shared --dynamic-shared 64").contains("taken as 0"));
    assert!(!Input::sample("nvidia/tiny_sm120a.cubin").run("occupancy").text().contains("taken as 0"));
}

/// As `src/names.ptx` and `src/b.hip` declare them.
#[test]
fn variables_have_their_names_and_sizes() {
    let variables = |sample: &str| Input::sample(sample).run("objects --json").json()["rows"][0]["variables"].take();
    for sample in ["src/names.ptx", "sass/names_sm90.cubin", "sass/names_sm80_relocatable.cubin"] {
        let found = variables(&format!("nvidia/{sample}"));
        assert_has(find(&found, json!({"name": "weights"})), json!({"space": "constant", "bytes": 32}));
        assert_has(find(&found, json!({"name": "counter"})), json!({"space": "global", "bytes": 32}));
    }
    assert_eq!(variables("amd/v5-gfx90a.hsaco"), json!([{"name": "launches", "space": "global", "bytes": 4}]));
}

#[test]
fn an_image_says_whether_it_has_source_lines() {
    let has_lines =
        |sample: &str| Input::sample(sample).run("objects --json").json()["rows"][0]["producer"]["line_info"].take();
    let with = ["nvidia/features_sm86_lineinfo.cubin", "nvidia/features_sm90_lineinfo.ptx", "amd/lines-gfx942.hsaco"];
    let without = ["nvidia/kernels_sm80_abi7.cubin", "nvidia/kernels_sm80.ptx", "amd/v5-gfx90a.hsaco"];
    assert_eq!([with, without].map(|samples| samples.map(has_lines)), [[true; 3], [false; 3]]);
}
