//! Finds all the forms of a target.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;
use fatlens_amdgpu::tables::Shape;

use crate::form::{self, Form, Sample};
use crate::layout::Layout;
use crate::llvm::Answer;
use crate::modifiers::Known;
use crate::oracle::{Oracle, Pending};
use crate::target::Target;

/// A word that LLVM takes for an instruction, and what it makes of it.
pub type Seed = (u128, Answer);

/// One opcode in one variant.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub layout: &'a Layout,
    pub opcode: u64,
    /// The number of the variant.
    pub rank: usize,
    pub word: u128,
}

impl<'a> Start<'a> {
    pub fn all(layouts: &'a [Layout], target: Target) -> Vec<Self> {
        let starts = layouts.iter().flat_map(|layout| {
            layout.opcodes(target.generation).flat_map(move |(opcode, word)| {
                let start = move |rank: usize| Self { layout, opcode, rank, word: word | layout.variants[rank].value };
                (0..layout.variants.len()).map(start)
            })
        });
        starts.collect()
    }

    pub fn pinned(&self) -> u128 {
        self.layout.variants[self.rank].pinned
    }

    pub fn seed(&self, oracle: &Oracle) -> Result<Option<Seed>, Pending> {
        for filler in &self.layout.fillers {
            let word = self.word | filler & !self.pinned();
            if let Some(answer) = oracle.ask(word)? {
                let is_long_enough = answer.size == 16 || self.pinned() >> (8 * answer.size.min(15)) == 0;
                return Ok(is_long_enough.then(|| (word, answer.clone())));
            }
        }
        Ok(None)
    }
}

/// What has been found out about the targets of one family.
#[derive(Default)]
pub struct Learner {
    forms: HashMap<(usize, Seed), Option<Rc<Form>>>,
    modifiers: Known,
}

impl Learner {
    pub fn learn(&mut self, target: Target) -> Result<Vec<Rc<Form>>> {
        let (layouts, mut oracle) = (Layout::all(target.generation), Oracle::new(target));
        let starts = Start::all(&layouts, target);
        let seeds = oracle.run_until_answered(&starts, |oracle, start| start.seed(oracle))?;
        let seeded: Vec<_> = starts.iter().zip(seeds).filter_map(|(start, seed)| Some((start, seed?))).collect();

        // A variant is studied only if no earlier one covers it, so each opcode takes its variants in turn.
        let opcodes: Vec<_> = seeded
            .chunk_by(|(a, _), (b, _)| a.opcode == b.opcode && a.layout.encoding.name == b.layout.encoding.name)
            .collect();
        let forms = oracle.run_until_answered(&opcodes, |oracle, variants| {
            let mut forms: Vec<Rc<Form>> = Vec::new();
            let is_new = |&&(start, ref seed): &&(&Start, Seed)| !self.forms.contains_key(&(start.rank, seed.clone()));
            let samples: Vec<_> =
                variants.iter().filter(is_new).map(|(start, seed)| Sample::new(oracle, start, seed)).collect();
            let mut samples = samples.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter();
            for (start, seed) in *variants {
                let key = (start.rank, seed.clone());
                if !self.forms.contains_key(&key) {
                    let sample = samples.next().flatten();
                    let form = match sample.filter(|sample| !forms.iter().any(|form| covers(form, sample, target))) {
                        Some(sample) => form::study(oracle, &sample, &mut self.modifiers)?.map(Rc::new),
                        None => None,
                    };
                    self.forms.insert(key.clone(), form);
                }
                forms.extend(self.forms[&key].clone());
            }
            Ok(forms)
        })?;
        Ok(forms.concat())
    }
}

fn covers(form: &Form, sample: &Sample, target: Target) -> bool {
    let shape = Shape::parse(&form.shape, target.generation);
    shape.and_then(|shape| shape.print(&form.mnemonic, sample.word)).is_some_and(|(text, _)| text == sample.answer.text)
}
