//! The layout of `llvm-objdump -d`.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use fatlens_isa::{Code, Counts, Disassembler, Row};

use super::MachineCode;

/// After the tab.
const COMMENT_COLUMN: usize = 59;

impl Disassembler for MachineCode {
    fn write_listing(&self, function: Code<'_>, text: &mut Vec<u8>) -> Counts {
        let (mut counts, mut line) = (Counts::default(), String::new());
        for word in self.words(function) {
            counts.count(word.decoded.is_some());
            line.clear();
            line.push('\t');
            self.write(&word, &mut line);
            line.extend(core::iter::repeat_n(' ', (1 + COMMENT_COLUMN).saturating_sub(line.len())));
            line.push_str("// ");
            write_address(word.address, &mut line);
            line.push_str(": ");
            write_bytes(word.bytes, &mut line);
            line.push('\n');
            text.extend_from_slice(line.as_bytes());
        }
        counts
    }

    fn rows(&self, function: Code<'_>, wanted: Range<usize>, visit: &mut dyn FnMut(Row<'_>)) -> Counts {
        let (mut counts, [mut address, mut bytes, mut text]) = <(Counts, [String; 3])>::default();
        for word in self.words(function) {
            if wanted.contains(&counts.total) {
                [&mut address, &mut bytes, &mut text].into_iter().for_each(String::clear);
                write_address(word.address, &mut address);
                write_bytes(word.bytes, &mut bytes);
                self.write(&word, &mut text);
                visit(Row { address: &address, bytes: &bytes, text: &text });
            }
            counts.count(word.decoded.is_some());
        }
        counts
    }
}

fn digit(value: u8) -> char {
    char::from(b"0123456789ABCDEF"[usize::from(value & 15)])
}

pub(super) fn write_address(address: u64, text: &mut String) {
    let digits = (16 - address.leading_zeros() / 4).max(12);
    text.extend((0..digits).rev().map(|place| digit((address >> (4 * place)) as u8)));
}

/// As words of eight hex digits.
pub(super) fn write_bytes(bytes: &[u8], text: &mut String) {
    for (index, word) in bytes.chunks(4).enumerate() {
        text.extend((index > 0).then_some(' '));
        word.iter().rev().for_each(|&byte| text.extend([digit(byte >> 4), digit(byte)]));
    }
}
