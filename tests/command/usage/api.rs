//! `fatlens api`: imports, headers and source files.

use serde_json::{Value, json};

use crate::harness::{Folder, Input, SAMPLES, assert_has, assert_mentions, column, fatlens, find};

fn sample(name: &str) -> String {
    format!("{SAMPLES}/runtime/{name}")
}

fn binaries(name: &str) -> Value {
    Input::sample(name).run("api --json").json()["binaries"].take()
}

#[test]
fn elf_imports_have_their_library_and_version() {
    let binary = &binaries("runtime/libhost.so")[0];
    let needed = json!({"name": "libamdhip64.so.7", "family": "hip-runtime", "version": "7", "linkage": "needed"});
    assert_has(&binary["libraries"], json!([needed, {"name": "libcuda.so.1", "linkage": "by-name"}]));
    let import = find(&binary["imports"], json!({"symbol": "hipMalloc"}));
    assert_has(import, json!({"library": "libamdhip64.so.7", "symbol_version": "hip_4.2", "in_header": null}));
}

#[test]
fn pe_imports_are_the_same_whether_delayed_or_not() {
    let symbols = column(&binaries("runtime/libhost.so")[0]["imports"], "symbol");
    for (name, linkage) in [("runtime/host.dll", "needed"), ("runtime/delayed.dll", "delay-loaded")] {
        let binary = &binaries(name)[0];
        assert_has(&binary["libraries"][0], json!({"name": "amdhip64_7.dll", "version": "7", "linkage": linkage}));
        assert_eq!(column(&binary["imports"], "symbol"), symbols);
    }
}

#[test]
fn objects_and_archive_members_give_their_undefined_symbols() {
    for (name, symbol) in
        [("amd/host.o", "hipLaunchKernel"), ("amd/host-coff.obj", "hipLaunchKernel"), ("nvidia/libdemo.a", "__cuda")]
    {
        assert_mentions(column(&binaries(name)[0]["imports"], "symbol"), &[symbol]);
    }
}

#[test]
fn a_static_runtime_is_told_in_a_stripped_library() {
    let text = Input::sample("runtime/libstatic.so").run("api").text();
    assert_mentions(text, &["Imports no GPU function", "CUDA runtime is linked statically"]);
}

#[test]
fn use_is_unknown_with_a_static_runtime() {
    let header = Folder::new();
    header.write("api.h", "int cudaMalloc(void**, int);\n");
    let text = fatlens(&["api", &sample("libstatic.so"), "--header", header.path("api.h").to_str().unwrap()]).text();
    assert_mentions(&text, &["1 API: use unknown"]);
    assert!(!text.contains("0%"), "{text}");
}

#[test]
fn a_header_of_wrappers_makes_nothing_missing_and_names_the_real_one() {
    let header = Folder::new();
    header.write("hip_runtime.h", "#include <hip/hip_runtime_api.h>\nint hipWrapper(void**, int);\n");
    let usage =
        fatlens(&["api", &sample("libhost.so"), "--json", "--header", header.path("hip_runtime.h").to_str().unwrap()])
            .json();
    assert_eq!(find(&usage["binaries"][0]["imports"], json!({"symbol": "hipFromTheFuture"}))["in_header"], json!(null));
    assert_mentions(&usage["limitations"], &["leaves most of its API to hip_runtime_api.h"]);
}

#[test]
fn a_header_gives_groups_deprecations_and_coverage() {
    let usage = fatlens(&["api", &sample("libhost.so"), "--header", &sample("hip_runtime_api.h"), "--json"]).json();
    assert_eq!(usage["total"], json!({"apis": 8, "deprecated": 3, "used": 4, "tested": null}));
    let group = |name, apis, used| json!({"name": name, "counts": {"apis": apis, "used": used}});
    let groups = [("Device Management", 3, 1), ("Memory Management", 4, 3), ("Contexts [Deprecated]", 1, 0)];
    assert_has(&usage["groups"], groups.map(|(name, apis, used)| group(name, apis, used)).into());
    for (name, sign) in [("hipMallocHost", "declaration"), ("hipFreeHost", "comment"), ("hipCtxCreate", "group")] {
        assert_eq!(find(&usage["apis"], json!({"name": name}))["deprecated_by"], sign);
    }
    let imports = &usage["binaries"][0]["imports"];
    assert_eq!(find(imports, json!({"in_header": false}))["symbol"], "hipFromTheFuture");
    assert_eq!(find(imports, json!({"api": "hipGetDeviceProperties"}))["symbol"], "hipGetDevicePropertiesR0600");
}

#[test]
fn a_suite_gives_call_sites_test_cases_and_untested_apis() {
    let (suite, header, list) = (sample("suite"), sample("hip_runtime_api.h"), sample("device.txt"));
    let csv = |more: &[&str]| {
        let text = fatlens(&[&["api", &suite, "--header", &header, "--list", &list, "--csv"], more].concat()).text();
        text.lines().skip(1).map(String::from).collect::<Vec<_>>()
    };
    let calls = [
        "hipMalloc,Memory Management,memory.cc,9",
        "hipMemcpy,Memory Management,memory.cc,6",
        "sinf,Math,memory.cc,13",
        "atomicAdd,Atomics,atomics.cc,4",
    ];
    assert_eq!(csv(&["--table", "call-sites"]), calls);
    let tests = [
        "hipMalloc,Memory Management,Unit_hipMalloc_Basic,memory.cc,8",
        "hipMemcpy,Memory Management,Unit_Elsewhere,atomics.cc,2",
        "hipMemcpy,Memory Management,Unit_Copies,memory.cc,6",
        "atomicAdd,Atomics,Unit_Adds,atomics.cc,4",
    ];
    assert_eq!(csv(&["--table", "test-cases"]), tests);
    let untested = csv(&["--only", "used", "--only", "untested"]);
    assert!(matches!(&untested[..], [row] if row.starts_with("sinf,")), "{untested:?}");
}

#[test]
fn a_header_reads_the_same_however_it_was_saved() {
    let text = std::fs::read_to_string(sample("hip_runtime_api.h")).unwrap();
    let run = |bytes: &[u8]| fatlens(&["api", &sample("libhost.so"), "--json", "--header", &Input::new(bytes).path]);
    let lines = |bytes: &[u8]| column(&run(bytes).json()["apis"], "line");
    let windows = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    let latin: Vec<u8> = text.chars().map(|c| c as u8).collect();
    assert_eq!(lines(windows.as_bytes()), lines(text.as_bytes()));
    assert_eq!(lines(&latin), lines(text.as_bytes()));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_mentions(run(&wide).error(1, "unsupported_target"), &["UTF-16"]);
}

#[test]
fn what_cannot_be_answered_says_why() {
    let saved = Input::new(Input::sample("amd/libtwo.so").run("report").text());
    assert_eq!(saved.run("api --json").error(2, "invalid_request")["details"]["needs"], "binary");
    assert_mentions(fatlens(&["api", &sample("suite"), "--json"]).error(2, "invalid_request"), &["--header"]);
    let list = Input::new("Math [\nsinf\n");
    let unclosed = fatlens(&["api", &sample("suite"), "--list", &list.path, "--json"]).error(2, "invalid_request");
    assert_mentions(unclosed, &["line 1", "no closing"]);
}
