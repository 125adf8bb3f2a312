//! A word whose every bit is explained.

use alloc::vec::Vec;

use crate::form::{Form, Item, Rows};
use crate::{Value, Word};

#[derive(Clone, Copy)]
pub struct Decoded<'a> {
    pub(crate) form: &'a Form,
    pub(crate) rows: Rows,
    pub(crate) word: Word,
    pub(crate) address: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Guard {
    pub predicate: Value,
    pub is_negated: bool,
}

/// A piece of what follows the mnemonic.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Piece<'a> {
    /// Whole modifiers, names and punctuation, such as `.E.64 `, `, -|` or `SR_TID.X`. It may be empty.
    Text(&'a str),
    Value(Value),
}

impl<'a> Decoded<'a> {
    /// Without modifiers.
    pub fn mnemonic(&self) -> &'a str {
        &self.form.mnemonic
    }

    #[inline]
    pub fn guard(&self) -> Option<Guard> {
        let (file, is_negated) = (self.form.guard?, self.word.field(15, 1) == 1);
        match self.word.field(12, 3) as u8 {
            7 => is_negated.then_some(Guard { predicate: Value::Hardwired(file), is_negated }),
            number => Some(Guard { predicate: Value::Register(file, number), is_negated }),
        }
    }

    #[inline]
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'a>> {
        self.form.items.iter().map(|item| match item {
            Item::Text(text) => Piece::Text(text),
            Item::Hole(hole) => Piece::Value(hole.read(self.word, self.address)),
            Item::Slot { choice, texts } => Piece::Text(&texts[usize::from(self.rows[*choice])]),
        })
    }

    /// The address of code that it names, without the work of reading its other operands.
    pub fn target(&self) -> Option<u64> {
        let Item::Hole(hole) = self.form.items.iter().rfind(|item| matches!(item, Item::Hole(_)))? else { return None };
        let Value::Target(target) = hole.is_target().then(|| hole.read(self.word, self.address))? else { return None };
        target.try_into().ok()
    }

    /// Appends the vendor's text, which is ASCII, up to its semicolon and the spaces before that.
    pub fn write(&self, text: &mut Vec<u8>) {
        if let Some(Guard { predicate, is_negated }) = self.guard() {
            text.extend_from_slice(if is_negated { b"@!" } else { b"@" });
            predicate.write(text);
            text.push(b' ');
        }
        self.form.mnemonic.write(text);
        for item in &self.form.items {
            match item {
                Item::Text(piece) => piece.write(text),
                Item::Hole(hole) => hole.read(self.word, self.address).write(text),
                Item::Slot { choice, texts } => texts[usize::from(self.rows[*choice])].write(text),
            }
        }
        text.pop_if(|last| *last == b' ');
    }
}
