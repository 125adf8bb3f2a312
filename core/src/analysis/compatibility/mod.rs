//! Will it run on this GPU? Judged unit by unit, since a driver chooses in each, and never by the union of targets.

mod driver;
mod glimpse;
mod judge;
mod kernel_files;
mod kpack;
mod library;
mod reasons;
mod reliance;
mod rules;
mod variants;
mod without;

use hashbrown::{HashMap, HashSet};

use self::driver::Support;
pub use self::driver::{Driver, Floor, FloorCause, NEWEST_PTX};
use self::judge::{Judgement, Service};
pub use self::library::{Library, libraries};
pub use self::reasons::{Reason, Remedy, Share, Unjudged};
pub use self::reliance::{Harm, Parts, Reliance};
pub use self::variants::{Mark, Variant};
pub use self::without::{LostCard, cards_that_lose};
use super::cards::Gpu;
use crate::base::prelude::*;
use crate::report::Name;

named_enum! {
    /// From best to worst.
    pub enum Verdict { Native, Jit, Partial, Unknown, None }
}

named_enum! {
    /// The worst verdict that passes.
    #[derive(Default)]
    pub enum Requirement {
        Native,
        Jit,
        #[default]
        Partial,
    }
}

impl Verdict {
    pub const ALL: [Self; 5] = [Self::Native, Self::Jit, Self::Partial, Self::None, Self::Unknown];
}

impl Requirement {
    /// Whether one of `verdicts`, or with `by_all` every one, reaches it. With no library, nothing does.
    pub fn is_met(self, verdicts: &[Verdict], by_all: bool) -> bool {
        let worst = match self {
            Self::Native => Verdict::Native,
            Self::Jit => Verdict::Jit,
            Self::Partial => Verdict::Partial,
        };
        let passing = verdicts.iter().filter(|&&verdict| verdict <= worst).count();
        passing > 0 && (!by_all || passing == verdicts.len())
    }
}

/// One library on one GPU.
pub struct Assessment {
    pub verdict: Verdict,
    /// The oldest NVIDIA driver branch that knows the card and loads the code for it.
    pub min_driver: Option<u32>,
    pub reasons: Vec<Reason>,
    /// Those in units that have nothing for this card, whatever the driver.
    pub missing_kernels: Vec<Name>,
}

impl Library<'_> {
    pub fn verdict(&self, gpu: &Gpu, driver: Option<Driver>) -> Verdict {
        Judgement::of(self, gpu, driver).verdict
    }

    pub fn assess(&self, gpu: &Gpu, driver: Option<Driver>) -> Assessment {
        let judgement = Judgement::of(self, gpu, driver);
        let card = if let Gpu::Nvidia(card) = *gpu { Some(card) } else { None };
        let mut reasons =
            reasons::reasons(self, &judgement, gpu, driver.zip(card).map(|(driver, card)| driver.branch_on(card)));
        let floor = card.and_then(|card| self.floor_on(card));
        let is_said = |reason: &Reason| matches!(reason, Reason::DriverTooOld { .. } | Reason::CardNeedsDriver { .. });
        reasons.extend(floor.filter(|_| !reasons.iter().any(is_said)).map(Reason::NeedsDriver));

        let lacking = judgement.units.iter().filter(|(_, service)| matches!(service, Service::Missing));
        let kernels = lacking.flat_map(|(unit, _)| &unit.images).flat_map(|image| &image.entry.kernels);
        let mut seen = HashSet::new();
        let missing_kernels =
            kernels.map(|kernel| &kernel.name).filter(|name| seen.insert(name.identity())).cloned().collect();
        Assessment { verdict: judgement.verdict, min_driver: floor.map(|floor| floor.branch), reasons, missing_kernels }
    }

    fn floor_on(&self, card: u32) -> Option<Floor> {
        let judgement = Judgement::of(self, &Gpu::Nvidia(card), None);
        let floors: Option<Vec<Floor>> = judgement.images().map(|(image, _)| self.floor_of(&image)).collect();
        let of_code = floors?.into_iter().max().filter(|_| judgement.verdict <= Verdict::Partial)?;
        Some(of_code.max(Floor { branch: Support::of(card).first_branch?, cause: FloorCause::Card }))
            .filter(|floor| floor.branch > 0)
    }
}

/// Each of `libraries` that has code of the card's vendor. One that fails names a variant of itself that does not.
pub fn assess_all<'l, 'a>(
    libraries: &'l [Library<'a>],
    gpu: &Gpu,
    driver: Option<Driver>,
) -> Vec<(&'l Library<'a>, Assessment)> {
    let own = libraries.iter().filter(|library| library.is_for(gpu.vendor()));
    let mut all: Vec<_> = own.map(|library| (library, library.assess(gpu, driver))).collect();
    let pattern = |member: &str| Variant::of(member).pattern;
    let mut best: HashMap<String, (Verdict, &Arc<str>)> = HashMap::new();
    for (member, found) in all.iter().filter_map(|(library, found)| Some((library.member.as_ref()?, found))) {
        let known = best.entry(pattern(member)).or_insert((found.verdict, member));
        // Later ones are mostly of a newer toolkit.
        *known = if found.verdict <= known.0 { (found.verdict, member) } else { *known };
    }
    for (library, found) in all.iter_mut().filter(|(_, found)| found.verdict > Verdict::Jit) {
        let sibling = library.member.as_deref().and_then(|member| best.get(&pattern(member)));
        let fitting = sibling.filter(|(verdict, _)| *verdict <= Verdict::Jit);
        found.reasons.extend(fitting.map(|&(verdict, member)| Reason::SiblingFits { member: member.clone(), verdict }));
    }
    all
}
