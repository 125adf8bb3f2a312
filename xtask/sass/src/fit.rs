//! Sorts a family's samples into forms, and fits each.

use std::collections::BTreeSet;
use std::hash::Hash;

use fatlens_sass::Word;
use hashbrown::HashMap;

use crate::draft::Draft;
use crate::form::Form;
use crate::habits::Habits;
use crate::holes::{self, Unexplained};
use crate::listing::Sample;
use crate::text::{Bone, Text, is_in_brackets};

pub struct Example<'a> {
    pub sample: Sample<'a>,
    /// As [`Word::printed`] gives it.
    pub word: Word,
    pub text: Text<'a>,
}

impl<'a> Example<'a> {
    pub fn new(sample: Sample<'a>) -> Self {
        Self { sample, word: sample.word.printed(), text: Text::parse(sample.text) }
    }

    /// Besides those of an address, and the selector of a sparse matrix.
    pub fn has_number(&self) -> bool {
        let bones = &self.text.bones;
        !self.text.mnemonic.ends_with("MMA")
            && (0..bones.len())
                .any(|index| matches!(bones[index], Bone::Integer | Bone::Float) && !is_in_brackets(bones, index))
    }

    /// How a number is printed can depend on the instruction's type, so each type is a form of its own.
    pub fn shape(&self) -> (u16, &'a str, &[Bone<'a>], Vec<&'a str>) {
        let types = if self.has_number() { self.text.types() } else { Vec::new() };
        (self.word.opcode(), self.text.mnemonic, &self.text.bones, types)
    }
}

/// In the order of their first members.
pub fn grouped<'e, 'a, K: Hash + Eq>(
    examples: impl IntoIterator<Item = &'e Example<'a>>,
    key: impl Fn(&'e Example<'a>) -> K,
) -> Vec<Vec<&'e Example<'a>>> {
    let (mut indexes, mut groups) = (HashMap::new(), Vec::<Vec<_>>::new());
    for example in examples {
        let index = *indexes.entry(key(example)).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[index].push(example);
    }
    groups
}

/// The forms of one operation, in the order in which they are to be tried.
pub fn forms<'a>(examples: &[&Example<'a>], habits: &Habits<'a>) -> Vec<Form<'a>> {
    let mut drafts = Vec::new();
    let mut pending = grouped(examples.iter().copied(), Example::shape);
    while let Some(group) = pending.pop() {
        match holes::fit(&group, habits) {
            Ok(bones) => drafts.push(Draft::new(group, bones, habits)),
            Err(Unexplained::Derived) => {}
            Err(Unexplained::Varying(index)) => pending.extend(divided(&group, index, habits)),
        }
    }
    for index in 0..drafts.len() {
        let lent: Vec<_> = drafts.iter().map(|other| drafts[index].rows_from(other)).collect();
        lent.into_iter().for_each(|rows| drafts[index].add(rows));
    }
    let mut forms: Vec<_> = drafts.into_iter().map(|draft| draft.finish(habits)).collect();
    let fixed: Vec<(u128, u128)> = forms.iter().map(|form| (!form.explained(), form.word.0)).collect();
    forms.iter_mut().for_each(|form| form.exclude_fixed_values(&fixed));
    forms.sort_by_key(|form| (form.word.opcode(), form.explained().count_ones(), form.word));
    forms
}

/// Examples in which no one field explains the bone at `index`. A modifier may move it, as `.MERGE_C` does. Otherwise
/// each of its values makes a form.
fn divided<'e, 'a>(examples: &[&'e Example<'a>], index: usize, habits: &Habits<'a>) -> Vec<Vec<&'e Example<'a>>> {
    let all = || examples.iter().copied();
    let modifiers: BTreeSet<&str> = all().flat_map(|example| example.text.modifiers()).collect();
    let by_one = |modifier| grouped(all(), |example| example.text.modifiers().any(|own| own == modifier));
    let is_mended = |parts: &Vec<Vec<_>>| parts.iter().all(|part| holes::fit(part, habits).is_ok());
    let by_all = || {
        let parts = grouped(all(), |example| example.text.modifiers().collect::<Vec<_>>());
        (parts.len() > 1 && matches!(examples[0].text.bones[index], Bone::Register(_))).then_some(parts)
    };
    let by_value = || grouped(all(), |example| example.text.values[index]);
    modifiers.into_iter().map(by_one).find(is_mended).or_else(by_all).unwrap_or_else(by_value)
}
