//! Textures and surfaces.

use fatlens_isa::Value;

use super::super::syntax::{Brackets, Geometry};
use super::Uses;
use crate::File;

impl Uses<'_> {
    /// Two runs of results, the later channels first, and then one or two runs of arguments.
    pub(super) fn texture(&mut self) -> Option<()> {
        let has = |modifier| self.modifiers.has(modifier);
        let channels = self.channels();
        let results = if has("F16") { [1, 1] } else { [channels.saturating_sub(2), channels.min(2)] };
        let arguments = self.texture_arguments()?;
        self.widen_each(results.into_iter().chain(arguments));
        self.widen_those(2, |one| one.file == Some(File::Uniform));
        Some(())
    }

    /// A mask after the geometry picks them. A query has no geometry, but always a mask.
    fn channels(&self) -> u16 {
        match self.operands.last().map(|last| last.value) {
            Some(Value::Integer(mask)) => (mask & 0xf).count_ones() as u16,
            _ => 4,
        }
    }

    fn texture_arguments(&self) -> Option<[u16; 2]> {
        let (has, mnemonic) = (|modifier| self.modifiers.has(modifier), self.decoded.mnemonic());
        // A gather also names its channel, which may be blue.
        let is_gather = mnemonic == "TLD4";
        let names = self.modifiers.iter().filter(|name| matches!(*name, "R" | "G" | "B" | "A")).count();
        let handle = u16::from(names > usize::from(is_gather));
        if mnemonic == "TXQ" {
            return Some([handle + 1, 1]);
        }
        let geometry = self.written.iter().find_map(|one| one.geometry)?;
        let coordinates = geometry.coordinates();
        if mnemonic == "TXD" {
            // The offsets share a register with the index into an array.
            let offsets = u16::from(has("AOFFI") && !geometry.is_array);
            return Some([handle + coordinates + offsets, 2 * geometry.dimensions]);
        }
        let others = handle + ["LL", "LB", "AOFFI", "DC", "MS"].into_iter().filter(|name| has(name)).count() as u16;
        let all = coordinates + others;
        Some(if has("SCR") { [all.div_ceil(2), all / 2] } else { [coordinates, others] })
    }

    /// The address is a run of coordinates. A handle may follow the data.
    pub(super) fn surface(&mut self) -> Option<()> {
        let geometry = self.modifiers.iter().find_map(Geometry::parse)?;
        self.widen_those(geometry.coordinates(), |one| one.brackets == Brackets::Address);
        if self.modifiers.has("P") {
            let is_channels = |name: &&str| name.bytes().all(|letter| b"RGBA".contains(&letter));
            self.widen_each([self.modifiers.iter().find(is_channels).map_or(4, |name| name.len() as u16)]);
        } else {
            self.bytes = Some(self.modifiers.bytes());
            self.widen_each([self.modifiers.bytes().div_ceil(4)]);
        }
        Some(())
    }
}
