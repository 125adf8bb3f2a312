//! What a cubin says of its code, besides the words. All names are safe for a terminal.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

#[derive(Default)]
pub struct Cubin {
    pub sections: Vec<Section>,
    pub constants: Vec<Constant>,
}

/// The code of one function. Offsets count from its start.
#[derive(Default)]
pub struct Section {
    pub parameters: Vec<Parameter>,
    pub subroutines: Vec<Subroutine>,
    pub relocations: Vec<Relocation>,
    pub indirect_branches: Vec<IndirectBranch>,
    /// The instructions that spill or refill a register.
    pub spills: Vec<u32>,
    /// All that an attribute points out, for the driver or a debugger.
    pub marked: Vec<u32>,
}

pub struct Parameter {
    pub ordinal: u16,
    /// In constant bank 0.
    pub bytes: Range<u32>,
}

/// A function that the compiler put in the section of its caller.
pub struct Subroutine {
    pub offset: u32,
    pub name: Arc<str>,
}

/// An operand that the linker or the driver fills in.
pub struct Relocation {
    pub offset: u32,
    pub half: Option<Half>,
    pub symbol: Arc<str>,
    pub addend: i64,
    /// The index of the section that starts with the symbol.
    pub section: Option<usize>,
}

/// Of an address.
#[derive(Clone, Copy)]
pub enum Half {
    Low,
    High,
}

pub struct IndirectBranch {
    pub offset: u32,
    pub targets: Vec<u32>,
}

/// A place in a bank that all functions share.
pub struct Constant {
    pub bank: u16,
    pub bytes: Range<u32>,
    pub symbol: Arc<str>,
    /// Whether it holds the address of the symbol, or else is the symbol.
    pub is_address: bool,
}

impl Cubin {
    pub(super) fn sort(&mut self) {
        self.constants.sort_by_key(|constant| (constant.bank, constant.bytes.start));
        for Section { parameters, subroutines, relocations, indirect_branches, spills, marked } in &mut self.sections {
            parameters.sort_by_key(|parameter| parameter.bytes.start);
            subroutines.sort_by_key(|subroutine| subroutine.offset);
            relocations.sort_by_key(|relocation| relocation.offset);
            indirect_branches.sort_by_key(|branch| branch.offset);
            spills.sort_unstable();
            marked.sort_unstable();
        }
    }

    pub(super) fn constant(&self, bank: u16, offset: u32) -> Option<&Constant> {
        let after = self.constants.partition_point(|constant| (constant.bank, constant.bytes.start) <= (bank, offset));
        self.constants[..after].last().filter(|constant| constant.bank == bank && constant.bytes.contains(&offset))
    }
}

#[inline]
fn at<T>(sorted: &[T], offset: u32, offset_of: impl Fn(&T) -> u32) -> Option<&T> {
    sorted.get(sorted.binary_search_by_key(&offset, offset_of).ok()?)
}

impl Section {
    pub(super) fn subroutine(&self, offset: u32) -> Option<&Subroutine> {
        at(&self.subroutines, offset, |subroutine| subroutine.offset)
    }

    pub(super) fn relocation(&self, offset: u32) -> Option<&Relocation> {
        at(&self.relocations, offset, |relocation| relocation.offset)
    }

    pub(super) fn is_spill(&self, offset: u32) -> bool {
        self.spills.binary_search(&offset).is_ok()
    }

    pub(super) fn indirect_targets(&self, offset: u32) -> &[u32] {
        at(&self.indirect_branches, offset, |branch| branch.offset).map_or(&[], |branch| &branch.targets)
    }

    pub(super) fn parameter(&self, offset: u32) -> Option<&Parameter> {
        let after = self.parameters.partition_point(|parameter| parameter.bytes.start <= offset);
        self.parameters[..after].last().filter(|parameter| parameter.bytes.contains(&offset))
    }
}
