//! Finds the GPU code: tells what each member is, decides what to do with it, and scans what no table describes.
//!
//! The work is plain data. A [`Session`] hands out jobs; [`run`] does one, on any thread or worker.

mod host;
mod identify;
mod image;
mod links;
mod member;
mod options;
mod packed;
mod run;
mod running;
mod scan;
mod schedule;
mod scope;
mod session;
mod sieve;
mod units;
mod untabled;
mod walk;

pub use identify::thin_members;
pub use options::Options;
pub use run::{Scratch, run};
pub use session::{Phase, Progress, Session};

use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::fault::Fault;
use crate::base::id::InputId;
use crate::base::kinds::Format;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::report::{Entry, Report, Unit};
use crate::source::Input;
use crate::source::route::Route;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    pub(crate) options: Arc<Options>,
    /// To the bytes that the work is in.
    pub(crate) route: Route,
    pub(crate) task: Task,
    /// How many archives and streams are around those bytes.
    pub(crate) depth: u64,
    /// Its part of the progress bar, in bytes of input.
    pub(crate) weight: u64,
    /// How much the whole read may decode.
    pub(crate) allowance: u64,
}

impl Job {
    /// The input and the part of it that the job will read, if that is known beforehand.
    pub fn extent(&self) -> Option<(InputId, Span)> {
        let (Task::Objects(batch), []) = (&self.task, self.route.steps.as_slice()) else { return None };
        let spans = || batch.iter().map(|pending| pending.entry.object.location.span());
        Some((self.route.input, Span::between(spans().map(|span| span.offset).min()?, spans().map(Span::end).max()?)))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Task {
    /// Find out what the only input is, and what it holds.
    File,
    /// Two inputs are a saved report and its binary, or just two files.
    Pair([Input; 2]),
    /// One of several inputs.
    Input(Box<Entry>),
    /// Decode and read objects that were found in the bytes.
    Objects(Vec<Pending>),
    Digest,
}

/// An object that is listed, and waits to be read.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Pending {
    pub entry: Entry,
    /// The members of a fatbin group, which its header lists.
    pub children: Vec<Entry>,
}

/// What a job has found since its last outcome. Outcomes of one job must stay in order; others may come between.
#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    pub(crate) units: Vec<Unit>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) jobs: Vec<Job>,
    pub(crate) facts: Vec<Fact>,
    pub(crate) progress: u64,
    pub(crate) decoded_bytes: u64,
    pub(crate) is_last: bool,
}

impl Outcome {
    /// Whether the job has ended, so that whoever ran it is free.
    pub fn is_last(&self) -> bool {
        self.is_last
    }
}

/// Something about the file as a whole.
#[derive(Serialize, Deserialize)]
pub(crate) enum Fact {
    Format(Format),
    Digest(Digest),
    Gap(Fault),
    Saved(Box<Report>),
    /// A member is a saved report, valid or not.
    Enclosed(Result<Box<Report>, Error>),
    Zip(crate::report::ZipSize),
    /// Of two inputs, this one is the binary that the other is a report of.
    Paired(InputId),
    Unpaired,
    Link(links::Link),
    Failed(Error),
}
