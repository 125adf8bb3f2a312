//! Finds the literals that are the distance from the program counter to a symbol.

use fatlens_isa::{Code, Reference};

use super::MachineCode;
use crate::{Operand, RegisterFile};

impl MachineCode {
    /// A compiler adds the low half to what `s_getpc_b64` gave, and then the high half.
    pub(super) fn find_references(&self, function: Code<'_>, visit: &mut dyn FnMut(Reference<'_>)) {
        let (mut words, mut counter) = (self.words(function), None);
        while let Some(word) = words.advance() {
            let Some(decoded) = &word.decoded else { continue };
            let &[Operand::Registers { file: RegisterFile::Scalar, first, .. }, ..] = decoded.operands() else {
                continue;
            };
            let (address, size) = (word.address, word.bytes.len());
            let mask = (1u128 << (8 * size.clamp(4, 12))) - (1 << 32);
            match (decoded.mnemonic(), counter, word.bytes.get(4..).and_then(<[u8]>::first_chunk)) {
                ("s_getpc_b64" | "s_get_pc_i64", ..) => counter = Some((first, word.end())),
                ("s_add_u32" | "s_add_co_u32" | "s_add_nc_u64", Some((low, origin)), Some(&literal))
                    if first == low =>
                {
                    let target = origin.wrapping_add_signed(i32::from_le_bytes(literal).into());
                    if target.wrapping_sub(function.address) >= function.bytes.len() as u64 {
                        let (symbol, offset) = self.object.symbol(target).unwrap_or_default();
                        visit(Reference { address, mask, symbol, offset: offset.cast_signed() });
                    }
                    counter = counter.filter(|_| decoded.mnemonic() != "s_add_nc_u64");
                }
                ("s_addc_u32" | "s_add_co_ci_u32", Some((low, _)), _) if first == low + 1 => {
                    visit(Reference { address, mask, symbol: "", offset: 0 });
                    counter = None;
                }
                _ => counter = counter.filter(|&(low, _)| first != low),
            }
        }
    }
}
