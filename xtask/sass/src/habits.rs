//! What all forms of an operation have in common. It fills the gaps of those that were seldom seen.

use fatlens_sass::File;
use hashbrown::HashMap;

use crate::fit::{Example, grouped};
use crate::holes;
use crate::order::Order;
use crate::places::Run;
use crate::text::Bone;

#[derive(Default)]
pub struct Habits<'a> {
    pub order: Order<'a>,
    pub guard: Option<File>,
    /// The bits that were ever set where all sources are registers.
    pub bits_set: u128,
    /// The unusual places of numbers.
    pub numbers: Vec<Run>,
    /// The hole of a register, or `None` where forms disagree.
    registers: HashMap<Position<'a>, Option<String>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Position<'a> {
    opcode: u16,
    index: usize,
    bones: Vec<Bone<'a>>,
}

impl<'a> Position<'a> {
    /// Predicates are often left out, so what follows one is part of its position.
    fn new(example: &Example<'a>, index: usize) -> Self {
        let bones = &example.text.bones;
        let is_data = matches!(bones[index], Bone::Register(File::General | File::Uniform));
        Self { opcode: example.word.opcode(), index, bones: if is_data { &bones[..=index] } else { bones }.to_vec() }
    }
}

impl<'a> Habits<'a> {
    pub fn new(examples: &[Example<'a>]) -> Self {
        let mut habits = Self { guard: examples.iter().find_map(|example| example.text.guard), ..Self::default() };
        for Example { word, text, .. } in examples {
            habits.order.add(&text.tokens);
            habits.bits_set |= if word.opcode() >> 9 == 1 { word.0 } else { 0 };
        }
        for group in grouped(examples, Example::shape) {
            for (index, field) in holes::sure(&group) {
                if let Some(run) = field.run {
                    habits.add_number(run);
                } else if matches!(group[0].text.bones[index], Bone::Register(_)) {
                    let known =
                        habits.registers.entry(Position::new(group[0], index)).or_insert(Some(field.text.clone()));
                    known.take_if(|known| *known != field.text);
                }
            }
        }
        habits
    }

    fn add_number(&mut self, run: Run) {
        match self.numbers.iter_mut().find_map(|known| Some((known.joined(run)?, known))) {
            Some((joined, known)) => *known = joined,
            None => self.numbers.push(run),
        }
    }

    pub fn register(&self, example: &Example<'a>, index: usize) -> Option<String> {
        self.registers.get(&Position::new(example, index))?.clone()
    }
}
