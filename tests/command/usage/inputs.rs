//! Several files, folders, links and pipes.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::build::code_object::CodeObject;
use crate::build::cubin::Cubin;
use crate::harness::*;

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("lib")).unwrap();
    fs::write(folder.path().join("lib/second"), CodeObject::default().bytes()).unwrap();
    fs::write(folder.path().join("first"), Cubin::default().bytes()).unwrap();
    fs::write(folder.path().join("notes.txt"), "Not GPU code.").unwrap();
    folder
}

#[test]
fn the_files_of_a_folder_are_members_in_order_of_name() {
    let folder = folder();
    let input = Input::at(folder.path());
    let expected = json!({
        "format": "folder",
        "artifact": {"sha256": null},
        "coverage": {"discovery": "complete", "payloads": "complete"},
        "kernels": [{"member": "first"}, {"member": "lib/second"}],
    });
    assert_has(&input.report(), expected);
    assert_has(&input.run("kernels --json --member lib").json()["rows"], json!([{"target": "gfx900"}]));
    assert_mentions(input.run("").text(), &["first", "lib/second"]);
}

#[test]
fn several_files_are_members_by_the_paths_given() {
    let (cuda, amd) = (Input::new(Cubin::default().bytes()), Input::new(CodeObject::default().bytes()));
    let report = fatlens(&["report", &cuda.path, &amd.path]).json();
    assert_has(
        &report,
        json!({"artifact": {"sha256": null}, "kernels": [{"member": cuda.path}, {"member": amd.path}]}),
    );
}

#[cfg(unix)]
#[test]
fn a_link_beside_its_file_adds_nothing() {
    let folder = folder();
    let link = folder.path().join("first.so");
    std::os::unix::fs::symlink("first", &link).unwrap();
    assert_eq!(Input::at(folder.path()).run("kernels --json").json()["total"], 2);
    assert_eq!(Input::at(&link).run("kernels --json").json()["total"], 1);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_read_like_a_file_up_to_a_limit() {
    let cubin = Cubin::default().bytes();
    let piped = |options: &[&str]| {
        let (reader, mut writer) = std::io::pipe().unwrap();
        std::io::Write::write_all(&mut writer, &cubin).unwrap();
        drop(writer);
        Run::of(command(&["report", "/dev/stdin"]).args(options).stdin(reader))
    };
    assert_has(&piped(&[]).json(), json!({"artifact": {"sha256": sha256(&cubin)}, "kernels": [{"name": "kernel"}]}));
    piped(&["--max", "member-bytes=100"]).error(1, "capacity");
}
