//! The questions that can be asked about a file, and the [`Inspector`] that answers them.
//!
//! A question is a type, in a file with the code that answers it. An answer says what is the case; what to type or
//! click is for a front end to add.

pub mod api;
pub mod check;
pub mod code;
pub mod compatibility;
pub mod descriptors;
pub mod detail;
pub mod diff;
pub mod disasm;
pub mod doctor;
pub mod export;
mod filters;
pub mod functions;
pub mod gate;
pub mod grep;
pub mod hex;
pub mod images;
mod inspector;
mod memo;
pub mod occupancy;
pub mod ops;
pub mod ptx_text;
pub mod rows;
pub mod size;
mod sources;
pub mod summary;
pub mod uses;
pub mod viewer;

pub use filters::{AboutKernel, Filters};
pub use inspector::{Inspector, SourceUse, Subject};
use serde::de::DeserializeOwned;

use crate::base::error::Error;
use crate::base::prelude::*;
use crate::discover::Options;

pub trait Question {
    /// It may borrow from the report, so that a long one need never be whole in memory.
    type Answer<'a>;

    /// The least that has to be read for it. A question that no file could answer fails here, before any is opened.
    fn needs(&self) -> Result<Options, Error> {
        Ok(Options::default())
    }

    fn answer(self, file: Subject<'_>) -> Result<Self::Answer<'_>, Error>;
}

/// A question that the page sends to its worker. Each adds its code to the page, so no other is one.
pub trait Portable: Serialize + DeserializeOwned + for<'a> Question<Answer<'a>: Serialize> {
    const NAME: &str;
}

/// Something to do with a question whose type is known only by its name.
pub trait Carrier {
    type Output;

    fn carry<Q: Portable>(self) -> Self::Output;
}

macro_rules! portable {
    ($($file:ident::{$($question:ident),*})*) => {
        $($(impl Portable for $file::$question {
            const NAME: &str = stringify!($question);
        })*)*

        /// Calls `carrier` with the question whose [`Portable::NAME`] is `name`.
        pub fn dispatch<C: Carrier>(name: &str, carrier: C) -> Option<C::Output> {
            match name {
                $($(stringify!($question) => Some(carrier.carry::<$file::$question>()),)*)*
                _ => None,
            }
        }
    };
}

portable! {
    api::{Api}
    compatibility::{Compatibility, Reasons}
    detail::{Kernel, Object}
    diff::{DiffLines, DiffRows}
    grep::{GrepRows}
    hex::{Hex}
    occupancy::{OccupancyOf}
    rows::{Groups, Position, Rows}
    size::{Duplicates, SizeChange, SizeFit, SizeLevel}
    summary::{Narrowed, Summary}
    viewer::{Function, Go, GraphOf, InstructionsFrom, Lines, Modules, OperationsOf, Outline, PressureAt, RegisterAt}
    viewer::{Preload, RelatedTo, SideLines, Text}
}
