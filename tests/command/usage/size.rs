//! `fatlens size`. That every ledger adds up is checked for each report, by the harness.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::build::cubin::Cubin;
use crate::build::fatbin::{Entry, ZSTD, fatbin};
use crate::harness::{Input, assert_has, assert_mentions, column, find, rows};

fn sum(size: &Value, field: &str) -> u64 {
    rows(&size["rows"]).iter().filter_map(|row| row[field].as_u64()).sum()
}

fn row<'a>(size: &'a Value, name: &str) -> &'a Value {
    find(&size["rows"], json!({"name": name}))
}

pub fn wheel(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in members {
        zip.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_target_costs_its_images_with_their_headers_and_padding() {
    let cubin = Cubin::default().bytes();
    let entry = 64 + cubin.len().next_multiple_of(8);
    let input = Input::new(fatbin(&[Entry::cubin(90, cubin.clone()), Entry::cubin(90, cubin.clone())]));
    let size = input.run("size --duplicates --json").json();
    let expected = json!([
        {"name": "sm_90", "stored_bytes": 2 * entry, "decoded_bytes": 2 * cubin.len().next_multiple_of(8)},
        {"name": "[container headers]", "stored_bytes": 16},
    ]);
    assert_has(&size, json!({"total_bytes": 16 + 2 * entry, "rows": expected}));
    assert_has(&size["duplicates"], json!([{"repeated": "image", "ids": ["0.0", "0.1"], "wasted_bytes": entry - 64}]));
    assert_mentions(input.run("size").text(), &["The real cost is an uncompressed", "fatbin"]);
}

#[test]
fn a_kernel_in_two_different_images_is_a_duplicate() {
    let cubin = Cubin::default().bytes();
    let longer = [cubin.clone(), vec![0; 8]].concat();
    let input = Input::new(fatbin(&[Entry::cubin(90, cubin), Entry::cubin(90, longer).with(ZSTD)]));
    let size = input.run("size --duplicates --json").json();
    assert_has(&size["duplicates"], json!([{"repeated": "kernel", "target": "sm_90", "ids": ["0.0.0", "0.1.0"]}]));
}

#[test]
fn images_in_one_stream_have_no_stored_bytes_of_their_own() {
    let [library, archive, bundled] =
        ["nvidia/libdemo.so", "nvidia/libdemo.a", "amd/libtwo-zstd.so"].map(|name| Input::sample(name).bytes());
    let bytes = wheel(&[("a.so", library), ("b.a", archive), ("c.so", bundled), ("notes.txt", b"text".to_vec())]);
    let input = Input::new(&bytes);
    input.report();
    Input::new(&bytes[..bytes.len() * 2 / 3]).report();
    let [targets, kinds, members] =
        ["target", "kind", "member"].map(|by| input.run(&format!("size --by {by} --json")).json());
    assert_eq!([&targets, &kinds, &members].map(|size| sum(size, "stored_bytes")), [bytes.len() as u64; 3]);
    assert_has(row(&kinds, "amdgpu"), json!({"stored_bytes": null, "installed_bytes": null, "shares_stream": true}));
    assert_has(row(&targets, "[shared compressed]"), json!({"decoded_bytes": null}));
    assert_has(row(&members, "a.so"), json!({"installed_bytes": Input::sample("nvidia/libdemo.so").bytes().len()}));
    assert_has(row(&members, "[other members]"), json!({"installed_bytes": 4}));
}

#[test]
fn templates_and_sections_divide_the_machine_code() {
    let input = Input::sample("nvidia/kernels_sm90_abi8.cubin");
    let [templates, sections] = ["template", "section"].map(|by| input.run(&format!("size --by {by} --json")).json());
    assert_has(row(&templates, "demo::reverse_tile"), json!({"instances": 2}));
    assert_eq!(sum(&sections, "stored_bytes"), input.bytes().len() as u64);
    assert_eq!(row(&sections, ".text")["decoded_bytes"], sum(&templates, "decoded_bytes"));
}

#[test]
fn dropping_a_target_names_the_cards_that_pay() {
    let input = Input::sample("nvidia/before.so");
    let size = input.run("size --drop sm_75 --drop sm_90 --json").json();
    let saved: u64 = ["sm_75", "sm_90"].map(|name| row(&size, name)["stored_bytes"].as_u64().unwrap()).iter().sum();
    // The later cards ran through the PTX for sm_90.
    let card = |sm: u32| json!({"target": format!("sm_{sm}"), "verdict": "none", "loses_native_code": sm <= 90});
    let cards = json!([75, 90, 100, 103, 110, 120, 121].map(card));
    let exact = json!({"installed_bytes_saved": saved, "installed_is_estimate": false, "wheel_bytes_saved": null});
    assert_has(&size["what_if"], exact);
    assert_has(&size["what_if"]["cards_losing_native_code"], cards);
    assert_mentions(input.run("size --drop sm_61 --json").error(2, "invalid_request"), &["sm_61", "sm_75"]);
}

#[test]
fn estimates_come_from_compressing() {
    let saved = |sample: &str, options: &str| {
        let size = Input::sample(sample).run(&format!("size {options} --json")).json();
        assert_eq!(size["what_if"]["installed_is_estimate"], true);
        size["what_if"]["installed_bytes_saved"].as_u64().unwrap()
    };
    // The same images, as nvcc compresses them with LZ4, which does worse than zstd.
    let [plain, lz4] =
        ["plain", "lz4"].map(|name| Input::sample(&format!("nvidia/kernels_{name}.fatbin")).bytes().len() as u64);
    assert!((plain - lz4..plain).contains(&saved("nvidia/kernels_plain.fatbin", "--compress")));
    assert_eq!(saved("nvidia/kernels_lz4.fatbin", "--compress"), 0);

    let bundle = Input::sample("amd/ccob3.hipfb");
    let targets = column(&bundle.run("targets --json").json()["rows"], "target");
    let drop = format!("--drop {}", targets[0].as_str().unwrap());
    assert_has(&bundle.run(&format!("size {drop} --json")).json()["what_if"], json!({"installed_bytes_saved": null}));
    assert!((1..bundle.bytes().len() as u64).contains(&saved("amd/ccob3.hipfb", &format!("{drop} --estimate"))));
}

#[test]
fn a_saved_report_answers_all_that_needs_no_bytes() {
    let input = Input::sample("nvidia/librdc.so");
    let saved = Input::new(input.run("report").text());
    for by in ["target", "kind", "template"] {
        let words = format!("size --by {by} --json");
        assert_eq!(saved.run(&words).json()["rows"], input.run(&words).json()["rows"]);
    }
    for options in ["--by section", "--duplicates"] {
        assert_mentions(
            saved.run(&format!("size {options} --json")).error(2, "invalid_request"),
            &["needs the binary"],
        );
    }
}

#[test]
fn a_way_to_fit_is_within_a_twentieth_of_building_it_that_way() {
    let bare = ["all", "cut"].map(|name| Input::sample(&format!("nvidia/fit/{name}.so")));
    let wheels = bare.each_ref().map(|library| Input::new(wheel(&[("p/k.so", library.bytes())])));
    for ([all, cut], goal) in [(bare, "-25%"), (wheels, "-8%")] {
        let (fit, real) =
            (all.run(&format!("size --fit {goal} --json")).json()["fit"].take(), cut.bytes().len() as u64);
        let way = rows(&fit["ways"]).iter().find(|way| way["compress"] == false).unwrap();
        let lists = json!({"torch_cuda_arch_list": "8.0;9.0+PTX", "cmake_cuda_architectures": "80-real;90"});
        assert_has(way, json!({"drop": ["sm_86", "sm_89"], "cards_losing_native_code": []}));
        assert_has(way, lists);
        assert!(way["bytes_after"].as_u64().unwrap().abs_diff(real) * 20 <= real, "{way:#} and {real}");
    }
}

#[test]
fn a_goal_that_costs_cards_names_them_and_one_out_of_reach_says_so() {
    let all = Input::sample("nvidia/fit/all.so");
    let fit = all.run("size --fit -70% --json").json()["fit"].take();
    assert!(rows(&fit["ways"]).iter().all(|way| way["bytes_after"].as_u64() <= fit["goal_bytes"].as_u64()));
    assert_mentions(all.run("size --fit -70%").text(), &["Stops running on", "A100"]);
    assert_mentions(all.run("size --fit 1kB").text(), &["cannot bring"]);
    assert_mentions(all.run("size --fit 1GB --markdown").text(), &["already", "| target |"]);
    assert_mentions(&all.run("size --fit 30% --json").error(2, "invalid_request")["message"], &["--fit", "-30%"]);
}

#[test]
fn targets_and_templates_have_their_share_of_a_wheel() {
    let [all, cut] =
        ["all", "cut"].map(|name| wheel(&[("p/k.so", Input::sample(&format!("nvidia/fit/{name}.so")).bytes())]));
    let (real, input) = ((all.len() - cut.len()) as u64, Input::new(&all));
    let (targets, templates) = (input.run("size --json").json(), input.run("size --by template --json").json());
    let estimate: u64 =
        ["sm_86", "sm_89"].iter().map(|name| row(&targets, name)["packed_bytes"].as_u64().unwrap()).sum();
    assert!(estimate.abs_diff(real) * 20 <= all.len() as u64, "{estimate} and {real}");
    assert!(
        (sum(&targets, "packed_bytes") / 2..=sum(&targets, "packed_bytes")).contains(&sum(&templates, "packed_bytes"))
    );
}

#[test]
fn a_way_to_fit_leaves_a_vendors_library_alone() {
    let sample = |name| Input::sample(name).bytes();
    let input = Input::new(wheel(&[
        ("p/k.so", sample("nvidia/fit/all.so")),
        ("p.libs/libnvjpeg.so.13", sample("nvidia/features_zstd.fatbin")),
    ]));
    let text = input.run("size --fit -5% --limit 0").text();
    assert_mentions(&text, &["stay as they are", "TORCH_CUDA_ARCH_LIST"]);
    assert!(
        !text.contains("12.0") && text.lines().all(|line| !(line.contains("Drop") && line.contains("120"))),
        "{text}"
    );
}
