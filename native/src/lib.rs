//! What fatlens's front ends need of an operating system: files, folders and threads.
//!
//! Like the core's `frontend`, it is no part of the public interface, and changes with them.
#![doc(hidden)]

mod api;
mod doctor;
mod environment;
mod files;
mod gate;
mod machine;
mod reader;
mod threads;

pub use api::ApiPaths;
pub use doctor::doctor;
pub use environment::environment;
pub use files::Files;
pub use gate::GateFiles;
pub use machine::this_machine;
pub use reader::{Opened, Reader};
