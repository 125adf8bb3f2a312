//! The layout of `llvm-objdump -d`.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use fatlens_isa::{Code, Counts, Disassembler, Row};

use super::MachineCode;
use super::words::Word;
use crate::line::Line;

/// The tab counts as one.
const COMMENT_COLUMN: usize = 60;
/// A little more than most code needs.
const TEXT_PER_BYTE: usize = 16;

impl Disassembler for MachineCode {
    fn write_listing(&self, function: Code<'_>, text: &mut Vec<u8>) -> Counts {
        let (mut words, mut counts, mut line) = (self.words(function), Counts::default(), Line::new());
        text.reserve(TEXT_PER_BYTE * function.bytes.len());
        while let Some(word) = words.advance() {
            counts.count(word.decoded.is_some());
            let start = text.len();
            line.clear();
            text.push(b'\t');
            match &word.decoded {
                Some(decoded) if self.label(word).is_none() => decoded.write(&mut line),
                // A label may be longer than a line holds.
                _ => self.spell_word(word, &mut |_, piece| text.extend_from_slice(piece.as_bytes())),
            }
            let column = text.len() - start + line.as_bytes().len();
            write_encoding(word.address, word.bytes, line.spaces(COMMENT_COLUMN.saturating_sub(column)).text("// "));
            text.extend_from_slice(line.byte(b'\n').as_bytes());
        }
        counts
    }

    fn rows(&self, function: Code<'_>, wanted: Range<usize>, visit: &mut dyn FnMut(Row<'_>)) -> Counts {
        let (mut words, mut counts) = (self.words(function), Counts::default());
        let (mut address, mut bytes, mut text) = (Line::new(), Line::new(), String::new());
        while let Some(word) = words.advance() {
            if wanted.contains(&counts.total) {
                address.clear();
                bytes.clear();
                write_address(word.address, &mut address);
                write_bytes(word.bytes, &mut bytes);
                self.set_text(word, &mut text);
                visit(Row { address: address.as_str(), bytes: bytes.as_str(), text: &text });
            }
            counts.count(word.decoded.is_some());
        }
        counts
    }
}

impl MachineCode {
    pub(super) fn set_text(&self, word: &Word<'_>, text: &mut String) {
        text.clear();
        match &word.decoded {
            Some(decoded) if self.label(word).is_none() => decoded.write_to(text),
            _ => self.spell_word(word, &mut |_, piece| text.push_str(piece)),
        }
    }
}

#[inline]
pub(super) fn write_encoding(address: u64, bytes: &[u8], line: &mut Line) {
    write_address(address, line);
    write_bytes(bytes, line.text(": "));
}

/// In twelve digits or more.
#[inline]
pub(super) fn write_address(address: u64, line: &mut Line) {
    let high = (address >> 32) as u32;
    line.capital_hex(high, (8 - high.leading_zeros() as usize / 4).max(4)).capital_hex(address as u32, 8);
}

/// As words of eight digits. The last may be cut short.
#[inline]
pub(super) fn write_bytes(bytes: &[u8], line: &mut Line) {
    for (index, word) in bytes.chunks(4).enumerate() {
        if index > 0 {
            line.byte(b' ');
        }
        match word.try_into() {
            Ok(whole) => line.capital_hex(u32::from_le_bytes(whole), 8),
            Err(_) => line.capital_hex(word.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte)), 2 * word.len()),
        };
    }
}
