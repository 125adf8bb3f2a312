//! From paths to an inspector whose read is over.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use fatlens_core::frontend::{Error, Inspector, Limits, Options, Progress, Session, SourceUse};

use crate::files::Files;
use crate::threads;

/// Each thread holds a decoded image, so more of them cost memory and gain little.
const MOST_DEFAULT_THREADS: usize = 16;
/// Far more threads than cores only risk the system's limit on them.
const MOST_THREADS: usize = 256;

pub type Opened = Inspector<Files>;

#[derive(Clone, Copy)]
pub struct Reader {
    pub threads: usize,
    pub limits: Limits,
    /// Makes what is told of one read's progress, and dropped at its end.
    pub watch: fn() -> Box<dyn Fn(Progress) + Sync>,
}

impl Reader {
    /// Without a choice, one for each core.
    pub fn threads_for(jobs: Option<NonZeroUsize>) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_DEFAULT_THREADS));
        jobs.map_or_else(cores, |jobs| jobs.get().min(MOST_THREADS))
    }

    pub fn open(&self, paths: &[PathBuf], options: Options) -> Result<Opened, Error> {
        self.open_files(Files::find(paths, &self.limits)?, options)
    }

    /// Opens `new`, to be compared with `old`.
    pub fn open_pair(&self, old: PathBuf, new: PathBuf, options: Options) -> Result<Opened, Error> {
        self.open_files_of_pair(Files::find(&[old], &self.limits)?, Files::find(&[new], &self.limits)?, options)
    }

    pub fn open_files_of_pair(&self, old: Files, new: Files, options: Options) -> Result<Opened, Error> {
        let baseline = self.read(&old, options.clone()).finish()?;
        let mut opened = self.open_files(new, options)?;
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

    pub fn open_files(&self, files: Files, options: Options) -> Result<Opened, Error> {
        let session = self.read(&files, options);
        session.error().cloned().map_or_else(|| Ok(Inspector::new(session, files)), Err)
    }

    fn read(&self, files: &Files, options: Options) -> Session {
        let session = Session::new(files.inputs(), files.folder.clone(), Options { limits: self.limits, ..options });
        threads::run_to_end(session, files, self.threads, &*(self.watch)())
    }
}
