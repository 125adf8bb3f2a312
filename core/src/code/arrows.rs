//! Branch arrows, laid out in the lanes of a gutter.

use alloc::collections::BTreeMap;

use super::blocks::{Blocks, Jump};
use crate::base::prelude::*;

/// Short arrows get the inner lanes. One that finds no lane is not drawn; its label still leads there.
pub const LANES: usize = 6;

/// The part of an arrow that is beside one row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArrowPiece {
    /// 0 is next to the code. There are at most 6.
    pub lane: u8,
    pub goes_up: bool,
    pub goes_down: bool,
    pub joint: Option<Joint>,
    pub is_loop: bool,
}

named_enum! {
    /// Where an arrow turns to the code: at a branch, or with its head at the target.
    pub enum Joint { Branch, Target }
}

/// All branches of one kind to one block.
struct Arrow {
    target: usize,
    /// The lines of its branches and of its target, in order.
    lines: Vec<usize>,
    is_loop: bool,
}

impl Arrow {
    fn last(&self) -> usize {
        self.lines[self.lines.len() - 1]
    }
}

/// Each lane's arrows, by their first line.
#[derive(Default)]
pub struct Lanes([BTreeMap<usize, Arrow>; LANES]);

impl Lanes {
    pub fn new(blocks: &Blocks, jumps: &[Jump]) -> Self {
        let mut by_target: BTreeMap<(usize, bool), Vec<usize>> = BTreeMap::new();
        for jump in jumps {
            let target = blocks[jump.to].lines.start;
            by_target.entry((target, jump.is_loop)).or_insert_with(|| vec![target]).push(jump.line);
        }
        let mut arrows: Vec<Arrow> =
            by_target.into_iter().map(|((target, is_loop), lines)| Arrow { target, lines, is_loop }).collect();
        arrows.iter_mut().for_each(|arrow| arrow.lines.order());
        arrows.order_by(|arrow| arrow.last() - arrow.lines[0]);
        let mut lanes = Self::default();
        for arrow in arrows {
            let is_free = |lane: &&mut BTreeMap<usize, Arrow>| {
                lane.range(..=arrow.last()).next_back().is_none_or(|(_, other)| other.last() < arrow.lines[0])
            };
            if let Some(lane) = lanes.0.iter_mut().find(is_free) {
                lane.insert(arrow.lines[0], arrow);
            }
        }
        lanes
    }

    /// The pieces beside a row that stands for the lines `first` to `last`: more than one if it is folded.
    pub fn beside(&self, first: usize, last: usize) -> Vec<ArrowPiece> {
        let piece = |(lane, arrows): (u8, &BTreeMap<usize, Arrow>)| {
            let mut touching =
                arrows.range(..=last).rev().map(|(_, arrow)| arrow).take_while(|arrow| arrow.last() >= first);
            let arrow = touching.find(|arrow| arrow.lines[0] < first || arrow.last() > last)?;
            let next = arrow.lines.get(arrow.lines.partition_point(|&line| line < first));
            let joint = next
                .filter(|&&line| line <= last)
                .map(|_| if (first..=last).contains(&arrow.target) { Joint::Target } else { Joint::Branch });
            Some(ArrowPiece {
                lane,
                goes_up: arrow.lines[0] < first,
                goes_down: arrow.last() > last,
                joint,
                is_loop: arrow.is_loop,
            })
        };
        (0..).zip(&self.0).filter_map(piece).collect()
    }
}
