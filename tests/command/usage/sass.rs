//! NVIDIA machine code, against what cuobjdump printed for the samples.

use std::fs;

use serde_json::json;

use crate::harness::*;

const LINKED: [&str; 4] = ["names_sm70", "names_sm80", "names_sm90", "names_sm120"];

fn sample(stem: &str) -> Input {
    Input::sample(&format!("nvidia/sass/{stem}.cubin"))
}

/// The lines with `part`, each as its instruction and what its comment has after the schedule.
fn remarks(listing: &str, part: &str) -> Vec<(String, String)> {
    let split = |line: &str| {
        let (code, comment) = line.split_once(" // ")?;
        let text = code.split_once("*/").map_or(code, |(_, text)| text).split(';').next()?;
        Some((text.trim().into(), comment.split_once("; ").unwrap_or_default().1.into()))
    };
    listing.lines().filter(|line| line.contains(part)).filter_map(split).collect()
}

fn names(listing: &str, part: &str) -> Vec<String> {
    remarks(listing, part).into_iter().map(|(_, names)| names).collect()
}

#[test]
fn every_line_is_cuobjdumps_up_to_its_semicolon() {
    let files: Vec<_> = fs::read_dir(format!("{SAMPLES}/nvidia/expected/sass")).unwrap().map(Result::unwrap).collect();
    assert_eq!(files.len(), 9);
    for file in files {
        let (name, expected) = (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap());
        let folder = if name.starts_with("names") { "nvidia/sass" } else { "nvidia" };
        let listing = Input::sample(&format!("{folder}/{}", name.strip_suffix(".txt").unwrap())).run("disasm").stdout;
        let ours = listing.lines().filter(|line| !line.is_empty()).map(|line| match line.strip_prefix("// ") {
            Some(heading) => heading.split(' ').next().unwrap(),
            None => line.split_inclusive(';').next().unwrap(),
        });
        assert_eq!(ours.clone().count(), expected.lines().count(), "{name}");
        for (ours, theirs) in ours.zip(expected.lines()) {
            assert_eq!(ours, theirs, "{name}");
        }
    }
}

#[test]
fn a_row_has_the_text_alone_and_a_line_has_the_schedule_too() {
    let (input, bytes) = (sample("names_sm90"), "0x00000a00ff017b82 0x000e220000000800");
    let first = json!({"function": "choose", "address": "0000", "bytes": bytes, "text": "LDC R1, c[0x0][0x28]"});
    assert_has(&input.run("disasm --json").json()["rows"][0], first);
    assert_mentions(
        input.run("disasm --csv").stdout,
        &[&format!("\n0.0,choose,0000,{bytes},\"LDC R1, c[0x0][0x28]\"\n")],
    );
    assert_mentions(
        input.run("disasm").stdout,
        &[&format!(" /* {bytes} */ // stall=1 wr=0; stack pointer\n"), "// stall=4 yield wait=1\n", " rd=1 wait=2\n"],
    );
}

#[test]
fn each_launch_value_is_named_on_each_target() {
    let listing = Input::sample("nvidia/sass/launch.fatbin").run("disasm").stdout;
    let kernels: Vec<&str> = listing.split_terminator("\n\n").collect();
    assert_eq!(kernels.len(), 199);
    for kernel in kernels {
        let (name, heading) = kernel.strip_prefix("// ").unwrap().split_once(' ').unwrap();
        let name = name.replace('$', ".").replace("_window", " window");
        let found = names(kernel, "c[0x0]");
        let mut found: Vec<&str> = found.iter().map(|one| one.trim_start_matches('%').trim_end_matches("+4")).collect();
        found.sort();
        found.dedup();
        let mut expected = vec![&*name, "param_0", "stack pointer"];
        expected.extend((!heading.starts_with(" [sm_7")).then_some("memory descriptor"));
        expected.sort();
        assert!(found == expected, "{kernel}");
    }
}

#[test]
fn parameters_variables_and_subroutines_are_named() {
    for stem in LINKED {
        let listing = sample(stem).run("disasm").stdout;
        let constants = names(&listing, "c[0x");
        for name in ["param_0", "param_1", "param_2+8", "weights+0xc", "&counter"] {
            assert!(constants.iter().any(|found| found == name), "{name} in {listing}");
        }
        assert_eq!(names(&listing, "CALL.REL"), ["$choose$chase"]);
    }
    // What a register picks is not known.
    let listing = Input::sample("nvidia/features_sm90a_abi7.cubin").run("disasm --name big_parameter").stdout;
    assert_eq!(names(&listing, "c[0x0][R"), [""]);
}

/// The names are those that nvdisasm prints in place of the numbers.
#[test]
fn relocated_operands_keep_their_numbers_and_get_names() {
    for stem in ["names_sm80_relocatable", "names_sm120_relocatable"] {
        let listing = sample(stem).run("disasm").stdout;
        let call = |name: &str| ("CALL.ABS.NOINC 0x0".to_owned(), name.to_owned());
        assert_eq!(remarks(&listing, "CALL"), [call("chase"), call("vprintf")]);
        assert_mentions(&listing, &["; 32@lo(counter)\n", "; 32@hi(counter)\n", "; 32@lo(choose+0x"]);
        // As stored, its operand is where blockDim.x is on sm_80.
        assert_eq!(names(&listing, "weights"), ["weights+0xc"]);
        assert_eq!(names(&sample(stem).run("code --name choose").stdout, "CALL"), ["chase", "vprintf"]);
    }
}

#[test]
fn an_indirect_branch_has_labels_and_a_subroutine_has_its_loop() {
    assert_eq!(names(&sample("names_sm90").run("disasm").stdout, "BRX"), ["to 0xc0, 0x140, 0x170"]);
    let code = sample("names_sm90").run("code --aligned").stdout;
    let code = code.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_mentions(
        code,
        &["; L1, L2, L3 L1: S2UR", "BSSY B6, L5", "CALL.REL.NOINC chase", "chase: ULDC", "@P0 BRA L7"],
    );
    let page = sample("names_sm90").run("ops --json").json();
    let load = json!({"kind": "load", "from": "global", "bytes": 8, "loop_depth": 1, "label": "L7"});
    assert_has(find(&page["rows"], json!({"opcode": "LDG.E.64"})), load);
}

#[test]
fn an_unknown_word_is_shown_and_every_answer_says_so() {
    let mut bytes = Input::sample("nvidia/tiny_sm120a.cubin").bytes();
    let exit = bytes.windows(8).position(|half| half == 0x794du64.to_le_bytes()).unwrap();
    bytes[exit + 5] = 0x55;
    let input = Input::new(bytes);
    let answer = input.run("disasm --json").json();
    assert_eq!(answer["unknown"], 1);
    let text = ".unknown EXIT 0x000055000000794d 0x000fea0003800000";
    assert_has(find(&answer["rows"], json!({"text": text})), json!({"function": "add_one"}));
    for line in ["disasm", "code", "ops"] {
        assert_mentions(input.run(line).stderr, &["shown as .unknown: 1 instruction"]);
    }
    assert_mentions(&input.run("ops --json").json()["notes"], &["1 instruction"]);
}

#[test]
fn ptx_comes_before_sass_and_either_can_be_asked_for() {
    let input = Input::sample("nvidia/kernels.o");
    let headings = |options: &str| {
        let code = input.run(&format!("code --name saxpy {options}")).stdout;
        let headings = code.lines().filter_map(|line| line.strip_prefix("// saxpy  [")?.split(',').next());
        headings.map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(headings(""), ["sm_90 ptx"]);
    assert_eq!(headings("--sass"), ["sm_80 cubin", "sm_90 cubin"]);
    assert_eq!(headings("--target sm_80"), ["sm_80 cubin"]);
    assert_eq!(headings("--target sm_80 --ptx"), [""; 0]);
    assert_eq!(headings("--target sm_90 --sass --ptx").len(), 2);
    assert_mentions(input.run("ops --name saxpy --sass").stdout, &["STG.E"]);
}

/// The kernel has one load from shared memory, and ptxas adds three under `@!PT`.
#[test]
fn an_instruction_that_never_runs_is_no_operation() {
    let input = Input::sample("nvidia/features_sm100f.cubin");
    assert_eq!(input.run("disasm --name async_copy").stdout.matches("@!PT LDS").count(), 3);
    assert_eq!(input.run("ops --name async_copy --csv").stdout.matches("LDS").count(), 1);
}
