//! The memory moves, atomics and synchronisations of functions, or their instructions counted by kind of work.

use schemars::JsonSchema;

use super::code::{Code, FunctionCode};
use super::{Filters, Question, Subject};
use crate::base::error::Error;
use crate::base::id::ObjectId;
use crate::base::prelude::*;
use crate::code::{BlockId, MixRow, Operation, OperationFilter, OperationKind};
use crate::discover::Options;
use crate::view::json::{Chunks, NO_ROWS, with_rows};
use crate::view::{Cell, Measure, Page, Window};

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ops {
    pub filters: Filters,
    /// Only operations of these kinds.
    pub kinds: Vec<OperationKind>,
    /// Only operations in the blocks with these numbers.
    #[schemars(with = "Vec<usize>")]
    pub blocks: Vec<BlockId>,
    /// Count all instructions by kind of work instead.
    pub mix: bool,
    /// Rows outside it are counted and never made.
    #[serde(skip)]
    pub window: Window,
}

#[derive(Serialize)]
pub struct OpsPage<Rows = Vec<OpsRow>> {
    /// What was not understood, and so is missing from the rows.
    pub notes: Vec<String>,
    #[serde(flatten)]
    pub page: Page<Rows>,
}

/// A row, with the function that it is about.
#[derive(Serialize)]
pub struct OpsRow {
    pub name: String,
    pub object_id: ObjectId,
    pub target: Option<String>,
    #[serde(skip)]
    pub heading: String,
    #[serde(flatten)]
    content: Content,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content {
    Operation(Operation),
    Mix(MixRow),
}

impl Ops {
    /// Those of [`OpsRow::cells`].
    pub fn columns(&self) -> &'static [(&'static str, Measure)] {
        use Measure::{Name, Number, Word};
        match self.mix {
            true => &[("work", Word), ("count", Number), ("opcodes", Name)],
            false => &[
                ("line", Number),
                ("kind", Word),
                ("from", Word),
                ("to", Word),
                ("bytes", Number),
                ("block", Number),
                ("loop_depth", Number),
                ("opcode", Name),
                ("source", Name),
            ],
        }
    }
}

impl Question for Ops {
    type Answer<'a> = OpsPage;

    fn needs(&self) -> Result<Options, Error> {
        if self.mix && !(self.kinds.is_empty() && self.blocks.is_empty()) {
            return Err(Error::bad_option("mix", "it counts all instructions, so it takes no kinds or blocks"));
        }
        Code(self.filters.clone()).needs()
    }

    fn answer(self, file: Subject<'_>) -> Result<OpsPage, Error> {
        let Self { filters, kinds, blocks, mix, window } = self;
        let (functions, filter) =
            (Code(filters).answer(file)?, OperationFilter { kinds, blocks, ..Default::default() });
        let (wanted, mut rows, mut total) = (window.within(usize::MAX), Vec::new(), 0);
        let notes = functions.each(&mut |code| {
            let FunctionCode { module, listing, function } = code;
            let contents: Vec<Content> = match mix {
                true => listing.mix(function).into_iter().map(Content::Mix).collect(),
                false => listing.operations(function, &filter).rows.into_iter().map(Content::Operation).collect(),
            };
            let heading = code.heading();
            for content in contents {
                if wanted.contains(&total) {
                    let (object_id, target) = (module.object.id.clone(), module.object.target.clone());
                    let name = listing.function_name(function).into();
                    rows.push(OpsRow { name, object_id, target, heading: heading.clone(), content });
                }
                total += 1;
            }
        })?;
        let page = Page { total, offset: window.offset, coverage: functions.coverage, rows };
        Ok(OpsPage { notes, page })
    }
}

impl OpsPage {
    pub fn json(self) -> Chunks<'static> {
        let Self { notes, page: Page { total, offset, coverage, rows } } = self;
        let page = Page { total, offset, coverage, rows: NO_ROWS };
        with_rows(&OpsPage { notes, page }, rows.into_iter())
    }
}

impl OpsRow {
    pub fn cells(&self) -> Vec<Cell<'_>> {
        let count = |number: usize| Cell::Number(number as u64);
        match &self.content {
            Content::Operation(one) => vec![
                count(one.line),
                Cell::word(one.kind),
                Cell::shown(one.from),
                Cell::shown(one.to),
                Cell::number(one.bytes),
                count(one.block.0),
                Cell::number(Some(one.loop_depth)),
                Cell::text(Some(&one.opcode)),
                Cell::text(one.source.as_ref().map(|source| source.label())),
            ],
            Content::Mix(row) => {
                let opcodes: Vec<String> =
                    row.opcodes.iter().map(|one| format!("{} {}", one.count, one.opcode)).collect();
                vec![Cell::word(row.work), count(row.count), Cell::text(Some(opcodes.join(", ")))]
            }
        }
    }
}
