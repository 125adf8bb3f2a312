//! `fatlens gate`, with the rules and the commands of its page in the manual.

use serde_json::{Value, json};

use crate::build::cubin::Cubin;
use crate::build::fatbin::{Entry, fatbin};
use crate::build::ptx::Ptx;
use crate::harness::*;

const MANUAL: &str = include_str!("../../../docs/gate.md");

struct Project(Folder);

fn block(language: &str) -> &'static str {
    MANUAL.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
}

impl Project {
    fn accepting(rules: &str, build: &Input) -> Self {
        let project = Self(Folder::new());
        project.0.write("fatlens.toml", rules);
        assert_mentions(project.run(build, &["--update"]).text(), &["Wrote"]);
        project
    }

    fn run(&self, build: &Input, options: &[&str]) -> Run {
        Run::of(command(&[&["gate", &build.path], options].concat()).current_dir(self.0.path("")))
    }

    /// The rules that fail, each once.
    #[track_caller]
    fn broken(&self, build: &Input) -> Value {
        let run = self.run(build, &["--json"]);
        let answer: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(run.code, Some(if answer["passed"] == true { 0 } else { 3 }), "{run:#?}");
        let mut rules = rows(&column(&answer["rows"], "rule")).to_vec();
        rules.dedup();
        rules.into()
    }
}

fn before() -> Input {
    Input::sample("nvidia/before.so")
}

/// A saved report of `before.so`, with `fields` put into each machine-code row of its kernel `mirror`.
fn planted(fields: Value) -> Input {
    let mut report = before().run("report").json();
    let is_meant = |kernel: &&mut Value| kernel["name"] == "mirror" && !kernel["registers"]["physical"].is_null();
    for kernel in report["kernels"].as_array_mut().unwrap().iter_mut().filter(is_meant) {
        fields.as_object().unwrap().iter().for_each(|(path, value)| *kernel.pointer_mut(path).unwrap() = value.clone());
    }
    Input::new(report.to_string())
}

#[cfg(unix)]
#[test]
fn the_recipe_runs_as_it_stands() {
    let folder = Folder::new();
    let build =
        |sample| folder.write("dist/app-1.0.whl", super::size::wheel(&[("app/k.so", Input::sample(sample).bytes())]));
    let shell = |line: &str| {
        let program = std::path::PathBuf::from(command(&[]).get_program());
        let mut shell = std::process::Command::new("/bin/sh");
        shell.args(["-c", line]).env("PATH", program.parent().unwrap()).env("GITHUB_STEP_SUMMARY", "summary.md");
        Run::of(shell.current_dir(folder.path(""))).code
    };
    let step = block("yaml").strip_prefix("- run: ").unwrap();
    build("nvidia/before.so").write("fatlens.toml", block("toml"));
    assert_eq!([shell(step), shell(block("sh")), shell(step)], [Some(1), Some(0), Some(0)], "it needs a baseline");
    build("nvidia/after.so");
    assert_eq!(shell(step), Some(3));
    let summary = std::fs::read_to_string(folder.path("summary.md")).unwrap();
    assert_mentions(summary, &["**The gate passes", "**The gate fails on", "sm_75", "0 → 26", "`removed`"]);
    assert_eq!([shell(block("sh")), shell(step)], [Some(0); 2]);
}

#[test]
fn each_regression_of_a_kernel_fails_and_noise_does_not() {
    let project = Project::accepting(block("toml"), &planted(json!({"/shared_bytes": 4, "/registers/physical": 46})));
    for (change, broken) in [
        (json!({"/registers/physical": 47}), json!([])),
        (json!({"/registers/physical": 55}), json!(["registers"])),
        (json!({"/shared_bytes": 48_000}), json!(["shared_bytes"])),
        (json!({"/spills/instructions": 2}), json!(["spills"])),
        (json!({"/private_bytes": 8}), json!(["private_bytes"])),
        (json!({"/name": "renamed", "/spills/instructions": 2}), json!(["kernel_removed", "spills"])),
        (
            json!({"/name": "renamed", "/spills/instructions": null, "/private_bytes": 8}),
            json!(["kernel_removed", "private_bytes"]),
        ),
        (json!({"/name": "reference_gemm", "/spills/instructions": 2}), json!(["kernel_removed"])),
    ] {
        assert_eq!(project.broken(&planted(change.clone())), broken, "{change}");
    }
}

#[test]
fn lost_ptx_a_lost_library_and_a_larger_file_fail() {
    let cubin = |architecture| Entry::cubin(architecture, Cubin { architecture, ..Cubin::default() }.bytes());
    let whole = fatbin(&[cubin(80), cubin(90), Entry::ptx(80, &Ptx::default())]);
    let project = Project::accepting(block("toml"), &Input::new(&whole));
    assert_eq!(project.broken(&Input::new(fatbin(&[cubin(80), cubin(90)]))), json!(["card_lost", "ptx_lost"]));
    assert_eq!(
        project.broken(&Input::new(fatbin(&[cubin(80), Entry::ptx(80, &Ptx::default())]))),
        json!(["cards", "target_lost"])
    );
    assert_eq!(project.broken(&Input::new(whole.repeat(4))), json!(["file_bytes", "installed_bytes"]));

    let (two, one) = (Folder::new(), Folder::new());
    two.write("a.so", &whole).write("b.so", &whole);
    one.write("a.so", &whole);
    assert_eq!(Project::accepting("", &two.input()).broken(&one.input()), json!(["library_removed"]));
}

#[test]
fn what_was_not_read_never_passes_or_becomes_the_baseline() {
    let project = Project::accepting("", &before());
    let baseline = || std::fs::read(project.0.path("fatlens.baseline")).unwrap();
    let (accepted, inventory) = (baseline(), Input::new(before().run("report --analysis inventory").text()));
    for build in [Input::partly_readable(), Input::new(crate::build::host::library("", &[], &[])), inventory] {
        assert_eq!(project.broken(&build)[0], "coverage");
        assert_eq!((project.run(&build, &["--update"]).code, baseline()), (Some(3), accepted.clone()));
    }
}

#[test]
fn budgets_hold_whatever_the_baseline_says() {
    let project = Project::accepting("", &before());
    project.0.write("fatlens.toml", "\u{feff}[budgets]\r\nregisters = 47\r\nfile_bytes = '35 kB'\r\n");
    assert_eq!(project.broken(&before()), json!(["file_bytes", "registers"]));
    assert_eq!(project.run(&before(), &["--update"]).code, Some(3));
}

#[test]
fn the_baseline_has_a_line_for_each_kernel_and_survives_other_line_ends() {
    let project = Project::accepting("", &before());
    let text = std::fs::read_to_string(project.0.path("fatlens.baseline")).unwrap();
    let line = text.lines().find(|line| line.starts_with("mirror = ")).unwrap();
    assert_mentions(line, &["sm_80", "registers=48"]);
    project.0.write("fatlens.baseline", text.replace('\n', "\r\n"));
    assert_eq!(project.broken(&before()), json!([]));
    project.0.write("fatlens.baseline", text.replace(line, "<<<<<<< HEAD"));
    let number = text.lines().position(|other| other == line).unwrap() + 1;
    assert_mentions(project.run(&before(), &[]).stderr, &["fatlens.baseline", &format!("line {number}")]);
}

#[test]
fn an_update_makes_its_folder_and_writes_over_nothing_else() {
    let project = Project::accepting("baseline = 'ci/gpu/accepted.toml'", &before());
    assert_eq!(project.broken(&before()), json!([]));
    project.0.write("fatlens.toml", "baseline = 'fatlens.toml'");
    assert_mentions(project.run(&before(), &["--update"]).stderr, &["no baseline"]);
    assert_eq!(std::fs::read(project.0.path("fatlens.toml")).unwrap(), b"baseline = 'fatlens.toml'");
}

#[test]
fn a_mistake_in_the_rules_is_named() {
    let project = Project::accepting("", &before());
    for (rules, words) in [
        ("[budgets]\n\nregister = 4", "line 3"),
        ("[cards]\ndriver = '550'", "`driver`"),
        ("[card]", "`card`"),
        ("[budgets]\nspills = '5%'", "percentage"),
        ("[tolerances]\nptx_lost = 1", "`ptx_lost`"),
        ("[cards]\nrun = ['H10O']", "H10O"),
        ("[[exceptions]]\nname = 'k'\nallow = ['coverage']", "`coverage`"),
    ] {
        project.0.write("fatlens.toml", rules);
        assert_mentions(
            &project.run(&before(), &["--json"]).error(2, "invalid_request")["message"],
            &["fatlens.toml", words],
        );
    }
}
