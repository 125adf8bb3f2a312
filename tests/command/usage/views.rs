//! Filters, order, pages and fields.

use serde_json::{Value, json};

use crate::build::code_object::{CodeObject, note};
use crate::build::cubin::Cubin;
use crate::build::elf::Elf;
use crate::build::fatbin::{Entry, ZSTD, fatbin, ptx_and_cubin};
use crate::build::ptx::Ptx;
use crate::harness::*;

/// Ten kernels, as cubins for sm_75 and sm_90a and as PTX for sm_75.
fn library() -> Input {
    Input::sample("nvidia/kernels_plain.fatbin")
}

fn kernels(options: &str) -> Value {
    library().run(&format!("kernels --json {options}")).json()
}

#[test]
fn a_list_has_every_row_of_the_report() {
    let report = library().report();
    for collection in ["targets", "objects", "kernels"] {
        let (all, coverage) = (&report[collection], &report["coverage"]);
        let expected = json!({"total": rows(all).len(), "offset": 0, "coverage": coverage, "rows": all});
        assert_eq!(library().run(&format!("{collection} --json")).json(), expected);
    }
}

#[test]
fn a_repeated_filter_means_any_and_different_filters_all() {
    for (options, total) in [
        ("", 30),
        ("--target sm_75", 20),
        ("--target compute_75", 20),
        ("--target sm_90", 10),
        ("--target sm_75 --target sm_90a", 30),
        ("--target sm_75 --kind ptx", 10),
        ("--kind ptx --kind cubin", 30),
        ("--target sm_90 --kind ptx", 0),
        ("--name saxpy --name empty --kind cubin", 4),
        ("--target gfx900", 0),
        ("--target=", 0),
        ("--name=", 0),
        ("--id=", 0),
        ("--object=", 0),
        ("--member=", 0),
    ] {
        let page = kernels(options);
        assert_eq!((&page["total"], rows(&page["rows"]).len()), (&json!(total), total), "{options}");
    }
}

#[test]
fn a_suffixed_target_does_not_select_the_plain_one() {
    assert_eq!(Input::new(Cubin::default().bytes()).run("kernels --json --target sm_90a").json()["total"], 0);
}

#[test]
fn an_amd_target_is_selected_by_processor_id_or_triple() {
    for target in ["gfx90a", "gfx90a:xnack-", "amdgcn-amd-amdhsa--gfx90a:xnack-"] {
        let page = Input::sample("amd/plain.hipfb").run(&format!("targets --json --target {target}")).json();
        assert_has(&page["rows"], json!([{"target": "gfx90a:xnack-", "kernel_count": 2}]));
    }
}

#[test]
fn a_name_matches_whole_in_either_spelling() {
    for (name, total) in [("sax", 0), ("sax*", 3), ("_Z8by_valuec3BoxsPf", 3), ("*demo::reverse_tile<*", 6)] {
        assert_eq!(kernels(&format!("--name {name}"))["total"], total, "{name}");
    }
}

#[test]
fn ids_are_the_same_under_any_selection() {
    let kernel = kernels("")["rows"][25].clone();
    let [id, object] = ["id", "object_id"].map(|field| kernel[field].as_str().unwrap());
    assert_eq!(kernels(&format!("--object {object} --id {id}"))["rows"], json!([kernel]));
    assert_eq!(kernels(&format!("--object {object}"))["total"], 10);
    let report = library().report_with(&format!("--object {object}"));
    assert_eq!(column(&report["objects"], "id"), column(&library().report()["objects"], "id"));
    assert_eq!(report["coverage"]["payloads"], "complete");
}

#[test]
fn pages_add_up_to_the_whole_list() {
    let all = kernels("--sort name");
    for (offset, end) in [(0, 12), (12, 24), (24, 30), (30, 30)] {
        let expected = json!({"total": 30, "offset": offset, "rows": rows(&all["rows"])[offset..end]});
        assert_has(&kernels(&format!("--sort name --offset {offset} --limit 12")), expected);
    }
    assert_has(&kernels("--limit 0"), json!({"total": 30, "rows": []}));
}

#[test]
fn unknown_figures_sort_last_in_both_directions() {
    let registers = |sort| -> Vec<Option<u64>> {
        rows(&kernels(sort)["rows"]).iter().map(|row| row["registers"]["physical"].as_u64()).collect()
    };
    let (upwards, downwards) = (registers("--sort registers"), registers("--sort -registers"));
    assert!(upwards[..20].is_sorted() && upwards[..20].iter().rev().eq(&downwards[..20]), "{upwards:?}");
    assert_eq!([&upwards[20..], &downwards[20..]], [[None; 10]; 2]);
}

#[test]
fn later_sort_keys_break_ties() {
    let page = kernels("--kind cubin --name saxpy --name empty --sort -target,name");
    assert_eq!(column(&page["rows"], "target"), json!(["sm_90a", "sm_90a", "sm_75", "sm_75"]));
    assert_eq!(column(&page["rows"], "name"), json!(["empty", "saxpy", "empty", "saxpy"]));
}

#[test]
fn targets_are_in_natural_order() {
    let page = Input::sample("nvidia/features_zstd.fatbin").run("targets --json").json();
    assert_eq!(column(&page["rows"], "target"), json!(["sm_90a", "sm_100f", "sm_120"]));
}

#[test]
fn a_field_that_is_not_asked_for_is_absent_unless_it_is_an_address() {
    let page = kernels("--fields name,shared_bytes --limit 1");
    let fields: Vec<&String> = page["rows"][0].as_object().unwrap().keys().collect();
    assert_eq!(fields, ["id", "inspection", "location", "name", "object_id", "shared_bytes", "sources", "target"]);
}

#[test]
fn a_field_list_cannot_hide_a_gap() {
    for file in [
        fatbin(&[Entry::cubin(80, Cubin::default().bytes())]),
        CodeObject { after_notes: note("AMD", 10, vec![0xff; 8]), ..CodeObject::default() }.bytes(),
        Elf { lacks_section_names: true, ..Cubin::default().elf() }.bytes(),
        Ptx { body: ".shared .b8 x[];", ..Ptx::default() }.text().into(),
    ] {
        let input = Input::new(file);
        let [targets, objects] =
            ["targets", "objects"].map(|list| input.run(&format!("{list} --json --fields kind")).json());
        assert_has(&targets, json!({"coverage": {"payloads": "partial"}}));
        assert!(rows(&targets["rows"]).iter().all(|row| row["kernel_coverage"] == "partial"), "{targets}");
        let inspection = &input.report()["objects"][0]["inspection"];
        assert_ne!(inspection, "complete");
        assert_has(&objects, json!({"coverage": {"payloads": "partial"}, "rows": [{"inspection": inspection}]}));
        assert_eq!(objects["rows"][0].get("amd_target_metadata"), None);
    }
}

#[test]
fn a_digest_is_computed_for_a_table_that_asks_for_it() {
    let table = Input::new(ptx_and_cubin(ZSTD)).run("objects --fields kind,sha256").text();
    assert_mentions(table, &[&sha256(Cubin::default().bytes())]);
}

#[test]
fn csv_has_plain_numbers_and_nothing_for_what_is_unknown() {
    let input = Input::new(ptx_and_cubin(ZSTD));
    let csv = input.run("kernels --csv --fields kind,registers,shared_bytes").text();
    assert_eq!(csv.lines().collect::<Vec<_>>(), ["kind,registers,shared_bytes", "ptx,,0", "cubin,24,1280"]);
}

#[test]
fn csv_quotes_commas_and_disarms_formulas() {
    let input = Input::new(Cubin { name: "=sum(\"a\",b)".into(), ..Cubin::default() }.bytes());
    assert_eq!(input.run("kernels --csv --fields name").text().lines().nth(1), Some(r#""'=sum(""a"",b)""#));
}
