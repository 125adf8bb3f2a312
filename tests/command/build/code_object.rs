//! A linked AMDGPU code object, V4, with one kernel for each metadata note.

use serde_json::{Value, json};

use super::elf::{Elf, NOTE, PROGBITS, Section, Symbol, SymbolKind};
use super::{padded, zeros};

pub const GFX900: &str = "amdgcn-amd-amdhsa--gfx900";
const DESCRIPTORS_ADDRESS: u64 = 0x1000;
const CODE_ADDRESS: u64 = 0x2000;
const CODE_BYTES: u64 = 256;

pub struct CodeObject {
    pub flags: u32,
    pub notes: Vec<Metadata>,
    /// What follows the notes in their section.
    pub after_notes: Vec<u8>,
}

pub struct Metadata {
    pub kernel: &'static str,
    /// `amdhsa.target`. Null leaves the key out.
    pub target: Value,
}

impl Default for CodeObject {
    fn default() -> Self {
        Self { flags: 0x12c, notes: vec![Metadata::new("kernel", GFX900)], after_notes: Vec::new() }
    }
}

impl CodeObject {
    pub fn with_notes(notes: impl Into<Vec<Metadata>>) -> Self {
        Self { notes: notes.into(), ..Self::default() }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let flags = self.flags;
        let mut elf = Elf { os_abi: 64, abi_version: 2, file_type: 3, machine: 224, flags, ..Elf::default() };
        let notes = self.notes.iter().flat_map(|metadata| note("AMDGPU", 32, metadata.bytes()));
        elf.add(Section::new(".note", NOTE, notes.chain(self.after_notes.clone()).collect()));
        let code = zeros(CODE_BYTES as usize * self.notes.len());
        let text = elf.add(Section { address: CODE_ADDRESS, ..Section::new(".text", PROGBITS, code) });
        let rodata = elf.add(Section { address: DESCRIPTORS_ADDRESS, ..Section::new(".rodata", PROGBITS, Vec::new()) });

        let mut symbols = Vec::new();
        for (index, Metadata { kernel, .. }) in (0..).zip(&self.notes) {
            let (code, descriptor) = (CODE_ADDRESS + CODE_BYTES * index, DESCRIPTORS_ADDRESS + 64 * index);
            elf.section(".rodata").data.extend(bytes![0u32, 0u32, 8u32, 0u32, code - descriptor, zeros(40)]);
            let symbol = |name, kind, section, value, size| Symbol { name, kind, other: 0, section, value, size };
            symbols.push(symbol(kernel.to_string(), SymbolKind::Function, text, code, CODE_BYTES));
            symbols.push(symbol(format!("{kernel}.kd"), SymbolKind::Object, rodata, descriptor, 64));
        }
        elf.add_symbols(&symbols);
        elf.bytes()
    }
}

impl Metadata {
    pub fn new(kernel: &'static str, target: impl Into<Value>) -> Self {
        Self { kernel, target: target.into() }
    }

    fn bytes(&self) -> Vec<u8> {
        let mut map = json!({
            "amdhsa.version": [1, 1],
            "amdhsa.kernels": [{
                ".name": self.kernel,
                ".symbol": format!("{}.kd", self.kernel),
                ".args": [{".offset": 0, ".size": 8, ".value_kind": "global_buffer"}],
                ".kernarg_segment_size": 8,
                ".kernarg_segment_align": 8,
                ".group_segment_fixed_size": 0,
                ".private_segment_fixed_size": 0,
                ".wavefront_size": 64,
                ".sgpr_count": 6,
                ".vgpr_count": 3,
                ".max_flat_workgroup_size": 256,
            }],
        });
        if !self.target.is_null() {
            map["amdhsa.target"] = self.target.clone();
        }
        rmp_serde::to_vec(&map).unwrap()
    }
}

pub fn note(owner: &str, kind: u32, content: Vec<u8>) -> Vec<u8> {
    bytes![owner.len() as u32 + 1, content.len() as u32, kind, padded(bytes![owner, 0u8], 4), padded(content, 4)]
}
