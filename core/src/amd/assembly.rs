//! AMDGPU assembly text: clang's `.s`, which has metadata, and llvm-objdump's output, which has none.

use memchr::memmem;

use super::metadata::Reader;
use super::tree::Tree;
use crate::fault::{Read, malformed, partial};
use crate::limits::Limits;
use crate::prelude::*;
use crate::report::{Entry, Place};
use crate::source::Span;

const TARGET: &[u8] = b".amdgcn_target";
const DUMP: &[u8] = b"file format elf64-amdgpu";
const METADATA_START: &[u8] = b".amdgpu_metadata";
const METADATA_END: &[u8] = b".end_amdgpu_metadata";

pub fn recognise(head: &[u8]) -> bool {
    let is_directive =
        |line: &[u8]| [TARGET, b".amdhsa_kernel "].iter().any(|word| line.trim_ascii_start().starts_with(word));
    let text = head.strip_prefix(crate::container::BYTE_ORDER_MARK).unwrap_or(head);
    let mut lines = text.split(|&byte| byte == b'\n');
    !text.contains(&0) && lines.any(|line| is_directive(line) || line.trim_ascii_end().ends_with(DUMP))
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
        let mut reader = Reader { place, limits, kernels: &mut entry.kernels, faults: Vec::new() };
        reader.read(tree.root()?);
        reader.faults.into_iter().for_each(|fault| entry.object.mark(fault));
    }
    if position == 0 {
        return Err(partial!("it is assembly with no `.amdgpu_metadata`, so its kernels have no figures"));
    }
    Ok(())
}
