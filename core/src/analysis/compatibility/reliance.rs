//! Which parts of a build each card relies on: rough, and quick enough to weigh thousands of cuts.

use super::library::{Image, UnitUse, libraries};
use super::rules::{self, Fit};
use super::without::cards;
use crate::analysis::cards::{Card, Gpu};
use crate::base::prelude::*;
use crate::report::{Entry, Report, Selection};

/// A bit for each.
pub type Parts = u64;

/// Stands for the images that are in no part, and so always stay.
const STAYING: Parts = 1 << Reliance::MOST_PARTS;
const FUTURE_CARD: Gpu = Gpu::Nvidia(990);

/// For each different unit, the parts that give a card code of its own, any machine code, and any code.
type Needs = Vec<[Parts; 3]>;

pub struct Reliance {
    cards: Vec<(Card, Needs)>,
    future: Needs,
}

/// How many cards lose all code, machine code, and their own code, in some unit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Harm([u64; 3]);

impl Harm {
    pub fn weight(self) -> u64 {
        self.0.into_iter().fold(0, |sum, count| 8 * sum + count)
    }
}

/// The worst that the card loses, as an index of [`Harm`].
fn loss(needs: &Needs, dropped: Parts) -> Option<usize> {
    let is_lost = |parts: Parts| parts != 0 && parts & !dropped == 0;
    (0..3).find(|level| needs.iter().any(|unit| is_lost(unit[2 - level])))
}

impl Reliance {
    pub const MOST_PARTS: usize = 63;

    pub fn of(report: &Report, part_of: &dyn Fn(&Entry) -> Option<usize>) -> Self {
        let libraries = libraries(report, &Selection::default());
        let needs = |gpu: &Gpu| {
            let of_unit = |images: &[Image<'_>]| {
                let fitting =
                    images.iter().filter_map(|image| Some((rules::fit(image.entry, gpu, None)?, image.entry)));
                fitting.fold([0; 3], |parts, (fit, entry)| {
                    let bit = part_of(entry).map_or(STAYING, |part| 1 << part);
                    core::array::from_fn(|level| {
                        parts[level] | if fit <= [Fit::Exact, Fit::Compatible, Fit::Compiled][level] { bit } else { 0 }
                    })
                })
            };
            let mut needs = Needs::new();
            for library in &libraries {
                let (relocatable, loaded): (Vec<_>, Vec<_>) =
                    library.units.iter().partition(|unit| unit.used_as == UnitUse::Relocatable);
                let relinked = relocatable.iter().fold(0, |parts, unit| parts | of_unit(&unit.images)[2]);
                for unit in loaded.into_iter().filter(|unit| unit.has_kernels != Some(false)) {
                    let [own, native, any] = of_unit(&unit.images);
                    needs.push([own, native, any | if unit.used_as == UnitUse::DeviceLinked { relinked } else { 0 }]);
                }
            }
            distinct(needs)
        };
        let targets = report.entries.iter().filter_map(|entry| entry.target.as_ref()).collect();
        let cards = cards(&targets).into_iter().map(|card| (needs(&card.gpu), card)).map(|(needs, card)| (card, needs));
        Self { cards: cards.collect(), future: needs(&FUTURE_CARD) }
    }

    pub fn harm(&self, dropped: Parts) -> Harm {
        let (mut harm, all) = (Harm::default(), self.cards.iter().map(|(_, needs)| needs).chain([&self.future]));
        all.filter_map(|needs| loss(needs, dropped)).for_each(|level| harm.0[level] += 1);
        harm
    }

    /// The cards that lose their own machine code, and keep some that fits them.
    pub fn on_older_code(&self, dropped: Parts) -> impl Iterator<Item = &Card> {
        self.cards.iter().filter(move |(_, needs)| loss(needs, dropped) == Some(2)).map(|(card, _)| card)
    }

    pub fn loses_future_cards(&self, dropped: Parts) -> bool {
        loss(&self.future, dropped).is_some()
    }
}
