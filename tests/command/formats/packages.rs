//! Containers that their own tools made around `nvidia/after.so`, and files that speak of one another.

use serde_json::{Value, json};

use crate::harness::{Folder, Input, assert_has, assert_mentions, column, fatlens, find, rows};

const WRAPPERS: [&str; 11] = [
    "k.tar.xz",
    "k.tar.bz2",
    "k.tar.lz4",
    "k.so.xz",
    "k-bzip2.zip",
    "k.deb",
    "k.rpm",
    "k.pyz",
    "self-extractor",
    "oci.tar.gz",
    "docker.tar.gz",
];

fn package(name: &str) -> Input {
    Input::sample(&format!("packages/{name}"))
}

fn figures(report: &Value) -> Vec<Value> {
    ["name", "target", "kind", "registers", "code_bytes", "parameters"]
        .map(|field| column(&report["kernels"], field))
        .into()
}

fn members(report: &Value) -> Vec<&str> {
    let mut paths = Vec::from_iter(rows(&report["kernels"]).iter().filter_map(|row| row["member"].as_str()));
    paths.dedup();
    paths
}

#[test]
fn each_container_gives_the_kernels_and_the_code_of_the_bare_library() {
    let bare = Input::sample("nvidia/after.so");
    let code = |input: &Input| column(&input.run("disasm --json").json()["rows"], "text");
    for name in WRAPPERS {
        let report = package(name).report();
        assert_eq!(figures(&report), figures(&bare.report()), "{name}");
        assert_has(&report["coverage"], json!({"discovery": "complete", "payloads": "complete"}));
        assert!(members(&report).iter().all(|path| path.ends_with("usr/lib/libk.so.1")), "{name}");
        assert_eq!(code(&package(name)), code(&bare), "{name}");
    }
}

#[test]
fn a_container_that_is_cut_short_says_so() {
    for name in WRAPPERS.into_iter().chain(["gfx1100.kpack", "k.spv", "thin.a"]) {
        let whole = package(name).bytes();
        for length in [whole.len() * 3 / 4, whole.len() - 9] {
            let run = Input::new(&whole[..length]).run("objects --strict --json");
            let said = Input::new(&whole[..length]).run("");
            assert!(matches!(run.code, Some(1 | 3)), "{name} cut at {length}: {said:#?}");
            let said = said.stdout + &said.stderr;
            assert!(said.contains("cut short") || said.contains("damaged"), "{name} cut at {length}: {said}");
        }
    }
}

#[test]
fn a_file_that_a_later_layer_hides_is_named_and_not_judged() {
    for name in ["oci.tar.gz", "docker.tar.gz"] {
        let report = package(name).report();
        assert_eq!(
            (members(&report), column(&report["targets"], "target")),
            (vec!["usr/lib/libk.so.1"], json!(["sm_80", "sm_90"]))
        );
        assert_mentions(&report["limitations"], &["4 files", "usr/lib/deleted.so"]);
        assert_eq!(package(name).run("check --gpu A100 --all --require native").code, Some(0));
    }
}

#[test]
fn an_opaque_folder_hides_what_is_below_and_a_hard_link_keeps_its_file() {
    let code = Input::sample("nvidia/tiny_sm120a.cubin").bytes();
    let layer = |files: &[(&str, &[u8])], link: Option<[&str; 2]>| {
        let mut tar = tar::Builder::new(Vec::new());
        for (path, bytes) in files {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            tar.append_data(&mut header, path, *bytes).unwrap();
        }
        if let Some([path, target]) = link {
            let mut header = tar::Header::new_gnu();
            header.set_size(0);
            header.set_entry_type(tar::EntryType::Link);
            tar.append_link(&mut header, path, target).unwrap();
        }
        tar.into_inner().unwrap()
    };
    let ([lower, upper], layout) = (["b", "a"].map(|digit| digit.repeat(64)), Folder::new());
    let layers = [&lower, &upper].map(|digest| json!({"digest": format!("sha256:{digest}")}));
    layout.write(&format!("blobs/sha256/{}", "c".repeat(64)), json!({"layers": layers}).to_string());
    layout.write(
        &format!("blobs/sha256/{lower}"),
        layer(&[("a/old", &code), ("ab/kept", &code), ("b", &code)], Some(["c", "b"])),
    );
    layout.write(
        &format!("blobs/sha256/{upper}"),
        layer(&[("a/.wh..wh..opq", b""), ("a/new", &code), (".wh.b", b"")], None),
    );
    assert_eq!(members(&layout.input().report()), ["a/new", "ab/kept", "b"]);
}

#[test]
fn a_thin_archive_stands_for_the_files_that_it_names() {
    let object = Input::sample("nvidia/kernels.o");
    assert_eq!(figures(&package("thin.a").report()), figures(&object.report()));
    let folder = Folder::new();
    folder.write("lib/thin.a", package("thin.a").bytes()).write("nvidia/kernels.o", object.bytes());
    assert_mentions(folder.input().run("").text(), &["thin archive"]);
    assert_mentions(Input::at(&folder.path("lib/thin.a")).run("").text(), &["rdc_callee.o", "cannot be read"]);
    folder.write("nvidia/rdc_callee.o", Input::sample("nvidia/rdc_callee.o").bytes());
    assert_eq!(folder.input().run("--strict").code, Some(0));
}

/// As GNU ar writes one to which an archive was added.
#[test]
fn a_thin_archive_may_name_members_of_another() {
    let (folder, inner) = (Folder::new(), Input::sample("nvidia/libdemo.a"));
    let header = |name: &str, size: usize| format!("{name:48}{size:<10}`\n");
    let thin = ["!<thin>\n", &header("//", 8), "demo.a/\n", &header("/0:690", 10160), &header("/0:10910", 18840)];
    folder.write("thin.a", thin.concat()).write("demo.a", inner.bytes());
    assert_eq!(figures(&Input::at(&folder.path("thin.a")).report()), figures(&inner.report()));
}

#[test]
fn a_tar_may_be_labelled_joined_to_another_or_end_with_its_last_byte() {
    let tar = |kind: u8, bytes: &[u8]| {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::new(kind));
        if kind != b'V' {
            header.set_size(bytes.len() as u64);
        } else {
            header.as_old_mut().size = [0; 12];
        }
        header.set_path("k").unwrap();
        header.set_cksum();
        [header.as_bytes(), bytes].concat()
    };
    let library = Input::sample("nvidia/after.so");
    let archive =
        Input::new([tar(b'V', b""), tar(b'0', &[b'x'; 512]), vec![0; 9216], tar(b'0', &library.bytes())].concat());
    assert_eq!(figures(&archive.run("report --strict").json()), figures(&library.report()));
    assert_eq!(Input::new(&archive.bytes()[..archive.bytes().len() - 1]).run("--strict").code, Some(3));
}

#[test]
fn a_library_is_judged_by_all_its_kpack_archives() {
    let [library, first, second] = ["libkpacked.so", "gfx1100.kpack", "gfx942.kpack"].map(package);
    assert_eq!(library.run("--strict").code, Some(3));
    assert_eq!(figures(&second.report()), figures(&Input::sample("amd/hand-gfx942.co").report()));
    assert_eq!(rows(&first.report()["kernels"]).len(), 6);
    let check = |more: &[&str]| {
        let words = ["check", "--json", "--strict", "--gpu=gfx1100,gfx942", &first.path, &second.path];
        fatlens(&[&words, more].concat()).json()["results"].take()
    };
    let verdicts =
        |member: &str| json!([{"member": member, "verdict": "native"}, {"member": member, "verdict": "partial"}]);
    assert_has(&check(&[&library.path]), verdicts(&library.path));
    assert_has(&check(&[]), verdicts("lib/libk.so.1"));
}

/// The sizes are OpenCL C's for `src/k.cl`.
#[test]
fn spirv_has_the_entry_points_that_spirv_dis_shows_and_their_parameters() {
    let (report, listing) = (package("k.spv").report(), String::from_utf8(package("k.spv.txt").bytes()).unwrap());
    assert_eq!(column(&report["kernels"], "name"), json!(Vec::from_iter(listing.split('"').skip(1).step_by(2))));
    let fill = &find(&report["kernels"], json!({"name": "fill", "kind": "spirv", "target": "spir64"}))["parameters"];
    assert_eq!(
        [column(fill, "name"), column(fill, "size")],
        [json!(["out", "ramp", "scale", "flag"]), json!([8, 24, 16, 1])]
    );
    assert_mentions(listing, &["LocalSize 16 4 1"]);
    assert_has(&report["kernels"][1], json!({"max_threads": 64, "launch": {"required_block": [16, 4, 1]}}));
}

#[test]
fn a_stream_inside_a_program_is_opened() {
    let host = Input::sample("runtime/libstatic.so").bytes();
    for name in ["k.tar.xz", "k.tar.bz2", "k.tar.lz4", "oci.tar.gz"] {
        for head in [&host[..], b"\0\x01 a cache", &[&b"#!/bin/sh\n"[..], &b"# A licence.\n".repeat(500)].concat()] {
            let report = Input::new([head, &package(name).bytes(), b"more"].concat()).report();
            assert_eq!(figures(&report), figures(&Input::sample("nvidia/after.so").report()), "{name}");
            assert_eq!(report["coverage"]["discovery"], "complete");
        }
        if name != "oci.tar.gz" {
            let cut = Input::new([&host[..], &package(name).bytes()[..3000]].concat());
            assert_eq!(cut.run("--strict").code, Some(3), "{name}");
        }
    }
}

#[test]
fn a_packed_region_that_is_not_opened_is_no_all_clear() {
    let archive = package("k.7z").bytes();
    let with = |host: &str, tail: &[u8]| Input::new([&Input::sample(host).bytes(), tail].concat());
    assert_mentions(
        with("runtime/libstatic.so", &archive).run("").text(),
        &["there may be some", "7z archive at offset"],
    );
    assert_mentions(with("nvidia/after.so", &archive).run("").text(), &["may hold more"]);
    assert_eq!(with("nvidia/after.so", &archive).run("--strict").code, Some(3));
    assert_eq!(with("nvidia/after.so", &archive[..8]).run("--strict").code, Some(0), "a magic alone is nothing");
}

#[test]
fn legacy_lz4_and_the_parts_of_a_split_zip_are_named() {
    let last = [&[0, 1][..], b"PK\x05\x06\x02", &[0; 17]].concat();
    for (bytes, name) in
        [(&b"\x02\x21\x4c\x18\0"[..], "legacy LZ4"), (b"PK\x07\x08PK\x03\x04", "split zip"), (&last, "split zip")]
    {
        assert_mentions(Folder::new().write("part", bytes).input().run("").text(), &["there may be some", name]);
    }
}

#[test]
fn a_zstd_window_past_the_limit_is_capacity() {
    let frame = b"\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00x";
    assert_mentions(&Input::new(frame).run("--json").error(1, "capacity")["message"], &["window of 2147483648 bytes"]);
}
