//! The memory moves, atomics, synchronisations and exchanges of functions, or their instructions counted by kind of work.

use schemars::JsonSchema;

use super::code::Code;
use super::functions::{AboutFunction, FunctionPage, FunctionRows};
use super::{Filters, Question, Subject};
use crate::base::error::Error;
use crate::base::prelude::*;
use crate::code::{BlockId, KindTotal, MixRow, Operation, OperationFilter, OperationKind, StateSpace};
use crate::discover::Options;
use crate::view::json::{Chunks, with_rows};
use crate::view::{Cell, Measure, Sheet, Window};

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ops {
    pub filters: Filters,
    /// Only operations of these kinds.
    pub kinds: Vec<OperationKind>,
    /// Only operations from or to these state spaces.
    pub spaces: Vec<StateSpace>,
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
pub struct OpsPage<Rows = FunctionRows<Content>> {
    /// Of the operations that pass the filters, in the window or not.
    pub totals: Vec<KindTotal>,
    #[serde(flatten)]
    pub rows: Rows,
}

pub type OpsRow = AboutFunction<Content>;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Content {
    Operation(Operation),
    Mix(MixRow),
}

impl Ops {
    /// Those of [`Content::cells`].
    pub fn columns(is_mix: bool) -> &'static [(&'static str, Measure)] {
        use Measure::{Name, Number, Word};
        match is_mix {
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
        if self.mix && !(self.kinds.is_empty() && self.spaces.is_empty() && self.blocks.is_empty()) {
            return Err(Error::bad_option("mix", "it counts all instructions, so it takes no kinds, spaces or blocks"));
        }
        Code(self.filters.clone()).needs()
    }

    fn answer(self, file: Subject<'_>) -> Result<OpsPage, Error> {
        let Self { filters, kinds, spaces, blocks, mix, window } = self;
        let (filter, mut totals) = (OperationFilter { kinds, spaces, blocks, ..Default::default() }, Vec::new());
        let rows = FunctionRows::of(filters, window, file, |code| {
            let operations = code.listing.operations(code.function, &filter);
            totals = KindTotal::sum(totals.iter().copied().chain(operations.totals));
            match mix {
                true => code.listing.mix(code.function).into_iter().map(Content::Mix).collect(),
                false => operations.rows.into_iter().map(Content::Operation).collect(),
            }
        })?;
        Ok(OpsPage { totals, rows })
    }
}

impl OpsPage {
    pub fn json(self) -> Chunks<'static> {
        let Self { totals, rows: FunctionPage { notes, page } } = self;
        let (page, rows) = page.split();
        with_rows(&OpsPage { totals, rows: FunctionPage { notes, page } }, rows.into_iter())
    }
}

/// `rows` have the name and the target of their function.
pub fn csv<'a>(rows: impl Iterator<Item = (&'a str, Option<&'a str>, &'a Content)>, is_mix: bool) -> Chunks<'a> {
    let columns = [&[("name", Measure::Name), ("target", Measure::Word)], Ops::columns(is_mix)].concat();
    let rows = rows.map(|(name, target, row)| [vec![Cell::text(Some(name)), Cell::text(target)], row.cells()].concat());
    Sheet { columns, rows: rows.collect() }.csv()
}

impl Content {
    pub fn cells(&self) -> Vec<Cell<'_>> {
        let count = |number: usize| Cell::Number(number as u64);
        match self {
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
