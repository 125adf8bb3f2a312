//! Questions that are answered from a finished report.

pub mod cards;
pub mod compatibility;
pub mod diff;
pub mod environment;
pub mod gate;
pub mod machine;
pub mod occupancy;
pub mod runtime;
pub mod size;
