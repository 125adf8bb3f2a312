//! What the tools share: the way to read a file, and the kept reports.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fatlens_core::frontend::{Error, Options, Report};

use super::kept::{Bound, KeptReports};
use crate::arguments::Effort;
use crate::read::Files;

pub struct Workbench {
    effort: Effort,
    pub bound: Bound,
    kept: Mutex<KeptReports>,
    /// A read uses every thread, so reads side by side would only add up their memory.
    turn: Mutex<()>,
}

impl Workbench {
    pub fn new(effort: Effort, bound: Bound) -> Self {
        Self { effort, bound, kept: Mutex::new(KeptReports::new(bound)), turn: Mutex::new(()) }
    }

    pub fn kept(&self) -> MutexGuard<'_, KeptReports> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn files(&self, path: &Path) -> Result<Files, Error> {
        // A pipe could wait for ever, and standard input is the connection itself.
        if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Err(Error::unreadable(&path.display().to_string(), "it is neither a file nor a folder"));
        }
        Files::find(&[path.into()], &self.effort.limits())
    }

    pub fn read(&self, files: &Files, options: Options) -> Result<Report, Error> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        self.effort.read_files(files, options)
    }
}
