//! The edges between blocks, and the loops that they form.

use super::BlockId;
use super::blocks::{Blocks, Jump};
use super::body::Body;
use crate::base::prelude::*;

/// Loops inside loops are each walked. Past this many visits for each block, deeper ones add no depth.
const VISITS_PER_BLOCK: usize = 64;

/// Gives the jumps that stay in the function.
pub fn connect(body: &Body, blocks: &mut Blocks) -> Vec<Jump> {
    let mut jumps = Vec::new();
    for (place, instruction) in body.transfers() {
        let reached = instruction.jump_targets().iter().filter_map(|&address| blocks.at_address(address));
        jumps.extend(reached.map(|to| Jump { line: place.line, from: place.block, to, is_loop: false }));
    }
    let onward = blocks.ids().zip(blocks.ids().skip(1)).filter(|&(from, _)| body.falls_through(&blocks[from]));
    for (from, to) in jumps.iter().map(|jump| (jump.from, jump.to)).chain(onward).collect::<Vec<_>>() {
        blocks[from].successors.push(to);
        blocks[to].predecessors.push(from);
    }
    let order = Order::of(blocks);
    // A branch to an earlier line is often no loop: compilers move rare paths to the end, and those jump back.
    jumps.iter_mut().for_each(|jump| jump.is_loop = order.is_above(jump.to, jump.from));
    add_loop_depths(blocks, &order);
    jumps
}

/// When a depth-first search from each entry enters and leaves each block.
struct Order(Vec<Option<(usize, usize)>>);

impl Order {
    fn of(blocks: &Blocks) -> Self {
        let (mut times, mut clock) = (vec![None; blocks.count()], 0);
        let (mut entries, mut path) = (blocks.ids().filter(|&block| blocks[block].is_entry), Vec::new());
        while let Some((block, next)) = path.pop().or_else(|| Some((entries.find(|one| times[one.0].is_none())?, 0))) {
            clock += 1;
            times[block.0].get_or_insert((clock, clock)).1 = clock;
            if let Some(&successor) = blocks[block].successors.get(next) {
                path.push((block, next + 1));
                path.extend(times[successor.0].is_none().then_some((successor, 0)));
            }
        }
        Self(times)
    }

    /// Whether the search reached `block` through `header`. An edge from one to the other then closes a loop.
    fn is_above(&self, header: BlockId, block: BlockId) -> bool {
        self.0[header.0].zip(self.0[block.0]).is_some_and(|(outer, inner)| outer.0 <= inner.0 && inner.1 <= outer.1)
    }
}

fn add_loop_depths(blocks: &mut Blocks, order: &Order) {
    let mut last_loop = vec![None; blocks.count()];
    let mut visits_left = VISITS_PER_BLOCK * blocks.count();
    for header in blocks.ids() {
        let inside = |blocks: &[BlockId]| {
            blocks.iter().copied().filter(|&block| order.is_above(header, block)).collect::<Vec<_>>()
        };
        let mut waiting = inside(&blocks[header].predecessors);
        if waiting.is_empty() {
            continue;
        }
        waiting.iter().for_each(|&last| blocks[last].loops_to.push(header));
        (last_loop[header.0], blocks[header].is_loop_header) = (Some(header), true);
        blocks[header].loop_depth += 1;
        while let Some(block) = waiting.pop().filter(|_| visits_left > 0) {
            if last_loop[block.0].replace(header) != Some(header) {
                visits_left -= 1;
                blocks[block].loop_depth += 1;
                waiting.extend(inside(&blocks[block].predecessors));
            }
        }
    }
}
