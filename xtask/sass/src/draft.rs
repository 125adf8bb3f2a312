//! A form whose holes are fitted, and which may still learn modifiers from the other forms of its operation.

use std::collections::BTreeMap;

use fatlens_sass::fitting::GUARD;
use fatlens_sass::{File, Word};

use crate::choices::{self, Rows};
use crate::fit::Example;
use crate::form::Form;
use crate::habits::Habits;
use crate::holes::Fitted;
use crate::text::{Bone, REUSE, Token, is_in_brackets, is_type};

const MODIFIERS: u128 = 0x7_ffff << 72;

pub struct Draft<'e, 'a> {
    examples: Vec<&'e Example<'a>>,
    bones: Vec<Fitted>,
    /// The bits of the guard, the holes and `reused`.
    taken: u128,
    /// For each register that can be kept for the next instruction, the site of its `.reuse` and its bit.
    reused: Vec<(usize, u128)>,
    rows: Rows<'a>,
}

/// Names a site in a way that holds in other forms too: by the bits of the nearest hole, and the distance to it.
#[derive(Clone, Copy, PartialEq)]
enum Anchor {
    Mnemonic,
    Before(u128, usize),
    After(u128, usize),
}

impl<'e, 'a> Draft<'e, 'a> {
    pub fn new(examples: Vec<&'e Example<'a>>, bones: Vec<Fitted>, habits: &Habits<'_>) -> Self {
        let holds = |&(site, bit): &(usize, u128)| {
            let token = Token { site, text: REUSE };
            examples.iter().all(|example| example.text.tokens.contains(&token) == (example.word.0 & bit != 0))
        };
        let reuse = |(index, bone): (usize, &Fitted)| {
            Some((index + 1, reuse_bit(examples[0], index, bone.field()?.hole.bits.mask(), habits)?))
        };
        let reused: Vec<_> = bones.iter().enumerate().filter_map(reuse).filter(holds).collect();
        let holes = bones.iter().filter_map(Fitted::field).map(|field| field.mask());
        let taken = holes.chain(reused.iter().map(|(_, bit)| *bit)).fold(GUARD, |all, mask| all | mask);
        let is_left = |token: &Token<'_>| token.text != REUSE || reused.iter().all(|&(site, _)| site != token.site);
        let mut rows = Rows::new();
        for Example { word, text, .. } in &examples {
            rows.entry(word.0 & !taken).or_insert_with(|| text.tokens.iter().copied().filter(is_left).collect());
        }
        Self { examples, bones, taken, reused, rows }
    }

    /// What `other` would add to the rows. If both have a row with the same modifiers, they differ only in their
    /// operands, and whatever changes that row there changes it here.
    pub fn rows_from(&self, other: &Self) -> Rows<'a> {
        let modifiers =
            |tokens: &[Token<'a>]| tokens.iter().copied().filter(|token| token.is_modifier()).collect::<Vec<_>>();
        let shared = self.bits_in_common(other);
        let own: BTreeMap<_, _> = self.rows.iter().rev().map(|row| (modifiers(row.1), row)).collect();
        let pairs = other.rows.iter().filter_map(|theirs| Some((*own.get(&modifiers(theirs.1))?, theirs)));
        let pair = pairs.min_by_key(|(ours, theirs)| ((ours.0 ^ theirs.0) & shared).count_ones());
        let Some(((&own_bits, own_tokens), (&their_bits, their_tokens))) =
            pair.filter(|_| self.mnemonic() == other.mnemonic())
        else {
            return Rows::new();
        };

        let at = |tokens: &[Token<'a>], site| -> Vec<_> {
            tokens.iter().filter(|token| token.site == site).map(|token| token.text).collect()
        };
        let lend = |(&bits, tokens): (&u128, &Vec<Token<'a>>)| {
            let change = Some(bits ^ their_bits).filter(|change| change & (own_bits ^ their_bits | !shared) == 0)?;
            let mut lent = own_tokens.clone();
            for site in (0..=other.bones.len()).filter(|&site| at(tokens, site) != at(their_tokens, site)) {
                let own_site =
                    self.site(other.anchor(site)?).filter(|&own| at(own_tokens, own) == at(their_tokens, site))?;
                lent.retain(|token| token.site != own_site);
                lent.extend(at(tokens, site).into_iter().map(|text| Token { site: own_site, text }));
            }
            lent.sort_by_key(|token| token.site);
            let types = |tokens| at(tokens, 0).into_iter().filter(|text| is_type(text));
            (!self.examples[0].has_number() || types(&lent).eq(types(own_tokens)))
                .then(|| (own_bits ^ change, lent.clone()))
        };
        other.rows.iter().filter_map(lend).collect()
    }

    pub fn add(&mut self, rows: Rows<'a>) {
        rows.into_iter().for_each(|(bits, tokens)| _ = self.rows.entry(bits).or_insert(tokens));
    }

    /// Those that mean the same in both. Arithmetic keeps its modifiers in place wherever its operands come from.
    fn bits_in_common(&self, other: &Self) -> u128 {
        let (own, theirs) = (self.examples[0].word, other.examples[0].word);
        let alike = match own.opcode() == theirs.opcode() {
            true => u128::MAX,
            false if is_arithmetic(own) => MODIFIERS,
            false => 0,
        };
        alike & !(self.taken | other.taken)
    }

    fn mnemonic(&self) -> &'a str {
        self.examples[0].text.mnemonic
    }

    fn anchor(&self, site: usize) -> Option<Anchor> {
        let Some(last) = site.checked_sub(1) else { return Some(Anchor::Mnemonic) };
        let hole = |(distance, bone): (usize, &Fitted)| Some((bone.field()?.hole.bits.mask(), distance));
        let (mask, distance);
        let anchor = if matches!(self.examples[0].text.bones[last], Bone::Mark(", " | " ")) {
            (mask, distance) = self.bones[site..].iter().enumerate().find_map(hole)?;
            Anchor::Before(mask, distance)
        } else {
            (mask, distance) = self.bones[..site].iter().rev().enumerate().find_map(hole)?;
            Anchor::After(mask, distance)
        };
        (mask != 0).then_some(anchor)
    }

    fn site(&self, anchor: Anchor) -> Option<usize> {
        let mut sites = (0..=self.bones.len()).filter(|&site| self.anchor(site) == Some(anchor));
        sites.next().filter(|_| sites.next().is_none())
    }

    pub fn finish(self, habits: &Habits<'a>) -> Form<'a> {
        let seen = |mask: u128| (mask, self.examples.iter().map(|example| example.word.0 & mask).collect());
        // With the next bit too, which negates a predicate.
        let masks = self.bones.iter().filter_map(Fitted::field).map(|field| field.hole.bits.mask());
        let seen = masks.flat_map(|mask| [seen(mask), seen(mask | mask << 1)]).collect();
        Form {
            word: Word(self.rows.keys().next().copied().unwrap_or_default()),
            guard: habits.guard,
            mnemonic: self.mnemonic(),
            seen,
            excluded: BTreeMap::new(),
            factored: choices::factor(self.rows, &habits.order).with_reuse(&self.reused),
            kinds: self.examples[0].text.bones.clone(),
            bones: self.bones,
        }
    }
}

fn is_arithmetic(word: Word) -> bool {
    word.opcode() & 0x180 == 0
}

/// The bit that arithmetic usually has for the `.reuse` of the register at `index`, whose bits are `mask`.
fn reuse_bit(example: &Example<'_>, index: usize, mask: u128, habits: &Habits<'_>) -> Option<u128> {
    let (bones, opcode) = (&example.text.bones, example.word.opcode());
    if bones[index] != Bone::Register(File::General) || is_in_brackets(bones, index) || !is_arithmetic(example.word) {
        return None;
    }
    // In forms 2, 3 and 7 the third source is a number, a constant or uniform, and the second has moved to its bits.
    let source = match (mask.trailing_zeros(), opcode >> 9 & 7) {
        (24, _) => 0,
        // An addition has a first and a third source.
        (32, 1) if habits.bits_set >> 123 & 3 == 2 => 2,
        (32, 1) | (64, 2 | 3 | 7) => 1,
        (64, _) => 2,
        _ => return None,
    };
    Some(1 << (122 + source))
}
