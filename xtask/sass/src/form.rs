//! A fitted form, and its paragraph in a table.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

use fatlens_sass::fitting::GUARD;
use fatlens_sass::{File, Word};
use hashbrown::{HashMap, HashSet};

use crate::choices::{Factored, Slot};
use crate::holes::Fitted;
use crate::text::{Bone, is_in_brackets};

pub struct Form<'a> {
    /// Its fixed bits.
    pub word: Word,
    pub guard: Option<File>,
    pub mnemonic: &'a str,
    pub kinds: Vec<Bone<'a>>,
    pub bones: Vec<Fitted>,
    /// For the mask of each hole, its values.
    pub seen: HashMap<u128, HashSet<u128>>,
    pub excluded: BTreeMap<u128, BTreeSet<u128>>,
    pub factored: Factored<'a>,
}

impl Form<'_> {
    /// The bits that are not fixed.
    pub fn explained(&self) -> u128 {
        let holes = self.bones.iter().filter_map(Fitted::field).map(|field| field.mask());
        let choices = self.factored.choices.iter().map(|choice| choice.mask);
        holes.chain(choices).fold(GUARD | self.factored.hidden, |all, mask| all | mask)
    }

    /// An operand is often left out when it has its default value. So unless a hole was seen with it, it is not trusted
    /// with a value that another form has `fixed` there, nor with `PT`, nor in an address with zero or `RZ`.
    pub fn exclude_fixed_values(&mut self, fixed: &[(u128, u128)]) {
        let fixed: Vec<_> = fixed.iter().filter(|(_, word)| Word(*word).opcode() == self.word.opcode()).collect();
        for (index, (&kind, bone)) in self.kinds.iter().zip(&self.bones).enumerate() {
            let Some(field) = bone.field().filter(|field| field.mask() != 0) else { continue };
            let mask = field.hole.bits.mask();
            let default = if matches!(kind, Bone::Register(_)) && !field.text.contains('~') { mask } else { 0 };
            let is_suspect = match kind {
                Bone::Register(File::General | File::Uniform) | Bone::Float => is_in_brackets(&self.kinds, index),
                Bone::Integer => mask.count_ones() < 31,
                _ => true,
            };
            let elsewhere = fixed.iter().filter(|(fixed, _)| fixed & mask == mask).map(|(_, value)| value & mask);
            let elsewhere = elsewhere.filter(|&value| value == default || !matches!(kind, Bone::Register(_)));
            let suspects = is_suspect.then_some(default).into_iter().chain(elsewhere);
            for value in suspects.filter(|value| !self.seen[&mask].contains(value)) {
                self.excluded.entry(mask).or_default().insert(value);
            }
            // `!PT` is printed where `PT` is left out.
            let signed = mask | mask << 1;
            let can_be_negated = self.factored.choices.iter().any(|choice| choice.mask & signed != 0);
            let is_predicate = matches!(kind, Bone::Register(File::Predicate | File::UniformPredicate));
            if is_predicate && can_be_negated && !self.seen[&signed].contains(&default) {
                self.excluded.entry(signed).or_default().insert(default);
            }
        }
    }

    /// Its text, if that is the same for every row.
    fn constant_text(&self, slot: &Slot<'_>) -> Option<String> {
        let mut texts = self.factored.choices[slot.choice].rows.values().map(|tokens| slot.text(tokens));
        let first = texts.next()?;
        texts.all(|text| text == first).then_some(first)
    }

    /// Those whose text varies, each with its name.
    fn named_slots(&self) -> impl Iterator<Item = (char, &Slot<'_>)> {
        ('a'..).zip(self.factored.slots.iter().filter(|slot| self.constant_text(slot).is_none()))
    }

    /// `targets` are those that it is for, unless it is for its whole family.
    pub fn paragraph(&self, targets: &[u16]) -> String {
        fmt::from_fn(|out| {
            self.write_heading(out)?;
            if !targets.is_empty() {
                writeln!(out, "  on {}", targets.iter().map(u16::to_string).collect::<Vec<_>>().join(" "))?;
            }
            self.write_rules(out)?;
            writeln!(out)
        })
        .to_string()
    }

    fn write_heading(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let guard = self.guard.map(|file| format!("@{} ", file.prefix())).unwrap_or_default();
        write!(out, "{:032x} {guard}{}", self.word.0 & !self.explained(), self.mnemonic)?;
        let mut names = 'a'..;
        for site in 0..=self.bones.len() {
            for slot in self.factored.slots.iter().filter(|slot| slot.site == site) {
                match self.constant_text(slot) {
                    Some(text) => write!(out, "{text}")?,
                    None => write!(out, "<{}>", names.next().unwrap_or_default())?,
                }
            }
            match self.bones.get(site) {
                Some(Fitted::Literal(text)) => write!(out, "{text}")?,
                Some(Fitted::Hole(field)) => write!(out, "<{}>", field.text)?,
                None => writeln!(out)?,
            }
        }
        Ok(())
    }

    fn write_rules(&self, out: &mut Formatter<'_>) -> fmt::Result {
        if self.factored.hidden != 0 {
            writeln!(out, "  ignore {}", Runs(self.factored.hidden))?;
        }
        let fields = self.bones.iter().filter_map(Fitted::field);
        let twins = fields.flat_map(|field| field.twins.iter().map(|twin| (field.hole.bits.mask(), twin.mask())));
        for (one, other) in twins.collect::<BTreeSet<_>>() {
            writeln!(out, "  same {} {}", Runs(one), Runs(other))?;
        }
        for (&mask, values) in &self.excluded {
            write!(out, "  not {}", Runs(mask))?;
            values.iter().try_for_each(|&value| write!(out, " {:x}", Runs(mask).read(value)))?;
            writeln!(out)?;
        }
        for (index, choice) in self.factored.choices.iter().enumerate().filter(|(_, choice)| choice.mask != 0) {
            let (names, slots): (Vec<String>, Vec<_>) = self
                .named_slots()
                .filter(|(_, slot)| slot.choice == index)
                .map(|(name, slot)| (name.to_string(), slot))
                .unzip();
            write!(out, "  {} {}", Runs(choice.mask), if names.is_empty() { "-".into() } else { names.join(";") })?;
            for (&bits, tokens) in &choice.rows {
                let texts: Vec<String> = slots.iter().map(|slot| slot.text(tokens)).collect();
                write!(out, " {:x}={}", Runs(choice.mask).read(bits), texts.join(";"))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

/// A mask, as a table writes it.
struct Runs(u128);

impl Runs {
    /// The bits of `word` that are in the mask, moved together.
    fn read(&self, word: u128) -> u128 {
        (0..128).rev().filter(|bit| self.0 >> bit & 1 == 1).fold(0, |high, bit| high << 1 | word >> bit & 1)
    }
}

impl Display for Runs {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut rest = self.0;
        while rest != 0 {
            let first = rest.trailing_zeros();
            let count = (rest >> first).trailing_ones().min(64);
            write!(out, "{}{first}", if rest == self.0 { "" } else { "+" })?;
            if count > 1 {
                write!(out, ":{count}")?;
            }
            rest &= !(((1 << count) - 1) << first);
        }
        Ok(())
    }
}
