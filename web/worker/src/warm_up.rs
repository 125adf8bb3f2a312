//! Reads the example over and over while the user looks for a file.
//!
//! Browsers compile a wasm function when it is first called, and optimise it once it is hot. All workers share that
//! code, so a read that follows need not spend a core on it.

use std::hint::black_box;

use fatlens_core::frontend::{Options, Overview, Query, RowOrder, Scratch, Session, run};
use fatlens_worker::envelope::{decode, encode};
use js_sys::Date;

use crate::files::Files;

const DURATION_MS: f64 = 400.0;

pub fn run_and_end(example: &Files) {
    let (end, mut scratch, query) = (Date::now() + DURATION_MS, Scratch::default(), Query::default());
    while Date::now() < end {
        let mut session = Session::new(example.list(vec![String::new()]), None, Options::default());
        while let Some(job) = session.next_job() {
            run(decode(&encode(&job)), example, &mut scratch, &mut |outcome| session.accept(decode(&encode(&outcome))));
        }
        let report = session.report();
        let table = RowOrder::new(report, &query).and_then(|order| order.table(report, &query));
        _ = black_box((Overview::of(report), table));
    }
    crate::scope().close();
}
