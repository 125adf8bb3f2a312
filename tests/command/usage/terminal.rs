//! What a person sees.

use crate::build::cubin::Cubin;
use crate::build::fatbin::{Entry, ZSTD, fatbin, ptx_and_cubin};
use crate::harness::*;

const LIBRARY: &str = "nvidia/libdemo.so";

fn with_variables(input: &Input, words: &str, variables: &[(&str, &str)]) -> String {
    let words: Vec<&str> = words.split_whitespace().collect();
    Run::of(command(&words).arg(&input.path).envs(variables.iter().copied())).text()
}

fn named(name: &str) -> Input {
    Input::new(Cubin { name: name.into(), ..Cubin::default() }.bytes())
}

#[test]
fn the_overview_answers_in_words_and_then_draws_each_target() {
    let overview = Input::sample("nvidia/before.so").run("").text();
    assert_mentions(&overview, &["before.so", "3 kernels, compiled 9 times for 3 NVIDIA targets, sm_75 to sm_90."]);
    let drawn: Vec<&str> = overview.lines().filter(|line| line.contains('━')).map(|line| &line[..5]).collect();
    assert_eq!(drawn, ["sm_75", "sm_80", "sm_90"]);
}

#[test]
fn text_is_aligned_left_and_numbers_right() {
    let table = Input::new(ptx_and_cubin(ZSTD)).run("kernels --fields kind,registers,shared_bytes").text();
    assert_eq!(table, "Kind   Regs  Shared\nptx       –       0\ncubin    24   1,280\n");
}

#[test]
fn no_line_is_wider_than_the_terminal() {
    for input in [Input::sample(LIBRARY), Input::sample("amd")] {
        for words in ["", "targets", "objects", "kernels"] {
            for width in [10, 40, 80] {
                let text = with_variables(&input, words, &[("COLUMNS", &width.to_string())]);
                assert!(text.lines().all(|line| line.chars().count() <= width), "wider than {width}:\n{text}");
            }
        }
    }
}

#[test]
fn a_long_name_loses_its_middle_on_a_terminal_and_nothing_in_a_pipe() {
    let name = format!("start_{}_end", "x".repeat(300));
    let input = named(&name);
    assert_mentions(input.run("kernels").text(), &[&name]);
    let narrow = with_variables(&input, "kernels --sort code_bytes", &[("COLUMNS", "60")]);
    assert_mentions(narrow, &["start_x", "x…x", "x_end", "sm_90", "128 B", "No room for"]);
}

#[test]
fn a_long_table_has_each_row_once() {
    let entries: Vec<Entry> = (0..1100).map(|_| Entry::cubin(90, Cubin::default().bytes())).collect();
    let input = Input::new(fatbin(&entries));
    let ids: Vec<String> = (3..1100).map(|ordinal| format!("0.{ordinal}")).collect();
    for jobs in [1, 4] {
        let print = |form| input.run(&format!("objects --fields id,kind --offset 3 --jobs {jobs} {form}")).text();
        let table = ids.iter().map(|id| format!("{id:6}  cubin")).chain(["Rows 4 to 1,100 of 1,100.".into()]);
        assert!(print("").lines().skip(1).eq(table));
        assert!(print("--csv").lines().skip(1).eq(ids.iter().map(|id| format!("{id},cubin"))));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_table_is_printed_where_no_thread_can_start() {
    let entries: Vec<Entry> = (0..300).map(|_| Entry::cubin(90, Cubin::default().bytes())).collect();
    let input = Input::new(fatbin(&entries));
    for words in ["objects --jobs 4", "objects --jobs 4 --csv"] {
        // No address space has room for a stack of this size.
        let refused = with_variables(&input, words, &[("RUST_MIN_STACK", &(1u64 << 60).to_string())]);
        assert_eq!(refused, input.run(words).text());
    }
}

#[test]
fn a_footer_says_what_a_table_leaves_out() {
    for (options, footer) in [
        ("--offset 2 --limit 3", "Rows 3 to 5 of 41."),
        ("--offset 99", "No rows in this range, of 41."),
        ("--name absent", "No kernels match."),
        ("--analysis inventory", "No kernels: an inventory does not read them."),
    ] {
        assert_eq!(Input::sample(LIBRARY).run(&format!("kernels {options}")).text().lines().last(), Some(footer));
    }
}

#[test]
fn partial_coverage_is_said_beside_a_table_and_beside_csv() {
    let partial = Input::partly_readable();
    assert_mentions(partial.run("kernels --name absent").text(), &["partial"]);
    let csv = partial.run("kernels --csv --fields name");
    assert_eq!((csv.code, csv.stdout.lines().count()), (Some(0), 3));
    assert_mentions(csv.stderr, &["partial"]);
}

#[test]
fn nothing_from_a_file_or_a_path_can_act_on_the_terminal() {
    let name = "a\x1b[2J\u{9b}31m\u{202e}\x7f\rz";
    let is_harmless = |text: &str| !text.contains(['\x1b', '\u{9b}', '\u{202e}', '\x7f']) && !text.contains("\rz");
    let input = named(name);
    let runs = ["kernels", "kernels --csv", "kernels --json", "report"].map(|words| input.run(words));
    let failures = [&[name][..], &["report", name], &["kernels", "--sort", name, "x"], &["kernels", "--limit", name]];
    for run in runs.into_iter().chain(failures.map(fatlens)) {
        let text = run.stdout + &run.stderr;
        assert!(text.contains("31m") && is_harmless(&text), "{text:?}");
    }
    assert_eq!(input.report()["kernels"][0]["name"], name);
}

#[test]
fn colour_is_for_terminals_and_gives_way_to_no_color() {
    let is_coloured = |variables| with_variables(&Input::sample(LIBRARY), "", variables).contains('\x1b');
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let path = &Input::sample(LIBRARY).path;
    for words in [&[path.as_str()][..], &["kernels", path], &["kernels", "--csv", path], &["report", path], &["schema"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(command(words).stdout(writer));
        assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""), "{words:?}");
    }
}
