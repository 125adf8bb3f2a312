//! Sorts a family's samples into forms, and fits each.

use std::collections::BTreeMap;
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

/// What all forms of a mnemonic have in common.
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

pub fn habits<'a>(examples: &[Example<'a>]) -> HashMap<&'a str, Habits<'a>> {
    let mut all = HashMap::<_, Habits<'_>>::new();
    for Example { text, .. } in examples {
        let habits = all.entry(text.mnemonic).or_default();
        habits.order.add(&text.tokens);
        habits.guard = habits.guard.or(text.guard);
    }
    for group in grouped(examples, |example| (example.word.opcode(), example.shape())) {
        let numbers = &mut all.entry(group[0].text.mnemonic).or_default().numbers;
        for run in holes::fit(&group, &[]).iter().flatten().filter_map(|bone| bone.field()?.run) {
            match numbers.iter_mut().find(|known| known.joined(run).is_some()) {
                Some(known) => *known = known.joined(run).unwrap_or(run),
                None => numbers.push(run),
            }
        }
    }
    all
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
pub fn forms<'a>(examples: &[&Example<'a>], habits: &HashMap<&str, Habits<'a>>) -> Vec<Form<'a>> {
    let mut forms = Vec::new();
    let mut pending = grouped(examples.iter().copied(), Example::shape);
    while let Some(group) = pending.pop() {
        let habits = &habits[group[0].text.mnemonic];
        match holes::fit(&group, &habits.numbers) {
            Ok(bones) => forms.push(form(&group, bones, habits)),
            Err(Unexplained::Address) => {}
            Err(Unexplained::Varying(index)) => pending.extend(grouped(group, |example| example.text.values[index])),
        }
    }
    let fixed: Vec<(u128, u128)> = forms.iter().map(|form| (!form.explained(), form.word.0)).collect();
    forms.iter_mut().for_each(|form| form.exclude_fixed_values(&fixed));
    forms.sort_by_key(|form| (form.explained().count_ones(), form.word));
    forms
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
