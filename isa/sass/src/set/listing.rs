//! The layout of `cuobjdump -sass`, with both halves of a word on one line, and a comment of our own after them.

use alloc::vec::Vec;
use core::ops::Range;

use fatlens_isa::{Code, Counts, Disassembler, Row};

use super::cubin::Section;
use super::names::ConstantRead;
use super::{Line, MachineCode, schedule};
use crate::text::{append, append_hex, hex};
use crate::{Decoded, File, Guard, Value, Word};

const INDENT: &[u8] = b"        /*";
/// A guard stands at the right end of the spaces.
const BEFORE_MNEMONIC: &[u8; 21] = b"*/                   ";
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
            let mnemonic = text.len() + BEFORE_MNEMONIC.len();
            let guard = line.decoded.as_ref().and_then(Decoded::guard).map_or(0, guard_size);
            append(BEFORE_MNEMONIC, BEFORE_MNEMONIC.len() - guard, text);
            self.write(&line, text);
            let (read, schedule) = (ConstantRead::find(&text[mnemonic..]), line.word.map(Word::schedule));
            if SPACED.iter().any(|&number| text.last_chunk() == Some(number)) {
                text.push(b' ');
            }
            // The vendor's space stands before the schedule, which it does not print.
            text.extend_from_slice(if schedule.is_some_and(schedule::is_empty) { b"; " } else { b" ;" });
            append(&[b' '; TEXT_WIDTH], (mnemonic + TEXT_WIDTH).saturating_sub(text.len()).max(1), text);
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
    let call = line.decoded.as_ref().filter(|one| !section.subroutines.is_empty() && one.mnemonic() == "CALL");
    if let Some(callee) = call.and_then(|call| section.subroutine(call.target()?.try_into().ok()?)) {
        text.extend_from_slice(b"; ");
        text.extend_from_slice(callee.name.as_bytes());
    }
    for (index, &target) in section.indirect_targets(line.offset()).iter().enumerate() {
        text.extend_from_slice(if index == 0 { b"; to " } else { b", " });
        Value::Unsigned(target.into()).write(text);
    }
}

#[inline]
pub(super) fn write_address(offset: u32, text: &mut Vec<u8>) {
    append_hex(offset, 4, text);
}

/// The low half of a word, and then the high one.
#[inline]
pub(super) fn write_bytes(bytes: &[u8], text: &mut Vec<u8>) {
    let Ok(word) = bytes.try_into().map(u128::from_le_bytes) else {
        text.extend_from_slice(b"0x");
        return bytes.iter().rev().for_each(|&byte| append_hex(byte.into(), 2, text));
    };
    let mut halves = *b"0x0000000000000000 0x0000000000000000";
    for (place, first_bit) in [(2, 32), (10, 0), (21, 96), (29, 64)] {
        halves[place..place + 8].copy_from_slice(&hex((word >> first_bit) as u32));
    }
    text.extend_from_slice(&halves);
}
