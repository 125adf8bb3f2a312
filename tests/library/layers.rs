//! The core's layers: each folder uses only those below it, and none knows of a front end.

use std::fs;
use std::path::Path;

use regex::Regex;

/// From the bottom up.
const LAYERS: [&str; 11] =
    ["base", "source", "formats", "report", "vendors", "code", "discover", "analysis", "view", "query", "interface"];

struct SourceFile {
    /// From `core/src`.
    path: String,
    /// Without comments.
    text: String,
}

impl SourceFile {
    fn new(path: &str, text: &str) -> Self {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        Self { path: path.into(), text: lines.collect::<Vec<_>>().join("\n") }
    }

    fn layer(&self) -> usize {
        rank(self.path.split('/').next().unwrap()).unwrap_or_else(|| panic!("{} is in no layer", self.path))
    }

    /// How many `super`s lead from it to the crate's root.
    fn depth(&self) -> usize {
        self.path.trim_end_matches("/mod.rs").split('/').count()
    }

    fn all<'a>(&'a self, pattern: &'a Regex) -> impl Iterator<Item = &'a str> {
        pattern.captures_iter(&self.text).map(|found| found.get(1).unwrap().as_str())
    }
}

fn rank(folder: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| *layer == folder)
}

fn core() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/src");
    let files =
        walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let read = |entry: walkdir::DirEntry| {
        let path = entry.path().strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        SourceFile::new(&path, &fs::read_to_string(entry.path()).unwrap())
    };
    files.map(read).filter(|file| file.path != "lib.rs" && file.path.ends_with(".rs")).collect()
}

fn breaches(files: &[SourceFile]) -> Vec<String> {
    let from_root = Regex::new(r"\bcrate::(\w+|\{|\*)").unwrap();
    let climb = Regex::new(r"\b((?:super::)+)").unwrap();
    let declared = Regex::new(r"\b(?:struct|enum) (\w+)").unwrap();
    let inherent = Regex::new(r"(?m)^impl(?:<.*>)? (\w+)(?:<.*>)? \{").unwrap();
    let mut breaches = Vec::new();
    for file in files {
        // A name that is no layer's, such as a re-export at the root, could be anything.
        let upward = file.all(&from_root).filter(|name| rank(name).is_none_or(|used| used > file.layer()));
        breaches.extend(upward.map(|name| format!("{} uses crate::{name}", file.path)));
        let escapes = file.all(&climb).filter(|supers| supers.matches("super").count() >= file.depth());
        breaches.extend(escapes.map(|supers| format!("{} leaves its layer by {supers}", file.path)));
        // A method that is added from above can be called from below, with no import to show it.
        let is_from = |name: &str, is_own: bool| {
            let mut chosen = files.iter().filter(|other| (other.layer() == file.layer()) == is_own);
            chosen.any(|other| other.all(&declared).any(|one| one == name))
        };
        let foreign = file.all(&inherent).filter(|name| !is_from(name, true) && is_from(name, false));
        breaches.extend(foreign.map(|name| format!("{} adds methods to {name}, of another layer", file.path)));
    }
    breaches
}

#[test]
fn no_layer_uses_one_above_it() {
    let files = core();
    assert!((0..LAYERS.len()).all(|layer| files.iter().any(|file| file.layer() == layer)));
    assert_eq!(breaches(&files), [""; 0]);
}

#[test]
fn each_way_up_is_found() {
    for (path, text, expected) in [
        ("report/planted.rs", "use crate::view::Cell;", "report/planted.rs uses crate::view"),
        ("base/planted.rs", "fn f() { crate::source::until_nul(b\"\"); }", "base/planted.rs uses crate::source"),
        ("code/planted.rs", "use crate::{base, query};", "code/planted.rs uses crate::{"),
        ("formats/planted.rs", "use crate::Report;", "formats/planted.rs uses crate::Report"),
        ("report/planted.rs", "use super::super::view;", "report/planted.rs leaves its layer by super::super::"),
        ("view/planted.rs", "impl Entry {}", "view/planted.rs adds methods to Entry, of another layer"),
    ] {
        let mut files = core();
        files.push(SourceFile::new(path, text));
        assert!(breaches(&files).iter().any(|breach| breach == expected), "{text}");
    }
}

#[test]
fn the_core_names_no_option_of_the_command() {
    // Those of the vendors' tools, which its advice does name.
    let others = [
        "--offload-arch",
        "--offload-compress",
        "--function",
        "--disassemble-symbols",
        "--compress-mode",
        "--format",
        "--query-gpu",
    ];
    let option = Regex::new(r#"[ "`(](--[a-z][a-z-]+)"#).unwrap();
    for file in core() {
        let named: Vec<&str> = file.all(&option).filter(|name| !others.contains(name)).collect();
        assert_eq!(named, [""; 0], "in {}", file.path);
    }
}
