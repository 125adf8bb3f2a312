//! PTX text as lines of typed segments, for the code viewer.

use core::ops::Range;

use crate::prelude::*;

named_enum! {
    /// What a piece of a line is, which decides its colour.
    pub enum Role { Plain, Comment, Directive, Opcode, Register, Label, Number, Text }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Segment {
    pub role: Role,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// From 1.
    pub number: usize,
    pub segments: Vec<Segment>,
}

pub struct Listing {
    text: Vec<u8>,
    line_starts: Vec<usize>,
}

impl Listing {
    pub fn new(text: Vec<u8>) -> Self {
        let breaks = memchr::memchr_iter(b'\n', &text).map(|at| at + 1).filter(|&start| start < text.len());
        Self { line_starts: core::iter::once(0).chain(breaks).collect(), text }
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The index, from 0, of the line that holds the byte at `offset`.
    pub fn line_at(&self, offset: u64) -> usize {
        self.line_starts.partition_point(|&start| start as u64 <= offset) - 1
    }

    pub fn lines(&self, indexes: Range<usize>) -> Vec<Line> {
        let line = |index: usize| {
            let end = self.line_starts.get(index + 1).copied().unwrap_or(self.text.len());
            let text = String::from_utf8_lossy(self.text[self.line_starts[index]..end].trim_ascii_end());
            Line { number: index + 1, segments: segments(&text) }
        };
        (indexes.start..indexes.end.min(self.line_count())).map(line).collect()
    }
}

fn segments(mut line: &str) -> Vec<Segment> {
    let is_word = |c: char| c.is_alphanumeric() || "_$%.".contains(c);
    let (mut segments, mut has_head) = (Vec::new(), false);
    while let Some(first) = line.chars().next() {
        let word = line.find(|c| !is_word(c)).unwrap_or(line.len());
        let (role, length) = match first {
            _ if line.starts_with("//") => (Role::Comment, line.len()),
            '"' => (Role::Text, line[1..].find('"').map_or(line.len(), |at| at + 2)),
            '.' => (Role::Directive, word),
            '%' => (Role::Register, word),
            '$' => (Role::Label, word),
            '0'..='9' => (Role::Number, word),
            _ if word == 0 => (Role::Plain, first.len_utf8()),
            _ => (if has_head { Role::Plain } else { Role::Opcode }, word),
        };
        has_head |= matches!(role, Role::Opcode | Role::Directive);
        segments.push(Segment { role, text: line[..length].into() });
        line = &line[length..];
    }
    segments
}
