//! The messages between the page and a worker. Jobs and outcomes go from worker to worker, as they are.

use fatlens_core::frontend::query::export::Export;
use fatlens_core::frontend::{Digest, Error, Options, Progress};
use serde::{Deserialize, Serialize};

use crate::envelope::Enclosed;

/// A worker's first message, with the files attached and its ports transferred.
#[derive(Serialize, Deserialize)]
pub enum WorkerKind {
    /// Has a port to each decoder, and from then on takes [`Ask`]s.
    Owner(Box<Options>, Names),
    /// Has a port to the owner.
    Decoder,
    /// Has the example, and says nothing.
    WarmUp,
}

/// What the user's files are called.
#[derive(Clone, Serialize, Deserialize)]
pub struct Names {
    /// One for each attached file, relative to `folder` if there is one.
    pub paths: Vec<String>,
    pub folder: Option<String>,
}

/// Pairs an answer with its question.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ticket(pub u32);

#[derive(Serialize, Deserialize)]
pub struct Ask {
    pub ticket: Ticket,
    pub request: Request,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// One of the core's portable questions, with its name.
    Question(String, Enclosed),
    /// The content comes as a blob attached to the answer, which is its file name if the core gives it one.
    Export(Box<Export>),
    /// The report comes as a blob attached to the answer.
    HandOver,
    /// Has that blob attached, and then the report's files. They become the old side of comparisons.
    CompareWith,
    SwapSides,
    /// Has source files attached, whose paths these are.
    Sources(Vec<String>),
    /// Reads the file again for what its code holds, in place of any such read. Has a port to each of some new decoders.
    Survey(Box<Options>),
    StopSurvey,
}

#[derive(Serialize, Deserialize)]
pub enum FromOwner {
    Status(Box<Status>),
    Answer(Ticket, Result<Enclosed, Error>),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub stage: Stage,
    /// Rises when questions are worth asking again.
    pub revision: u32,
    /// Known once the read is over.
    pub subject: Option<Subject>,
    /// Whether there is a second file.
    pub is_compared: bool,
    /// The latest.
    pub survey: Option<SurveyStatus>,
    /// The surveys whose findings the report has.
    pub surveyed: Vec<Options>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SurveyStatus {
    /// That of its request.
    pub ticket: Ticket,
    pub options: Options,
    pub stage: SurveyStage,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum SurveyStage {
    Running { percent: u8 },
    Done,
    Cancelled,
    Failed(Error),
}

/// What the report is about. A saved report is named after its binary.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub name: String,
    pub is_saved: bool,
    /// Once it is computed.
    pub sha256: Option<Digest>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    #[default]
    Starting,
    Reading(Progress),
    /// Every row is there; only the file's digest is to come.
    Hashing,
    Done,
    Failed(Error),
    /// A worker died, with this message from the browser.
    Crashed(String),
}

impl Stage {
    pub fn is_reading(&self) -> bool {
        matches!(self, Self::Starting | Self::Reading(_))
    }
}
