//! Text as people save it gives what the clean file gives, or a message that names its form.

use crate::harness::*;

const ASSEMBLY: &str = "amd/v5-gfx90a.s";
const FIGURES: &str = "kernels --csv --strict --fields name,target,registers,shared_bytes,parameter_bytes,max_threads";

/// `comment` starts a comment that runs to the end of its line.
fn forms(clean: &str, comment: &str) -> Vec<(&'static str, Vec<u8>)> {
    let licence = format!("{comment} Licensed under terms {{ that go on; and \"on.\n").repeat(3000);
    let crlf = clean.replace('\n', "\r\n");
    vec![
        ("CRLF", crlf.clone().into()),
        ("a byte-order mark", format!("\u{feff}{clean}").into()),
        ("both", format!("\u{feff}{crlf}").into()),
        ("Latin-1", [comment.as_bytes(), b" \xa9 J\xfcrgen\n", clean.as_bytes(), comment.as_bytes(), b"\xe9"].concat()),
        ("no final newline", clean.trim_end().into()),
        ("a long licence", format!("{licence}{clean}").into()),
        ("a long licence in a block", format!("/*\n{}*/\n{clean}", licence.replace(comment, "")).into()),
    ]
}

fn text_of(sample: &str) -> String {
    String::from_utf8(Input::sample(sample).bytes()).unwrap()
}

fn wide_forms(text: &str) -> [(&'static str, Vec<u8>); 5] {
    let marked = format!("\u{feff}{text}");
    [
        ("UTF-16", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("UTF-16", text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-32", marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect()),
        ("UTF-32", marked.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect()),
    ]
}

#[test]
fn ptx_and_assembly_give_the_same_kernels_however_they_are_saved() {
    for (sample, comment) in [("nvidia/kernels_sm80.ptx", "//"), ("nvidia/layout_sm90.ptx", "//"), (ASSEMBLY, ";")] {
        let expected = Input::sample(sample).run(FIGURES).text();
        assert!(expected.lines().count() > 2, "{expected}");
        for (form, bytes) in forms(&text_of(sample), comment) {
            let run = Input::new(bytes).run(FIGURES);
            assert_eq!(run.stdout, expected, "{sample} with {form}: {}", run.stderr);
        }
    }
}

#[test]
fn the_banners_of_cuobjdump_part_its_modules() {
    let banner = |target| {
        format!(
            "\nFatbin ptx code:\n================\narch = {target}\ncode version = [9,0]\nhost = linux\n\
             compile_size = 64bit\ncompressed\nptxasOptions = \n\n"
        )
    };
    let machine_code = "\nFatbin elf code:\n================\narch = sm_75\ncode version = [1,7]\nhost = linux\n";
    let (first, second) = ("nvidia/kernels_sm80.ptx", "nvidia/layout_sm90.ptx");
    let dump =
        [machine_code, &banner("sm_80"), &text_of(first), machine_code, &banner("sm_90"), &text_of(second)].concat();
    let lines = |input: Input| input.run(FIGURES).text().lines().skip(1).map(String::from).collect::<Vec<_>>();
    let expected = [first, second].map(Input::sample).map(lines).concat();
    assert_eq!(expected.len(), 14);
    for text in [dump.clone(), format!("\u{feff}{}", dump.replace('\n', "\r\n")), dump.trim().into()] {
        assert_eq!(lines(Input::new(text)), expected);
    }
    let error = Input::new(machine_code).run("report").error(1, "unsupported_target");
    assert_mentions(&error["message"], &["cuobjdump's output with no PTX"]);
}

fn calls_in_source(bytes: &[u8]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("main.cu");
    std::fs::write(&source, bytes).unwrap();
    fatlens(&["api", &Input::at(&source).path, "--list", &Input::new(LIST).path, "--json"])
}

const LIST: &str = "Memory [\ncudaMalloc\ncudaFree\ncudaMemset\n]\n";
const SOURCE: &str = "// cudaMemset(p, 0, 4);\nint main() {\n  cudaMalloc(&p, 4);\n  cudaFree(p);\n}\n";

#[test]
fn source_code_gives_the_same_calls_however_it_is_saved() {
    for (form, bytes) in forms(SOURCE, "//") {
        let total = calls_in_source(&bytes).json()["total"].take();
        assert_eq!([&total["apis"], &total["used"]], [3, 2], "{form}");
    }
}

#[test]
fn wide_text_is_named() {
    for (name, bytes) in wide_forms(&text_of("nvidia/layout_sm90.ptx")) {
        assert_mentions(&Input::new(bytes).run("report").error(1, "unsupported_target")["message"], &[name, "UTF-8"]);
    }
    for (name, bytes) in wide_forms(SOURCE) {
        assert_mentions(&calls_in_source(&bytes).error(1, "unsupported_target")["message"], &[name, "UTF-8"]);
    }
}
