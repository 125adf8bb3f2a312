//! Where in the source an instruction comes from, with inlining.

use fatlens_isa::{Instruction, SourceLine, SourcePoint};

use super::body::Body;
use super::{FunctionId, Highlight, Listing};
use crate::base::prelude::*;
use crate::base::words::file_name;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourcePosition {
    pub file: Option<String>,
    pub file_index: u32,
    pub line: u32,
    pub column: u32,
    /// The calls that this code was inlined at, innermost first.
    pub inlined_at: Vec<SourcePosition>,
}

impl SourcePosition {
    pub fn source_line(&self) -> SourceLine {
        SourceLine { file: self.file_index, line: self.line }
    }

    /// Itself, and then the calls that it was inlined at.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.inlined_at)
    }

    /// `kernels.cu:12`.
    pub fn label(&self) -> String {
        let name = self.file.as_deref().map(file_name);
        format!("{}:{}", name.map_or_else(|| format!("file {}", self.file_index), String::from), self.line)
    }
}

/// The lines of the source and of the PTX that some instructions come from, each in order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Related {
    /// The calls that they were inlined at too.
    pub source: Vec<SourceLine>,
    pub ptx: Vec<SourceLine>,
}

impl Listing {
    pub fn has_source_lines(&self) -> bool {
        !self.files.is_empty() || self.debug.has_lines()
    }

    /// Innermost first.
    pub(super) fn source_points(&self, instruction: &Instruction<'_>) -> impl Iterator<Item = SourcePoint> {
        instruction.source.iter().copied().chain(self.debug.maps().sources.points(instruction.address))
    }

    pub(super) fn source_position(&self, instruction: &Instruction<'_>) -> Option<SourcePosition> {
        let mut chain = self.source_points(instruction).map(|SourcePoint { at, column }| SourcePosition {
            file: self.source_file(at.file).map(String::from),
            file_index: at.file,
            line: at.line,
            column,
            inlined_at: Vec::new(),
        });
        let innermost = chain.next()?;
        Some(SourcePosition { inlined_at: chain.collect(), ..innermost })
    }

    /// Of the first instruction on a line of the listing.
    pub fn source_of_line(&self, line: usize) -> Option<SourcePosition> {
        let body = self.body(self.function_of_line(line)?)?;
        self.source_position(&body.instruction(body.on_line(line).next()?))
    }

    pub fn source_file(&self, file: u32) -> Option<&str> {
        self.files.get(&file).or_else(|| self.debug.maps().sources.files.get(file as usize)).map(String::as_str)
    }

    /// That which a cubin holds under this number.
    pub fn ptx_lines(&self, file: u32) -> impl Iterator<Item = &[u8]> {
        self.debug.maps().ptx.texts.get(file as usize).into_iter().flat_map(|text| text.split(|&byte| byte == 0))
    }

    pub(super) fn ptx_line(&self, address: u64) -> Option<SourceLine> {
        self.debug.maps().ptx.map.points(address).next().map(|point| point.at)
    }

    /// Whether it is on the lit line, or is inlined there.
    pub(super) fn comes_from(&self, instruction: &Instruction<'_>, lit: Highlight) -> bool {
        match lit {
            Highlight::Source(line) => self.source_points(instruction).any(|point| point.at == line),
            Highlight::Ptx(line) => self.ptx_line(instruction.address) == Some(line),
            Highlight::Register(_) => false,
        }
    }

    /// The lines of `function` whose instructions come from the lit line.
    pub fn lines_from(&self, function: FunctionId, lit: Highlight) -> Vec<usize> {
        let all = self.body(function).into_iter().flat_map(Body::instructions);
        all.filter(|(_, instruction)| self.comes_from(instruction, lit)).map(|(place, _)| place.line).collect()
    }

    /// Of the instructions on `lines`, which are in order, or else of all in `function`.
    pub fn related(&self, function: FunctionId, lines: Option<&[usize]>) -> Related {
        let mut related = Related::default();
        for (place, instruction) in self.body(function).into_iter().flat_map(Body::instructions) {
            if lines.is_none_or(|lines| lines.binary_search(&place.line).is_ok()) {
                related.source.extend(self.source_points(&instruction).map(|point| point.at));
                related.ptx.extend(self.ptx_line(instruction.address));
            }
        }
        for lines in [&mut related.source, &mut related.ptx] {
            lines.order();
            lines.dedup();
        }
        related
    }
}
