//! The page's side of the workers. Nothing on this thread parses the file.

mod chosen;
mod headers;
mod hooks;
mod other_side;
mod program;
mod workers;

use std::rc::Rc;

use fatlens_worker::protocol::Status;
use futures_util::future::AbortHandle;

pub use chosen::{Chosen, FileAt};
pub use headers::{AddedHeaders, HeaderChange, Headers, add_headers, are_headers, use_headers};
pub use hooks::{use_answer, use_file};
pub use other_side::{OtherSide, SideState, use_new_other_side};
pub use program::Program;
pub use workers::Workers;

/// The file on screen, given to the tabs as a context.
#[derive(Clone, PartialEq)]
pub struct OpenFile {
    pub workers: Rc<Workers>,
    pub status: Status,
}

impl OpenFile {
    pub fn name(&self) -> String {
        self.status.subject.as_ref().map_or_else(|| self.workers.chosen.name(), |subject| subject.name.clone())
    }

    pub fn is_saved(&self) -> bool {
        self.status.subject.as_ref().is_some_and(|subject| subject.is_saved)
    }
}

pub struct AbortOnDrop(pub AbortHandle);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}
