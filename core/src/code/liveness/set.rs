//! A set of physical registers.

use core::ops::{BitAnd, BitOr, Not};

use fatlens_isa::{Register, RegisterFile};

use crate::base::prelude::*;

/// Each has 256 places in a set.
const FILES: [RegisterFile; 4] =
    [RegisterFile::General, RegisterFile::Accumulator, RegisterFile::Uniform, RegisterFile::Predicate];
const WORDS_PER_FILE: usize = 4;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct RegisterSet([u64; FILES.len() * WORDS_PER_FILE]);

/// The registers that an instruction reads or writes, or that hold a value for a later one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Live {
    /// NVIDIA's `R`, AMD's `v`.
    pub general: u16,
    /// AMD's `a`.
    pub accumulator: u16,
    /// `UR`, `s`.
    pub uniform: u16,
    pub predicate: u16,
}

impl Live {
    /// Those that limit occupancy.
    pub fn per_thread(self) -> u16 {
        self.general + self.accumulator
    }
}

impl RegisterSet {
    pub fn of(registers: impl IntoIterator<Item = Register>) -> Self {
        let mut set = Self::default();
        registers.into_iter().for_each(|register| set.insert(register));
        set
    }

    pub fn insert(&mut self, register: Register) {
        let Some(file) = FILES.iter().position(|&file| file == register.file) else { return };
        for member in register.members().take_while(|&member| member < 256) {
            self.0[file * WORDS_PER_FILE + member as usize / 64] |= 1 << (member % 64);
        }
    }

    /// Each on its own, in order.
    pub fn registers(self) -> impl Iterator<Item = Register> {
        let bits = (0..64 * self.0.len()).filter(move |bit| self.0[bit / 64] >> (bit % 64) & 1 == 1);
        bits.map(|bit| Register::new(FILES[bit / 256], bit as u16 % 256, 1))
    }

    pub fn count(self) -> Live {
        let count = |file: usize| {
            self.0.as_chunks::<WORDS_PER_FILE>().0[file].iter().map(|word| word.count_ones() as u16).sum()
        };
        Live { general: count(0), accumulator: count(1), uniform: count(2), predicate: count(3) }
    }
}

impl BitOr for RegisterSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(core::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl BitAnd for RegisterSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(core::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl Not for RegisterSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
