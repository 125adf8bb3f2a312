//! A form is an instruction's text with holes for its registers and numbers, and slots for its modifiers.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::hole::{Bits, Hole};
use crate::script::Script;
use crate::{File, Word};

/// The halves of a word, and then the rows that it has in its form's choices, side by side.
pub type Sources = [u64; 3];

/// Some bits of one of the [`Sources`].
#[derive(Clone, Copy, Default)]
pub struct Field {
    source: u8,
    first: u8,
    mask: u16,
}

pub struct Form {
    pub mnemonic: Box<str>,
    /// The kind of predicate that may guard it, if that is known.
    pub guard: Option<File>,
    /// All bits that nothing else explains.
    pub fixed: Pattern,
    /// Values of holes that are, or may be, printed in another way.
    pub excluded: Vec<Pattern>,
    /// Fields that were always equal, so that it is not known which of them is printed.
    pub same: Vec<(Bits, Bits)>,
    /// Without those that have a row for every value, whose slots read the word itself.
    pub choices: Vec<Choice>,
    /// All that follows the mnemonic.
    pub items: Vec<Item>,
    pub script: Script,
    /// Whether it has an operand such as `c[0x0][0x28]`.
    pub reads_constant: bool,
}

#[derive(Clone, Copy)]
pub struct Pattern {
    pub mask: u128,
    pub value: u128,
}

/// Some bits that together give the text of some slots.
pub struct Choice {
    pub mask: u128,
    /// Those that were seen, in ascending order.
    pub values: Vec<u128>,
    /// Where its row is among the rows.
    pub first: u8,
}

pub enum Item {
    Text(Box<str>),
    Hole(Hole),
    /// It has a text for each value of its choice.
    Slot {
        field: Field,
        texts: Vec<Box<str>>,
    },
}

impl Pattern {
    #[inline]
    fn matches(self, word: Word) -> bool {
        word.0 & self.mask == self.value
    }
}

impl Field {
    /// Bits from 128 up are those of the rows. `None` if they are too many, or in two sources.
    pub fn new(first: u8, count: u8) -> Option<Self> {
        (count < 16 && first < 192 && first % 64 + count <= 64).then(|| Self {
            source: first / 64,
            first: first % 64,
            mask: (1 << count) - 1,
        })
    }

    #[inline(always)]
    pub fn read(self, sources: &Sources) -> usize {
        (sources[usize::from(self.source)] >> self.first) as usize & usize::from(self.mask)
    }
}

impl Form {
    /// `None` unless it explains every bit of `word`.
    #[inline(always)]
    pub fn rows(&self, word: Word) -> Option<u64> {
        if !self.fixed.matches(word)
            || self.excluded.iter().any(|pattern| pattern.matches(word))
            || self.same.iter().any(|(one, other)| one.read(word) != other.read(word))
        {
            return None;
        }
        let add = |rows, choice: &Choice| {
            Some(rows | (choice.values.binary_search(&(word.0 & choice.mask)).ok()? as u64) << choice.first)
        };
        self.choices.iter().try_fold(0, add)
    }
}
