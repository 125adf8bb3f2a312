//! A job while it runs: it gathers rows, further jobs and progress, and sends them on in outcomes.

use core::ops::ControlFlow;

use super::{Fact, Job, Options, Outcome, Pending, Scratch, Task};
use crate::base::budget::DecodeBudget;
use crate::base::prelude::*;
use crate::report::{Entry, Unit};
use crate::source::route::Route;

const KERNELS_PER_OUTCOME: usize = 2048;
const ENTRIES_PER_OUTCOME: usize = 1024;

pub(super) struct RunningJob<'w> {
    pub options: Arc<Options>,
    pub decode_budget: &'w DecodeBudget,
    pub scratch: Scratch,
    allowance: u64,
    /// What is left of its part of the progress bar.
    weight_left: u64,
    decoded_bytes_sent: u64,
    kernels_held: usize,
    rows_made: u64,
    has_read_failed: bool,
    outcome: Outcome,
    emit: &'w mut dyn FnMut(Outcome) -> ControlFlow<()>,
}

impl<'w> RunningJob<'w> {
    pub fn new(
        options: Arc<Options>,
        decode_budget: &'w DecodeBudget,
        weight: u64,
        allowance: u64,
        emit: &'w mut dyn FnMut(Outcome) -> ControlFlow<()>,
    ) -> Self {
        let (scratch, outcome) = Default::default();
        Self {
            options,
            decode_budget,
            scratch,
            allowance,
            weight_left: weight,
            decoded_bytes_sent: 0,
            kernels_held: 0,
            rows_made: 0,
            has_read_failed: false,
            outcome,
            emit,
        }
    }

    /// Whether the read fails whatever this job goes on to find: it has already, or this job alone is past one of its limits.
    pub fn is_in_vain(&self) -> bool {
        self.has_read_failed || self.decode_budget.is_spent() || self.rows_made > self.options.limits.objects
    }

    pub fn add_fact(&mut self, fact: Fact) {
        self.outcome.facts.push(fact);
    }

    pub fn add_row(&mut self, entry: Entry) {
        self.kernels_held += entry.kernels.len();
        self.rows_made += 1;
        self.outcome.entries.push(entry);
        if self.kernels_held >= KERNELS_PER_OUTCOME || self.outcome.entries.len() >= ENTRIES_PER_OUTCOME {
            // The next is likely as full, and rows are large to move.
            let (entries, units) = (self.outcome.entries.len(), self.outcome.units.len());
            self.send();
            (self.outcome.entries, self.outcome.units) = (Vec::with_capacity(entries), Vec::with_capacity(units));
        }
    }

    pub fn add_unit(&mut self, unit: Unit) {
        self.outcome.units.push(unit);
    }

    /// Counts a row that another job will make.
    pub fn count_deferred_row(&mut self) {
        self.rows_made += 1;
    }

    /// Hands `objects`, which are at the end of `route`, to another job, with `weight` of this one's progress.
    pub fn hand_over(&mut self, objects: Vec<Pending>, route: Route, depth: u64, weight: u64) {
        let (options, allowance, weight) = (self.options.clone(), self.allowance, self.take_weight(weight));
        self.outcome.jobs.push(Job { options, route, task: Task::Objects(objects), depth, weight, allowance });
        self.send();
    }

    fn take_weight(&mut self, weight: u64) -> u64 {
        let taken = weight.min(self.weight_left);
        self.weight_left -= taken;
        taken
    }

    pub fn add_progress(&mut self, weight: u64) {
        self.outcome.progress += self.take_weight(weight);
        if self.outcome.progress >= 4 << 20 {
            self.send();
        }
    }

    fn send(&mut self) {
        self.outcome.decoded_bytes =
            self.decode_budget.used() - core::mem::replace(&mut self.decoded_bytes_sent, self.decode_budget.used());
        self.kernels_held = 0;
        self.has_read_failed |= (self.emit)(core::mem::take(&mut self.outcome)).is_break();
    }

    pub fn finish(mut self) {
        self.outcome.progress += self.weight_left;
        self.outcome.is_last = true;
        self.send();
    }
}
