//! From paths to a report: finds the files, and runs the core's jobs on threads.

mod files;
mod progress;
mod threads;

use std::io;
use std::path::PathBuf;

use fatlens_core::frontend::{Error, Options, Report, Session};

use crate::arguments::{Effort, Reading};
use crate::exit::{Done, Failure};
pub use files::Files;

/// A report with its files, from which payloads can be decoded again.
pub struct Opened {
    /// It lives until the process ends, which is faster than freeing its rows one by one.
    pub report: &'static Report,
    pub files: Files,
}

impl Effort {
    pub fn open(&self, paths: &[PathBuf], options: Options) -> Result<Opened, Error> {
        self.open_files(Files::find(paths, &self.limits())?, options)
    }

    pub fn open_files(&self, files: Files, options: Options) -> Result<Opened, Error> {
        Ok(Opened { report: Box::leak(Box::new(self.read_files(&files, options)?)), files })
    }

    pub fn read_files(&self, files: &Files, options: Options) -> Result<Report, Error> {
        let session = Session::new(files.inputs(), files.folder.clone(), Options { limits: self.limits(), ..options });
        threads::run_to_end(session, files, self.threads()).finish()
    }
}

impl Reading {
    pub fn read(&self, options: Options) -> Result<&'static Report, Error> {
        Ok(self.open(options)?.report)
    }

    pub fn open(&self, options: Options) -> Result<Opened, Error> {
        self.effort.open(&self.paths, Options { expected_digest: self.expected_sha256, ..options })
    }

    /// Applies `--strict` once the answer is printed. A closed pipe does not get a report past the gate.
    pub fn conclude(&self, report: &Report, printed: io::Result<()>) -> Done {
        if self.strict && report.coverage().is_partial() {
            return Err(Failure::partial_coverage());
        }
        Ok(printed?)
    }
}
