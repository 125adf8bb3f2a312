//! Loads, stores, atomics and copies.

use fatlens_isa::{Access, Register, RegisterFile, RegisterUse};

use super::super::opcodes::Rule;
use super::super::syntax::{Brackets, Geometry};
use super::Uses;
use crate::File;

const URZ: u16 = 63;

impl Uses<'_> {
    pub(super) fn memory(&mut self, rule: Rule) {
        let bytes = self.modifiers.bytes();
        self.bytes = Some(bytes);
        // 32 bytes are named as two runs of four registers.
        self.widen_data(bytes.div_ceil(4).min(4));
        if rule == Rule::UniformLoad {
            self.widen_those(2, |one| one.brackets == Brackets::Address);
        }
        self.imply_descriptor();
    }

    pub(super) fn async_copy(&mut self) {
        self.bytes = Some(self.modifiers.bytes());
        self.widen_address(0, 1);
        self.imply_descriptor();
    }

    /// The registers of the operand at `position`.
    fn widen_address(&mut self, position: u16, count: u16) {
        for index in 0..self.operands.len() {
            if self.operands[index].position == position {
                self.widen(index, count);
            }
        }
    }

    /// From sm_80 to sm_89, `[R2.64]` has a descriptor as `desc[UR4][R2.64]` has, but the usual one is not printed.
    fn imply_descriptor(&mut self) {
        let has_pair = self.written.iter().any(|one| one.width == Some(2));
        let names_uniform = self.written.iter().any(|one| one.file == Some(File::Uniform));
        if (80..90).contains(&self.target) && has_pair && !names_uniform {
            let place = if matches!(self.decoded.mnemonic(), "LD" | "LDG") { 32 } else { 64 };
            let register = Register::new(RegisterFile::Uniform, self.decoded.word.field(place, 6) as u16, 2);
            if register.first != URZ {
                self.implied.push(RegisterUse { register, access: Access::Read });
            }
        }
    }

    /// A barrier's state has 64 bits.
    pub(super) fn barrier(&mut self) {
        if self.modifiers.has("64") {
            self.widen_data(2);
        } else if self.written.first().is_some_and(|first| first.is_data()) {
            self.widen(0, 2);
        }
    }

    /// A global address is a pair, and so is a shared destination, whose second register is the address of its barrier.
    pub(super) fn bulk(&mut self) {
        // A counter's global address follows the destination.
        self.widen_address(0, if self.modifiers.has("COUNTED") { 4 } else { 2 });
        // So wide a mask of blocks no longer shares a register with the size.
        self.widen_data(if self.modifiers.has("MULTICAST32") { 2 } else { 1 });
        if self.modifiers.iter().nth(1) == Some("G") {
            self.widen_address(1, 2);
        }
    }

    /// The first operand is a run of the address in shared memory, that of the barrier, and the coordinates. The second
    /// is the address of the tensor map.
    pub(super) fn tile(&mut self) -> Option<()> {
        let has_four_rows = self.modifiers.has("GATHER4") || self.modifiers.has("SCATTER4");
        let coordinates = if has_four_rows { 5 } else { self.modifiers.iter().find_map(Geometry::parse)?.dimensions };
        let addresses = match self.decoded.mnemonic() {
            "UTMALDG" => 2,
            "UTMAPF" | "UTMAL2CCTL" => 0,
            _ => 1,
        };
        self.widen_address(0, addresses + coordinates);
        // An address that overrides the map's follows that of the map.
        self.widen_address(1, if self.modifiers.has("TENSOR_GADDR") { 4 } else { 2 });
        if self.modifiers.has("TENSOR_STRIDE_SIZE_MAX256") {
            let masks = u16::from(self.modifiers.iter().any(|modifier| modifier.starts_with("MULTICAST")));
            self.widen_address(0, addresses + coordinates.div_ceil(4));
            self.widen_data(masks + if coordinates > 1 { coordinates } else { 0 });
        }
        Some(())
    }
}
