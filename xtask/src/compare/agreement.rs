//! How many of our instructions are the vendor's.

use std::fmt::{Debug, Display};

const EXAMPLES: usize = 5;

#[derive(Default)]
pub struct Agreement {
    pub equal: usize,
    pub unknown: usize,
    /// Printed otherwise, or by only one side.
    pub different: usize,
    pub examples: Vec<String>,
}

impl Agreement {
    pub fn total(&self) -> usize {
        self.equal + self.unknown + self.different
    }

    /// Rounded down, so that 100 means all.
    pub fn percent(&self) -> f64 {
        (self.equal * 100_000).checked_div(self.total()).map_or(100.0, |share| share as f64 / 1000.0)
    }

    pub fn judge<T: PartialEq + Debug>(&mut self, place: impl Display, ours: T, theirs: T) {
        if ours == theirs { self.equal += 1 } else { self.differ(place, &format!("{ours:?}"), &format!("{theirs:?}")) }
    }

    pub fn and(mut self, other: Self) -> Self {
        (self.equal, self.unknown, self.different) =
            (self.equal + other.equal, self.unknown + other.unknown, self.different + other.different);
        self.examples.extend(other.examples);
        self.examples.truncate(EXAMPLES);
        self
    }

    pub fn differ(&mut self, place: impl Display, ours: &str, theirs: &str) {
        self.different += 1;
        if self.examples.len() < EXAMPLES {
            self.examples.push(format!("{place}: `{ours}`, not `{theirs}`"));
        }
    }
}
