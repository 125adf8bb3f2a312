//! A form's text as a row of steps that are nearly all alike: some bits pick a text from a table. Printing then hardly
//! branches.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem::take;

use crate::Word;
use crate::form::{Field, Item, Sources};
use crate::hole::{Hole, Reading};
use crate::text::{Short, Writer};

/// Wider holes are printed digit by digit.
const MOST_TABLED_BITS: u8 = 8;
/// Longer text before a hole gets a step of its own, or there would be a table for each mnemonic.
const MOST_JOINED: usize = 2;

#[derive(Default)]
pub struct Script(Vec<Step>);

enum Step {
    Pick(Field, Arc<[Short]>),
    Number(Hole),
}

/// Holes that are read alike, and follow the same text, share their table.
#[derive(Default)]
pub struct Tables(BTreeMap<(Reading, Vec<u8>), Arc<[Short]>>);

impl Tables {
    fn of(&mut self, reading: Reading, before: Vec<u8>) -> Arc<[Short]> {
        let fill = |(_, before): &(Reading, Vec<u8>)| {
            let mut text = before.clone();
            let spell = |bits| {
                text.truncate(before.len());
                reading.value(bits, 0).write(&mut text);
                Short::new(&text)
            };
            (0..1 << reading.width).map(spell).collect()
        };
        self.0.entry((reading, before)).or_insert_with_key(fill).clone()
    }
}

impl Script {
    pub fn new(mnemonic: &str, items: &[Item], tables: &mut Tables) -> Self {
        let (mut script, mut before) = (Self(Vec::with_capacity(items.len())), Vec::from(mnemonic));
        for item in items {
            match item {
                Item::Text(text) => before.extend(text.bytes()),
                Item::Slot { field, texts } => script.add(&mut before, *field, texts),
                Item::Hole(hole) if hole.bits.mask() == 0 => hole.read(Word(0), 0).write(&mut before),
                Item::Hole(hole) => {
                    let field = hole.narrow(MOST_TABLED_BITS);
                    if field.is_none() || before.len() > MOST_JOINED {
                        script.add(&mut before, Field::default(), &[""]);
                    }
                    let pick = |field| Step::Pick(field, tables.of(hole.reading, take(&mut before)));
                    script.0.push(field.map_or_else(|| Step::Number(hole.clone()), pick));
                }
            }
        }
        script.add(&mut before, Field::default(), &[""]);
        script
    }

    /// Adds as many steps as `before` and the longest of `texts` need, and empties `before`.
    fn add(&mut self, before: &mut Vec<u8>, field: Field, texts: &[impl AsRef<str>]) {
        let size = before.len();
        for start in (0..size + texts.iter().map(|text| text.as_ref().len()).max().unwrap_or(0)).step_by(Short::MOST) {
            let part = |text: &_| {
                before.truncate(size);
                before.extend_from_slice(AsRef::<str>::as_ref(text).as_bytes());
                Short::new(before.get(start..).unwrap_or_default())
            };
            self.0.push(Step::Pick(field, texts.iter().map(part).collect()));
        }
        before.clear();
    }

    #[inline(always)]
    pub fn write(&self, word: Word, sources: &Sources, address: u64, text: &mut Writer<'_>) {
        for step in &self.0 {
            match step {
                Step::Pick(field, texts) => text.push_short(&texts[field.read(sources)]),
                Step::Number(hole) => hole.read(word, address).push(text),
            }
        }
    }
}
