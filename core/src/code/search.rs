//! Finds text in a listing, whatever its letter case and spacing.

use core::iter::once;

use super::pieces::LONG_NAME;
use super::{Form, Listing, View};
use crate::base::prelude::*;
use crate::vendors::text::tokens::is_name_byte;

named_enum! {
    pub enum Direction { Next, Previous }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchHit {
    pub line: usize,
    /// Its place among the matching lines, from 1.
    pub ordinal: usize,
    pub total: usize,
}

impl Direction {
    /// The one of the sorted `lines` that comes after or before `from`, going round at the ends.
    pub fn step(self, lines: &[usize], from: usize) -> Option<SearchHit> {
        let total = lines.len();
        let index = match self {
            Self::Next => lines.partition_point(|&line| line <= from),
            Self::Previous => lines.partition_point(|&line| line < from) + total.checked_sub(1)?,
        };
        let index = index.checked_rem(total)?;
        Some(SearchHit { line: lines[index], ordinal: index + 1, total })
    }
}

/// What a search compares: lower case, with one space for each run of white space. Each byte comes with its text's index.
fn squeezed<T: AsRef<[u8]>>(texts: impl IntoIterator<Item = T>, mut take: impl FnMut(u8, usize)) {
    let mut last = 0;
    for (index, text) in texts.into_iter().enumerate() {
        for byte in
            text.as_ref().iter().map(|byte| if byte.is_ascii_whitespace() { b' ' } else { byte.to_ascii_lowercase() })
        {
            if [core::mem::replace(&mut last, byte), byte] != *b"  " {
                take(byte, index);
            }
        }
    }
}

fn needle(search: &str) -> Option<Vec<u8>> {
    let mut needle = Vec::new();
    squeezed([search], |byte, _| needle.push(byte));
    Some(needle).filter(|needle| !needle.is_empty())
}

/// The indexes of those of a line's `texts` that a match touches.
pub(super) fn touched<'a>(search: &str, texts: impl Iterator<Item = &'a str>) -> Vec<usize> {
    let (Some(needle), mut line, mut owners) = (needle(search), Vec::new(), Vec::new()) else { return Vec::new() };
    squeezed(texts, |byte, index| {
        line.push(byte);
        owners.push(index);
    });
    memchr::memmem::find_iter(&line, &needle).flat_map(|at| owners[at]..=owners[at + needle.len() - 1]).collect()
}

impl Listing {
    /// The next or previous line from `from` that has `text`, as it is written or as the aligned view shows it.
    pub fn search(&self, text: &str, from: usize, direction: Direction) -> Option<SearchHit> {
        let needle = needle(text)?;
        let finder = memchr::memmem::Finder::new(&needle);
        let all = self.searchable.get_or_init(|| self.searchable());
        let (mut lines, mut line, mut rest) = (Vec::new(), 1, &all[..]);
        while let Some(at) = finder.find(rest) {
            line += memchr::memchr_iter(b'\n', &rest[..at]).count();
            lines.push(line);
            rest = &rest[at + memchr::memchr(b'\n', &rest[at..])?..];
        }
        direction.step(&lines, from)
    }

    /// A line for each line, with both its forms where they differ.
    fn searchable(&self) -> Vec<u8> {
        let (mut all, aligned) = (Vec::with_capacity(self.bytes.len()), View { is_aligned: true, ..View::default() });
        for line in 1..=self.line_count() {
            let mut take = |byte, _| all.push(byte);
            if let Form::Text(_) = self.form {
                let written = &self.bytes[self.lines.start(line)..self.lines.start(line + 1)];
                squeezed([written], &mut take);
                if let Some(function) = self.function_of_line(line).filter(|_| has_long_word(written)) {
                    // Painting would do, but has to work out each function's blocks.
                    let words = written.chunk_by(|&a, &b| is_name_byte(a) == is_name_byte(b)).flat_map(str::from_utf8);
                    squeezed(
                        once("\0".into()).chain(words.map(|word| self.short_word(function, word))).map(Cow::into_owned),
                        take,
                    );
                }
            } else {
                let pieces = self.machine_line(line);
                squeezed(pieces.iter().map(|piece| &*piece.text), &mut take);
                let leads_somewhere = self.machine_instruction(line).is_some_and(|(.., one)| !one.targets.is_empty());
                if leads_somewhere || pieces.iter().any(|piece| has_long_word(piece.text.as_bytes())) {
                    let shown = self.segments(&aligned, line, usize::MAX).into_iter().map(|segment| segment.text);
                    squeezed(once("\0".into()).chain(shown), take);
                }
            }
            all.push(b'\n');
        }
        all
    }
}

fn has_long_word(text: &[u8]) -> bool {
    text.split(|&byte| !is_name_byte(byte)).any(|word| word.len() > LONG_NAME)
}
