//! Which physical registers hold a value that is still needed, at each instruction of machine code.
//!
//! A guarded write is counted as `nvdisasm -plr` does. The earlier value lives on in the write's own stretch of code, and
//! not before that.

mod set;

use fatlens_isa::{Convention, Flow, Instruction, InstructionSet};

pub use self::set::Live;
use self::set::RegisterSet;
use super::BlockId;
use super::body::Body;
use crate::base::prelude::*;

/// Real code converges in a few rounds more than its loops are deep. Past this, the answer says that it is incomplete.
const MOST_ROUNDS: usize = 64;

pub struct Liveness {
    solver: Solver,
    /// At the end of each block.
    out: Vec<RegisterSet>,
    /// For each instruction.
    pub counts: Vec<Live>,
    /// The first instruction with the most [`Live::per_thread`].
    pub peak: Option<usize>,
    /// False if some word is unknown.
    pub is_complete: bool,
}

/// What a block or a subroutine does to the registers that are live after it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Transfer {
    needed: RegisterSet,
    /// Those that may keep their value through it.
    kept: RegisterSet,
}

#[derive(Clone, Copy, Default)]
struct Used {
    read: RegisterSet,
    written: RegisterSet,
}

struct Solver {
    convention: Convention,
    /// For each instruction.
    starts_stretch: Vec<bool>,
    /// From the start of each block to the return of its subroutine. Those follow no convention, so each is looked into.
    onward: Vec<Transfer>,
}

impl Used {
    fn by(instruction: &Instruction<'_>) -> Self {
        let mut all = Self::default();
        for (_, used) in instruction.registers() {
            if used.reads() {
                all.read.insert(used.register);
            }
            if used.writes() {
                all.written.insert(used.register);
            }
        }
        all
    }
}

impl Transfer {
    fn before(self, after: RegisterSet) -> RegisterSet {
        self.needed | after & self.kept
    }
}

/// The subroutine of its own function that an instruction calls.
fn callee(body: &Body, index: usize) -> Option<BlockId> {
    let call = Some(body.instruction(index)).filter(|instruction| instruction.flow == Flow::Call)?;
    body.blocks.at_address(*call.targets.first()?)
}

/// Repeats `step`, which says whether it changed anything, on all blocks. Gives whether the changes came to an end.
fn converges(count: usize, mut step: impl FnMut(BlockId) -> bool) -> bool {
    (0..MOST_ROUNDS).any(|_| !(0..count).rev().fold(false, |has_changed, block| step(BlockId(block)) | has_changed))
}

impl Solver {
    /// Visits each instruction from the last, with what is live after it and what it uses. Gives what is live before all.
    fn walk(
        &self,
        body: &Body,
        block: BlockId,
        out: RegisterSet,
        mut visit: impl FnMut(usize, RegisterSet, Used),
    ) -> RegisterSet {
        let (instructions, none) = (body.blocks[block].instructions.clone(), RegisterSet::default());
        // Needed by the rest of the stretch; by what follows it; and of the latter, those that it may write.
        let (mut within, mut beyond, mut written) = (none, out, none);
        for index in instructions.rev() {
            let (instruction, after) = (body.instruction(index), within | beyond);
            let mut used = Used::by(&instruction);
            if let Some(Transfer { needed, kept }) = callee(body, index).map(|callee| self.onward[callee.0]) {
                used = Used { read: used.read | needed, written: after & !kept };
            } else if matches!(instruction.flow, Flow::Call | Flow::IndirectCall) {
                let Convention { read, overwritten, is_reserved, .. } = self.convention;
                let [read, overwritten] = [read, overwritten].map(|all| RegisterSet::of(all.iter().copied()));
                let written = if is_reserved { overwritten } else { after & overwritten };
                used = Used { read: used.read | read, written: used.written | written };
            }
            visit(index, after, used);
            let kept = !if instruction.guard.is_some() { none } else { used.written };
            (within, beyond, written) = (within & kept | used.read, beyond & kept, written | used.written);
            if self.starts_stretch[index] {
                (within, beyond, written) = (none, within | beyond & !written, none);
            }
        }
        within | beyond & !written
    }

    fn transfer(&self, body: &Body, block: BlockId) -> Transfer {
        let [needed, kept] =
            [RegisterSet::default(), !RegisterSet::default()].map(|out| self.walk(body, block, out, |_, _, _| {}));
        Transfer { needed, kept }
    }
}

impl Liveness {
    pub fn of(body: &Body, set: &dyn InstructionSet) -> Self {
        let (blocks, count) = (&body.blocks, body.blocks.count());
        let starts_stretch = body.instructions().map(|(_, one)| set.is_marked(one.address)).collect();
        let mut solver =
            Solver { convention: set.convention(), starts_stretch, onward: vec![Transfer::default(); count] };
        let mut transfers: Vec<Transfer> = blocks.ids().map(|block| solver.transfer(body, block)).collect();
        let calls = |block: BlockId| blocks[block].instructions.clone().any(|index| callee(body, index).is_some());
        let calls: Vec<bool> = blocks.ids().map(calls).collect();
        let returns = |block: BlockId| {
            blocks[block].instructions.clone().any(|index| body.instruction(index).flow == Flow::Return)
        };
        let returns: Vec<bool> = blocks.ids().map(returns).collect();

        let mut has_converged = !calls.contains(&true)
            || converges(count, |block| {
                if calls[block.0] {
                    transfers[block.0] = solver.transfer(body, block);
                }
                let end = Transfer {
                    kept: if returns[block.0] { !RegisterSet::default() } else { RegisterSet::default() },
                    ..Transfer::default()
                };
                let join = |all: Transfer, next: Transfer| Transfer {
                    needed: all.needed | next.needed,
                    kept: all.kept | next.kept,
                };
                let after = blocks[block].successors.iter().map(|next| solver.onward[next.0]).fold(end, join);
                let onward = Transfer {
                    needed: transfers[block.0].before(after.needed),
                    kept: transfers[block.0].kept & after.kept,
                };
                core::mem::replace(&mut solver.onward[block.0], onward) != onward
            });

        // A subroutine leaves alone what any of its callers needs afterwards.
        let entry_of = |entry: &mut usize, block: BlockId| {
            *entry = if blocks[block].is_entry { block.0 } else { *entry };
            Some(*entry)
        };
        let entries: Vec<usize> = blocks.ids().scan(0, entry_of).collect();
        let (mut out, mut resumed) = (vec![RegisterSet::default(); count], vec![RegisterSet::default(); count]);
        has_converged &= converges(count, |block| {
            let entering = blocks[block].successors.iter().map(|next| transfers[next.0].before(out[next.0]));
            let live = entering
                .chain(returns[block.0].then(|| resumed[entries[block.0]]))
                .fold(out[block.0], |all, one| all | one);
            let mut has_changed = core::mem::replace(&mut out[block.0], live) != live;
            if calls[block.0] {
                solver.walk(body, block, live, |index, after, _| {
                    if let Some(resumed) = callee(body, index).map(|callee| &mut resumed[callee.0]) {
                        has_changed |= core::mem::replace(resumed, *resumed | after) != *resumed;
                    }
                });
            }
            has_changed
        });

        let is_complete = has_converged && body.instructions().all(|(_, one)| one.flow != Flow::Unknown);
        let (liveness, mut counts) =
            (Self { solver, out, counts: Vec::new(), peak: None, is_complete }, vec![Live::default(); body.count()]);
        blocks.ids().for_each(|block| liveness.each_in(body, block, |index, live| counts[index] = live.count()));
        Self { peak: (0..counts.len()).rev().max_by_key(|&index| counts[index].per_thread()), counts, ..liveness }
    }

    fn each_in(&self, body: &Body, block: BlockId, mut visit: impl FnMut(usize, RegisterSet)) {
        let always = RegisterSet::of(self.solver.convention.stack_pointer);
        self.solver.walk(body, block, self.out[block.0], |index, after, used| {
            visit(index, after | used.read | used.written | always)
        });
    }

    pub fn at(&self, body: &Body, instruction: usize) -> RegisterSet {
        let mut found = RegisterSet::default();
        self.each_in(body, body.place(instruction).block, |index, live| {
            found = if index == instruction { live } else { found }
        });
        found
    }
}
