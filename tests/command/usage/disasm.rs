//! AMD machine code, against what llvm-objdump printed for the samples.

use std::collections::BTreeSet;

use serde_json::json;

use crate::harness::*;

const GFX90A: &str = "amd/v5-gfx90a.hsaco";

fn patched(sample: &str, old: &[u8], new: &[u8]) -> Input {
    let mut bytes = Input::sample(sample).bytes();
    let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
    bytes[at..at + new.len()].copy_from_slice(new);
    Input::new(bytes)
}

#[test]
fn every_instruction_is_llvms() {
    let files: Vec<_> =
        std::fs::read_dir(format!("{SAMPLES}/amd/expected/code")).unwrap().map(Result::unwrap).collect();
    assert_eq!(files.len(), 6);
    for file in files {
        let (name, expected) = (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap());
        let answer = Input::sample(&format!("amd/{}", name.strip_suffix(".txt").unwrap())).run("disasm --json").json();
        assert_has(&answer, json!({"unknown": 0, "total": rows(&answer["rows"]).len()}));
        let line =
            |row: &serde_json::Value| ["address", "bytes", "text"].map(|field| row[field].as_str().unwrap()).join("\t");
        let ours: BTreeSet<String> = rows(&answer["rows"]).iter().map(line).collect();
        let theirs: BTreeSet<String> = expected.lines().map(String::from).collect();
        assert_eq!(ours.difference(&theirs).next(), None, "{name}");
        // LLVM also prints the padding between functions.
        assert_eq!(theirs.difference(&ours).find(|line| !line.ends_with("s_nop 0")), None, "{name}");
    }
}

#[test]
fn text_and_csv_have_the_same_rows_on_any_number_of_threads() {
    let input = Input::sample("amd/libtwo.so");
    let all = input.run("disasm --json --name tally").json();
    assert_eq!(column(&all["rows"], "function"), json!(vec!["tally"; rows(&all["rows"]).len()]));
    let (first, csv) = (&all["rows"][0], input.run("disasm --csv --name tally").text());
    let [object, address, bytes, text] =
        ["object", "address", "bytes", "text"].map(|field| first[field].as_str().unwrap());
    assert!(
        csv.starts_with(&format!("object,function,address,bytes,text\n{object},tally,{address},{bytes},{text}\n")),
        "{csv:.200}"
    );
    assert_eq!(csv.lines().count(), 1 + rows(&all["rows"]).len());
    assert_mentions(input.run("disasm --name tally").text(), &[&format!("\t{text:<59}// {address}: {bytes}\n")]);
    assert_eq!(input.run("disasm --jobs 1").text(), input.run("disasm --jobs 4").text());
}

#[test]
fn a_word_that_is_no_instruction_is_shown_and_counted() {
    let input = patched(GFX90A, &0xbf81_0000u32.to_le_bytes(), &0xbfff_0000u32.to_le_bytes());
    let answer = input.run("disasm --json").json();
    assert_eq!(answer["unknown"], 1);
    assert_eq!(find(&answer["rows"], json!({"bytes": "BFFF0000"}))["text"], ".unknown BFFF0000");
    assert_mentions(input.run("code").stderr, &["shown as .unknown: 1 instruction"]);
}

#[test]
fn gfx940_is_read_as_gfx942_and_that_is_said() {
    let mut bytes = Input::sample("amd/hand-gfx942.co").bytes();
    bytes[48] = 0x40;
    let answer = Input::new(bytes).run("disasm --json").json();
    assert_eq!(answer["rows"], Input::sample("amd/hand-gfx942.co").run("disasm --json").json()["rows"]);
    assert_mentions(&answer["notes"], &["gfx940 is read as gfx942"]);
}

#[test]
fn code_that_cannot_be_decoded_is_said_to_be_left_out() {
    let run = Input::sample("nvidia/kernels_lz4.fatbin").run("disasm --target sm_60");
    assert_eq!(run.stdout, "");
    assert_mentions(run.stderr, &["Left out", "sm_60: 1 image", "from sm_70"]);
    let operations = Input::sample("nvidia/kernels_lz4.fatbin").run("ops --target sm_60 --json").json();
    assert_mentions(&operations["notes"], &["Left out", "sm_60: 1 image"]);
}

/// The same source, compiled to an object and to assembly text.
#[test]
fn machine_code_has_the_operations_and_loops_of_its_assembly() {
    for stem in ["amd/v5-gfx90a", "amd/v6-gfx1201"] {
        let operations = |extension| {
            let page = Input::sample(&format!("{stem}.{extension}")).run("ops --json").json();
            let fields = ["name", "kind", "from", "to", "bytes", "opcode", "loop_depth"];
            let mut all = Vec::from_iter(rows(&page["rows"]).iter().map(|row| fields.map(|one| row[one].to_string())));
            // The linker puts the functions in another order.
            all.sort_by_key(|[name, ..]| name.clone());
            all
        };
        assert!(operations("s").len() > 50);
        assert_eq!(operations("hsaco"), operations("s"), "{stem}");
    }
}

#[test]
fn branches_have_labels_and_calls_have_names() {
    for sample in [GFX90A, "amd/v6-gfx1201.hsaco"] {
        let code = Input::sample(sample).run("code --bytes").text();
        let with = |mnemonic: &'static str| code.lines().filter(move |line| line.contains(mnemonic));
        assert!(with("\ts_cbranch").count() >= 3);
        with("\ts_cbranch")
            .for_each(|line| assert!(code.contains(&format!("\n{}:\n", line.rsplit("// ").next().unwrap())), "{line}"));
        assert!(with("\ts_swappc").any(|line| line.starts_with("0000") && line.contains("  // _Z")), "{sample}");
    }
}
