//! The layout of `cuobjdump -sass`, with both halves of a word on one line, and a comment of our own after them.

use alloc::vec::Vec;
use core::ops::Range;

use fatlens_isa::{Code, Counts, Disassembler, Row};

use super::cubin::{Section, Subroutine};
use super::names::ConstantRead;
use super::{Line, MachineCode, schedule};
use crate::text::{HEX_PAIRS, Writer, write_with};
use crate::{Decoded, File, Guard, Value, Word};

const INDENT: &[u8; 10] = b"        /*";
/// A guard stands at the right end of the spaces.
const BEFORE_MNEMONIC: &[u8; 21] = b"*/                   ";
/// From the mnemonic to the bytes.
const TEXT_WIDTH: usize = 56;
/// A little more than most lines have.
const LINE_BYTES: usize = 160;
const ADDRESS_DIGITS: u32 = 4;
const HELD_BYTES: usize = 4096;

impl Disassembler for MachineCode {
    fn write_listing(&self, function: Code<'_>, text: &mut Vec<u8>) -> Counts {
        let (section, mut counts) = (self.section(function.address), Counts::default());
        text.reserve(function.bytes.len() / Word::SIZE * LINE_BYTES);
        let mut held = [0; HELD_BYTES];
        let mut text = Writer::new(text, &mut held);
        for line in self.lines(function) {
            counts.count(line.decoded.is_some());
            text.push(INDENT);
            text.push_hex(line.offset(), ADDRESS_DIGITS);
            let mnemonic = text.position() + BEFORE_MNEMONIC.len();
            let guard = line.decoded.as_ref().and_then(Decoded::guard).map_or(0, guard_size);
            text.push_first(BEFORE_MNEMONIC, BEFORE_MNEMONIC.len() - guard);
            match &line.decoded {
                Some(decoded) => decoded.push(&mut text),
                None => self.write(&line, text.flush()),
            }
            let (end, schedule) = (text.position(), line.word.map(Word::schedule));
            // The vendor's space stands before the schedule, which it does not print.
            text.push(if schedule.is_some_and(schedule::is_empty) { b"; " } else { b" ;" });
            text.push_first(&[b' '; TEXT_WIDTH], (mnemonic + TEXT_WIDTH).saturating_sub(end + 2).max(1));
            text.push(b"/* ");
            push_bytes(line.bytes, &mut text);
            text.push_first(b" */ //  ", if schedule.is_some() { 7 } else { 3 });
            if let Some(schedule) = schedule {
                schedule::push(schedule, &mut text);
                let reads_constant = line.decoded.is_some_and(|decoded| decoded.form.reads_constant);
                if reads_constant || has_names(section, &line) {
                    let text = text.flush();
                    self.write_names(section, &line, ConstantRead::find(&text[mnemonic..end]), text);
                }
            }
            text.push(b"\n");
        }
        text.flush();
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

impl MachineCode {
    /// Those of its constant or its relocation, of the subroutine that it calls, and all places that it may branch to.
    #[inline(never)]
    fn write_names(&self, section: &Section, line: &Line<'_>, read: Option<ConstantRead>, text: &mut Vec<u8>) {
        self.names(section, line.offset(), read, |name| {
            text.extend_from_slice(b"; ");
            name.write(text, |_| {});
        });
        if let Some(callee) = callee(section, line) {
            text.extend_from_slice(b"; ");
            text.extend_from_slice(callee.name.as_bytes());
        }
        for (index, &target) in section.indirect_targets(line.offset()).iter().enumerate() {
            text.extend_from_slice(if index == 0 { b"; to " } else { b", " });
            Value::Unsigned(target.into()).write(text);
        }
    }
}

/// Besides that of a constant.
#[inline(always)]
fn has_names(section: &Section, line: &Line<'_>) -> bool {
    let offset = line.offset();
    section.relocation(offset).is_some()
        || !section.indirect_targets(offset).is_empty()
        || callee(section, line).is_some()
}

#[inline(always)]
fn callee<'a>(section: &'a Section, line: &Line<'_>) -> Option<&'a Subroutine> {
    let call = line.decoded.filter(|one| !section.subroutines.is_empty() && one.mnemonic() == "CALL")?;
    section.subroutine(call.target()?.try_into().ok()?)
}

pub(super) fn write_address(offset: u32, text: &mut Vec<u8>) {
    write_with(text, |text| text.push_hex(offset, ADDRESS_DIGITS));
}

pub(super) fn write_bytes(bytes: &[u8], text: &mut Vec<u8>) {
    write_with(text, |text| push_bytes(bytes, text));
}

/// The low half of a word, and then the high one.
#[inline(always)]
fn push_bytes(bytes: &[u8], text: &mut Writer<'_>) {
    let Ok(word) = <&[u8; Word::SIZE]>::try_from(bytes) else {
        text.push(b"0x");
        for &byte in bytes.iter().rev() {
            text.push_hex(byte.into(), 2);
        }
        return;
    };
    let mut halves = *b"0x0000000000000000 0x0000000000000000";
    for (index, &byte) in word.iter().enumerate() {
        let place = if index < 8 { 16 } else { 51 } - 2 * index;
        halves[place..place + 2].copy_from_slice(&HEX_PAIRS[usize::from(byte)]);
    }
    text.push(&halves);
}
