//! Finds PTX modules: in a text file, between cuobjdump's banners, or as a string in a binary.

use super::grammar::version;
use super::module::Module;
use crate::base::budget::MemoryBudget;
use crate::base::kinds::{Inspection, ObjectKind};
use crate::base::limits::Limits;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::base::text::BYTE_ORDER_MARK;
use crate::formats::{FoundEntry, FoundUnit};
use crate::source::Space;
use crate::vendors::text::tokens::blank;

pub const FIRST_DIRECTIVE: &[u8] = b".version";
/// How far before `.version` the comments of a string may start.
const LONGEST_PREAMBLE: u64 = 4096;

/// A line that `cuobjdump -ptx` prints around modules.
fn is_banner(line: &[u8]) -> bool {
    let words = [b"Fatbin ".as_slice(), b"member ", b"====", b"compressed", b"has debug info", b"cuobjdump "];
    let line = line.trim_ascii();
    let is_setting = || {
        let key = line.iter().take_while(|&&byte| byte.is_ascii_alphabetic() || b"_ ".contains(&byte)).count();
        key > 1 && line[key - 1] == b' ' && line.get(key) == Some(&b'=')
    };
    !line.starts_with(b".") && (words.iter().any(|word| line.starts_with(word)) || is_setting())
}

/// The offset of the first line from `position` on that is neither blank nor a banner.
fn skip_banner(text: &[u8], position: usize) -> usize {
    let lines = text[position..].split_inclusive(|&byte| byte == b'\n');
    position + lines.take_while(|line| line.trim_ascii().is_empty() || is_banner(line)).map(<[u8]>::len).sum::<usize>()
}

fn mark_length(text: &[u8]) -> usize {
    if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 }
}

pub fn is_dump(text: &[u8]) -> bool {
    let start = text[mark_length(text)..].trim_ascii_start();
    start.starts_with(b"Fatbin ") || start.starts_with(b"member ")
}

/// Whether a file that starts with `head` is PTX. `None` if `head` ends before the first statement.
pub fn recognise(head: &[u8]) -> Option<bool> {
    let rest = blank(&head[if is_dump(head) { skip_banner(head, mark_length(head)) } else { 0 }..]);
    let has_version = version(rest).is_ok();
    // The head may end in the middle of a line.
    (has_version || rest.contains(&b'\n') || rest.len() > 256).then_some(has_version)
}

/// The modules of a text file. One that is not a dump is a single module, byte for byte.
pub fn modules(text: &[u8]) -> impl Iterator<Item = Span> {
    let dump = is_dump(text);
    let mut start = if dump { skip_banner(text, mark_length(text)) } else { 0 };
    core::iter::from_fn(move || {
        let mut lines = text[start..].split_inclusive(|&byte| byte == b'\n');
        let first = lines.next()?.len();
        let others = lines.take_while(|line| !is_dump(&line[..line.len().min(16)])).map(<[u8]>::len);
        let end = if dump { start + first + others.sum::<usize>() } else { text.len() };
        Some(Span::between(core::mem::replace(&mut start, skip_banner(text, end)) as u64, end as u64))
    })
}

fn is_text(byte: u8) -> bool {
    byte >= b' ' || byte.is_ascii_whitespace()
}

/// The text from `offset` on, up to the next module or to a byte that text cannot have.
fn text_at(space: Space<'_>, offset: u64, limits: &Limits) -> Option<Vec<u8>> {
    let mut size = 1024;
    loop {
        let mut bytes = space.read_up_to(Span::new(offset, size)).ok()?.into_owned();
        let text = &bytes[..bytes.iter().position(|&byte| !is_text(byte)).unwrap_or(bytes.len())];
        let starts_module = |&at: &usize| {
            let line = text[at.saturating_sub(256)..at].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            at > 0 && !line.trim_ascii_start().starts_with(b"//") && version(&text[at..]).is_ok()
        };
        let length = memchr::memmem::find_iter(text, FIRST_DIRECTIVE).find(starts_module).unwrap_or(text.len());
        if (length as u64) < size {
            bytes.truncate(length);
            return Some(bytes);
        }
        size = Some(size * 4).filter(|_| size <= limits.image_bytes)?;
    }
}

/// How many bytes at the end of `before` are the comments that open a module, such as the compiler's banner.
fn preamble_length(before: &[u8]) -> usize {
    let text = before.rsplit(|&byte| !is_text(byte)).next().unwrap_or_default();
    let is_preamble = |line: &&[u8]| blank(line).is_empty();
    match text.split_inclusive(|&byte| byte == b'\n').rev().take_while(is_preamble).map(<[u8]>::len).sum::<usize>() {
        _ if blank(text).is_empty() => text.len(),
        // The string before it does not end its line.
        length if text[..text.len() - length].ends_with(b"//\n") => length + 3,
        length => text[text.len() - length..].trim_ascii_start().len(),
    }
}

/// The module that the `.version` at `offset` starts, if it is whole and has code in it.
///
/// Rust, Go and Zig put no NUL after a string, so the module ends where its grammar does.
pub fn find_string(space: Space<'_>, offset: u64, limits: &Limits) -> Option<FoundUnit> {
    const OF_A_MODULE: [&[u8]; 6] = [b".entry", b".func", b".visible", b".weak", b".extern", b".global"];
    recognise(&space.read_up_to(Span::new(offset, 64)).ok()?).filter(|&is_ptx| is_ptx)?;
    let text = text_at(space, offset, limits)?;
    let (module, outcome) = Module::parse(&text, &MemoryBudget::new(limits));
    let (rest, is_too_large) = (&text[module.end..], outcome.is_err_and(|fault| fault.state == Inspection::Capacity));
    let is_cut_short = OF_A_MODULE.iter().any(|directive| blank(rest).starts_with(directive));
    if module.functions.is_empty() || module.target.is_none() || (is_cut_short && !is_too_large) {
        return None;
    }
    let is_followed = *space.read_up_to(Span::new(offset + text.len() as u64, 1)).ok()? == *b".";
    let is_all = is_too_large || (blank(rest).is_empty() && !is_followed);
    let length = if is_all { text.len() } else { text.len() - rest.trim_ascii_start().len() };
    let before = space.read_up_to(Span::between(offset.saturating_sub(LONGEST_PREAMBLE), offset)).ok()?;
    let span = Span::between(offset - preamble_length(&before) as u64, offset + length as u64);
    Some(FoundUnit::image(FoundEntry::new(ObjectKind::Ptx, span)))
}
