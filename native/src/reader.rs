//! From paths to an inspector whose read is over.

use std::path::PathBuf;

use fatlens_core::frontend::{Error, Inspector, Limits, Options, Progress, Session, SourceUse};

use crate::files::Files;
use crate::threads;

pub type Opened = Inspector<Files>;

#[derive(Clone, Copy)]
pub struct Reader {
    pub threads: usize,
    pub limits: Limits,
    /// Makes what is told of one read's progress, and dropped at its end.
    pub watch: fn() -> Box<dyn Fn(Progress) + Sync>,
}

impl Reader {
    pub fn open(&self, paths: &[PathBuf], options: Options) -> Result<Opened, Error> {
        self.open_files(Files::find(paths, &self.limits)?, options)
    }

    /// Opens `new`, to be compared with `old`.
    pub fn open_pair(&self, old: PathBuf, new: PathBuf, options: Options) -> Result<Opened, Error> {
        let old = Files::find(&[old], &self.limits)?;
        let baseline = self.read(&old, options.clone()).finish()?;
        let mut opened = self.open(&[new], options)?;
        opened.compare_with(baseline, old);
        Ok(opened)
    }

    /// Gives `opened` the source files in `paths`, to be shown beside its code.
    pub fn add_source_lines(&self, opened: &mut Opened, paths: &[PathBuf]) -> Result<(), Error> {
        if !paths.is_empty() {
            let files = Files::find(paths, &self.limits)?;
            opened.set_sources(SourceUse::Lines, files.inputs(), files);
        }
        Ok(())
    }

    pub(crate) fn open_files(&self, files: Files, options: Options) -> Result<Opened, Error> {
        let session = self.read(&files, options);
        session.error().cloned().map_or_else(|| Ok(Inspector::new(session, files)), Err)
    }

    fn read(&self, files: &Files, options: Options) -> Session {
        let session = Session::new(files.inputs(), files.folder.clone(), Options { limits: self.limits, ..options });
        threads::run_to_end(session, files, self.threads, &*(self.watch)())
    }
}
