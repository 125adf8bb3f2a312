//! A word whose every bit is explained.

use alloc::vec::Vec;

use crate::form::{Form, Item, Sources};
use crate::text::{Writer, write_with};
use crate::{File, Value, Word};

#[derive(Clone, Copy)]
pub struct Decoded<'a> {
    pub(crate) form: &'a Form,
    pub(crate) rows: u64,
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
            Item::Slot { field, texts } => Piece::Text(&texts[field.read(&self.sources())]),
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
        write_with(text, |text| self.push(text));
        text.pop_if(|last| *last == b' ');
    }

    /// With the space that some floats have after them.
    #[inline(always)]
    pub(crate) fn push(&self, text: &mut Writer<'_>) {
        if let Some(Guard { predicate, is_negated }) = self.guard() {
            let number = if let Value::Register(_, number) = predicate { b'0' + number } else { b'T' };
            text.push_first(b"@!", 1 + usize::from(is_negated));
            text.push_first(b"U", (self.form.guard == Some(File::UniformPredicate)).into());
            text.push(&[b'P', number, b' ']);
        }
        self.form.script.write(self.word, &self.sources(), self.address, text);
    }

    #[inline(always)]
    fn sources(&self) -> Sources {
        [self.word.0 as u64, (self.word.0 >> 64) as u64, self.rows]
    }
}
