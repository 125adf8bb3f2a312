//! Basic blocks. One starts at a label, where a jump leads, and after an instruction that ends one.

use core::ops::{Index, IndexMut, Range};

use fatlens_isa::Flow;
use hashbrown::{HashMap, HashSet};

use super::body::Body;
use super::lines::Lines;
use super::{BlockId, index_of};
use crate::base::prelude::*;

#[derive(Default)]
pub struct Block {
    pub lines: Range<usize>,
    /// None, if it is a label at the end of its function.
    pub instructions: Range<usize>,
    /// The address of its first label.
    pub label: Option<u64>,
    /// Whether a jump leads to its first instruction, and not to a label.
    pub is_target: bool,
    /// Whether the function or one of its subroutines starts with it.
    pub is_entry: bool,
    pub successors: Vec<BlockId>,
    pub predecessors: Vec<BlockId>,
    /// The successors that start a loop around it.
    pub loops_to: Vec<BlockId>,
    pub loop_depth: u32,
    pub is_loop_header: bool,
}

/// A jump, from the line of its instruction.
pub struct Jump {
    pub line: usize,
    pub from: BlockId,
    pub to: BlockId,
    pub is_loop: bool,
}

#[derive(Default)]
pub struct Blocks {
    all: Vec<Block>,
    by_address: HashMap<u64, BlockId>,
}

impl Index<BlockId> for Blocks {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.all[id.0]
    }
}

impl IndexMut<BlockId> for Blocks {
    fn index_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.all[id.0]
    }
}

impl Blocks {
    pub fn iter(&self) -> impl Iterator<Item = &Block> {
        self.all.iter()
    }

    pub fn ids(&self) -> impl Iterator<Item = BlockId> + use<> {
        (0..self.count()).map(BlockId)
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn first(&self) -> Option<&Block> {
        self.all.first()
    }

    pub fn of_line(&self, line: usize) -> Option<BlockId> {
        index_of(&self.all, line, |block| &block.lines).map(BlockId)
    }

    /// The block that a jump to `address` leads to.
    pub fn at_address(&self, address: u64) -> Option<BlockId> {
        self.by_address.get(&address).copied()
    }

    /// Makes sure that a block starts before instruction number `next`, at `line` or at a label just before it.
    fn start(&mut self, line: usize, next: usize) -> BlockId {
        if self.all.last().is_none_or(|last| !last.instructions.is_empty()) {
            self.all.last_mut().into_iter().for_each(|last| last.lines.end = line);
            self.all.push(Block { lines: line..line + 1, instructions: next..next, ..Block::default() });
        }
        BlockId(self.count() - 1)
    }

    fn add_label(&mut self, address: u64, line: usize, next: usize) {
        let id = self.start(line, next);
        self[id].label.get_or_insert(address);
        self.by_address.insert(address, id);
    }
}

/// The blocks of `body`, not yet connected. `labels` are addresses, in order.
pub fn split(body: &Body, labels: &[u64], lines: &Lines) -> Blocks {
    let targets: HashSet<u64> = body.transfers().flat_map(|(_, one)| one.jump_targets()).copied().collect();
    // Machine code has a line for the label, which shows no bytes.
    let label_line = |line: usize| line - usize::from(line > 1 && lines.extent(line - 1).is_empty());
    let placed = |&address: &u64| (address, label_line(lines.of_offset(body.offset(address))));
    let mut labels = labels.iter().map(placed).peekable();
    let (mut blocks, mut is_ended) = (Blocks::default(), true);
    for index in 0..body.count() {
        let (place, own_address) = (body.place(index), body.address(index));
        while let Some((address, line)) = labels.next_if(|&(address, _)| address <= own_address) {
            blocks.add_label(address, line, index);
        }
        if targets.contains(&own_address) {
            let id = blocks.start(label_line(place.line), index);
            blocks[id].is_target = true;
            blocks.by_address.insert(own_address, id);
        } else if is_ended {
            blocks.start(place.line, index);
        }
        let last_line = lines.of_offset_from(place.line, place.extent.end.saturating_sub(1));
        let last = BlockId(blocks.count() - 1);
        (blocks[last].instructions.end, blocks[last].lines.end) = (index + 1, last_line + 1);
        is_ended = body.flow(index).ends_block();
    }
    labels.for_each(|(address, line)| blocks.add_label(address, line, body.count()));
    let calls = body.transfers().filter(|(_, instruction)| instruction.flow == Flow::Call);
    let called = calls.flat_map(|(_, call)| call.targets).filter_map(|&address| blocks.at_address(address));
    for entry in blocks.ids().take(1).chain(called).collect::<Vec<_>>() {
        blocks[entry].is_entry = true;
    }
    blocks
}
