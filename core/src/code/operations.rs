//! A function's instruction mix, and its memory moves, atomics, synchronisations and exchanges. All counts are static.

use alloc::collections::BTreeMap;

use fatlens_isa::{Instruction, Part};

use super::body::Place;
use super::{BlockId, FunctionId, Listing, OperationKind, SourcePosition, StateSpace, Work};
use crate::base::prelude::*;
use crate::base::words::grouped;
use crate::report::passes;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operation {
    pub kind: OperationKind,
    pub from: Option<StateSpace>,
    pub to: Option<StateSpace>,
    /// For each thread that runs it. Null where the instruction does not fix it.
    pub bytes: Option<u32>,
    pub opcode: String,
    /// In the module's text, from 1.
    pub line: usize,
    /// In its function, from 0.
    pub block: BlockId,
    pub label: Option<String>,
    pub loop_depth: u32,
    pub source: Option<SourcePosition>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OperationFilter {
    pub kinds: Vec<OperationKind>,
    /// At either end.
    pub spaces: Vec<StateSpace>,
    pub blocks: Vec<BlockId>,
    pub offset: usize,
    pub limit: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operations {
    /// How many passed the filter. `rows` has fewer where its offset or limit cut them.
    pub found: usize,
    pub totals: Vec<KindTotal>,
    pub rows: Vec<Operation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct KindTotal {
    pub kind: OperationKind,
    pub count: usize,
}

impl KindTotal {
    /// In the order of the kinds.
    pub fn sum(parts: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut counts = BTreeMap::new();
        parts.into_iter().for_each(|part| *counts.entry(part.kind).or_default() += part.count);
        counts.into_iter().map(|(kind, count)| Self { kind, count }).collect()
    }

    /// Such as `12 load, 3 store`.
    pub fn in_words(totals: &[Self]) -> String {
        let words = totals.iter().map(|total| format!("{} {}", grouped(total.count as u64), total.kind));
        words.collect::<Vec<_>>().join(", ")
    }
}

impl Operations {
    /// To be shown with any of these counts.
    pub const CAVEAT: &str = "These are static counts: instructions in the code, not times that they run.";
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MixRow {
    pub work: Work,
    pub count: usize,
    /// Commonest first.
    pub opcodes: Vec<OpcodeCount>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpcodeCount {
    pub opcode: String,
    pub count: usize,
}

impl Listing {
    pub fn operations(&self, function: FunctionId, filter: &OperationFilter) -> Operations {
        let Some(body) = self.body(function) else { return Operations::default() };
        let is_wanted = |(place, instruction): &(&Place, Instruction<'_>)| {
            instruction.effect.is_some_and(|effect| {
                passes(&filter.kinds, |kind| *kind == effect.kind)
                    && passes(&filter.spaces, |space| effect.touches(*space))
            }) && passes(&filter.blocks, |block| *block == place.block)
        };
        let row = |(place, instruction): (&Place, Instruction<'_>)| {
            let (effect, mut opcode) = (instruction.effect?, String::new());
            self.set.spell(&instruction, &mut |part, text| {
                opcode.extend(matches!(part, Part::Opcode | Part::PackedModifier).then_some(text));
            });
            Some(Operation {
                kind: effect.kind,
                from: effect.from,
                to: effect.to,
                bytes: effect.bytes,
                opcode,
                line: place.line,
                block: place.block,
                label: self.label(body, place.block),
                loop_depth: body.blocks[place.block].loop_depth,
                source: self.source_position(&instruction),
            })
        };
        let wanted = || body.instructions().filter(is_wanted);
        Operations {
            found: wanted().count(),
            totals: KindTotal::sum(
                wanted().filter_map(|(_, one)| Some(KindTotal { kind: one.effect?.kind, count: 1 })),
            ),
            rows: wanted().skip(filter.offset).take(filter.limit.unwrap_or(usize::MAX)).filter_map(row).collect(),
        }
    }

    /// Instructions by kind of work, commonest first.
    pub fn mix(&self, function: FunctionId) -> Vec<MixRow> {
        let mut counts: BTreeMap<Work, BTreeMap<&str, usize>> = BTreeMap::new();
        for (_, instruction) in self.body(function).into_iter().flat_map(|body| body.instructions()) {
            *counts.entry(instruction.work).or_default().entry(instruction.mnemonic).or_default() += 1;
        }
        let row = |(work, opcodes): (Work, BTreeMap<&str, usize>)| {
            let mut opcodes: Vec<OpcodeCount> =
                opcodes.into_iter().map(|(opcode, count)| OpcodeCount { opcode: opcode.into(), count }).collect();
            opcodes.order_by(|one| core::cmp::Reverse(one.count));
            MixRow { work, count: opcodes.iter().map(|one| one.count).sum(), opcodes }
        };
        let mut rows: Vec<MixRow> = counts.into_iter().map(row).collect();
        rows.order_by(|row| core::cmp::Reverse(row.count));
        rows
    }
}
