//! `occupancy`, and the overview's leads.

use serde_json::json;

use crate::harness::{Input, assert_has, assert_mentions, rows};

/// Clang gives a WGP its 128 KiB of LDS, and HIP counts 64.
#[test]
fn amd_occupancy_is_what_clang_printed_where_hips_rule_is_the_same() {
    for (name, otherwise) in [("v5-gfx90a", ""), ("v6-gfx1201", "big_lds")] {
        let listing = String::from_utf8(Input::sample(&format!("amd/{name}.s")).bytes()).unwrap();
        let expected = Vec::from_iter(listing.lines().filter_map(|line| line.strip_prefix("; Occupancy: ")));
        let answer = Input::sample(&format!("amd/{name}.hsaco")).run("occupancy --json").json();
        assert!(expected.len() >= 7 && expected.len() == rows(&answer["rows"]).len());
        for (row, warps) in rows(&answer["rows"]).iter().zip(expected).filter(|(row, _)| row["name"] != otherwise) {
            assert_eq!(row["warps"].to_string(), warps, "{row}");
        }
    }
}

/// Worked by hand from the rule of `hipOccupancyMaxActiveBlocksPerMultiprocessor`.
#[test]
fn amd_occupancy_counts_whole_workgroups_and_none_that_cannot_launch() {
    let answer = |sample: &str, options: &str| {
        Input::sample(sample).run(&format!("occupancy --name axpy --json {options}")).json()["rows"][0].take()
    };
    // A CU has 32 slots, so two workgroups of 11 waves fit.
    assert_has(&answer("amd/v5-gfx90a.hsaco", "--block 704"), json!({"blocks": 2, "occupancy": 22.0 / 32.0}));
    let by_lds = answer("amd/v5-gfx90a.hsaco", "--block 1024 --dynamic-shared 32769");
    assert_has(&by_lds, json!({"blocks": 1, "occupancy": 0.5, "limited_by": ["shared-memory"]}));
    let refused = answer("amd/v5-gfx1100-clang19.hsaco", "--dynamic-shared 90000");
    assert_has(&refused, json!({"blocks": 0, "occupancy": null}));
    assert_mentions(&refused["explanation"][0], &["This launch would fail", "65,536"]);
}

/// The numbers of blocks are `cuda_occupancy.h`'s for these figures.
#[test]
fn nvidia_occupancy_names_its_limit_and_the_next_step() {
    let answer = |sample: &str, options: &str| {
        Input::sample(sample).run(&format!("occupancy --json {options}")).json()["rows"][0].take()
    };
    // 48 registers on sm_80: 10 warps in each quarter of the register file, and 12 with 40.
    let by_registers = answer("nvidia/before.so", "--name mirror --target sm_80 --block 256");
    assert_has(
        &by_registers,
        json!({"blocks": 5, "warps": 40, "max_warps": 64, "occupancy": 0.625, "limited_by": ["registers"]}),
    );
    assert_has(&by_registers, json!({"next_step": {"warps": 48, "fewer_registers": 8}}));
    // The 1,024 reserved bytes that this cubin states count once: four blocks fill 228 KiB exactly.
    let shared = |bytes: u32| {
        answer("nvidia/kernels_sm90_abi8.cubin", &format!("--name saxpy --block 128 --dynamic-shared {bytes}"))
    };
    assert_has(&shared(57_344), json!({"blocks": 4, "limited_by": ["shared-memory"]}));
    assert_has(&shared(57_345), json!({"blocks": 3, "next_step": {"warps": 16, "fewer_shared_bytes": 1}}));
    assert_has(&shared(240_000), json!({"blocks": 0, "occupancy": null}));
    assert_mentions(&shared(57_344)["explanation"], &["opts in"]);
    assert!(!shared(48 << 10)["explanation"].to_string().contains("opts in"));
}

#[test]
fn occupancy_is_a_column_that_text_has_no_value_in() {
    let sorted = Input::sample("nvidia/before.so").run("kernels --sort occupancy --json").json();
    assert_has(&sorted["rows"][0], json!({"name": "mirror", "kind": "cubin"}));
    assert_has(rows(&sorted["rows"]).last().unwrap(), json!({"kind": "ptx", "occupancy": null}));
}

#[test]
fn the_overview_says_what_deserves_a_look() {
    assert_mentions(
        Input::sample("nvidia/kernels.o").run("").text(),
        &["real cost is an uncompressed", "1 kernel spills"],
    );
    assert_mentions(Input::sample("nvidia/tiny_sm120a.cubin").run("").text(), &["No PTX for future cards"]);
    assert_mentions(
        Input::new(".version 8.0\n.target sm_80, debug\n.entry k { ret; }").run("").text(),
        &["debug build"],
    );
    let fatbin = Input::sample("nvidia/kernels_plain.fatbin").bytes();
    assert_mentions(
        Input::new(fatbin.repeat(8)).run("").text(),
        &["140 compiled kernels with the name, target and size of another"],
    );
    let mut relabelled = fatbin;
    relabelled[16 + 28] = 61;
    assert_mentions(Input::new(relabelled).run("").text(), &["targets that contradict"]);
    assert!(!Input::sample("amd/ccob3.hipfb").run("").text().contains('→'));
}

#[test]
fn a_kernel_that_spills_is_not_told_to_use_fewer_registers_and_the_worst_can_come_first() {
    let mut report = Input::sample("nvidia/kernels_sm90_abi8.cubin").run("report").json();
    for kernel in report["kernels"].as_array_mut().unwrap() {
        for (name, registers) in [("spills", 64), ("saxpy", 128)] {
            if kernel["name"] == name {
                kernel["registers"]["physical"] = registers.into();
            }
        }
    }
    let page = Input::new(report.to_string()).run("occupancy --block 256 --sort occupancy --limit 2 --json").json();
    assert_has(&page, json!({"total": 10, "rows": [{"name": "saxpy"}, {"name": "spills", "next_step": null}]}));
    assert_mentions(&page["rows"][0]["explanation"], &["fewer registers would reach"]);
    assert_mentions(&page["rows"][1]["explanation"], &["already spills"]);
}
