//! `check`. Verdicts follow from the vendors' rules, and for PTX from what ptxas accepts.

use serde_json::{Value, json};

use crate::harness::{Input, assert_has, assert_mentions, column, fatlens};

fn check(input: &Input, options: &str) -> (Value, Option<i32>) {
    let run = input.run(&format!("check --json {options}"));
    (serde_json::from_str::<Value>(&run.stdout).unwrap()["results"].take(), run.code)
}

fn result(sample: &str, options: &str) -> Value {
    check(&Input::sample(sample), options).0[0].take()
}

#[test]
fn ptx_runs_where_ptxas_compiles_it() {
    let table = String::from_utf8(Input::sample("nvidia/expected/ptx_targets/ptxas.txt").bytes()).unwrap();
    let mut lines = table.lines().map(|line| {
        line.split_once(':').map(|(target, gpus)| (target, gpus.split_whitespace().collect::<Vec<_>>())).unwrap()
    });
    let (_, all) = lines.next().unwrap();
    // A card is its most specific target.
    let cards: Vec<&str> =
        all.iter().copied().filter(|gpu| !gpu.ends_with('f') && !all.contains(&&*format!("{gpu}a"))).collect();
    assert_eq!(cards.len(), 12);
    for (target, accepted) in lines {
        let ptx = Input::new(format!(".version 9.0\n.target {target}\n.entry k() {{ ret; }}\n"));
        let expected: Value = cards.iter().map(|card| if accepted.contains(card) { "jit" } else { "none" }).collect();
        assert_eq!(column(&check(&ptx, &format!("--gpu {}", cards.join(","))).0, "verdict"), expected, "{target}");
    }
}

#[test]
fn machine_code_runs_within_its_major_version_family_or_generic() {
    for (sample, gpus, verdicts) in [
        ("nvidia/kernels_sm80_abi7.cubin", "7.5,8.0,8.9,9.0", "none native native none"),
        ("nvidia/features_sm86_lineinfo.cubin", "8.0,8.6", "none native"),
        ("nvidia/tiny_sm100a_cuda129.cubin", "10.0,10.3", "native none"),
        ("nvidia/features_sm100f.cubin", "10.0,10.3,sm_101,11.0,12.0", "native native none none none"),
        ("nvidia/kernels_lz4.fatbin", "5.2,6.1,7.5,8.6,9.0,12.0", "none native none native native jit"),
        ("nvidia/librdc.so", "7.5,8.0,12.0", "none native jit"),
        ("nvidia/libdemo.a", "7.5", "none"),
        ("nvidia/embedded.so", "7.0,8.0,8.9", "none partial jit"),
        ("amd/v6-gfx11-generic.hsaco", "gfx1030,gfx1100,gfx1153,gfx1200", "none native native none"),
        ("amd/libtwo.so", "gfx1100,gfx1101,MI300X", "native none native"),
        ("amd/plain.hipfb", "gfx90a:xnack-,gfx90a:xnack+,gfx90a", "native none native"),
        ("amd/v4-gfx908.hsaco", "gfx908:sramecc+,gfx908:sramecc-", "native none"),
        ("amd/spirv.hipfb", "gfx1201,gfx942", "native jit"),
        ("amd/rdc.o", "gfx942,gfx90a", "unknown none"),
    ] {
        let expected: Value = verdicts.split(' ').collect();
        assert_eq!(column(&check(&Input::sample(sample), &format!("--gpu {gpus}")).0, "verdict"), expected, "{sample}");
    }
}

#[test]
fn a_unit_without_the_card_makes_it_partial_and_names_its_kernels() {
    let partial = result("amd/libtwo-zstd.so", "--gpu gfx1100");
    assert_has(
        &partial,
        json!({"member": null, "gpu": "gfx1100", "verdict": "partial", "min_driver": null, "missing_kernels": ["_Z4fillc4RampPd", "tally"]}),
    );
    assert_mentions(&partial["reasons"], &["1 of 2 units", "built only for gfx942", "fail if they are launched"]);
}

#[test]
fn reasons_name_the_way_out() {
    assert_mentions(
        &result("nvidia/kernels.o", "--gpu t4")["reasons"],
        &["nearest target is sm_80", "-gencode arch=compute_75,code=sm_75"],
    );
    assert_mentions(
        &result("amd/v5-gfx90a.hsaco", "--gpu MI250X")["reasons"],
        &["only if the card runs as gfx90a:xnack+"],
    );
}

#[test]
fn the_oldest_driver_follows_ptx_toolkit_and_codec() {
    for (sample, options, expected) in [
        ("nvidia/kernels_lz4.fatbin", "--gpu 8.6", json!({"verdict": "native", "min_driver": 525})),
        ("nvidia/kernels_lz4.fatbin", "--gpu 12.0", json!({"verdict": "jit", "min_driver": 570})),
        ("nvidia/kernels.o", "--gpu 8.0 --driver 580.65.06", json!({"verdict": "native", "min_driver": 580})),
        ("nvidia/kernels.o", "--gpu 12.0 --driver 580", json!({"verdict": "none", "min_driver": 595})),
        ("nvidia/librdc.so", "--gpu 12.0 --driver 595", json!({"verdict": "jit", "min_driver": 595})),
    ] {
        assert_has(&result(sample, options), expected);
    }
}

#[test]
fn what_could_not_be_read_is_unknown_and_does_not_pass() {
    let library = Input::sample("nvidia/libdemo.so").bytes();
    let (results, code) = check(&Input::new(&library[..library.len() - 100]), "--gpu 8.0");
    assert_eq!((column(&results, "verdict"), code), (json!(["unknown"]), Some(3)));
}

#[test]
fn the_exit_code_is_the_gate() {
    let [cuda, old, hip] = ["nvidia/kernels.o", "nvidia/kernels_sm80_abi7.cubin", "amd/libtwo-zstd.so"]
        .map(|name| Input::sample(name).path);
    let code = |options: &str| {
        fatlens(&["check", &cuda, &old, &hip].into_iter().chain(options.split(' ')).collect::<Vec<_>>()).code.unwrap()
    };
    let cases = [
        "--gpu h100",
        "--gpu h100 --all",
        "--gpu b200 --require jit",
        "--gpu b200 --require native",
        "--gpu gfx1100",
        "--gpu gfx1100 --require jit",
        "--gpu h100 t4",
    ];
    assert_eq!(cases.map(code), [0, 3, 0, 3, 0, 3, 3]);
    assert_eq!(check(&Input::sample("nvidia/kernels.o"), "--gpu MI300X"), (json!([]), Some(3)));
    let error = fatlens(&["check", "missing.so", "--gpu", "RTX 5099", "--json"]).error(2, "invalid_request");
    assert_mentions(&error["message"], &["RTX 5090"]);
}

#[test]
fn markdown_leads_with_the_verdict() {
    let run = Input::sample("nvidia/after.so").run("check --gpu T4,H100 --markdown");
    assert_eq!((run.code, run.stdout.lines().nth(2)), (Some(3), Some(r#"**No library reaches "partial" on T4.**"#)));
    assert_mentions(run.stdout, &["| none | `after.so` |", "| native | `after.so` |"]);
}
