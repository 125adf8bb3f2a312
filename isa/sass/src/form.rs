//! A form is an instruction's text with holes for its registers and numbers, and slots for its modifiers.

use alloc::vec::Vec;

use crate::hole::{Bits, Hole};
use crate::text::Text;
use crate::{File, Word};

pub const MOST_CHOICES: usize = 24;

/// The row that a word has in each of its form's choices.
pub type Rows = [u16; MOST_CHOICES];

pub struct Form {
    pub mnemonic: Text,
    /// The kind of predicate that may guard it, if that is known.
    pub guard: Option<File>,
    /// All bits that nothing else explains.
    pub fixed: Pattern,
    /// Values of holes that are, or may be, printed in another way.
    pub excluded: Vec<Pattern>,
    /// Fields that were always equal, so that it is not known which of them is printed.
    pub same: Vec<(Bits, Bits)>,
    pub choices: Vec<Choice>,
    /// All that follows the mnemonic.
    pub items: Vec<Item>,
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
}

pub enum Item {
    Text(Text),
    Hole(Hole),
    /// It has a text for each value of its choice.
    Slot {
        choice: usize,
        texts: Vec<Text>,
    },
}

impl Pattern {
    #[inline]
    fn matches(self, word: Word) -> bool {
        word.0 & self.mask == self.value
    }
}

impl Choice {
    #[inline(always)]
    fn row(&self, word: Word) -> Option<usize> {
        let value = word.0 & self.mask;
        match self.values[..] {
            // Most are one flag.
            [0, set] if set == self.mask && set.is_power_of_two() => Some((value != 0).into()),
            _ => self.values.binary_search(&value).ok(),
        }
    }
}

impl Form {
    /// `None` unless it explains every bit of `word`.
    #[inline]
    pub fn rows(&self, word: Word) -> Option<Rows> {
        if !self.fixed.matches(word)
            || self.excluded.iter().any(|pattern| pattern.matches(word))
            || self.same.iter().any(|(one, other)| one.read(word) != other.read(word))
        {
            return None;
        }
        let mut rows = Rows::default();
        for (row, choice) in rows.iter_mut().zip(&self.choices) {
            *row = choice.row(word)? as u16;
        }
        Some(rows)
    }
}
