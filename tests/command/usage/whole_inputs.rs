//! Gates see all that they were given, and a package's size counts all that it holds.

use std::io::Write;

use flate2::write::GzEncoder;
use serde_json::json;

use super::size::wheel;
use crate::harness::{Folder, Input, Run, assert_has, assert_mentions, column, command, fatlens, find};

#[cfg(unix)]
#[test]
fn links_in_a_folder_are_followed_and_each_file_counts_once() {
    use std::os::unix::fs::symlink;
    let (store, folder) = (Folder::new(), Folder::new());
    store
        .write("lib/old.so", Input::sample("nvidia/before.so").bytes())
        .write("amd.co", Input::sample("amd/hand-gfx942.co").bytes());
    folder.write("own.so.1", Input::sample("nvidia/after.so").bytes());
    let links = [
        ("own.so", folder.path("own.so.1")),
        ("a.co", store.path("amd.co")),
        ("b.co", store.path("amd.co")),
        ("lib", store.path("lib")),
        ("old.so", store.path("lib/old.so")),
        ("loop", folder.path("")),
        ("up", "..".into()),
    ];
    links.iter().for_each(|(name, target)| symlink(target, folder.path(name)).unwrap());
    assert_eq!(
        column(&folder.input().run("--strict --json").json()["members"], "path"),
        json!(["a.co", "lib/old.so", "own.so.1"])
    );
    symlink("nowhere", folder.path("dangling.so")).unwrap();
    assert_mentions(folder.input().run("").text(), &["dangling.so", "cannot be read"]);
}

#[test]
fn wide_ptx_in_a_folder_is_a_gap_and_other_wide_text_is_none() {
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let folder = Folder::new();
    assert_eq!(folder.write("notes.txt", wide("\u{feff}some notes")).input().run("--strict").code, Some(0));
    folder.write("k.ptx", wide("\u{feff}.version 8.0\n.target sm_80\n.entry k() { ret; }\n"));
    assert_mentions(folder.input().run("").text(), &["k.ptx", "UTF-16"]);
    assert_eq!(folder.input().run("--strict").code, Some(3));
}

#[test]
fn a_dash_is_standard_input() {
    let library = Input::sample("nvidia/after.so");
    let piped = Run::of(command(&["kernels", "-", "--csv"]).stdin(std::fs::File::open(&library.path).unwrap()));
    assert_eq!(piped.text(), library.run("kernels --csv").text());
}

#[test]
fn a_saved_report_opens_as_ci_stores_it() {
    let (folder, library) = (Folder::new(), Input::sample("nvidia/before.so"));
    let saved = folder.path("report.json");
    assert_eq!(fatlens(&["report", &library.path, "-o", saved.to_str().unwrap()]).text(), "");
    let json = std::fs::read(&saved).unwrap();
    assert_eq!(json, library.run("report").text().as_bytes());
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1, "no draft is left");
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&json).unwrap();
    for stored in
        [folder.input(), Input::new(gzip.finish().unwrap()), Input::new(wheel(&[("out/report.json", json.clone())]))]
    {
        assert_eq!(stored.report(), library.report());
    }
    let error = folder.write("other.json", &json).input().run("--json").error(2, "invalid_request");
    assert_mentions(&error["message"], &["several saved reports"]);
    folder.write("k.so", Input::sample("nvidia/after.so").bytes());
    assert_mentions(folder.input().run("").text(), &["3 kernels"]);
}

#[test]
fn a_gate_that_compared_nothing_fails_unless_it_may() {
    let (empty, library) = (Folder::new(), Input::sample("nvidia/after.so"));
    let empty = empty.write("notes.txt", "no code").input();
    let gate = |more: &[&str]| fatlens(&[&["diff", &empty.path, &library.path], more].concat());
    assert_mentions(gate(&["--fail-on=spills"]).stderr, &["compared nothing"]);
    assert_eq!(
        [&["--fail-on=spills"][..], &["--fail-on=spills", "--allow-empty"], &[]].map(|more| gate(more).code),
        [3, 0, 0].map(Some)
    );
}

#[test]
fn installed_is_the_sum_of_all_members_and_large_ones_are_named() {
    let library = Input::sample("nvidia/after.so").bytes();
    let wheel = Input::new(wheel(&[
        ("k.so", library.clone()),
        ("weights.txt", vec![b'x'; 2_000_000]),
        ("README", b"12345".into()),
    ]));
    for input in [Input::new(wheel.run("report").text()), wheel] {
        let rows = input.run("size --by member --json").json()["rows"].take();
        for (name, bytes) in [("weights.txt", 2_000_000), ("k.so", library.len()), ("[other members]", 5)] {
            assert_has(find(&rows, json!({"name": name})), json!({"installed_bytes": bytes}));
        }
        assert_mentions(input.run("size").text(), &["2.0 MB installed"]);
    }
}

#[test]
fn ptx_can_be_dropped_apart_from_machine_code() {
    let input = Input::sample("nvidia/kernels_plain.fatbin");
    let saved = |targets: &str| {
        input.run(&format!("size --drop {targets} --json")).json()["what_if"]["installed_bytes_saved"].as_u64().unwrap()
    };
    let kinds = input.run("size --by kind --json").json();
    assert_eq!(json!(saved("compute_75")), find(&kinds["rows"], json!({"name": "ptx"}))["stored_bytes"]);
    assert_eq!(saved("compute_75") + saved("sm_75-real"), saved("sm_75"));
    assert_eq!(saved("compute_75,sm_75-real"), saved("sm_75"));
}
