//! Each bomb is stopped by its limit. They are small here, as are the limits; `cargo xtask bench bombs` has them whole.

use crate::build::bombs::BOMBS;
use crate::build::cubin::Cubin;
use crate::build::fatbin::{Entry, fatbin};
use crate::build::pack::{tar, zstd};
use crate::harness::*;

const LIMITS: &str = "--max table-bytes=2000000 --max sections=5000 --max objects=1000 --max expansion=0";

#[test]
fn every_bomb_is_stopped_by_a_limit_that_is_named() {
    for bomb in BOMBS {
        let total = if bomb.stopped_by == "`total-bytes`" { 10_000_000 } else { 100_000_000 };
        let run = Input::new((bomb.build)(2_000_000)).run(&format!("report {LIMITS} --max total-bytes={total}"));
        assert!(matches!(run.code, Some(0 | 1)) && run.stderr.is_empty(), "{}: {}", bomb.name, run.stderr);
        let start: String = run.stdout.chars().take(2000).collect();
        assert!(run.stdout.contains(bomb.stopped_by), "{}: {start}", bomb.name);
    }
}

#[test]
fn the_limit_is_named_also_after_many_lesser_faults() {
    let text = format!(".version 8.0\n.target sm_80\n{}", ".entry k(.param .novel .u64 a) {}\n".repeat(1000));
    let report = Input::new(text).report_with("--max table-bytes=100000");
    assert_mentions(&report["objects"][0]["limitations"], &["`.novel`", "more were found", "`table-bytes`"]);
}

#[test]
fn an_image_with_too_many_kernels_keeps_the_first_and_spares_its_neighbour() {
    let kernels: String = (0..1000).map(|number| format!(".entry k{number}() {{ ret; }}\n")).collect();
    let many = Entry::ptx_text(80, &format!(".version 8.0\n.target sm_80\n{kernels}"));
    let input = Input::new(fatbin(&[many, Entry::cubin(90, Cubin::default().bytes())]));
    let report = input.report_with("--max table-bytes=100000");
    assert_eq!(column(&report["objects"], "inspection"), serde_json::json!(["capacity", "complete"]));
    let names = column(&report["kernels"], "name");
    assert!(names[0] == "k0" && rows(&names).len() < 1000 && rows(&names).last().unwrap() == "kernel");
    assert_eq!(rows(&input.report()["kernels"]).len(), 1001);

    let error = input.run("report --max report-bytes=100000").error(1, "capacity");
    assert_mentions(&error["message"], &["`report-bytes`", "--max"]);
}

#[test]
fn a_member_that_only_states_too_much_is_read_as_far_as_it_goes() {
    let mut header = tar::Header::new_gnu();
    header.set_path("cache").unwrap();
    header.set_size(20 << 30);
    header.set_cksum();
    let start = [header.as_bytes(), &[b'?'; 64][..], &Cubin::default().bytes(), &[0; 4096]].concat();
    let report = Input::new(zstd(&start)).report();
    assert_mentions(&report["objects"][0]["limitations"], &["cut short"]);
    assert_eq!(column(&report["kernels"], "member"), serde_json::json!(["cache"]));
}

#[test]
fn members_that_are_held_are_decoded_once() {
    let large = [Cubin::default().bytes(), vec![0; 6 << 20]].concat();
    let input = Input::new(zstd(&tar(&[("a", &large), ("b", &large), ("c", &large)])));
    let report = input.report_with("--max expansion=0 --max total-bytes=20000000");
    assert_eq!(column(&report["kernels"], "member"), serde_json::json!(["a", "b", "c"]));
}

/// The command gets less memory than the limit would take.
#[cfg(target_os = "linux")]
#[test]
fn a_stream_past_its_limit_is_refused_without_being_held() {
    let head = zstd(&crate::build::host::library("", &[], &[]));
    let input = Input::new([head, zstd(&[0; 1 << 20]).repeat(300)].concat());
    let script = "ulimit -d 200000; exec \"$0\" report \"$1\" --jobs 1 --max member-bytes=250000000";
    let run =
        Run::of(std::process::Command::new("sh").args(["-c", script]).arg(command(&[]).get_program()).arg(&input.path));
    assert_mentions(run.text(), &["`member-bytes`"]);
}
