//! What every layer needs: errors and faults, limits and budgets, targets, locations and ids.

pub mod amount;
pub mod budget;
pub mod digest;
pub mod elision;
#[warn(missing_docs)]
pub mod error;
pub mod fault;
pub mod id;
pub mod kinds;
pub mod limits;
pub mod location;
pub mod ordering;
pub mod prelude;
pub mod producer;
mod sorting;
pub mod target;
pub mod text;
pub mod version;
pub mod words;
