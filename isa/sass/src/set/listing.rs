//! The layout of `cuobjdump -sass`, with both halves of a word on one line, and a comment of our own after them.

use alloc::vec::Vec;
use core::ops::Range;

use fatlens_isa::{Code, Counts, Disassembler, Row};

use super::cubin::Section;
use super::names::ConstantRead;
use super::{Line, MachineCode, schedule};
use crate::{File, Guard, Value, Word};

const INDENT: &[u8] = b"        /*";
/// A guard stands at the right end of it.
const GUARD_WIDTH: usize = 19;
/// From the mnemonic to the bytes.
const TEXT_WIDTH: usize = 56;
/// The numbers that have a space after them even at the end.
const SPACED: [&[u8; 4]; 5] = [b"+INF", b"-INF", b"QNAN", b"SNAN", b"-0.0"];
/// A little more than most lines have.
const LINE_BYTES: usize = 160;

impl Disassembler for MachineCode {
    fn write_listing(&self, function: Code<'_>, text: &mut Vec<u8>) -> Counts {
        let (section, mut counts) = (self.section(function.address), Counts::default());
        text.reserve(function.bytes.len() / Word::SIZE * LINE_BYTES);
        for line in self.lines(function) {
            counts.count(line.decoded.is_some());
            text.extend_from_slice(INDENT);
            write_address(line.offset(), text);
            text.extend_from_slice(b"*/");
            let mnemonic = text.len() + GUARD_WIDTH;
            text.resize(mnemonic - line.decoded.and_then(|decoded| decoded.guard()).map_or(0, guard_size), b' ');
            let start = text.len();
            self.write(&line, text);
            let (read, schedule) = (ConstantRead::find(&text[start..]), line.word.map(Word::schedule));
            text.extend(SPACED.iter().any(|&number| text.ends_with(number)).then_some(b' '));
            // The vendor's space stands before the schedule, which it does not print.
            text.extend(schedule.is_none_or(|schedule| !schedule::is_empty(schedule)).then_some(b' '));
            text.push(b';');
            text.resize((mnemonic + TEXT_WIDTH).max(text.len() + 1), b' ');
            text.extend_from_slice(b"/* ");
            write_bytes(line.bytes, text);
            text.extend_from_slice(b" */");
            if let Some(schedule) = schedule {
                text.extend_from_slice(b" // ");
                schedule::write(schedule, text);
                self.names(section, line.offset(), read, |name| {
                    text.extend_from_slice(b"; ");
                    name.write(text, |_| {});
                });
                write_targets(section, &line, text);
            }
            text.push(b'\n');
        }
        counts
    }

    fn rows(&self, function: Code<'_>, wanted: Range<usize>, visit: &mut dyn FnMut(Row<'_>)) -> Counts {
        let (mut counts, mut cells) = (Counts::default(), Vec::new());
        for line in self.lines(function) {
            if wanted.contains(&counts.total) {
                cells.clear();
                write_address(line.offset(), &mut cells);
                let bytes_start = cells.len();
                write_bytes(line.bytes, &mut cells);
                let text_start = cells.len();
                self.write(&line, &mut cells);
                let cell = |range| str::from_utf8(&cells[range]).unwrap_or_default();
                let [address, bytes, text] =
                    [0..bytes_start, bytes_start..text_start, text_start..cells.len()].map(cell);
                visit(Row { address, bytes, text });
            }
            counts.count(line.decoded.is_some());
        }
        counts
    }
}

/// Of `@!P0` and a space. A uniform guard stands where the mnemonic would.
fn guard_size(guard: Guard) -> usize {
    match guard.predicate {
        Value::Register(File::Predicate, _) | Value::Hardwired(File::Predicate) => 4 + usize::from(guard.is_negated),
        _ => 0,
    }
}

/// The subroutine that a call leads to, or all that an indirect branch may.
#[inline]
fn write_targets(section: &Section, line: &Line<'_>, text: &mut Vec<u8>) {
    let call = line.decoded.filter(|decoded| decoded.mnemonic() == "CALL");
    if let Some(callee) = call.and_then(|call| section.subroutine(call.target()?.try_into().ok()?)) {
        text.extend_from_slice(b"; ");
        text.extend_from_slice(callee.name.as_bytes());
    }
    for (index, &target) in section.indirect_targets(line.offset()).iter().enumerate() {
        text.extend_from_slice(if index == 0 { b"; to " } else { b", " });
        Value::Unsigned(target.into()).write(text);
    }
}

/// Its sixteen hex digits.
#[inline]
fn hex(number: u64) -> [u8; 16] {
    let eight = |half: u32| {
        let spread = (u64::from(half) << 16 | u64::from(half)) & 0x0000_ffff_0000_ffff;
        let spread = (spread << 8 | spread) & 0x00ff_00ff_00ff_00ff;
        let digits = (spread << 4 | spread) & 0x0f0f_0f0f_0f0f_0f0f;
        let letters = (digits + 0x0606_0606_0606_0606) >> 4 & 0x0101_0101_0101_0101;
        u128::from(digits + 0x3030_3030_3030_3030 + letters * u64::from(b'a' - b'9' - 1))
    };
    (eight((number >> 32) as u32) << 64 | eight(number as u32)).to_be_bytes()
}

#[inline]
pub(super) fn write_address(offset: u32, text: &mut Vec<u8>) {
    let digits = hex(offset.into());
    match offset {
        ..0x1_0000 => text.extend_from_slice(&digits[12..]),
        _ => text.extend_from_slice(&digits[8 + offset.leading_zeros() as usize / 4..]),
    }
}

/// The low half of a word, and then the high one.
#[inline]
pub(super) fn write_bytes(bytes: &[u8], text: &mut Vec<u8>) {
    let (halves, rest) = bytes.as_chunks();
    for &half in halves {
        text.extend_from_slice(b"0x");
        text.extend_from_slice(&hex(u64::from_le_bytes(half)));
        text.push(b' ');
    }
    if rest.is_empty() {
        text.pop_if(|last| *last == b' ');
    } else {
        text.extend_from_slice(b"0x");
        rest.iter().rev().for_each(|&byte| text.extend_from_slice(&hex(byte.into())[14..]));
    }
}
