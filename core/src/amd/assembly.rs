//! AMDGPU assembly text: clang's `.s`, which has metadata, and llvm-objdump's output, which has none.

use hashbrown::HashMap;
use memchr::memmem;

use super::metadata::Reader;
use super::tree::Tree;
use crate::fault::{Read, malformed};
use crate::limits::Limits;
use crate::listing::{Dialect, Listing};
use crate::prelude::*;
use crate::report::{Entry, Kernel, Name, Place};
use crate::source::Span;

const TARGET: &[u8] = b".amdgcn_target";
const DUMP: &[u8] = b"file format elf64-amdgpu";
const METADATA_START: &[u8] = b".amdgpu_metadata";
const METADATA_END: &[u8] = b".end_amdgpu_metadata";

/// Its first statement is a directive or llvm-objdump's banner, so that prose which quotes assembly is not taken for it.
pub fn recognise(head: &[u8]) -> bool {
    let text = head.strip_prefix(crate::container::BYTE_ORDER_MARK).unwrap_or(head);
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let mut statements =
        lines.filter(|line| !matches!(line, [] | [b';' | b'#' | b'*', ..] | [b'/', b'/' | b'*', ..])).peekable();
    let names_gpu = |line: &[u8]| [TARGET, b".amdhsa_", b".hsa_code_object"].iter().any(|word| line.starts_with(word));
    match statements.peek() {
        Some([b'.', ..]) => statements.any(names_gpu),
        first => first.is_some_and(|line| line.ends_with(DUMP)),
    }
}

pub fn read(text: &[u8], entry: &mut Entry, limits: &Limits) -> Read<()> {
    let quoted = memmem::find(text, TARGET).and_then(|at| text[at..].split(|&byte| byte == b'"').nth(1));
    entry.object.payload_target =
        quoted.and_then(|target| str::from_utf8(target).ok()).filter(|target| target.len() < 256).map(String::from);
    let mut position = 0;
    while let Some(at) = memmem::find(&text[position..], METADATA_START) {
        let start = position + at + METADATA_START.len();
        let length = memmem::find(&text[start..], METADATA_END);
        position = start + length.ok_or_else(|| malformed!("the metadata at offset {start:#x} is cut off"))?;
        let tree = Tree::from_yaml(text[start..position].trim_ascii_end(), start as u64, limits)?;
        let place: &dyn Fn(Span) -> Place = &Place::outside_sections;
        let mut reader = Reader {
            place,
            limits,
            kernels: &mut entry.kernels,
            faults: Vec::new(),
            argument_lists: Default::default(),
        };
        reader.read(tree.root()?);
        reader.faults.into_iter().for_each(|fault| entry.object.mark(fault));
    }
    add_code(text, entry);
    Ok(())
}

/// Points each kernel at its code, and adds those that have no metadata, as in a dump.
fn add_code(text: &[u8], entry: &mut Entry) {
    let listing = Listing::new(text.to_vec(), Dialect::Amdgpu);
    let described: HashMap<Name, usize> = entry.kernels.iter().map(|kernel| kernel.name.clone()).zip(0..).collect();
    for (function, name, is_kernel) in listing.functions() {
        let place = Place::outside_sections(listing.function_span(function));
        match described.get(name) {
            Some(&index) => entry.kernels[index].place = place,
            None if is_kernel => {
                let limitations = vec!["the text has no metadata for it, and so no figures".into()];
                entry.kernels.push(Kernel { name: name.clone(), place, limitations, ..Kernel::default() });
            }
            None => {}
        }
    }
}
