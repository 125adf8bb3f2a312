//! Judges each library again without some targets.

use alloc::collections::BTreeSet;

use super::Verdict;
use super::judge::{Judgement, Service};
use super::library::libraries;
use crate::analysis::cards::Card;
use crate::base::prelude::*;
use crate::base::target::{Target, Vendor};
use crate::report::{Entry, Report, Selection};

/// A card for which fewer units would have machine code, or any code.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LostCard {
    pub gpu: String,
    pub target: String,
    /// Afterwards, in the library that fares worst of those that lose code. It is `none` only if no library has any left.
    pub verdict: Verdict,
    /// False if it loses only code that it would have compiled at load.
    pub loses_native_code: bool,
}

impl LostCard {
    /// `T4 (sm_75)`.
    pub fn title(&self) -> String {
        if self.gpu == self.target { self.gpu.clone() } else { format!("{} ({})", self.gpu, self.target) }
    }
}

/// How many units have machine code, and how many have any.
fn served_units(judgement: &Judgement<'_, '_>) -> [usize; 2] {
    [Service::is_native, Service::is_served].map(|holds| judgement.units.iter().filter(|(_, one)| holds(*one)).count())
}

/// The generations, and any other processor that a dropped target names.
pub(super) fn cards(dropped: &BTreeSet<&Target>) -> Vec<Card> {
    const MOST_NAMED: usize = 64;
    let mut cards: Vec<Card> =
        [Vendor::Nvidia, Vendor::Amd, Vendor::Ascend].into_iter().flat_map(Card::generations).collect();
    let processor = |target: &&Target| Card::parse(target.to_string().split(':').next()?).ok();
    for card in dropped.iter().take(MOST_NAMED).filter_map(processor) {
        if cards.iter().all(|known| known.gpu != card.gpu) {
            cards.push(card);
        }
    }
    cards
}

pub fn cards_that_lose(report: &Report, is_dropped: &dyn Fn(&Entry) -> bool) -> Vec<LostCard> {
    let [before, mut after] = [(); 2].map(|()| libraries(report, &Selection::default()));
    for unit in after.iter_mut().flat_map(|library| &mut library.units) {
        unit.images.retain(|image| !is_dropped(image.entry));
    }
    let lost = |card: Card| {
        let (mut worst, mut loses_native_code, mut has_some_left) = (None, false, false);
        for pair in before.iter().zip(&after).filter(|(library, _)| library.is_for(card.gpu.vendor())) {
            let [before, after] = [pair.0, pair.1].map(|library| Judgement::of(library, &card.gpu, None));
            let ([native, served], [native_left, served_left]) = (served_units(&before), served_units(&after));
            if before.verdict != Verdict::None && (native_left < native || served_left < served) {
                worst = worst.max(Some(after.verdict));
                loses_native_code |= native_left < native;
            }
            has_some_left |= after.verdict <= Verdict::Partial;
        }
        let verdict = if worst? == Verdict::None && has_some_left { Verdict::Partial } else { worst? };
        Some(LostCard { target: card.gpu.to_string(), gpu: card.name, verdict, loses_native_code })
    };
    let dropped = report.entries.iter().filter(|entry| is_dropped(entry)).filter_map(|entry| entry.target.as_ref());
    cards(&dropped.collect()).into_iter().filter_map(lost).collect()
}
