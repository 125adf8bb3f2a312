//! Reads what a question needs of the files that were named, asks it, and has the answer painted.

use fatlens_core::frontend::query::rows::Nearest;
use fatlens_core::frontend::query::summary::Caveats;
use fatlens_core::frontend::{Error, Options, Query, Question};
use fatlens_native::Opened;

use crate::arguments::Reading;
use crate::exit::{Done, Failure};
use crate::paint;

/// It lives until the process ends, which is faster than freeing its rows one by one.
pub fn keep(opened: Opened) -> &'static mut Opened {
    Box::leak(Box::new(opened))
}

impl Reading {
    pub fn ask<Q: Question>(&self, question: Q, paint: impl FnOnce(Q::Answer<'static>) -> Done) -> Done {
        self.ask_with(question.needs()?, question, paint)
    }

    /// For a question about the kernels that `about` selects. If none has its name, the nearest are named first.
    /// JSON has no need of that.
    pub fn ask_about<Q: Question>(
        &self,
        about: Option<Query>,
        options: Options,
        question: Q,
        paint: impl FnOnce(Q::Answer<'static>) -> Done,
    ) -> Done {
        let file = self.open(options)?;
        if let Some(query) = about {
            paint::nearest(&file.ask(Nearest(query))?)?;
        }
        self.ask_of(file, question, paint)
    }

    pub fn ask_with<Q: Question>(
        &self,
        options: Options,
        question: Q,
        paint: impl FnOnce(Q::Answer<'static>) -> Done,
    ) -> Done {
        self.ask_of(self.open(options)?, question, paint)
    }

    pub fn ask_of<Q: Question>(
        &self,
        file: &'static mut Opened,
        question: Q,
        paint: impl FnOnce(Q::Answer<'static>) -> Done,
    ) -> Done {
        let is_partial = file.ask(Caveats(None))?.coverage.is_partial();
        match paint(file.ask(question)?) {
            // A closed pipe does not get a report past the gate.
            Ok(()) | Err(Failure::Output(_)) if self.strict && is_partial => Err(Failure::partial_coverage()),
            painted => painted,
        }
    }

    pub fn open(&self, options: Options) -> Result<&'static mut Opened, Error> {
        self.effort.reader().open(&self.paths, Options { expected_digest: self.expected_sha256, ..options }).map(keep)
    }
}
