//! A download that stopped early gives no answer that the rest of it could change.

use serde_json::{Value, json};

use crate::build::cubin::Cubin;
use crate::build::elf::{Elf, PROGBITS, Section};
use crate::build::fatbin::{Entry, fatbin};
use crate::build::pack::{tar, zstd};
use crate::harness::*;

#[test]
fn a_cut_library_has_no_verdict() {
    let image = |architecture| Entry::cubin(architecture, Cubin { architecture, ..Cubin::default() }.bytes());
    let unit = fatbin(&[image(75), image(90)]);
    let library = Elf::host([Section::new(".nv_fatbin", PROGBITS, unit.repeat(2))]).bytes();
    let verdict = |bytes: &[u8]| {
        let run = Input::new(bytes).run("check --gpu h100 --json");
        (serde_json::from_str::<Value>(&run.stdout).unwrap()["results"][0]["verdict"].take(), run.code)
    };
    assert_eq!(verdict(&library), (json!("native"), Some(0)));
    // Each is cut inside an sm_75 image, which hides the sm_90 image after it.
    let data = [&[b'?'; 64][..], &unit[..500]].concat();
    for cut in [&library[..unit.len() + 500], &unit.repeat(2)[..unit.len() + 500], &unit[..500], &data] {
        for bytes in [cut, &zstd(cut), &tar(&[("cut", cut)])] {
            assert_eq!(verdict(bytes), (json!("unknown"), Some(3)));
        }
    }
}

#[test]
fn cut_assembly_gives_the_kernels_before_the_cut_and_says_so() {
    let text = String::from_utf8(Input::sample("amd/v5-gfx90a.s").bytes()).unwrap();
    let third_kernel = text.match_indices(".end_amdhsa_kernel").nth(2).unwrap().0;
    for (end, kernels) in [(third_kernel, 3), (text.find(".amdgpu_metadata").unwrap() + 500, 8)] {
        let report = Input::new(&text[..end]).report();
        assert_eq!((rows(&report["kernels"]).len(), &report["coverage"]["payloads"]), (kernels, &json!("partial")));
        assert_mentions(&report["objects"][0]["limitations"], &["cut short"]);
    }
}

/// A member of a tar and a bundle amid other data, each cut short, and the list of the report that has it first.
fn cut_inside() -> [(Vec<u8>, &'static str); 2] {
    let data = [&[b'?'; 64][..], &Input::sample("amd/plain.hipfb").bytes()].concat();
    let end = data.len() - 100;
    [(tar(&[("cache", &data)])[..512 + end].to_vec(), "objects"), (data[..end].to_vec(), "units")]
}

#[test]
fn what_was_cut_and_then_compressed_ends_where_its_bytes_do() {
    for (cut, list) in cut_inside() {
        let report = Input::new(zstd(&cut)).report();
        let row = rows(&report[list]).iter().position(|row| row["location"]["container_id"] == "0").unwrap();
        let [offset, size] = ["offset", "size"].map(|field| report[list][row]["location"][field].as_u64().unwrap());
        assert_eq!((offset + size, &report["coverage"]["payloads"]), (cut.len() as u64, &json!("partial")));

        // Version 1 was first written with the stated size.
        let mut stated = report.clone();
        stated[list][row]["location"]["size"] = json!(size + 100);
        assert_eq!(Input::new(stated.to_string()).report(), report);
    }
}
