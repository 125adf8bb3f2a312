//! Finds the form of a word.

use alloc::vec::Vec;

use crate::family::{Family, renamed};
use crate::form::Form;
use crate::{Decoded, Word, table};

const OPCODES: usize = 1 << 13;

/// Reads the code of one target. Making it unpacks a table, so keep it.
pub struct Decoder {
    /// By opcode, and those of one opcode in the order in which they are tried.
    forms: Vec<Form>,
    /// Where each opcode's forms start.
    starts: Vec<u32>,
}

impl Decoder {
    /// `target` is 90 for both sm_90 and sm_90a.
    pub fn knows(target: u16) -> bool {
        Family::of(renamed(target)).is_some()
    }

    pub fn new(target: u16) -> Option<Self> {
        let target = renamed(target);
        let table = miniz_oxide::inflate::decompress_to_vec(Family::of(target)?.packed).ok()?;
        Self::from_table(str::from_utf8(&table).ok()?, target).ok()
    }

    /// Fails with the first paragraph that it cannot read.
    #[doc(hidden)]
    pub fn from_table(table: &str, target: u16) -> Result<Self, &str> {
        let opcode = |form: &Form| Word(form.fixed.value).opcode();
        let mut forms = table::forms(table, target)?;
        forms.sort_by_key(opcode);
        let mut starts = Vec::with_capacity(OPCODES + 1);
        for (index, next) in forms.iter().map(|form| opcode(form).into()).chain([OPCODES]).enumerate() {
            starts.resize(next + 1, index as u32);
        }
        Ok(Self { forms, starts })
    }

    #[inline]
    fn forms_of(&self, word: Word) -> &[Form] {
        let opcode = usize::from(word.opcode());
        &self.forms[self.starts[opcode] as usize..self.starts[opcode + 1] as usize]
    }

    /// `address` counts from the start of the function's section.
    #[inline(always)]
    pub fn decode(&self, word: Word, address: u64) -> Option<Decoded<'_>> {
        let word = word.printed();
        for form in self.forms_of(word) {
            if let Some(rows) = form.rows(word) {
                return Some(Decoded { form, rows, word, address });
            }
        }
        None
    }

    /// The mnemonic that all known words with this opcode have. It is what can be said of a word that is not decoded.
    pub fn mnemonic(&self, word: Word) -> Option<&str> {
        let (first, others) = self.forms_of(word).split_first()?;
        others.iter().all(|other| other.mnemonic == first.mnemonic).then_some(&first.mnemonic)
    }

    /// Each that it knows, some more than once.
    pub fn mnemonics(&self) -> impl Iterator<Item = &str> {
        self.forms.iter().map(|form| &*form.mnemonic)
    }
}
