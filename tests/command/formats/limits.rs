use serde_json::json;

use crate::build::cubin::Cubin;
use crate::build::fatbin::{Entry, ZSTD, fatbin, ptx_and_cubin};
use crate::harness::*;

#[test]
fn a_name_past_the_limit_is_a_matter_of_capacity_and_not_damage() {
    let input = Input::new(Cubin { name: "k".repeat(70_000), ..Cubin::default() }.bytes());
    assert_has(&input.report(), json!({"objects": [{"inspection": "capacity"}], "coverage": {"payloads": "partial"}}));
    let raised = input.report_with("--max name-bytes=100000");
    assert_has(&raised, json!({"objects": [{"inspection": "complete"}], "kernels": [{"parameter_count": 2}]}));
}

#[test]
fn a_list_that_is_cut_says_how_many_were_found_and_kept() {
    let entries = [(); 5].map(|()| Entry::cubin(90, Cubin::default().bytes()));
    let report = Input::new(fatbin(&entries)).report_with("--max entries=2");
    assert_has(&report, json!({"kernels": [{}, {}], "coverage": {"discovery": "partial"}}));
    let limitations = json!([report["limitations"], column(&report["objects"], "limitations")]);
    assert_mentions(limitations, &["found 5", "kept 2"]);
}

#[test]
fn an_image_past_the_limit_leaves_its_neighbours_readable() {
    let report = Input::new(ptx_and_cubin(ZSTD)).report_with("--max image-bytes=1000");
    assert_eq!(column(&report["objects"], "inspection"), json!(["complete", "capacity"]));
}

#[test]
fn a_file_past_a_limit_as_a_whole_fails() {
    let error = Input::new(ptx_and_cubin(ZSTD)).run("report --max kernels=1").error(1, "capacity");
    assert_mentions(&error["message"], &["`kernels`", "--max"]);
}
