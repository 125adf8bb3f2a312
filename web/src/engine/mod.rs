//! The page's side of the workers. Nothing on this thread reads the file.

mod hooks;
mod workers;

use std::rc::Rc;

use fatlens_worker::protocol::Status;

pub use hooks::{use_answer, use_file};
pub use workers::{Program, Workers};

/// The file on screen, given to the tabs as a context.
#[derive(Clone, PartialEq)]
pub struct OpenFile {
    pub workers: Rc<Workers>,
    pub status: Status,
}
