//! Code, explained: lines, functions, blocks, register uses and operations.
//!
//! All of it is worked out from the instructions that an [`InstructionSet`] gives, when a function is first looked at.
//! Only `text` and `machine` know where the lines come from. Lines count from 1.

mod arrows;
mod blocks;
mod body;
mod comparable;
mod debug_info;
mod definitions;
mod digest;
mod flow;
mod folds;
mod graph;
mod ids;
mod image;
mod instructions;
mod lines;
mod liveness;
mod loops;
mod machine;
mod matcher;
mod operations;
mod paint;
mod pieces;
mod pressure;
mod registers;
mod rows;
mod search;
mod source;
mod survey;
mod text;
mod uses;

use core::cell::OnceCell;
use core::ops::Range;

use fatlens_isa::{Code, InstructionSet};
use hashbrown::HashMap;

pub use crate::report::Dialect;
pub use arrows::{ArrowPiece, Joint};
pub use comparable::{ComparableLine, Numbering};
pub use debug_info::source_map;
pub use fatlens_isa::{OperationKind, Register, SourceLine, StateSpace, Work};
pub use graph::{Drawing, Edge, EdgeKind, Graph, GraphBlock, Point};
pub use ids::{BlockId, FunctionId};
pub use image::{Decoders, Language, MachineImage, OpenImage};
pub use instructions::InstructionFacts;
pub use liveness::Live;
pub use loops::Loop;
pub use machine::MachineFunction;
pub use matcher::Matcher;
pub use operations::{KindTotal, MixRow, OpcodeCount, Operation, OperationFilter, Operations};
pub use paint::{Link, Mark, Segment, SyntaxKind};
pub use pressure::{LiveValue, Pressure};
pub use registers::{Origin, RegisterRef, RegisterUses, Trace, TraceStep};
pub use rows::{Fold, Gauge, Highlight, Row, View};
pub use search::{Direction, SearchHit};
pub use source::{Related, SourcePosition};
pub use survey::Surveyor;

use self::body::Body;
use self::debug_info::DebugInfo;
use self::lines::Lines;
use self::machine::Machine;
use self::text::Text;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::report::{Entry, Name};

pub struct Listing {
    set: Box<dyn InstructionSet>,
    form: Form,
    /// The text, or the functions' machine code one after another.
    bytes: Vec<u8>,
    lines: Lines,
    functions: Vec<Function>,
    function_names: HashMap<Box<str>, FunctionId>,
    /// The lines of debug sections and metadata, which start folded.
    sections: Vec<Range<usize>>,
    /// For instructions that tell their own source.
    files: HashMap<u32, String>,
    debug: DebugInfo,
    notes: Vec<String>,
    searchable: OnceCell<Vec<u8>>,
}

enum Form {
    Text(Text),
    Machine(Box<Machine>),
}

struct Function {
    name: Name,
    is_kernel: bool,
    address: u64,
    /// In the listing's bytes.
    extent: Range<usize>,
    lines: Range<usize>,
    body: OnceCell<Body>,
}

/// What to say of this many words that are no known instruction.
pub fn unknown_note(count: u64) -> Option<String> {
    (count > 0)
        .then(|| format!("Not known, and shown as .unknown: {}.", crate::base::words::counted(count, "instruction")))
}

fn by_name(functions: &[Function]) -> HashMap<Box<str>, FunctionId> {
    functions.iter().map(|function| function.name.stored().into()).zip((0..).map(FunctionId)).collect()
}

/// A kernel or device function with a body.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutlineEntry {
    pub function: FunctionId,
    pub name: String,
    pub demangled: String,
    pub short_name: String,
    pub is_kernel: bool,
    pub lines: Range<usize>,
    /// Its bytes in the text.
    pub span: Span,
}

/// Where a byte of the text is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub function: Option<FunctionId>,
    pub block: Option<BlockId>,
}

impl Listing {
    /// The whole listing, or one function. Text is as it was given, byte for byte.
    pub fn text(&self, function: Option<FunctionId>) -> Cow<'_, [u8]> {
        let lines = function.map_or(1..self.line_count() + 1, |function| self.function_lines(function));
        if let Form::Text(_) = self.form {
            return self.bytes[self.lines.start(lines.start)..self.lines.start(lines.end)].into();
        }
        let line = |line| {
            self.segments(&View::default(), line, usize::MAX)
                .into_iter()
                .map(|segment| segment.text)
                .chain(["\n".into()])
        };
        lines.flat_map(line).collect::<String>().into_bytes().into()
    }

    /// What a reader should know of it: how it was read, and what was not understood.
    pub fn notes(&self) -> Vec<String> {
        let unknown = if let Form::Machine(machine) = &self.form { machine.unknown } else { 0 };
        self.notes.iter().chain(self.debug.notes()).cloned().chain(unknown_note(unknown)).collect()
    }

    pub fn line_count(&self) -> usize {
        self.lines.count()
    }

    /// Each function's id, name, and whether it is a kernel.
    pub fn functions(&self) -> impl Iterator<Item = (FunctionId, &Name, bool)> {
        self.functions
            .iter()
            .enumerate()
            .map(|(index, function)| (FunctionId(index), &function.name, function.is_kernel))
    }

    pub fn function_name(&self, function: FunctionId) -> &str {
        self.functions.get(function.0).map_or("", |function| function.name.stored())
    }

    pub fn function_called(&self, name: &str) -> Option<FunctionId> {
        self.function_names.get(name).copied()
    }

    /// One line that tells a function of `module` from the others that a command prints.
    pub fn heading(&self, module: &Entry, function: FunctionId) -> String {
        let name = self.functions.get(function.0).map_or("", |function| function.name.demangled());
        module.heading(name, format_args!("object {}, line {}", module.object.id, self.function_lines(function).start))
    }

    /// The whole lines of a function.
    pub fn function_lines(&self, function: FunctionId) -> Range<usize> {
        self.functions.get(function.0).map_or(1..2, |function| function.lines.clone())
    }

    pub fn function_span(&self, function: FunctionId) -> Span {
        let lines = self.function_lines(function);
        Span::between(self.lines.start(lines.start) as u64, self.lines.start(lines.end) as u64)
    }

    /// The functions whose stored or demangled name has every word of `filter`, in either letter case.
    pub fn outline(&self, filter: &str) -> Vec<OutlineEntry> {
        let words: Vec<String> = filter.split_whitespace().map(str::to_lowercase).collect();
        let mut short_names =
            crate::report::short_names::shorten(self.functions.iter().map(|function| function.name.demangled()));
        let is_wanted = |name: &Name| {
            let lower = [name.stored(), name.demangled()].join("\n").to_lowercase();
            words.iter().all(|word| lower.contains(word))
        };
        let entry = |(function, name, is_kernel): (FunctionId, &Name, bool)| OutlineEntry {
            function,
            name: name.stored().into(),
            demangled: name.demangled().into(),
            short_name: core::mem::take(&mut short_names[function.0]),
            is_kernel,
            lines: self.function_lines(function),
            span: self.function_span(function),
        };
        self.functions().filter(|(_, name, _)| words.is_empty() || is_wanted(name)).map(entry).collect()
    }

    /// `offset` is in the image.
    pub fn position(&self, offset: u64) -> Position {
        if let Form::Machine(machine) = &self.form {
            let Some((id, within)) = machine.function_near(offset) else {
                return Position { line: 1, function: None, block: None };
            };
            let Function { extent, lines, .. } = &self.functions[id.0];
            let is_inside = (1..extent.len() as u64).contains(&within);
            let line = if is_inside { self.lines.of_offset(extent.start + within as usize) } else { lines.start };
            return Position { line, function: Some(id), block: None };
        }
        let offset = usize::try_from(offset).unwrap_or(usize::MAX);
        let line = self.lines.of_offset(offset);
        let function = self.function_of_offset(offset).or_else(|| self.function_of_line(line));
        Position { line, function, block: function.and_then(|function| self.body(function)?.blocks.of_line(line)) }
    }

    fn function_of_offset(&self, offset: usize) -> Option<FunctionId> {
        index_of(&self.functions, offset, |function| &function.extent).map(FunctionId)
    }

    pub fn function_of_line(&self, line: usize) -> Option<FunctionId> {
        index_of(&self.functions, line, |function| &function.lines).map(FunctionId)
    }

    fn body(&self, function: FunctionId) -> Option<&Body> {
        let Function { extent, body, .. } = self.functions.get(function.0)?;
        Some(body.get_or_init(|| Body::open(&*self.set, self.code(function), extent.start, &self.lines)))
    }

    /// Of a function that there is.
    fn code(&self, function: FunctionId) -> Code<'_> {
        let Function { address, extent, .. } = &self.functions[function.0];
        Code { address: *address, bytes: &self.bytes[extent.clone()] }
    }
}

/// The first of `items` whose range has `point`. Their ranges are in order.
fn index_of<T>(items: &[T], point: usize, range: impl Fn(&T) -> &Range<usize>) -> Option<usize> {
    let index = items.partition_point(|item| range(item).end <= point);
    items.get(index).filter(|item| range(item).contains(&point)).map(|_| index)
}
