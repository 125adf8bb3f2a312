//! Reads the text of a table, which `docs/sass.md` describes.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::File;
use crate::form::{Choice, Field, Form, Item, Pattern};
use crate::hole::{Bits, Hole};
use crate::script::{Script, Tables};
use crate::word::GUARD;

/// The guard `@PT`, which is not printed.
const ALWAYS: u128 = 7 << 12;

/// The slots that the choices of a form fill: each with its name, the field that picks its text, and its texts.
type Slots<'a> = Vec<(&'a str, Field, Vec<Box<str>>)>;

/// The forms of `target`, or the first paragraph that is none.
pub fn forms(table: &str, target: u16) -> Result<Vec<Form>, &str> {
    let is_wanted = |paragraph: &&str| {
        let targets = paragraph.lines().nth(1).and_then(|line| line.strip_prefix("  on "));
        targets.is_none_or(|targets| targets.split(' ').any(|one| one.parse() == Ok(target)))
    };
    let paragraphs = table.split_terminator("\n\n").filter(|paragraph| !paragraph.starts_with('#'));
    let mut tables = Tables::default();
    paragraphs.filter(is_wanted).map(|paragraph| form(paragraph, &mut tables).ok_or(paragraph)).collect()
}

fn form(paragraph: &str, tables: &mut Tables) -> Option<Form> {
    let mut lines = paragraph.lines();
    let (word, text) = lines.next()?.split_once(' ')?;
    let (guard, text) = match text.split_once(' ') {
        Some(("@P", text)) => (Some(File::Predicate), text),
        Some(("@UP", text)) => (Some(File::UniformPredicate), text),
        _ => (None, text),
    };
    let (mnemonic, text) = text.split_at(text.find(['.', ' ', '<']).unwrap_or(text.len()));
    let (mut explained, mut slots) = (if guard.is_some() { GUARD } else { 0 }, Slots::new());
    let (mut excluded, mut same, mut choices) = (Vec::new(), Vec::new(), Vec::new());
    for line in lines {
        let mut words = line.trim_start().split(' ');
        match words.next()? {
            "on" => {}
            "ignore" => explained |= Bits::parse(words.next()?)?.mask(),
            "same" => {
                let (one, other) = (Bits::parse(words.next()?)?, Bits::parse(words.next()?)?);
                explained |= other.mask();
                same.push((one, other));
            }
            "not" => {
                let bits = Bits::parse(words.next()?)?;
                for value in words {
                    excluded.push(Pattern { mask: bits.mask(), value: bits.place(hex(value)?) });
                }
            }
            bits => {
                let bits = Bits::parse(bits)?;
                explained |= bits.mask();
                add_choice(&bits, words, &mut choices, &mut slots)?;
            }
        }
    }
    let items = items(text, slots)?;
    for item in &items {
        if let Item::Hole(hole) = item {
            explained |= hole.bits.mask();
        }
    }
    let fixed = Pattern { mask: !explained, value: (hex(word)? | ALWAYS) & !explained };
    let (script, reads_constant) =
        (Script::new(mnemonic, &items, tables), text.contains("][<") && !text.contains("desc["));
    Some(Form { mnemonic: mnemonic.into(), guard, fixed, excluded, same, choices, items, script, reads_constant })
}

fn hex(digits: &str) -> Option<u128> {
    u128::from_str_radix(digits, 16).ok()
}

/// From the names of its slots, and then `VALUE=TEXT;TEXT` for each row.
fn add_choice<'a>(
    bits: &Bits,
    mut words: impl Iterator<Item = &'a str>,
    choices: &mut Vec<Choice>,
    slots: &mut Slots<'a>,
) -> Option<()> {
    let (own, mut values) = (slots.len(), Vec::new());
    slots.extend(words.next()?.split(';').map(|name| (name, Field::default(), Vec::new())));
    for row in words {
        let (value, texts) = row.split_once('=')?;
        let mut texts = texts.split(';');
        values.push(bits.place(hex(value)?));
        for (.., slot) in &mut slots[own..] {
            slot.push(texts.next()?.into());
        }
    }
    let width = |values: &[u128]| values.len().next_power_of_two().ilog2() as u8;
    let is_complete = values.len().checked_ilog2() == Some(bits.mask().count_ones());
    let field = match bits.field().filter(|_| is_complete) {
        Some(field) => field,
        None => {
            let first = choices.last().map_or(0, |last| last.first + width(&last.values));
            let field = Field::new(128 + first, width(&values)).filter(|_| values.is_sorted())?;
            choices.push(Choice { mask: bits.mask(), values, first });
            field
        }
    };
    slots[own..].iter_mut().for_each(|slot| slot.1 = field);
    Some(())
}

fn items(text: &str, mut slots: Slots<'_>) -> Option<Vec<Item>> {
    let mut items = Vec::new();
    for (index, part) in text.split(['<', '>']).enumerate().filter(|(_, part)| !part.is_empty()) {
        items.push(if index % 2 == 0 {
            Item::Text(part.into())
        } else if let Some(found) = slots.iter().position(|(name, ..)| *name == part) {
            let (_, field, texts) = slots.swap_remove(found);
            Item::Slot { field, texts }
        } else {
            Item::Hole(Hole::parse(part)?)
        });
    }
    Some(items)
}
