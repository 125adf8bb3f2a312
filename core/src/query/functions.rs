//! What can be said of each function that the filters select: its instructions, its register pressure, its blocks.

use schemars::JsonSchema;

use super::code::{Code, FunctionCode};
use super::{Filters, Question, Subject};
use crate::base::error::Error;
use crate::base::id::ObjectId;
use crate::base::kinds::ObjectKind;
use crate::base::prelude::*;
use crate::code::{Graph, InstructionFacts, Pressure};
use crate::discover::Options;
use crate::view::json::{Chunks, with_rows};
use crate::view::{Page, Window};

#[derive(Serialize)]
pub struct FunctionPage<Rows> {
    /// What was not understood, and so is missing from the rows.
    pub notes: Vec<String>,
    #[serde(flatten)]
    pub page: Page<Rows>,
}

/// A row, with the function that it is about.
#[derive(Serialize)]
pub struct AboutFunction<T> {
    pub name: String,
    pub object_id: ObjectId,
    pub target: Option<String>,
    #[serde(skip)]
    pub heading: String,
    #[serde(flatten)]
    pub content: T,
}

pub type FunctionRows<T> = FunctionPage<Vec<AboutFunction<T>>>;

impl<T: Serialize + 'static> FunctionRows<T> {
    /// Rows outside `window` are counted and dropped.
    pub(super) fn of(
        filters: Filters,
        window: Window,
        file: Subject<'_>,
        mut contents: impl FnMut(&FunctionCode<'_>) -> Vec<T>,
    ) -> Result<Self, Error> {
        let functions = Code(filters).answer(file)?;
        let (wanted, mut rows, mut total) = (window.within(usize::MAX), Vec::new(), 0);
        let notes = functions.each(&mut |code| {
            for content in contents(&code) {
                rows.extend(wanted.contains(&total).then(|| code.about(content)));
                total += 1;
            }
        })?;
        Ok(Self { notes, page: Page::new(total, window.offset, functions.coverage, rows) })
    }

    pub fn json(self) -> Chunks<'static> {
        let (page, rows) = self.page.split();
        with_rows(&FunctionPage { notes: self.notes, page }, rows.into_iter())
    }
}

impl FunctionCode<'_> {
    pub fn about<T>(&self, content: T) -> AboutFunction<T> {
        let (object, name) = (&self.module.object, self.listing.function_name(self.function).into());
        AboutFunction {
            name,
            object_id: object.id.clone(),
            target: object.target.clone(),
            heading: self.heading(),
            content,
        }
    }
}

/// Declares a question that has rows about each function. `$kinds` are the images that it means if none are named.
macro_rules! about_functions {
    ($(#[$meta:meta])* $name:ident, $row:ty, $kinds:expr, $rows:expr) => {
        $(#[$meta])*
        #[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            pub filters: Filters,
            #[serde(skip)]
            pub window: Window,
        }

        impl Question for $name {
            type Answer<'a> = FunctionRows<$row>;

            fn needs(&self) -> Result<Options, Error> {
                Code(self.filters.clone().or_kinds($kinds)).needs()
            }

            fn answer(self, file: Subject<'_>) -> Result<Self::Answer<'_>, Error> {
                FunctionRows::of(self.filters.or_kinds($kinds), self.window, file, $rows)
            }
        }
    };
}

about_functions! {
    /// Each instruction with its block, its live registers and its source line.
    Explained, InstructionFacts, &[], |code| code.listing.instructions(code.function)
}

about_functions! {
    /// Where each function of machine code needs most registers.
    Peaks, Pressure, &[ObjectKind::Cubin, ObjectKind::Amdgpu],
    |code| Vec::from_iter(code.listing.pressure(code.function, None))
}

about_functions! {
    /// The blocks of each function, and the edges between them.
    Graphs, Graph, &[], |code| vec![code.listing.graph(code.function)]
}
