//! Lines up two functions whose registers and labels are numbered differently.
//!
//! The lines are first matched by shape, with the numbers left out. Matched lines then vote on which register became
//! which, and the lines are matched again under that renaming. So an insertion changes only its own lines, while an
//! instruction that reads another value is a change.

use alloc::collections::BTreeMap;

use hashbrown::HashMap;
use similar::algorithms::{Capture, myers};

use super::Sides;
use crate::base::prelude::*;
use crate::code::ComparableLine;

/// The lines of one shape share this many votes, since a common shape is easily matched with the wrong line.
const VOTES: usize = 1 << 20;

/// Numbers each distinct text.
#[derive(Default)]
struct Interner(HashMap<String, usize>);

struct Line {
    shape: usize,
    /// Its registers and labels.
    operands: Vec<usize>,
}

impl Interner {
    fn number(&mut self, text: &str) -> usize {
        let next = self.0.len();
        *self.0.entry_ref(text).or_insert(next)
    }
}

/// The positions of the lines that say the same, in order.
pub fn same_lines(texts: Sides<&[ComparableLine]>) -> Vec<Sides<usize>> {
    let mut words = Interner::default();
    let mut numbered = |line: &ComparableLine| Line {
        shape: words.number(&line.shape),
        operands: line.renamable.iter().map(|name| words.number(name)).collect(),
    };
    let lines = texts.map(|text| text.iter().map(&mut numbered).collect::<Vec<_>>());
    let mut frequency = vec![0; words.0.len()];
    lines.before.iter().chain(&lines.after).for_each(|line| frequency[line.shape] += 1);

    let mut votes: BTreeMap<Sides<usize>, (usize, Option<usize>)> = BTreeMap::new();
    for at in common(lines.as_ref().map(|lines| lines.iter().map(|line| line.shape).collect())) {
        let (old, new) = (&lines.before[at.before], &lines.after[at.after]);
        for (&before, &after) in old.operands.iter().zip(&new.operands) {
            let (count, last_voter) = votes.entry(Sides { before, after }).or_default();
            if last_voter.replace(at.before) != Some(at.before) {
                *count = count.saturating_add(1 + VOTES / frequency[old.shape]);
            }
        }
    }
    let mut ranked: Vec<_> = votes.into_iter().map(|(pair, (count, _))| (usize::MAX - count, pair)).collect();
    ranked.order();
    let (mut renamed, mut is_taken) = (vec![None; words.0.len()], vec![false; words.0.len()]);
    for (_, Sides { before, after }) in ranked {
        if renamed[before].is_none() && !is_taken[after] {
            (renamed[before], is_taken[after]) = (Some(after), true);
        }
    }

    let mut meanings = HashMap::new();
    let mut meaning = |line: &Line, rename: &dyn Fn(usize) -> Option<usize>| {
        let (operands, next) =
            (line.operands.iter().map(|&operand| rename(operand)).collect::<Vec<_>>(), meanings.len());
        *meanings.entry((line.shape, operands)).or_insert(next)
    };
    let before = lines.before.iter().map(|line| meaning(line, &|operand| renamed[operand])).collect();
    let after = lines.after.iter().map(|line| meaning(line, &Some)).collect();
    common(Sides { before, after })
}

/// This search gives up on the shortest answer where finding it would take quadratic time.
fn common(Sides { before, after }: Sides<Vec<usize>>) -> Vec<Sides<usize>> {
    let mut capture = Capture::new();
    let Ok(()) = myers::diff(&mut capture, &before[..], 0..before.len(), &after[..], 0..after.len());
    let equal = capture.ops().iter().filter(|step| step.tag() == similar::DiffTag::Equal);
    equal
        .flat_map(|step| step.old_range().zip(step.new_range()))
        .map(|(before, after)| Sides { before, after })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::{Dialect, Numbering};

    fn new_lines(before: &str, after: &str) -> Vec<usize> {
        let line = |text| ComparableLine::of_text(0, text, Dialect::Ptx, "k", Numbering::Counts);
        let texts = Sides { before, after }.map(|text| text.split('|').filter_map(line).collect::<Vec<_>>());
        let (count, same) = (texts.after.len(), same_lines(texts.as_ref().map(Vec::as_slice)));
        (0..count).filter(|&line| same.iter().all(|at| at.after != line)).collect()
    }

    #[test]
    fn an_insertion_changes_only_its_own_lines() {
        let before = ".reg .b32 %r<3>;|mov.u32 %r1, %tid.x;|add.s32 %r2, %r1, %r1;|st.u32 [a], %r2;|bra $L__BB0_1;";
        let after = ".reg .b32 %r<5>;|mov.u32 %r2, %tid.x;|add.s32 %r3, %r1, %r1;|add.s32 %r4, %r2, %r2;|\
                     st.u32 [a], %r4;|bra $L__BB7_2;";
        assert_eq!(new_lines(before, after), [2]);
    }

    #[test]
    fn reading_another_value_is_a_change() {
        let start = "mov.u32 %r1, %tid.x;|mov.u32 %r2, %tid.y;|neg.s32 %r3, %r1;|abs.s32 %r4, %r2;";
        assert_eq!(new_lines(&format!("{start}|st.u32 [a], %r1;"), &format!("{start}|st.u32 [a], %r2;")), [4]);
        assert_eq!(new_lines("mov.u32 %r1, %envreg1;", "mov.u32 %r1, %envreg2;"), [0]);
    }
}
