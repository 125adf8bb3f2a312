//! A worker of the pool: runs the owner's jobs, and sends back each outcome at once.

use std::ops::ControlFlow;

use fatlens_core::frontend::{Job, Outcome, Scratch, run};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::MessagePort;

use crate::bulk::{pack, unpack};
use crate::files::Files;

pub fn start(files: Files, owner: MessagePort) {
    let mut scratch = Scratch::default();
    owner.clone().set_onmessage(Some(&crate::handler(move |event| {
        let job: Job = unpack(event.data());
        if let Some((input, span)) = job.extent() {
            files.fetch_ahead(input.0, span);
        }
        run(job, &files, &mut scratch, &mut |outcome: Outcome| {
            owner.post_message(&pack(&outcome)).unwrap_throw();
            // A busy worker hears nothing. If the read fails, the page ends it.
            ControlFlow::Continue(())
        });
    })));
}
