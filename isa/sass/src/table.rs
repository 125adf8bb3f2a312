//! Reads the text of a table, which `docs/sass.md` describes.

use alloc::vec::Vec;

use crate::File;
use crate::form::{Choice, Form, Item, MOST_CHOICES, Pattern};
use crate::hole::{Bits, Hole};
use crate::text::Text;
use crate::word::GUARD;

/// The guard `@PT`, which is not printed.
const ALWAYS: u128 = 7 << 12;

/// The slots that the choices of a form fill: each with its name, its choice and its texts.
type Slots<'a> = Vec<(&'a str, usize, Vec<Text>)>;

/// The forms of `target`, or the first paragraph that is none.
pub fn forms(table: &str, target: u16) -> Result<Vec<Form>, &str> {
    let is_wanted = |paragraph: &&str| {
        let targets = paragraph.lines().nth(1).and_then(|line| line.strip_prefix("  on "));
        targets.is_none_or(|targets| targets.split(' ').any(|one| one.parse() == Ok(target)))
    };
    let paragraphs = table.split_terminator("\n\n").filter(|paragraph| !paragraph.starts_with('#'));
    paragraphs.filter(is_wanted).map(|paragraph| form(paragraph).ok_or(paragraph)).collect()
}

fn form(paragraph: &str) -> Option<Form> {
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
                let choice = choice(&Bits::parse(bits)?, words, choices.len(), &mut slots)?;
                explained |= choice.mask;
                choices.push(choice);
            }
        }
    }
    let items = items(text, slots).filter(|_| choices.len() <= MOST_CHOICES)?;
    for item in &items {
        if let Item::Hole(hole) = item {
            explained |= hole.bits.mask();
        }
    }
    let fixed = Pattern { mask: !explained, value: (hex(word)? | ALWAYS) & !explained };
    Some(Form { mnemonic: mnemonic.into(), guard, fixed, excluded, same, choices, items })
}

fn hex(digits: &str) -> Option<u128> {
    u128::from_str_radix(digits, 16).ok()
}

/// From the names of its slots, and then `VALUE=TEXT;TEXT` for each row.
fn choice<'a>(
    bits: &Bits,
    mut words: impl Iterator<Item = &'a str>,
    index: usize,
    slots: &mut Slots<'a>,
) -> Option<Choice> {
    let (first, mut values) = (slots.len(), Vec::new());
    slots.extend(words.next()?.split(';').map(|name| (name, index, Vec::new())));
    for row in words {
        let (value, texts) = row.split_once('=')?;
        let mut texts = texts.split(';');
        values.push(bits.place(hex(value)?));
        for (.., slot) in &mut slots[first..] {
            slot.push(texts.next()?.into());
        }
    }
    (values.is_sorted() && u16::try_from(values.len()).is_ok()).then(|| Choice { mask: bits.mask(), values })
}

fn items(text: &str, mut slots: Slots<'_>) -> Option<Vec<Item>> {
    let mut items = Vec::new();
    for (index, part) in text.split(['<', '>']).enumerate().filter(|(_, part)| !part.is_empty()) {
        items.push(if index % 2 == 0 {
            Item::Text(part.into())
        } else if let Some(found) = slots.iter().position(|(name, ..)| *name == part) {
            let (_, choice, texts) = slots.swap_remove(found);
            Item::Slot { choice, texts }
        } else {
            Item::Hole(Hole::parse(part)?)
        });
    }
    Some(items)
}
