//! A file to read, and the checks that every report of one must pass.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use serde_json::Value;
use sha2::{Digest, Sha256};
use tempfile::TempPath;

use super::{Run, fatlens};

pub const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples");

pub struct Input {
    pub path: String,
    _removed_on_drop: Option<TempPath>,
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

impl Input {
    /// Its name has no extension, so that only its content can tell its format.
    pub fn new(bytes: impl AsRef<[u8]>) -> Self {
        let file = tempfile::Builder::new().prefix("input").tempfile().unwrap().into_temp_path();
        fs::write(&file, bytes).unwrap();
        Self { path: file.to_str().unwrap().into(), _removed_on_drop: Some(file) }
    }

    pub fn at(path: &Path) -> Self {
        Self { path: path.to_str().unwrap().into(), _removed_on_drop: None }
    }

    pub fn sample(name: &str) -> Self {
        Self::at(&Path::new(SAMPLES).join(name))
    }

    /// A bundle with two kernels for gfx12-generic, beside LLVM bitcode.
    pub fn partly_readable() -> Self {
        let mut bundle = Self::sample("amd/spirv.hipfb").bytes();
        let at = bundle.windows(4).position(|word| word == b"\x03\x02\x23\x07").unwrap();
        bundle[at..at + 4].copy_from_slice(b"BC\xc0\xde");
        Self::new(bundle)
    }

    pub fn bytes(&self) -> Vec<u8> {
        fs::read(&self.path).unwrap()
    }

    /// Runs the command with these words, and then the path.
    pub fn run(&self, words: &str) -> Run {
        fatlens(&words.split_whitespace().chain([self.path.as_str()]).collect::<Vec<_>>())
    }

    #[track_caller]
    pub fn report(&self) -> Value {
        self.report_with("")
    }

    /// The report, once it has fitted the schema, been the same on four threads, and survived saving.
    #[track_caller]
    pub fn report_with(&self, options: &str) -> Value {
        let text = self.run(&format!("report --jobs 1 {options}")).text();
        assert!(text == self.run(&format!("report --jobs 4 {options}")).text(), "threads change the report");
        let reopen = if options.contains("--ptx-text") { "report --ptx-text" } else { "report" };
        assert_eq!(text, Self::new(&text).run(reopen).text(), "saving and opening changes the report");
        let report = serde_json::from_str(&text).unwrap();
        let (schemas, schema) = &*SCHEMA;
        if let Err(error) = schemas.validate(&report, *schema) {
            panic!("the report does not fit its schema: {error:#}");
        }
        super::ledger::assert_adds_up(&Self::new(&text), &report);
        report
    }
}

static SCHEMA: LazyLock<(boon::Schemas, boon::SchemaIndex)> = LazyLock::new(|| {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:fatlens:report", fatlens(&["schema"]).json()).unwrap();
    let schema = compiler.compile("urn:fatlens:report", &mut schemas).unwrap();
    (schemas, schema)
});
