//! Reads the example over and over while the user looks for a file.
//!
//! Browsers compile a wasm function when it is first called, and optimise it once it is hot. All workers share that
//! code, so a read that follows need not spend a core on it.

use std::hint::black_box;

use fatlens_core::frontend::query::rows::Rows;
use fatlens_core::frontend::query::summary::Summary;
use fatlens_core::frontend::{Inspector, Options, Query, Scratch, Session, run};
use js_sys::{Array, Date};

use crate::bulk::{pack, unpack};
use crate::files::Files;

const DURATION_MS: f64 = 400.0;

pub fn run_and_end(example: &Files) {
    let (end, mut scratch) = (Date::now() + DURATION_MS, Scratch::default());
    while Date::now() < end {
        let mut session = Session::new(example.list(vec![String::new()]), None, Options::default());
        while let Some(job) = session.next_job() {
            run(unpack(pack(&job)), example, &mut scratch, &mut |outcome| session.accept(unpack(pack(&outcome))));
        }
        let mut file = Inspector::new(session, Files::new(&Array::new()));
        _ = black_box((file.ask(Summary), file.ask(Rows { query: Query::default(), rows: 0..usize::MAX })));
    }
    crate::scope().close();
}
