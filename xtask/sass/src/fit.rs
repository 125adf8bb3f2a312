//! Sorts a family's samples into forms, and fits each.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use fatlens_sass::fitting::GUARD;
use fatlens_sass::{File, Word};
use hashbrown::HashMap;

use crate::choices::{self, Order, Rows};
use crate::form::Form;
use crate::holes::{self, Fitted, Unexplained};
use crate::listing::Sample;
use crate::places::Run;
use crate::text::{Bone, Text, is_in_brackets};

pub struct Example<'a> {
    pub sample: Sample<'a>,
    /// As [`Word::printed`] gives it.
    pub word: Word,
    pub text: Text<'a>,
}

/// What all forms of an operation have in common.
#[derive(Default)]
pub struct Habits<'a> {
    order: Order<'a>,
    guard: Option<File>,
    numbers: Vec<Run>,
}

impl<'a> Example<'a> {
    pub fn new(sample: Sample<'a>) -> Self {
        Self { sample, word: sample.word.printed(), text: Text::parse(sample.text) }
    }

    /// How a number is printed can depend on the instruction's type, so each type is a form of its own.
    fn shape(&self) -> (&'a str, &[Bone<'a>], Vec<&'a str>) {
        let Text { mnemonic, bones, .. } = &self.text;
        let is_number = |index| matches!(bones[index], Bone::Integer | Bone::Float) && !is_in_brackets(bones, index);
        (mnemonic, bones, if (0..bones.len()).any(is_number) { self.text.types() } else { Vec::new() })
    }
}

impl<'a> Habits<'a> {
    pub fn new(examples: &[Example<'a>]) -> Self {
        let mut habits = Self { guard: examples.iter().find_map(|example| example.text.guard), ..Self::default() };
        examples.iter().for_each(|example| habits.order.add(&example.text.tokens));
        for group in grouped(examples, |example| (example.word.opcode(), example.shape())) {
            for run in holes::fit(&group, &[]).iter().flatten().filter_map(|bone| bone.field()?.run) {
                match habits.numbers.iter_mut().find(|known| known.joined(run).is_some()) {
                    Some(known) => *known = known.joined(run).unwrap_or(run),
                    None => habits.numbers.push(run),
                }
            }
        }
        habits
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

/// The forms of one opcode, in the order in which they are to be tried.
pub fn forms<'a>(examples: &[&Example<'a>], habits: &Habits<'a>) -> Vec<Form<'a>> {
    let mut forms = Vec::new();
    let mut pending = grouped(examples.iter().copied(), Example::shape);
    while let Some(group) = pending.pop() {
        match holes::fit(&group, &habits.numbers) {
            Ok(bones) => forms.push(form(&group, bones, habits)),
            Err(Unexplained::Derived) => {}
            Err(Unexplained::Varying(index)) => pending.extend(divided(&group, index, habits)),
        }
    }
    let fixed: Vec<(u128, u128)> = forms.iter().map(|form| (!form.explained(), form.word.0)).collect();
    forms.iter_mut().for_each(|form| form.exclude_fixed_values(&fixed));
    forms.sort_by_key(|form| (form.explained().count_ones(), form.word));
    forms
}

/// Examples in which no one field explains the bone at `index`. A modifier may move it, as `.MERGE_C` does. Otherwise
/// each of its values makes a form.
fn divided<'e, 'a>(examples: &[&'e Example<'a>], index: usize, habits: &Habits<'a>) -> Vec<Vec<&'e Example<'a>>> {
    let all = || examples.iter().copied();
    let modifiers: BTreeSet<&str> = all().flat_map(|example| example.text.modifiers()).collect();
    let by_one = |modifier| grouped(all(), |example| example.text.modifiers().any(|own| own == modifier));
    let is_mended = |parts: &Vec<Vec<_>>| parts.iter().all(|part| holes::fit(part, &habits.numbers).is_ok());
    let by_all = || {
        let parts = grouped(all(), |example| example.text.modifiers().collect::<Vec<_>>());
        (parts.len() > 1 && matches!(examples[0].text.bones[index], Bone::Register(_))).then_some(parts)
    };
    let by_value = || grouped(all(), |example| example.text.values[index]);
    modifiers.into_iter().map(by_one).find(is_mended).or_else(by_all).unwrap_or_else(by_value)
}

fn form<'a>(examples: &[&Example<'a>], bones: Vec<Fitted>, habits: &Habits<'a>) -> Form<'a> {
    let fields = || bones.iter().filter_map(Fitted::field);
    let others = !fields().fold(GUARD, |mask, field| mask | field.mask());
    let mut rows = Rows::new();
    for example in examples {
        rows.entry(example.word.0 & others).or_insert_with(|| example.text.tokens.clone());
    }
    let seen = |mask: u128| (mask, examples.iter().map(|example| example.word.0 & mask).collect());
    Form {
        word: Word(examples.iter().map(|example| example.word.0 & others).min().unwrap_or_default()),
        guard: habits.guard,
        mnemonic: examples[0].text.mnemonic,
        seen: fields().map(|field| seen(field.hole.bits.mask())).collect(),
        excluded: BTreeMap::new(),
        factored: choices::factor(rows, &habits.order),
        kinds: examples[0].text.bones.clone(),
        bones,
    }
}
