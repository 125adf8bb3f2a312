//! Finding kernels by a pasted name, by their figures and by their origin.

use serde_json::{Value, json};

use super::size::wheel;
use crate::build::host::library;
use crate::harness::*;

const FILL: [&str; 2] = [
    "_ZN2at6native12_GLOBAL__N_14fillILi4ESt5arrayIPcLm3EELb1EEEvPKfT0_",
    "_ZN2at6native12_GLOBAL__N_14fillILi4ESt5arrayIPcLm2EELb1EEEvPKfT0_",
];
const APPLY: [&str; 2] = ["_Z5applyIZ3runIfEvRKT_EUlfE_EvS1_", "_Z5applyIZ3runIfEvRKT_EUlfE0_EvS1_"];

fn module(names: &[&str]) -> Input {
    let entries: String = names.iter().map(|name| format!(".entry {name}() {{ ret; }}\n")).collect();
    Input::new(format!(".version 8.0\n.target sm_80\n{entries}"))
}

fn found(input: &Input, name: &str) -> Value {
    let run = fatlens(&["kernels", &input.path, "--name", name, "--json"]);
    column(&serde_json::from_str::<Value>(&run.stdout).unwrap()["rows"], "name")
}

/// The spellings are those of c++filt 2.40, llvm-cxxfilt 22 and cu++filt 13.
#[test]
fn each_demanglers_spelling_finds_the_one_kernel() {
    let input = module(&[FILL, APPLY].concat());
    let fill = [
        "void at::native::(anonymous namespace)::fill<4, std::array<char*, 3ul>, true>(float const*, std::array<char*, 3ul>)",
        "void at::native::(anonymous namespace)::fill<4, std::array<char*, 3ul>, true>(float const*, std::array<char*, 3ul>)",
        "void at::native::<unnamed>::fill<(int)4, std::array<char *, (unsigned long)3>, (bool)1>(const float *, T2)",
    ];
    let apply = [
        "void apply<run<float>(float const&)::{lambda(float)#2}>(run<float>(float const&)::{lambda(float)#2})",
        "void apply<void run<float>(float const&)::'lambda0'(float)>(float)",
        "void apply<void run<float>(const T1 &)::[lambda(float) (instance 2)]>(T1)",
    ];
    for (kernel, spellings) in [(FILL[0], fill), (APPLY[1], apply)] {
        spellings.iter().for_each(|spelling| assert_eq!(found(&input, spelling), json!([kernel]), "{spelling}"));
    }
}

#[test]
fn an_abridged_name_finds_all_that_it_may_mean() {
    let input = module(&[FILL, APPLY].concat());
    for (name, kernels) in [
        ("at::native::fill", &FILL[..]),
        ("fill", &FILL),
        ("void at::native::(anonymous name...", &FILL),
        ("void at::native::(anonymous namespace)::fi...", &FILL),
        ("void at::native::(anonymous namespace)::fill<4, std::arr", &FILL),
        ("void at::native::(anonymous namespace)::fill<4, std::array<char*, 3ul>, tr…", &FILL[..1]),
        ("void at::fill<4, std::array<char *, 2>, 1>(const float *, T2)", &FILL[1..]),
        ("fil", &[]),
        ("other::fill", &[]),
        ("fill<8, std::array<char*, 3ul>, true>", &[]),
    ] {
        assert_eq!(found(&input, name), json!(kernels), "{name}");
    }
    assert_eq!(found(&module(&[FILL[0], "fill"]), "fill"), json!(["fill"]), "a kernel of that very name wins");
}

#[test]
fn a_name_that_finds_nothing_gets_the_nearest() {
    let input = module(&[FILL, APPLY].concat());
    for command in ["kernels", "code", "occupancy"] {
        let said = fatlens(&[command, &input.path, "--name", "fill<4, std::array<char*, 2ul>, false>"]).stderr;
        assert_mentions(said.lines().nth(1).unwrap(), &["fill<4", "2>, true>"]);
    }
    assert_mentions(&input.run("kernels --name aply --json").json()["nearest"][0], &["apply<"]);
}

#[test]
fn a_shortened_name_keeps_the_function_and_what_differs() {
    let input = module(&FILL);
    let table = Run::of(command(&["kernels", &input.path, "--fields", "demangled"]).env("COLUMNS", "24")).text();
    let lines: Vec<&str> = table.lines().skip(1).collect();
    assert!(
        lines.iter().all(|line| line.contains("fill<")) && lines[0].contains('3') && lines[1].contains('2'),
        "{table}"
    );
}

#[test]
fn groups_have_counts_and_extremes() {
    // From cuobjdump's figures for this sample.
    let input = Input::sample("nvidia/kernels_sm90_abi8.cubin");
    let by_template = input.run("kernels --group-by template --fields registers --json").json();
    assert_eq!(by_template["total"], 9);
    assert_eq!(
        by_template["rows"][0],
        json!({"template": "demo::reverse_tile", "count": 2, "registers.min": 10, "registers.max": 12})
    );
    let csv = input
        .run("kernels --where registers>=10 --group-by target,registers --fields spills --sort -spills --limit 1 --csv")
        .text();
    assert_eq!(csv, "target,registers,count,spills.min,spills.max\nsm_90,32,1,26,26\n");
    assert_mentions(
        &input.run("kernels --group-by nope --json").error(2, "invalid_request")["message"],
        &["--group-by", "template"],
    );
}

#[test]
fn a_package_says_what_it_bundles_and_whose_kernels_it_has() {
    let names = [
        "_ZN14at_cuda_detail3cub4scanEv",
        "_ZN3cub4sortEv",
        "_ZN6thrust3mapEv",
        "_ZN7cutlass6KernelIiEEvv",
        "_Z3mulI10block_q4_0Evv",
        "_Z3cubv",
    ];
    let (kernels, host) = (module(&names), || library("", &[], &[]));
    let origins = kernels.run("kernels --fields origin --json").json();
    assert_eq!(column(&origins["rows"], "origin"), json!(["CUB", "CUB", "Thrust", "CUTLASS", "ggml", "its own"]));

    let members = [
        ("p/k.ptx", kernels.bytes()),
        ("p.libs/libcudart-9335f6a2.so.12.1.105", host()),
        ("p/cublas.cpython-312.so", host()),
    ];
    let package = Input::new(wheel(&members));
    assert_eq!(
        package.run("--json").json()["bundled_libraries"],
        json!([{"member": members[1].0, "family": "cuda-runtime", "version": "12.1.105"}])
    );
    assert_mentions(
        package.run("").text(),
        &["cuda-runtime 12.1.105", "CUB 2, Thrust 1, CUTLASS 1, ggml 1 and its own 1"],
    );
}
