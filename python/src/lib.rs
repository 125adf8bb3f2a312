//! Carries a question from Python to the core, and its answer back, both as JSON.

mod request;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use fatlens_core::frontend::json::to_json;
use fatlens_core::frontend::{Error, Limits};
use fatlens_native::Files;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(FromPyObject)]
enum Content {
    Bytes(String, PyBackedBytes),
    Paths(Vec<PathBuf>),
}

impl Content {
    fn files(&self, limits: &Limits, stop: &Arc<AtomicBool>) -> Result<Files, Error> {
        let files = match self {
            Self::Bytes(name, bytes) => Files::of_bytes(name.clone(), bytes.to_vec()),
            Self::Paths(paths) => Files::find(paths, limits)?,
        };
        Ok(files.stopped_by(stop.clone()))
    }
}

/// Gives whether there is an answer, and that or the error. `other` is the newer side of a diff.
#[pyfunction]
fn ask(python: Python<'_>, content: Content, request: String, other: Option<Content>) -> PyResult<(bool, String)> {
    let (stop, (sender, mut receiver)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let flag = stop.clone();
    // On a thread of its own, so that this one can hear Ctrl-C.
    let work = move || _ = sender.send(request::answer(&request, &content, other.as_ref(), &flag));
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?;
    loop {
        let waiting = &mut receiver;
        match python.detach(move || waiting.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(answer) => return Ok((answer.is_ok(), answer.unwrap_or_else(|error| to_json(&error)))),
            Err(mpsc::RecvTimeoutError::Timeout) => {
                python.check_signals().inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
            }
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("fatlens stopped on a bug"));
            }
        }
    }
}

/// Runs the command, and gives its exit code.
#[pyfunction]
fn command(python: Python<'_>, arguments: Vec<OsString>) -> u8 {
    python.detach(|| fatlens::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{ask, command};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
