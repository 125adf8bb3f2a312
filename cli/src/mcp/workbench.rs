//! What the tools share: the way to read a file, and the kept reports.

use std::path::PathBuf;
use std::slice;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fatlens_core::frontend::{Error, Options};
use fatlens_native::{Opened, Reader};

use super::kept::{Bound, KeptReports};

pub struct Workbench {
    /// A read uses every thread, so reads side by side would only add up their memory.
    reader: Mutex<Reader>,
    pub bound: Bound,
    kept: Mutex<KeptReports>,
}

impl Workbench {
    pub fn new(reader: Reader, bound: Bound) -> Self {
        Self { reader: Mutex::new(reader), bound, kept: Mutex::new(KeptReports::new(bound)) }
    }

    pub fn kept(&self) -> MutexGuard<'_, KeptReports> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn open(&self, path: PathBuf, options: Options) -> Result<Opened, Error> {
        let paths = slice::from_ref(&path);
        self.read(paths, |reader| reader.open(paths, options))
    }

    /// `paths` are all that `open` will read.
    pub fn read<T>(&self, paths: &[PathBuf], open: impl FnOnce(&Reader) -> Result<T, Error>) -> Result<T, Error> {
        // A pipe could wait for ever, and standard input is the connection itself.
        let is_special = |path: &&PathBuf| path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        match paths.iter().find(is_special) {
            Some(path) => Err(Error::unreadable(&path.display().to_string(), "it is neither a file nor a folder")),
            None => open(&self.reader.lock().unwrap_or_else(PoisonError::into_inner)),
        }
    }
}
