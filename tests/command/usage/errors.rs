//! Exit codes, and what is said with them.

use serde_json::json;

use crate::harness::*;

const MISSING: &str = "no-such-file";

#[test]
fn another_format_is_unsupported() {
    for bytes in [&b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01\x01\0"[..], b"", b"BC\xc0\xde\x35\x14\0\0"] {
        Input::new(bytes).run("report").error(1, "unsupported_target");
    }
}

#[test]
fn a_missing_file_is_unavailable_under_every_command() {
    for words in [&["report"][..], &["--json"], &["targets", "--json"], &["objects", "--json"], &["kernels", "--json"]]
    {
        let details = &fatlens(&[words, &[MISSING]].concat()).error(1, "target_unavailable")["details"];
        assert!(details["path"] == MISSING && details["constraint"].is_string() && details["reason"].is_string());
    }
}

#[test]
fn a_file_that_only_starts_like_a_format_is_unavailable() {
    let input = Input::new("\x7fELF\x02\x01");
    assert_eq!(input.run("report").error(1, "target_unavailable")["details"]["path"], input.path);
}

#[test]
fn without_json_an_error_is_a_sentence_on_standard_error() {
    for (words, code, named) in [(&[MISSING][..], 1, MISSING), (&["kernels", MISSING, "--limit", "x"], 2, "--limit")] {
        let run = fatlens(words);
        assert_eq!((run.code, run.stdout.as_str()), (Some(code), ""));
        assert_mentions(run.stderr, &["error:", named]);
    }
}

#[test]
fn the_expected_digest_may_be_in_either_case() {
    let input = Input::sample("nvidia/after.so");
    let digest = sha256(input.bytes());
    for spelling in [digest.clone(), digest.to_uppercase()] {
        assert_eq!(input.run(&format!("report --expected-sha256 {spelling}")).json()["artifact"]["sha256"], digest);
    }
    for command in ["report", "--json", "kernels --json"] {
        let error = input.run(&format!("{command} --expected-sha256 {}", sha256("other"))).error(1, "digest_mismatch");
        assert_has(&error["details"], json!({"actual": digest, "expected": sha256("other")}));
    }
}

#[test]
fn a_bad_option_is_named_before_any_file_is_opened() {
    for (words, option) in [
        ("report --analysis everything", "--analysis"),
        ("report --expected-sha256 abc", "--expected-sha256"),
        ("report --jobs 0", "--jobs"),
        ("report --max kernels", "--max"),
        ("report --max patience=1", "--max"),
        ("report --colour", "--colour"),
        ("--json --colour", "--colour"),
        ("kernels --json --kind shader", "--kind"),
        ("kernels --json --limit -1", "--limit"),
        ("kernels --json --offset first", "--offset"),
        ("kernels --json --sort colour", "--sort"),
        ("targets --json --fields registers", "--fields"),
        ("objects --csv --json", "--csv"),
    ] {
        let error = fatlens(&words.split(' ').chain([MISSING]).collect::<Vec<_>>()).error(2, "invalid_request");
        assert_eq!(error["details"]["option"], option, "{words}");
    }
    assert_eq!(fatlens(&["report"]).error(2, "invalid_request")["details"]["option"], "FILE");
    assert_eq!(fatlens(&["kernels", "--csv", "--fields", "parameters", MISSING]).code, Some(2));
}

#[test]
fn strict_fails_on_partial_coverage_and_still_answers() {
    let partial = Input::partly_readable();
    for command in ["", "report", "kernels", "objects --json", "targets --csv"] {
        let (lenient, strict) = (partial.run(command), partial.run(&format!("{command} --strict")));
        assert_eq!((lenient.code, strict.code), (Some(0), Some(3)), "{command}");
        assert_eq!(lenient.stdout, strict.stdout);
    }
    assert_eq!(partial.run("report --strict --target gfx12-generic").code, Some(0), "what is not selected is no gap");
}

#[test]
fn every_help_has_its_description_and_an_example() {
    let help = fatlens(&["--help"]).text();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = listed.filter_map(|line| line.strip_prefix("  ")?.split_once(' '));
    let commands: Vec<_> = commands.filter(|(name, _)| !["", "help"].contains(name)).collect();
    assert!(commands.iter().any(|(name, _)| *name == "kernels") && help.contains("Example"), "{help}");
    for (command, description) in commands {
        let own = fatlens(&[command, "--help"]).text();
        assert!(own.starts_with(description.trim()), "{own}");
        assert_mentions(own, &["Example", &format!("\n  fatlens {command}")]);
    }
}
