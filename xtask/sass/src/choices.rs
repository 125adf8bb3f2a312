//! Divides the bits that are in no hole into groups that decide their own part of the text, so that a new mix of known
//! modifiers can be read.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::{HashMap, HashSet};

use crate::order::Order;
use crate::text::{REUSE, Token};

/// The widest field that is looked for. What is wider stays with the rest.
const MOST_BITS: usize = 6;
/// Before sm_90, a load or a store does not print the uniform register of its descriptor.
const HIDDEN_REGISTERS: [u128; 2] = [0x3f << 32, 0x3f << 64];

/// The tokens that were printed for each value of some bits.
pub type Rows<'a> = BTreeMap<u128, Vec<Token<'a>>>;

pub struct Choice<'a> {
    pub mask: u128,
    pub rows: Rows<'a>,
}

pub struct Factored<'a> {
    pub choices: Vec<Choice<'a>>,
    /// Bits that are a register which is not printed.
    pub hidden: u128,
    /// The text between the bones, in order.
    pub slots: Vec<Slot<'a>>,
}

/// A stretch of a site that one choice fills, with those of its tokens that are listed here.
#[derive(Clone)]
pub struct Slot<'a> {
    pub site: usize,
    pub choice: usize,
    pub texts: BTreeSet<&'a str>,
}

/// The first choice has all that could not be divided.
pub fn factor<'a>(rows: Rows<'a>, order: &Order<'a>) -> Factored<'a> {
    let mut sites = BTreeMap::<usize, BTreeSet<&str>>::new();
    rows.values().flatten().for_each(|token| _ = sites.entry(token.site).or_default().insert(token.text));
    let slots = sites.into_iter().map(|(site, texts)| Slot { site, choice: 0, texts }).collect();
    let mut factored = Factored { choices: vec![Choice::new(rows)], hidden: 0, slots };
    for mask in HIDDEN_REGISTERS {
        factored.hide(mask);
    }
    while candidates(factored.choices[0].mask).into_iter().any(|mask| factored.split(mask, order).is_some()) {}
    factored
}

/// Runs of the bits of `varying`, the short ones first.
fn candidates(varying: u128) -> Vec<u128> {
    let bits: Vec<u128> = (0..128).map(|bit| 1 << bit).filter(|bit| varying & bit != 0).collect();
    let runs = (1..=MOST_BITS).flat_map(|length| bits.windows(length)).map(|run| run.iter().sum());
    runs.filter(|&run| run != varying).collect()
}

impl<'a> Choice<'a> {
    fn new(rows: Rows<'a>) -> Self {
        let first = rows.keys().next().copied().unwrap_or_default();
        let mask = rows.keys().fold(0, |mask, bits| mask | bits ^ first);
        Self { mask, rows: rows.into_iter().map(|(bits, tokens)| (bits & mask, tokens)).collect() }
    }

    /// The tokens that `is_kept`, if the bits of `mask` alone decide them.
    fn project(&self, mask: u128, is_kept: impl Fn(&Token<'a>) -> bool) -> Option<Rows<'a>> {
        let mut rows = Rows::new();
        for (bits, tokens) in &self.rows {
            let kept = || tokens.iter().copied().filter(&is_kept);
            if !rows.entry(bits & mask).or_insert_with(|| kept().collect()).iter().copied().eq(kept()) {
                return None;
            }
        }
        Some(rows)
    }

    /// The tokens that come and go when only bits of `mask` change, if such changes connect all its values. With
    /// less, bits that merely went together would pass for a field.
    fn changed_by(&self, mask: u128) -> Option<BTreeSet<Token<'a>>> {
        let mut firsts = HashMap::new();
        let (mut changed, mut links) = (BTreeSet::new(), BTreeSet::new());
        for (bits, tokens) in &self.rows {
            let (value, first) = *firsts.entry(bits & !mask).or_insert((bits & mask, tokens));
            links.insert((value, bits & mask));
            changed.extend(first.iter().chain(tokens).filter(|token| first.contains(token) != tokens.contains(token)));
        }
        let mut reached: BTreeSet<u128> = links.first().map(|link| link.0).into_iter().collect();
        while let Some(&(one, other)) =
            links.iter().find(|(one, other)| reached.contains(one) != reached.contains(other))
        {
            reached.extend([one, other]);
        }
        links.iter().all(|(one, _)| reached.contains(one)).then_some(changed)
    }

    fn has_one_at_most(&self, tokens: &BTreeSet<Token<'a>>) -> bool {
        self.rows.values().all(|row| row.iter().filter(|token| tokens.contains(token)).count() <= 1)
    }
}

/// Whether no two values have the same text. Bits that leave the text as it is may matter in another mix.
fn is_telling(rows: &Rows<'_>) -> bool {
    rows.values().collect::<HashSet<_>>().len() == rows.len()
}

impl<'a> Factored<'a> {
    /// Adds a `.reuse` at each site, with its bit. It comes after the bar of `|R0|`, and before any other suffix.
    pub fn with_reuse(mut self, reused: &[(usize, u128)]) -> Self {
        for &(site, mask) in reused {
            let own = Slot { site, choice: self.choices.len(), texts: [REUSE].into() };
            self.choices
                .push(Choice { mask, rows: [(0, Vec::new()), (mask, vec![Token { site, text: REUSE }])].into() });
            let bar = self.slots.iter_mut().find_map(|slot| {
                (slot.site == site && slot.texts.remove("|")).then(|| Slot { texts: ["|"].into(), ..slot.clone() })
            });
            let first = self.slots.partition_point(|slot| slot.site < site);
            self.slots.splice(first..first, bar.into_iter().chain([own]));
        }
        self
    }

    fn hide(&mut self, mask: u128) {
        let rest = &self.choices[0];
        let values: HashSet<u128> = rest.rows.keys().map(|bits| bits & mask).collect();
        if let Some(rows) =
            rest.project(!mask, |_| true).filter(|rows| values.len() > 2 && rows.len() < rest.rows.len())
        {
            self.hidden |= mask;
            self.choices[0] = Choice::new(rows);
        }
    }

    /// Makes the bits of `mask` a choice of their own, if all that was seen says that they are one.
    fn split(&mut self, mask: u128, order: &Order<'a>) -> Option<()> {
        let rest = &self.choices[0];
        let tokens = &rest.changed_by(mask)?;
        let own = rest.project(mask, |token| tokens.contains(token)).filter(is_telling)?;
        let others = rest.project(!mask, |token| !tokens.contains(token))?;
        if !has_met_all_lanes(rest, mask, tokens) {
            return None;
        }
        let is_one_run = ((mask >> mask.trailing_zeros()) + 1).is_power_of_two();
        let (mut slots, is_one_field) = (Vec::new(), is_one_run && rest.has_one_at_most(tokens));
        for slot in &self.slots {
            slots.extend(slot.divided(tokens, is_one_field, self.choices.len(), order)?);
        }
        self.slots = slots;
        self.choices[0] = Choice::new(others);
        self.choices.push(Choice { mask, rows: own });
        Some(())
    }
}

/// A lane is spelled by the type: the same bits give `.B1` or `.H1`. So a group of modifiers must have been seen with
/// every lane, and a group of lanes with every modifier.
fn has_met_all_lanes(rest: &Choice<'_>, mask: u128, own: &BTreeSet<Token<'_>>) -> bool {
    let (has_modifier, has_lane) =
        (own.iter().any(|token| token.is_modifier()), own.iter().any(|token| token.is_lane()));
    let matters = |token: &&Token<'_>| {
        !own.contains(*token) && (has_lane && token.is_modifier() || has_modifier && token.is_lane())
    };
    let mut met = HashMap::<u128, BTreeSet<Token<'_>>>::new();
    for (bits, tokens) in &rest.rows {
        met.entry(bits & mask).or_default().extend(tokens.iter().filter(matters));
    }
    met.values().collect::<HashSet<_>>().len() == 1
}

impl<'a> Slot<'a> {
    /// Gives `tokens` a slot of their own, if each of the others is known to come before or after them. Two values of
    /// one field are never printed together, so that fails for a part of a field.
    fn divided(
        &self,
        tokens: &BTreeSet<Token<'a>>,
        is_one_field: bool,
        choice: usize,
        order: &Order<'a>,
    ) -> Option<Vec<Self>> {
        let (own, others): (BTreeSet<&str>, BTreeSet<&str>) =
            self.texts.iter().partition(|&&text| self.choice == 0 && tokens.contains(&Token { site: self.site, text }));
        if own.is_empty() {
            return Some(vec![self.clone()]);
        }
        let precedes = |other| own.iter().filter(|text| order.is_before(other, text)).count();
        let follows = |other| own.iter().filter(|text| order.is_before(text, other)).count();
        let enough = if is_one_field { 1 } else { own.len() };
        let (before, after): (BTreeSet<&str>, BTreeSet<&str>) =
            others.into_iter().partition(|&other| precedes(other) >= enough && follows(other) == 0);
        let is_ordered = after.iter().all(|other| follows(other) >= enough && precedes(other) == 0);
        let parts = [(0, before), (choice, own), (0, after)].into_iter().filter(|(_, texts)| !texts.is_empty());
        is_ordered.then(|| parts.map(|(choice, texts)| Self { site: self.site, choice, texts }).collect())
    }

    pub fn text(&self, tokens: &[Token<'a>]) -> String {
        tokens
            .iter()
            .filter(|token| token.site == self.site && self.texts.contains(token.text))
            .map(|token| token.text)
            .collect()
    }
}
