//! `code` and `ops`.

use serde_json::json;

use crate::build::cubin::Cubin;
use crate::harness::{Input, Run, assert_has, assert_mentions, column, command};

const FEATURES: &str = "nvidia/features_sm90_lineinfo.ptx";

#[test]
fn code_prints_the_kernel_as_written_under_a_heading() {
    let input = Input::sample(FEATURES);
    let printed = input.run("code --name capped").text();
    let (heading, code) = printed.split_once('\n').unwrap();
    assert_mentions(heading, &["// capped", "sm_90"]);
    assert!(code.starts_with(".visible .entry capped(") && code.trim_end().ends_with('}'));
    assert!(String::from_utf8(input.bytes()).unwrap().contains(code.trim_end()));
    assert_eq!(printed.matches(".entry").count(), 1);
    assert!(
        Run::of(command(&["code", &input.path, "--name", "capped"]).env("CLICOLOR_FORCE", "1"))
            .text()
            .contains("\x1b[31mld.global.f64")
    );
}

#[test]
fn code_prints_every_match_and_device_functions() {
    let input = Input::sample("nvidia/features_zstd.fatbin");
    assert_eq!(input.run("code --name histogram").text().matches(".entry histogram").count(), 2);
    assert_eq!(input.run("code --name histogram --target sm_120").text().matches(".entry histogram").count(), 1);
    assert_mentions(
        Input::sample("nvidia/kernels.o").run("code --name polynomial").text(),
        &[".func", "_Z10polynomialf("],
    );
}

#[test]
fn machine_code_before_sm_70_gets_the_vendors_command() {
    let run = Input::sample("nvidia/kernels_lz4.fatbin").run("code --name saxpy --target sm_60");
    assert_eq!(run.stdout, "");
    assert_mentions(run.stderr, &["/nvidia/kernels_lz4.fatbin --object", "cuobjdump -sass --function="]);
}

#[test]
fn ops_gives_typed_rows_and_says_what_it_cut() {
    let input = Input::sample(FEATURES);
    let copy = json!({"kind": "copy", "from": "global", "to": "shared", "bytes": 16, "line": 45, "block": 0, "source": {"line": 7}});
    assert_has(
        &input.run("ops --name async_copy --kind copy --json").json(),
        json!({"total": 1, "offset": 0, "rows": [copy]}),
    );
    let page = input.run("ops --name histogram --kind atomic --kind sync --offset 1 --limit 2 --json").json();
    assert_eq!((&page["total"], column(&page["rows"], "line")), (&json!(4), json!([113, 115])));
    assert_mentions(input.run("ops --name histogram --limit 2").text(), &["Found 10 and kept 2", "static counts"]);
}

#[test]
fn a_saved_report_needs_its_text_for_code() {
    let input = Input::sample("nvidia/kernels.o");
    let with_text = Input::new(input.run("report --ptx-text").text());
    assert_eq!(with_text.run("code --name saxpy").text(), input.run("code --name saxpy").text());
    let error = Input::new(input.run("report").text()).run("ops --name saxpy --json").error(2, "invalid_request");
    assert_mentions(&error["message"], &["needs the binary"]);
}

#[cfg(unix)]
#[test]
fn a_suggested_command_passes_names_to_a_shell_as_words() {
    let name = "k'; echo ran; \"$(echo ran)\" `echo ran` \\ !x *";
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("-f; echo ran.cubin");
    std::fs::write(&file, Cubin { name: name.into(), architecture: 61, ..Cubin::default() }.bytes()).unwrap();
    let advice = Input::at(&file).run("code --name k*").stderr;
    let commands: Vec<&str> = advice.lines().filter(|line| line.starts_with("  ")).collect();
    let script =
        format!("fatlens() {{ printf '%s\\n' \"$@\"; }}; cuobjdump() {{ fatlens \"$@\"; }}\n{}", commands.join("\n"));
    let words = Run::of(std::process::Command::new("sh").args(["-c", &script])).text();
    let expected = format!(
        "extract\n{}\n--object\n0.0\n--out\nimages\n-sass\n--function={name}\nimages/0.0.sm_61.cubin\n",
        file.display()
    );
    assert_eq!(words, expected);
}
