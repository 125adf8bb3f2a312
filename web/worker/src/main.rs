//! A worker: it waits to be told whether it owns the report or decodes for the one that does.

mod answers;
mod bulk;
mod decoder;
mod files;
mod owner;
mod pool;
mod warm_up;

use fatlens_worker::envelope::Envelope;
use fatlens_worker::protocol::WorkerKind;
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent, MessagePort};

use crate::files::Files;

fn main() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    scope().set_onmessage(Some(&handler(|event| {
        let Envelope { message: kind, attachments } = Envelope::open(&event);
        let files = Files::new(&attachments);
        let mut ports = ports_of(&event);
        match kind {
            WorkerKind::Owner(options, names) => owner::start(files, names, *options, ports),
            WorkerKind::Decoder => decoder::start(files, ports.remove(0)),
            WorkerKind::WarmUp => warm_up::run_and_end(&files),
        }
    })));
}

fn ports_of(event: &MessageEvent) -> Vec<MessagePort> {
    event.ports().into_iter().map(JsCast::unchecked_into).collect()
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Handlers last as long as the worker.
fn handler(handle: impl FnMut(MessageEvent) + 'static) -> Function {
    Closure::<dyn FnMut(MessageEvent)>::new(handle).into_js_value().unchecked_into()
}
