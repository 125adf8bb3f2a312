//! One function, opened: its instructions, kept in a few flat lists, and the blocks that they form.

use core::cell::OnceCell;
use core::ops::Range;

use fatlens_isa::{
    Code, Effect, Flow, Guard, Instruction, InstructionSet, Item, Operand, RegisterUse, SourcePoint, Value, Work,
};
use hashbrown::HashMap;

use super::arrows::Lanes;
use super::blocks::{self, Block, Blocks};
use super::lines::Lines;
use super::liveness::Liveness;
use super::pieces::Columns;
use super::{BlockId, flow, index_of};
use crate::base::prelude::*;

const MOST_EXPECTED: usize = 1 << 16;
const USUAL_OPERANDS: usize = 3;

/// Where an instruction is in its listing.
pub struct Place {
    pub extent: Range<usize>,
    /// Its first line.
    pub line: usize,
    pub block: BlockId,
}

/// What a name outside any instruction is.
#[derive(Clone, Copy)]
pub enum Named {
    Label,
    Mention(Value),
}

/// An instruction whose lists are ranges of the body's.
struct Record {
    place: Place,
    mnemonic: Range<usize>,
    guard: Option<Guard>,
    operands: Range<usize>,
    implied: Range<usize>,
    flow: Flow,
    targets: Range<usize>,
    work: Work,
    effect: Option<Effect>,
    source: Range<usize>,
}

#[derive(Default)]
pub struct Body {
    address: u64,
    /// Where its bytes are in the listing's.
    start: usize,
    bytes: Vec<u8>,
    records: Vec<Record>,
    mnemonics: String,
    operands: Vec<Operand>,
    implied: Vec<RegisterUse>,
    targets: Vec<u64>,
    sources: Vec<SourcePoint>,
    /// By their offsets in the listing.
    pub names: HashMap<usize, Named>,
    pub blocks: Blocks,
    pub lanes: Lanes,
    pub columns: OnceCell<Columns>,
    pub liveness: OnceCell<Liveness>,
}

/// Where `items` are in `list`. They are added unless it ends with them, as it mostly does with a source position.
fn keep<T: Copy + PartialEq>(list: &mut Vec<T>, items: &[T]) -> Range<usize> {
    if !list.ends_with(items) {
        list.extend_from_slice(items);
    }
    list.len() - items.len()..list.len()
}

impl Body {
    /// Outside any listing, and so all on one line.
    pub fn alone(set: &dyn InstructionSet, code: Code<'_>) -> Self {
        Self::open(set, code, 0, &Lines::new(Vec::new(), code.bytes.len()))
    }

    pub fn open(set: &dyn InstructionSet, code: Code<'_>, start: usize, lines: &Lines) -> Self {
        let mut body = Self { address: code.address, start, bytes: code.bytes.into(), ..Self::default() };
        // A line is mostly an instruction. Lists that grow touch twice the memory, and the first touch is slow.
        let expected = lines.of_extent(&(start..start + code.bytes.len())).len().min(MOST_EXPECTED);
        (body.records, body.operands) = (Vec::with_capacity(expected), Vec::with_capacity(USUAL_OPERANDS * expected));
        let mut labels = Vec::new();
        set.open(code, &mut |item| match item {
            Item::Instruction(instruction) => body.push(instruction, lines),
            Item::Label { address } => {
                labels.push(address);
                body.names.insert(body.offset(address), Named::Label);
            }
            Item::Mention { address, value } => _ = body.names.insert(body.offset(address), Named::Mention(value)),
        });
        body.records.shrink_to_fit();
        body.operands.shrink_to_fit();
        let mut blocks = blocks::split(&body, &labels, lines);
        for (id, block) in blocks.iter().enumerate() {
            body.records[block.instructions.clone()].iter_mut().for_each(|record| record.place.block = BlockId(id));
        }
        let jumps = flow::connect(&body, &mut blocks);
        Self { lanes: Lanes::new(&blocks, &jumps), blocks, ..body }
    }

    fn push(&mut self, instruction: &Instruction<'_>, lines: &Lines) {
        let start = self.offset(instruction.address);
        let extent = start..(start + instruction.bytes.len()).min(self.start + self.bytes.len());
        let line = match self.records.last() {
            Some(last) => lines.of_offset_from(last.place.line, start),
            None => lines.of_offset(start),
        };
        self.mnemonics.push_str(instruction.mnemonic);
        self.records.push(Record {
            place: Place { extent, line, block: BlockId::default() },
            mnemonic: self.mnemonics.len() - instruction.mnemonic.len()..self.mnemonics.len(),
            guard: instruction.guard,
            operands: keep(&mut self.operands, instruction.operands),
            implied: keep(&mut self.implied, instruction.implied),
            flow: instruction.flow,
            targets: keep(&mut self.targets, instruction.targets),
            work: instruction.work,
            effect: instruction.effect,
            source: keep(&mut self.sources, instruction.source),
        });
    }

    /// Where an address of this function is in the listing's bytes.
    pub fn offset(&self, address: u64) -> usize {
        self.start + address.wrapping_sub(self.address).min(self.bytes.len() as u64) as usize
    }

    pub fn count(&self) -> usize {
        self.records.len()
    }

    pub fn place(&self, index: usize) -> &Place {
        &self.records[index].place
    }

    pub fn address(&self, index: usize) -> u64 {
        self.address.wrapping_add((self.place(index).extent.start - self.start) as u64)
    }

    pub fn flow(&self, index: usize) -> Flow {
        self.records[index].flow
    }

    #[inline(always)]
    pub fn instruction(&self, index: usize) -> Instruction<'_> {
        let record = &self.records[index];
        let within = record.place.extent.start - self.start..record.place.extent.end - self.start;
        Instruction {
            address: self.address(index),
            bytes: &self.bytes[within],
            mnemonic: &self.mnemonics[record.mnemonic.clone()],
            guard: record.guard,
            operands: &self.operands[record.operands.clone()],
            implied: &self.implied[record.implied.clone()],
            flow: record.flow,
            targets: &self.targets[record.targets.clone()],
            work: record.work,
            effect: record.effect,
            source: &self.sources[record.source.clone()],
        }
    }

    pub fn instructions(&self) -> impl Iterator<Item = (&Place, Instruction<'_>)> {
        (0..self.count()).map(|index| (self.place(index), self.instruction(index)))
    }

    /// The jumps and calls that say where they lead.
    pub fn transfers(&self) -> impl Iterator<Item = (&Place, Instruction<'_>)> {
        let indexes = (0..self.count()).filter(|&index| !self.records[index].targets.is_empty());
        indexes.map(|index| (self.place(index), self.instruction(index)))
    }

    /// Whether the next block can follow `block` without a jump.
    pub fn falls_through(&self, block: &Block) -> bool {
        block.instructions.clone().next_back().is_none_or(|last| self.instruction(last).falls_through())
    }

    /// The instructions that start on `line`.
    pub fn on_line(&self, line: usize) -> Range<usize> {
        let before = |line| self.records.partition_point(|record| record.place.line < line);
        before(line)..before(line + 1)
    }

    pub fn at_offset(&self, offset: usize) -> Option<usize> {
        index_of(&self.records, offset, |record| &record.place.extent)
    }
}
