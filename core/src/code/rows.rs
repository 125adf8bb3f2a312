//! The rows of a view: each line's segments, and what stands beside them.

use alloc::collections::BTreeSet;
use core::ops::Range;

use super::paint::ROW_BYTES;
use super::{ArrowPiece, BlockId, FunctionId, Listing, Live, RegisterRef, Segment, SourceLine, SourcePosition, folds};
use crate::base::prelude::*;

/// What the reader has chosen. It is plain data, so a front end can keep it and send it with each request.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    /// The first lines of what is folded.
    pub folded: BTreeSet<usize>,
    /// Predicate, opcode and operands in columns, with long names short; or else the text as written.
    pub is_aligned: bool,
    pub highlight: Option<Highlight>,
    pub search: String,
    pub has_gauges: bool,
    /// Leaves out source lines, which are slow to find the first time.
    pub skips_sources: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Highlight {
    Register(RegisterRef),
    Source(SourceLine),
    /// A line of the PTX that a cubin holds.
    Ptx(SourceLine),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub line: usize,
    pub function: Option<FunctionId>,
    pub block: Option<BlockId>,
    pub loop_depth: u32,
    pub starts_loop: bool,
    pub fold: Option<Fold>,
    pub arrows: Vec<ArrowPiece>,
    pub source: Option<SourcePosition>,
    /// Whether the instruction before it has the same source line, so that the gutter can stay quiet.
    pub repeats_source: bool,
    /// Whether it comes from the highlighted source line.
    pub is_lit: bool,
    /// For machine code, its address and bytes.
    pub encoding: Option<String>,
    pub gauge: Option<Gauge>,
    pub segments: Vec<Segment>,
}

/// The live registers at an instruction of machine code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gauge {
    pub live: Live,
    /// The function's highest [`Live::per_thread`].
    pub peak: u16,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fold {
    pub is_folded: bool,
    /// How many lines folding it hides.
    pub lines: usize,
}

impl Listing {
    /// The rows of `view` at these indexes, from 0.
    pub fn rows(&self, view: &View, indexes: Range<usize>) -> Vec<Row> {
        let hidden = self.hidden(view);
        let lines = indexes.map(|row| folds::line_of_row(&hidden, row)).take_while(|&line| line <= self.line_count());
        lines.map(|line| self.row(view, line)).collect()
    }

    pub fn gauge(&self, line: usize) -> Option<Gauge> {
        let body = self.body(self.function_of_line(line)?)?;
        let liveness = self.liveness(body)?;
        Some(Gauge {
            live: liveness.counts[body.on_line(line).next()?],
            peak: liveness.counts[liveness.peak?].per_thread(),
        })
    }

    fn row(&self, view: &View, line: usize) -> Row {
        let function = self.function_of_line(line);
        let body = function.and_then(|function| self.body(function));
        let block = body.and_then(|body| body.blocks.of_line(line));
        let fold =
            self.foldable(line).map(|lines| Fold { is_folded: view.folded.contains(&line), lines: lines.len() - 1 });
        let last = line + fold.filter(|fold| fold.is_folded).map_or(0, |fold| fold.lines);
        let mut row = Row {
            line,
            function,
            block,
            loop_depth: 0,
            starts_loop: false,
            fold,
            arrows: body.map(|body| body.lanes.beside(line, last)).unwrap_or_default(),
            source: None,
            repeats_source: false,
            is_lit: false,
            encoding: self.encoding(line),
            gauge: view.has_gauges.then(|| self.gauge(line)).flatten(),
            segments: self.segments(view, line, ROW_BYTES),
        };
        if let (Some(body), Some(block)) = (body, block) {
            let (block, first) = (&body.blocks[block], body.on_line(line).next());
            (row.loop_depth, row.starts_loop) = (block.loop_depth, block.is_loop_header && block.lines.start == line);
            if let Some(index) = first.filter(|_| !view.skips_sources) {
                let instruction = body.instruction(index);
                let source_line = |index| self.source_points(&body.instruction(index)).next().map(|point| point.at);
                row.source = self.source_position(&instruction);
                row.repeats_source = row.source.is_some()
                    && index > block.instructions.start
                    && source_line(index - 1) == source_line(index);
                row.is_lit = view.highlight.is_some_and(|lit| self.comes_from(&instruction, lit));
            }
        }
        row
    }
}
