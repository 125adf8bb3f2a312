//! A problem that stays local: it marks one row, and reading goes on.

use crate::prelude::*;
use crate::report::Inspection;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub state: Inspection,
    pub message: String,
}

pub type Read<T> = Result<T, Fault>;

macro_rules! fault {
    ($state:ident, $($words:tt)*) => {
        $crate::fault::Fault { state: $crate::report::Inspection::$state, message: alloc::format!($($words)*) }
    };
}
macro_rules! partial { ($($words:tt)*) => { $crate::fault::fault!(Partial, $($words)*) }; }
macro_rules! unsupported { ($($words:tt)*) => { $crate::fault::fault!(Unsupported, $($words)*) }; }
macro_rules! malformed { ($($words:tt)*) => { $crate::fault::fault!(Malformed, $($words)*) }; }
macro_rules! capacity { ($($words:tt)*) => { $crate::fault::fault!(Capacity, $($words)*) }; }
pub(crate) use {capacity, fault, malformed, partial, unsupported};
