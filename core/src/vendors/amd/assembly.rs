//! AMDGPU assembly text: clang's `.s`, which has metadata, and llvm-objdump's output, which has none.

mod outline;

use hashbrown::HashMap;
use memchr::memmem;

pub use self::outline::{Label, outline};
use super::metadata::Reader;
use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, malformed, partial};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::formats::tree::Tree;
use crate::report::{Entry, Kernel, Name, Place};
use crate::vendors::text::OutlinedFunction;
use crate::vendors::text::lines::{next_line, whole_lines};
use crate::vendors::text::tokens::blank;

const TARGET: &[u8] = b".amdgcn_target";
const DUMP: &[u8] = b"file format elf64-amdgpu";
const METADATA_START: &[u8] = b".amdgpu_metadata";
const METADATA_END: &[u8] = b".end_amdgpu_metadata";

/// Its first statement is a directive or llvm-objdump's banner, so that prose which quotes assembly is not taken for it.
/// `None` if `head` ends in the comments before that statement, or just after them.
pub fn recognise(head: &[u8]) -> Option<bool> {
    /// The GPU is named within this many bytes of the first statement.
    const START: usize = 2048;
    let mut rest = blank(head);
    while *rest.first()? == b';' {
        rest = blank(&rest[next_line(rest, 0)..]);
    }
    let mut lines = rest[..rest.len().min(2 * START)].split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let names_gpu = |line: &[u8]| [TARGET, b".amdhsa_", b".hsa_code_object"].iter().any(|word| line.starts_with(word));
    // A dump starts with a path, which may start with a dot too.
    let is_assembly = lines.clone().next()?.ends_with(DUMP) || (rest[0] == b'.' && lines.any(names_gpu));
    (is_assembly || rest.len() >= START).then_some(is_assembly)
}

#[inline(never)]
pub fn read(text: &[u8], entry: &mut Entry, memory: &MemoryBudget) -> Result<(), Fault> {
    let quoted = memmem::find(text, TARGET).and_then(|at| text[at..].split(|&byte| byte == b'"').nth(1));
    entry.object.payload_target =
        quoted.and_then(|target| str::from_utf8(target).ok()).filter(|target| target.len() < 256).map(String::from);
    let described = read_metadata(text, entry, memory).unwrap_or_else(|fault| {
        entry.object.mark(fault);
        true
    });
    if !described && quoted.is_some() {
        let end = text.len();
        entry.object.mark(partial!("it ends at offset {end:#x} with no metadata, so it may be cut short"));
    }
    add_code(text, entry, memory)
}

/// Says whether there is any. A compiler writes it last.
fn read_metadata(text: &[u8], entry: &mut Entry, memory: &MemoryBudget) -> Result<bool, Fault> {
    let mut position = 0;
    while let Some(at) = memmem::find(&text[position..], METADATA_START) {
        let start = position + at + METADATA_START.len();
        let length = memmem::find(&text[start..], METADATA_END);
        position = start + length.ok_or_else(|| malformed!("the metadata at offset {start:#x} is cut short"))?;
        let tree = Tree::from_yaml(text[start..position].trim_ascii_end(), start as u64, memory)?;
        let place: &dyn Fn(Span) -> Place = &Place::outside_sections;
        let mut reader = Reader {
            place,
            memory,
            kernels: &mut entry.kernels,
            object: &mut entry.object,
            argument_lists: Default::default(),
        };
        reader.read(tree.root()?);
    }
    Ok(position > 0)
}

/// Points each kernel at its code, and adds those that have no metadata, as in a dump.
fn add_code(text: &[u8], entry: &mut Entry, memory: &MemoryBudget) -> Result<(), Fault> {
    // Any line may be a function.
    for piece in text.chunks(64 << 10) {
        let ends = b"\n\r".map(|end| memchr::memchr_iter(end, piece).count());
        memory.charge::<OutlinedFunction<'_>>(ends.iter().sum(), "lines")?;
    }
    let described: HashMap<Name, usize> = entry.kernels.iter().map(|kernel| kernel.name.clone()).zip(0..).collect();
    for OutlinedFunction { name, is_kernel, extent } in outline(text).functions {
        let (name, lines) = (Name::from_bytes(name), whole_lines(text, extent));
        let place = Place::outside_sections(Span::between(lines.start as u64, lines.end as u64));
        match described.get(&name) {
            Some(&index) => entry.kernels[index].place = place,
            None if is_kernel => {
                memory.charge::<Kernel>(1, "kernels")?;
                let limitations = vec!["the text has no metadata for it, and so no figures".into()];
                entry.kernels.push(Kernel { name, place, limitations, ..Kernel::default() });
            }
            None => {}
        }
    }
    Ok(())
}
