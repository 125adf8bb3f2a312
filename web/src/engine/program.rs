//! The workers' code, compiled once, and workers that are started before a read needs them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use fatlens_worker::envelope::seal;
use fatlens_worker::protocol::WorkerKind;
use gloo_events::EventListener;
use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;
use web_sys::{File, Worker};

use crate::browser;

/// Two overlap reading with decoding even on one core; past four, the owner is the bottleneck.
const FEWEST_DECODERS: usize = 2;
const MOST_DECODERS: usize = 4;

pub struct Program {
    /// Gives a worker that can be posted to at once, even if its code is not yet compiled.
    starter: Function,
    spares: RefCell<Vec<Spare>>,
    warm_up: Cell<Option<Worker>>,
}

/// A worker that waits to be told its kind.
struct Spare {
    worker: Worker,
    has_failed: Rc<Cell<bool>>,
    _listener: EventListener,
}

impl Program {
    pub fn new(starter: Function, example: &File) -> Self {
        let program = Self { starter, spares: RefCell::default(), warm_up: Cell::default() };
        let worker = program.start_worker();
        worker.post_message(&seal(&WorkerKind::WarmUp, &Array::of1(example))).unwrap_throw();
        program.warm_up.set(Some(worker));
        program.start_spares();
        program
    }

    pub fn decoders_per_read() -> usize {
        (browser::window().navigator().hardware_concurrency() as usize).clamp(FEWEST_DECODERS, MOST_DECODERS)
    }

    /// Enough for one read.
    pub fn start_spares(&self) {
        self.spares.borrow_mut().resize_with(1 + Self::decoders_per_read(), || {
            let (worker, has_failed) = (self.start_worker(), Rc::new(Cell::new(false)));
            let flag = has_failed.clone();
            Spare { _listener: EventListener::new(&worker, "error", move |_| flag.set(true)), worker, has_failed }
        });
    }

    /// A worker that has not been told its kind. A spare that failed is replaced, so that the caller hears of the failure.
    pub fn worker(&self) -> Worker {
        self.warm_up.take().iter().for_each(Worker::terminate);
        let spare = self.spares.borrow_mut().pop().filter(|spare| !spare.has_failed.get());
        spare.map_or_else(|| self.start_worker(), |spare| spare.worker)
    }

    fn start_worker(&self) -> Worker {
        self.starter.call0(&JsValue::NULL).unwrap_throw().unchecked_into()
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
