//! Places blocks in rows, so that all edges but those of loops lead down.
//!
//! An edge that passes rows takes a lane beside them: forward ones at the right, and those of loops at the left. All such
//! edges to one block share a lane, since compiled code has hundreds that lead to one exit.

use alloc::collections::BTreeMap;
use core::ops::Range;

use super::{Edge, EdgeKind, Graph};
use crate::base::prelude::*;
use crate::code::BlockId;

const COLUMN: i32 = Drawing::BLOCK.x + 24;
const ROW: i32 = Drawing::BLOCK.y + 40;
const LANE: i32 = 10;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// Lengths are pixels at natural size.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    /// The middle of the top of each block.
    pub blocks: Vec<Point>,
    /// For each edge, the corners of its path, as SVG's `points` has them.
    pub paths: Vec<String>,
    pub x: Range<i32>,
    pub height: i32,
}

impl Drawing {
    pub const BLOCK: Point = Point { x: 132, y: 40 };
    /// Lanes take time for each row that they pass, and a browser for each block that it holds.
    pub const MOST_BLOCKS: usize = 10_000;

    pub fn of(graph: &Graph) -> Option<Self> {
        let rows = (graph.blocks.len() <= Self::MOST_BLOCKS).then(|| rows(graph))?;
        let (blocks, mut extents) = place(graph, &rows);
        let passed = |edge: &Edge| match (rows[edge.from.0], rows[edge.to.0]) {
            (from, to) if to > from => (false, from + 1..to),
            (from, to) => (true, to..from + 1),
        };
        let mut shared = BTreeMap::<_, Range<usize>>::new();
        for (edge, (is_back, span)) in graph.edges.iter().map(|edge| (edge, passed(edge))) {
            if !span.is_empty() {
                let all = shared.entry((edge.to, is_back)).or_insert(span.clone());
                *all = all.start.min(span.start)..all.end.max(span.end);
            }
        }
        let mut shared: Vec<_> = shared.into_iter().collect();
        shared.order_by(|(_, span)| span.len());
        let take_lane = |((to, is_back), span): ((BlockId, bool), Range<usize>)| {
            let (beside, own) = (&mut extents[span], blocks[to.0].x);
            let x = match is_back {
                true => beside.iter().map(|extent| extent.start).fold(own, i32::min) - LANE,
                false => beside.iter().map(|extent| extent.end + LANE).fold(own, i32::max),
            };
            beside.iter_mut().for_each(|extent| *extent = extent.start.min(x)..extent.end.max(x));
            ((to, is_back), x)
        };
        let lanes: BTreeMap<_, i32> = shared.into_iter().map(take_lane).collect();
        let path = |edge: &Edge| {
            let ((is_back, span), from, to) = (passed(edge), blocks[edge.from.0], blocks[edge.to.0]);
            let lane = lanes.get(&(edge.to, is_back)).filter(|_| !span.is_empty());
            route(Point { y: from.y + Self::BLOCK.y, ..from }, to, lane.copied(), is_back)
        };
        let paths = graph.edges.iter().map(path).collect();
        let x = extents.iter().fold(0..0, |all, extent| all.start.min(extent.start)..all.end.max(extent.end));
        Some(Self { blocks, paths, x, height: extents.len() as i32 * ROW })
    }
}

/// The row of each block: one below the lowest that leads to it. What nothing leads to starts below all so far.
fn rows(graph: &Graph) -> Vec<usize> {
    let count = graph.blocks.len();
    let (mut successors, mut awaited) = (vec![Vec::new(); count], vec![0usize; count]);
    for edge in graph.edges.iter().filter(|edge| edge.kind != EdgeKind::Loop && edge.from != edge.to) {
        successors[edge.from.0].push(edge.to.0);
        awaited[edge.to.0] += 1;
    }
    let (mut rows, mut is_placed, mut next_row) = (vec![0; count], vec![false; count], 0);
    // Code that no entry reaches may have a cycle that is not marked as a loop, so each block is tried in the end.
    let sources: Vec<usize> = (0..count).filter(|&block| awaited[block] == 0).chain(0..count).collect();
    for source in sources {
        let mut ready = Vec::from_iter((!is_placed[source]).then_some(source));
        ready.iter().for_each(|&block| rows[block] = rows[block].max(next_row));
        while let Some(block) = ready.pop() {
            (is_placed[block], next_row) = (true, next_row.max(rows[block] + 1));
            for &next in successors[block].iter().filter(|&&next| !is_placed[next]) {
                (rows[next], awaited[next]) = (rows[next].max(rows[block] + 1), awaited[next] - 1);
                ready.extend((awaited[next] == 0).then_some(next));
            }
        }
    }
    rows
}

/// Each row is centred, with its blocks in the order of those above them. Gives the extent of each row too.
fn place(graph: &Graph, rows: &[usize]) -> (Vec<Point>, Vec<Range<i32>>) {
    let mut members = vec![Vec::new(); rows.iter().max().map_or(0, |last| last + 1)];
    rows.iter().enumerate().for_each(|(block, &row)| members[row].push(block));
    let (mut above, mut points) = (vec![Vec::new(); rows.len()], vec![Point::default(); rows.len()]);
    for edge in graph.edges.iter().filter(|edge| rows[edge.from.0] < rows[edge.to.0]) {
        above[edge.to.0].push(edge.from.0);
    }
    let place_row = |(row, mut blocks): (usize, Vec<usize>)| {
        let pull = |block: usize| {
            above[block].iter().map(|&from| i64::from(points[from].x)).sum::<i64>() / above[block].len().max(1) as i64
        };
        blocks.sort_by_cached_key(|&block| pull(block));
        let half = (blocks.len() as i32 - 1).max(0) * COLUMN / 2;
        for (column, block) in (0..).zip(blocks) {
            points[block] = Point { x: column * COLUMN - half, y: row as i32 * ROW };
        }
        -half - Drawing::BLOCK.x / 2..half + Drawing::BLOCK.x / 2
    };
    let extents = members.into_iter().enumerate().map(place_row).collect();
    (points, extents)
}

fn route(from: Point, to: Point, lane: Option<i32>, is_back: bool) -> String {
    let mut corners = vec![(from.x, from.y), (to.x, to.y - 12), (to.x, to.y)];
    if let Some(lane) = lane {
        // Away from the middle, where the short edges are.
        let (shift, turn) = if is_back { (-40, 8) } else { (40, 14) };
        let (start, end, below, above) = (from.x + shift, to.x + shift, from.y + turn, to.y - turn - 4);
        corners = vec![(start, from.y), (start, below), (lane, below), (lane, above), (end, above), (end, to.y)];
    }
    corners.iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}
