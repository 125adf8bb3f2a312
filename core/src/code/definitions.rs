//! Which writes of a register can reach an instruction that reads it.

use core::ops::Range;

use fatlens_isa::{Flow, Register, RegisterFile};
use hashbrown::HashMap;

use super::body::Body;
use crate::base::prelude::*;

struct Write {
    instruction: usize,
    members: Range<u32>,
    is_guarded: bool,
}

pub struct Definitions<'b> {
    body: &'b Body,
    /// In order.
    writes: HashMap<RegisterFile, Vec<Write>>,
    /// The instructions that are not understood, and so may write anything.
    unknown: Vec<usize>,
    /// Calls that do not name their results: of the function's own subroutines, and of other functions.
    inner_calls: Vec<usize>,
    outer_calls: Vec<usize>,
    /// The first instruction of its first subroutine.
    subroutines: usize,
}

#[derive(Default)]
pub struct Reaching {
    /// In order.
    pub writers: Vec<usize>,
    /// Whether some path from the entry has no write.
    pub has_entry: bool,
    /// An unknown instruction that lies between a write or the entry, and the reader.
    pub unknown: Option<usize>,
    /// Likewise a call whose callee may write the register.
    pub call: Option<usize>,
}

impl<'b> Definitions<'b> {
    /// In machine code, a callee shares its caller's registers.
    pub fn of(body: &'b Body, is_machine_code: bool) -> Self {
        let subroutine = body.blocks.iter().skip(1).find(|block| block.is_entry);
        let (subroutines, [unknown, inner_calls, outer_calls]) =
            (subroutine.map_or(body.count(), |block| block.instructions.start), Default::default());
        let mut definitions = Self { body, writes: HashMap::new(), unknown, inner_calls, outer_calls, subroutines };
        for (index, (_, instruction)) in body.instructions().enumerate() {
            definitions.unknown.extend((instruction.flow == Flow::Unknown).then_some(index));
            if is_machine_code && matches!(instruction.flow, Flow::Call | Flow::IndirectCall) {
                let is_inner = instruction.targets.iter().any(|&target| body.blocks.at_address(target).is_some());
                if is_inner { &mut definitions.inner_calls } else { &mut definitions.outer_calls }.push(index);
            }
            for (_, used) in instruction.registers().filter(|(_, used)| used.writes()) {
                let (members, is_guarded) = (used.register.members(), instruction.guard.is_some());
                let write = Write { instruction: index, members, is_guarded };
                definitions.writes.entry(used.register.file).or_default().push(write);
            }
        }
        definitions
    }

    pub fn reaching(&self, register: Register, reader: usize) -> Reaching {
        let wanted = register.members();
        let all = self.writes.get(&register.file).into_iter().flatten();
        let writes: Vec<&Write> =
            all.filter(|write| write.members.start < wanted.end && wanted.start < write.members.end).collect();
        let is_fixed = matches!(register.file, RegisterFile::Special(_)) || self.outer_calls.is_empty();
        if writes.is_empty() && self.unknown.is_empty() && is_fixed {
            return Reaching { has_entry: true, ..Reaching::default() };
        }
        // Members that no write tells apart have the same history, so one of them stands for all.
        let edges = writes.iter().flat_map(|write| [write.members.start, write.members.end]);
        let mut members: Vec<u32> = edges.filter(|edge| wanted.contains(edge)).chain([wanted.start]).collect();
        members.order();
        members.dedup();
        let mut reaching = Reaching::default();
        members.into_iter().for_each(|member| self.walk_back(&writes, member, reader, &mut reaching));
        reaching.writers.order();
        reaching.writers.dedup();
        reaching
    }

    fn walk_back(&self, writes: &[&Write], member: u32, reader: usize, reaching: &mut Reaching) {
        let blocks = &self.body.blocks;
        let (mut waiting, mut is_seen) = (vec![(self.body.place(reader).block, reader)], vec![false; blocks.count()]);
        let mut in_subroutines = writes.iter().rev().take_while(|write| write.instruction >= self.subroutines);
        let is_written_there = in_subroutines.any(|write| write.members.contains(&member));
        let inner_calls = if is_written_there { &self.inner_calls[..] } else { &[] };
        while let Some((block, end)) = waiting.pop() {
            let (start, mut certain) = (blocks[block].instructions.start, None);
            let earlier = writes[..writes.partition_point(|write| write.instruction < end)].iter().rev();
            let in_block = earlier.take_while(|write| write.instruction >= start);
            for write in in_block.filter(|write| write.members.contains(&member)) {
                reaching.writers.push(write.instruction);
                if !write.is_guarded {
                    certain = Some(write.instruction);
                    break;
                }
            }
            let passed = |sorted: &[usize]| {
                let last = sorted[..sorted.partition_point(|&index| index < end)].last().copied();
                last.filter(|&index| index >= certain.unwrap_or(start))
            };
            reaching.unknown = reaching.unknown.or(passed(&self.unknown));
            reaching.call = reaching.call.or(passed(inner_calls)).or(passed(&self.outer_calls));
            if certain.is_none() {
                reaching.has_entry |= blocks[block].is_entry;
                let unseen = blocks[block]
                    .predecessors
                    .iter()
                    .filter(|before| !core::mem::replace(&mut is_seen[before.0], true));
                waiting.extend(unseen.map(|&before| (before, blocks[before].instructions.end)));
            }
        }
    }
}
