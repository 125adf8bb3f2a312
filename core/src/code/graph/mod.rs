//! A function's control flow as a graph of blocks.

mod dot;
mod layout;

use core::ops::Range;

pub use self::layout::{Drawing, Point};
use super::{BlockId, FunctionId, Listing, Work};
use crate::base::prelude::*;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    /// By their numbers.
    pub blocks: Vec<GraphBlock>,
    pub edges: Vec<Edge>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GraphBlock {
    pub label: Option<String>,
    pub lines: Range<usize>,
    pub instructions: usize,
    pub loop_depth: u32,
    pub is_loop_header: bool,
    /// The kind of work in it that most deserves a look, if any does.
    pub notable: Option<Work>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Edge {
    pub from: BlockId,
    pub to: BlockId,
    pub kind: EdgeKind,
}

named_enum! {
    /// To the next block without a jump, by a jump, or by a jump back to the start of a loop.
    pub enum EdgeKind { Onward, Jump, Loop }
}

impl Listing {
    pub fn graph(&self, function: FunctionId) -> Graph {
        let Some(body) = self.body(function) else { return Graph::default() };
        let blocks = &body.blocks;
        let block = |id: BlockId| {
            let has = |work: &Work| blocks[id].instructions.clone().any(|index| body.instruction(index).work == *work);
            GraphBlock {
                label: self.label(body, id).map(|label| self.short_word(function, &label).into_owned()),
                lines: blocks[id].lines.clone(),
                instructions: blocks[id].instructions.len(),
                loop_depth: blocks[id].loop_depth,
                is_loop_header: blocks[id].is_loop_header,
                notable: [Work::Local, Work::Tensor, Work::Global, Work::Shared].into_iter().find(has),
            }
        };
        let edges_from = |from: BlockId| {
            let falls_through = body.falls_through(&blocks[from]);
            blocks[from].successors.iter().map(move |&to| {
                let kind = match () {
                    _ if blocks[from].loops_to.contains(&to) => EdgeKind::Loop,
                    _ if falls_through && to.0 == from.0 + 1 => EdgeKind::Onward,
                    _ => EdgeKind::Jump,
                };
                Edge { from, to, kind }
            })
        };
        let mut edges: Vec<Edge> = blocks.ids().flat_map(edges_from).collect();
        edges.order();
        edges.dedup();
        Graph { blocks: blocks.ids().map(block).collect(), edges }
    }
}
