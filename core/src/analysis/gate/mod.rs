//! Holds a build against a team's rules, and against a baseline of the last one that they accepted.

mod baseline;
mod judge;
mod rules;

pub use baseline::Baseline;
pub use judge::{Breach, is_foreign, judge};
pub use rules::{Rule, Rules};
