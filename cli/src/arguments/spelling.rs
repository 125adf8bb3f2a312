//! The core speaks of fields and needs. This puts them as the command's options.

use std::path::PathBuf;

use fatlens_core::frontend::{Disassembly, Error, Need};

/// `error` with the option that it is about, and the one that would get past it.
pub fn spelled(mut error: Error) -> Error {
    let option = error.details.get("option").and_then(|field| {
        Some(match field.as_str() {
            "fit" => "--fit",
            "gpus" => "--gpu",
            "page" => "--page",
            "port" => "--port",
            "group_by" => "--group-by",
            "sort" => "--sort",
            "where" => "--where",
            "sources" => "--source",
            "regex" => "REGEX",
            "fields" => "--fields",
            "expected_digest" => "--expected-sha256",
            "headers" => "--header",
            "table" => "--table",
            "only" => "--only",
            "inputs" => "FILE",
            "gates" => "fail-on",
            _ => return None,
        })
    });
    if let Some(option) = option {
        error = error.about_option(option);
    }
    error.advise(|need| match need {
        Need::Environment => Some("Name its folder, or some wheels."),
        Need::Gpu => Some("Name one with --gpu, such as --gpu 'RTX 5090'."),
        Need::Header => Some("Give one with --header or --list."),
        Need::HigherLimit => Some("The command can raise that limit with --max."),
        Need::CodeFindings => Some("Save the report again with `fatlens report --code`."),
        Need::Baseline => Some("--update writes a baseline."),
        Need::Binary | Need::PtxText | Need::RoomForText => None,
    })
}

/// The two commands that disassemble a kernel.
pub fn extraction(way: Disassembly, opened: &[PathBuf]) -> [String; 2] {
    let files = way.files(&Vec::from_iter(opened.iter().map(|path| path.display().to_string())));
    [format!("fatlens extract {files} --object {} --out {}", way.object, Disassembly::FOLDER), way.command]
}
