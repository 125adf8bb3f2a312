//! Finds where instructions are. A compiler repeats itself, so most need not be decoded.

use alloc::vec;
use alloc::vec::Vec;

use fatlens_isa::{Code, Skimmed};

use super::MachineCode;
use crate::Decoded;

const REMEMBERED_BITS: u32 = 14;

/// Known instructions of one word and of two that lead nowhere. An empty place holds 0.
pub(super) struct Plain(Vec<[u64; 2]>);

impl Plain {
    pub fn new() -> Self {
        Self(vec![[0; 2]; 1 << REMEMBERED_BITS])
    }

    fn place(&mut self, bits: u64, size: usize) -> &mut u64 {
        &mut self.0[(bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - REMEMBERED_BITS)) as usize][size / 8]
    }

    /// Of the instruction that `bytes` start with, if it is remembered.
    #[inline]
    fn size(&mut self, bytes: &[u8]) -> Option<usize> {
        let both = u64::from_le_bytes(*bytes.first_chunk()?);
        let is_remembered = |&(bits, size): &(u64, usize)| bits != 0 && *self.place(bits, size) == bits;
        [(both & 0xffff_ffff, 4), (both, 8)].into_iter().find(is_remembered).map(|(_, size)| size)
    }

    fn remember(&mut self, bytes: &[u8]) {
        if let size @ (4 | 8) = bytes.len() {
            let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            *self.place(bits, size) = bits;
        }
    }
}

impl MachineCode {
    pub(super) fn skim_one(&self, function: Code<'_>, plain: &mut Plain) -> Skimmed {
        let (mut words, mut found, mut reads_counter) = (self.words(function), Skimmed::default(), false);
        let is_usual = self.object.other(function.address).is_none();
        loop {
            while let Some(size) = plain.size(words.rest()).filter(|_| is_usual) {
                found.addresses.push(words.skip(size));
            }
            let Some(word) = words.advance() else { return found };
            found.addresses.push(word.address);
            match word.decoded.as_ref().map(Decoded::mnemonic) {
                None => found.unknown += 1,
                Some("s_getpc_b64" | "s_get_pc_i64") => reads_counter = true,
                // It may be a far jump, whose target has to be worked out.
                Some("s_setpc_b64" | "s_set_pc_i64") if reads_counter => return Skimmed::by_opening(self, function),
                // Elsewhere these may be that, or the first half of a longer instruction.
                Some("s_setpc_b64" | "s_set_pc_i64" | "v_mfma_ld_scale_b32") => {}
                Some(name) if name.starts_with("v_wmma_ld_scale") => {}
                Some(name) => match word.branch_target() {
                    Some(target) => found.jump_targets.extend(name.contains("branch").then_some(target)),
                    None if is_usual => plain.remember(word.bytes),
                    None => {}
                },
            }
        }
    }
}
