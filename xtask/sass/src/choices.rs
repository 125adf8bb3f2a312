//! Divides the bits that are in no hole into groups that decide their own part of the text, so that a new mix of known
//! modifiers can be read.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::{HashMap, HashSet};

use crate::text::Token;

/// The widest field that is looked for. What is wider stays with the rest.
const MOST_BITS: usize = 4;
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

/// Which tokens of a mnemonic were printed before which, side by side or through others.
#[derive(Default)]
pub struct Order<'a>(HashMap<&'a str, HashSet<&'a str>>);

impl<'a> Order<'a> {
    pub fn add(&mut self, tokens: &[Token<'a>]) {
        for pair in tokens.windows(2).filter(|pair| pair[0].site == pair[1].site) {
            self.0.entry(pair[0].text).or_default().insert(pair[1].text);
        }
    }

    fn reaches(&self, from: &str, to: &str) -> bool {
        let (mut seen, mut next) = (HashSet::new(), vec![from]);
        while let Some(one) = next.pop() {
            next.extend(self.0.get(one).into_iter().flatten().filter(|&&later| seen.insert(later)));
        }
        seen.contains(to)
    }

    /// Two values of one field are never printed together, and so have no order.
    fn is_before(&self, one: &str, other: &str) -> bool {
        self.reaches(one, other) && !self.reaches(other, one)
    }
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

    /// The tokens that come and go when only bits of `mask` change, if such changes connect all its values.
    fn changed_by(&self, mask: u128) -> Option<BTreeSet<Token<'a>>> {
        let mut firsts = HashMap::new();
        let (mut changed, mut links) = (BTreeSet::new(), BTreeSet::new());
        for (bits, tokens) in &self.rows {
            let (value, first) = *firsts.entry(bits & !mask).or_insert((bits & mask, tokens));
            links.insert((value, bits & mask));
            let only = |one: &[Token<'a>], other: &[Token<'a>]| -> Vec<_> {
                one.iter().copied().filter(|token| !other.contains(token)).collect()
            };
            changed.extend(only(first, tokens).into_iter().chain(only(tokens, first)));
        }
        let mut reached = BTreeSet::from([links.first()?.0]);
        while let Some(&(one, other)) =
            links.iter().find(|(one, other)| reached.contains(one) != reached.contains(other))
        {
            reached.extend([one, other]);
        }
        links.iter().all(|(one, _)| reached.contains(one)).then_some(changed)
    }
}

impl<'a> Factored<'a> {
    fn hide(&mut self, mask: u128) {
        let rest = &self.choices[0];
        let values: HashSet<u128> = rest.rows.keys().map(|bits| bits & mask).collect();
        if let Some(rows) = rest.project(!mask, |_| true).filter(|_| values.len() > 2) {
            if rest.changed_by(mask).is_some() {
                self.hidden |= mask;
                self.choices[0] = Choice::new(rows);
            }
        }
    }

    /// Makes the bits of `mask` a choice of their own, if all that was seen says that they are one.
    fn split(&mut self, mask: u128, order: &Order<'a>) -> Option<()> {
        let rest = &self.choices[0];
        let tokens = rest.changed_by(mask)?;
        let own = rest.project(mask, |token| tokens.contains(token))?;
        let others = rest.project(!mask, |token| !tokens.contains(token))?;
        // Bits that leave the text as it is may matter in another mix.
        let is_telling = own.values().collect::<HashSet<_>>().len() == own.len();
        if !is_telling || !tokens.iter().all(|token| token.is_flag()) && !has_met_all_suffixes(rest, mask, &tokens) {
            return None;
        }
        let mut slots = Vec::new();
        for slot in &self.slots {
            slots.extend(slot.divided(&tokens, self.choices.len(), order)?);
        }
        self.slots = slots;
        self.choices[0] = Choice::new(others);
        self.choices.push(Choice { mask, rows: own });
        Some(())
    }
}

/// An operand's suffix can be spelled by the type, as `.B1` and `.H1` are. So a group of modifiers must have been seen
/// with every suffix, and a group of suffixes with every modifier.
fn has_met_all_suffixes(rest: &Choice<'_>, mask: u128, own: &BTreeSet<Token<'_>>) -> bool {
    let has_modifier = own.iter().any(|token| token.is_modifier());
    let has_suffix = own.iter().any(|token| !token.is_modifier());
    let matters = |token: &&Token<'_>| {
        !own.contains(*token) && !token.is_flag() && if token.is_modifier() { has_suffix } else { has_modifier }
    };
    let mut met = HashMap::<u128, BTreeSet<Token<'_>>>::new();
    for (bits, tokens) in &rest.rows {
        met.entry(bits & mask).or_default().extend(tokens.iter().filter(matters));
    }
    met.values().collect::<HashSet<_>>().len() == 1
}

impl<'a> Slot<'a> {
    /// Gives `tokens` a slot of their own, if each of the others is known to come before or after them.
    fn divided(&self, tokens: &BTreeSet<Token<'a>>, choice: usize, order: &Order<'a>) -> Option<Vec<Self>> {
        let (own, others): (BTreeSet<&str>, BTreeSet<&str>) =
            self.texts.iter().partition(|&&text| self.choice == 0 && tokens.contains(&Token { site: self.site, text }));
        if own.is_empty() {
            return Some(vec![self.clone()]);
        }
        let (before, after): (BTreeSet<&str>, BTreeSet<&str>) =
            others.into_iter().partition(|other| own.iter().all(|text| order.is_before(other, text)));
        let is_ordered = after.iter().all(|other| own.iter().all(|text| order.is_before(text, other)));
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
