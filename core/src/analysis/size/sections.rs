//! The ledger of one ELF image, by section.

use crate::base::limits::Limits;
use crate::base::prelude::*;
use crate::formats::elf::{Elf, Header};
use crate::source::Space;

/// In a section's name, a dot and a function's name follow each of these, after a bank's number if it has one.
const STEMS: [&str; 5] = [".text", ".nv.info", ".nv.constant", ".nv.shared", ".nv.local"];

/// Calls `visit` with names and sizes that add up to the length of `image`.
pub fn each(image: &[u8], visit: &mut dyn FnMut(&str, u64)) {
    let space = Space::Memory(image);
    let Ok(elf) = Header::read(space).and_then(|header| Elf::read(space, header, &Limits::default())) else {
        return visit("[unknown]", space.size());
    };
    let mut sections: Vec<_> = elf.sections.iter().filter(|section| section.has_bytes()).collect();
    sections.order_by(|section| section.span.offset);
    let (mut position, mut rest) = (0, space.size());
    for section in sections {
        let end = section.span.end().min(space.size());
        let size = end.saturating_sub(section.span.offset.max(position));
        if size > 0 {
            let name = String::from_utf8_lossy(elf.name(section).unwrap_or_default());
            visit(if name.is_empty() { "[unnamed]" } else { family(&name) }, size);
            (position, rest) = (end, rest - size);
        }
    }
    visit("[ELF headers and padding]", rest);
}

/// `.rela.text` from `.rela.text.saxpy`.
fn family(name: &str) -> &str {
    let end = |stem: &str| {
        let rest = name.split_once(stem)?.1.trim_start_matches(|letter: char| letter.is_ascii_digit());
        rest.starts_with('.').then(|| name.len() - rest.len())
    };
    &name[..STEMS.into_iter().filter_map(end).min().unwrap_or(name.len())]
}
