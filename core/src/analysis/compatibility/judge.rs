//! Judges a library unit by unit, as a driver chooses. Whatever is not known ends as a doubt, never as a yes.

use super::Verdict;
use super::driver::{Driver, Floor, Support};
use super::library::{Image, Library, Unit, UnitUse};
use super::rules::{self, Fit};
use crate::analysis::cards::Gpu;
use crate::base::kinds::{Consistency, Format, Inspection, ObjectKind};
use crate::base::prelude::*;
use crate::base::target::Gfx;
use crate::report::Entry;

/// How one unit fares.
#[derive(Clone, Copy)]
pub enum Service<'a> {
    By(Image<'a>, Fit),
    /// The driver links it again from the relocatable units.
    Relinked,
    /// An image fits, and needs a newer driver than the one asked about, or than any that knows the card.
    NeedsDriver(Floor),
    /// An image fits, and has yet to be assembled or linked.
    Unfinished(&'a Entry),
    Missing,
    Unknown(&'a Entry, Doubt),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// It is damaged, or of a form that is not read.
    Unread,
    Target,
    /// The drivers that load it are not known.
    Floor,
    /// An inventory cannot tell whether a unit without the card matters.
    Listed,
}

pub struct Judgement<'l, 'a> {
    /// The units that set the verdict.
    pub units: Vec<(&'l Unit<'a>, Service<'a>)>,
    /// Those found by scanning, where they do not.
    pub scanned: Vec<Service<'a>>,
    pub relocatable: Vec<Service<'a>>,
    /// Whether the driver knows the card. It is true where none was named.
    pub driver_has_card: Option<bool>,
    /// Whether the library has kernel files, and none for the card.
    pub lacks_kernel_files: bool,
    /// An AMD setting that the verdict depends on.
    pub setting: Option<Gpu>,
    pub verdict: Verdict,
}

/// One library, on one card with all its settings fixed.
#[derive(Clone, Copy)]
struct Trial<'t, 'a> {
    library: &'t Library<'a>,
    gpu: &'t Gpu,
    branch: Option<u32>,
    /// The newest driver that can be had for the card.
    last_branch: Option<u32>,
}

impl Service<'_> {
    pub fn is_served(self) -> bool {
        matches!(self, Self::By(..) | Self::Relinked)
    }

    pub fn fails(self) -> bool {
        matches!(self, Self::Missing | Self::NeedsDriver(_) | Self::Unfinished(_))
    }

    pub fn is_native(self) -> bool {
        matches!(self, Self::By(_, fit) if fit != Fit::Compiled)
    }

    /// The lowest is what a unit with these images gets. A driver may choose an image in doubt over one that is no
    /// better a fit, but any fit goes before an image that may be for another card.
    fn rank(self, fit: Fit) -> (u8, Fit, u32) {
        match self {
            Self::Unknown(_, Doubt::Target) => (0, Fit::Compiled, 0),
            Self::Unknown(_, Doubt::Unread) => (0, fit, 0),
            Self::By(..) | Self::Relinked => (0, fit, 1),
            Self::Unknown(..) => (1, fit, 0),
            Self::NeedsDriver(floor) => (2, Fit::Exact, floor.branch),
            Self::Unfinished(_) | Self::Missing => (3, fit, 0),
        }
    }
}

impl<'a> Trial<'_, 'a> {
    fn unit(self, unit: &Unit<'a>) -> Service<'a> {
        let fitting =
            unit.images.iter().filter_map(|image| Some((image, rules::fit(image.entry, self.gpu, self.branch)?)));
        let tried = fitting
            .map(|(image, fit)| (self.image(image, fit), fit, self.library.floor_of(image).map(|floor| floor.branch)));
        let best = tried.min_by_key(|&(service, fit, floor)| (service.rank(fit), floor.unwrap_or(u32::MAX)));
        // A unit that is cut off in its last image may have had more.
        let cut = unit.images.last().filter(|image| image.entry.object.inspection == Inspection::Malformed);
        match (best.map_or(Service::Missing, |(service, ..)| service), cut) {
            (service, Some(image)) if !service.is_native() => Service::Unknown(image.entry, Doubt::Unread),
            (service, _) => service,
        }
    }

    fn image(self, image: &Image<'a>, fit: Fit) -> Service<'a> {
        let (entry, object) = (image.entry, &image.entry.object);
        let is_sound = match object.inspection {
            Inspection::Inventory | Inspection::Complete => true,
            // What fatlens cannot read in text, a compiler may not either.
            Inspection::Partial => object.target_consistency != Consistency::Conflict && object.kind != ObjectKind::Ptx,
            // The runtime compiles bitcode too, if it is for `amdgcnspirv`. Any other may be yet to be linked.
            state => state == Inspection::Unsupported && fit == Fit::Compiled && object.kind == ObjectKind::Amdgpu,
        };
        let floor = self.library.floor_of(image);
        let needs_floor = object.kind == ObjectKind::Ptx || (object.kind == ObjectKind::Cubin && self.branch.is_some());
        let is_too_new = |floor: &Floor| self.branch.or(self.last_branch).is_some_and(|branch| floor.branch > branch);
        match floor.filter(is_too_new) {
            _ if fit == Fit::Perhaps => Service::Unknown(entry, Doubt::Target),
            _ if object.format == Some(Format::AmdgpuAssembly) => Service::Unfinished(entry),
            _ if !is_sound => Service::Unknown(entry, Doubt::Unread),
            // Relocatable code is there to be linked.
            _ if object.needs_linking.is_some() && !object.relocatable => Service::Unfinished(entry),
            Some(floor) => Service::NeedsDriver(floor),
            None if needs_floor && floor.is_none() => Service::Unknown(entry, Doubt::Floor),
            None => Service::By(*image, fit),
        }
    }
}

/// The settings that a card may have, the usual one first: xnack off and sramecc on.
fn settings(card: &Gfx) -> [Gfx; 4] {
    let setting = |(xnack, sramecc)| Gfx {
        xnack: card.xnack.or(Some(xnack)),
        sramecc: card.sramecc.or(Some(sramecc)),
        ..card.clone()
    };
    [(false, true), (true, true), (false, false), (true, false)].map(setting)
}

impl<'l, 'a> Judgement<'l, 'a> {
    /// All units run under the same AMD setting. Where only an unusual one would do, the verdict is unknown.
    pub fn of(library: &'l Library<'a>, gpu: &Gpu, driver: Option<Driver>) -> Self {
        let Gpu::Amd(card) = gpu else { return Self::new(library, gpu, driver) };
        let settings = settings(card);
        let mut all = Vec::from(settings.clone().map(|setting| Self::new(library, &Gpu::Amd(setting), None)));
        let verdicts: Vec<Verdict> = all.iter().map(|judgement| judgement.verdict).collect();
        let missing = |index: usize| all[index].units.iter().filter(|(_, one)| matches!(one, Service::Missing)).count();
        // Where nothing runs, the setting that has code tells why.
        let rank =
            |&index: &usize| (verdicts[index], if verdicts[index] == Verdict::None { missing(index) } else { 0 });
        let best = (0..verdicts.len()).min_by_key(rank).unwrap_or(0);
        // The list has xnack in its low bit and sramecc in the next.
        let matters = |bit: usize, setting: Option<bool>| setting.filter(|_| verdicts[best ^ bit] != verdicts[best]);
        let (xnack, sramecc) = (matters(1, settings[best].xnack), matters(2, settings[best].sramecc));
        // Radeon VII and MI50 are both gfx906, and differ in sramecc.
        let is_usual = verdicts[best] == verdicts[0] && (sramecc.is_none() || card.processor != "gfx906");
        Self {
            setting: xnack.or(sramecc).map(|_| Gpu::Amd(Gfx { xnack, sramecc, ..card.clone() })),
            verdict: if is_usual { verdicts[best] } else { Verdict::Unknown },
            ..all.swap_remove(best)
        }
    }

    fn new(library: &'l Library<'a>, gpu: &Gpu, driver: Option<Driver>) -> Self {
        let (support, branch) = match *gpu {
            Gpu::Nvidia(card) => (Some(Support::of(card)), driver.map(|driver| driver.branch_on(card))),
            _ => (None, None),
        };
        let trial = Trial { library, gpu, branch, last_branch: support.and_then(|support| support.last_branch) };
        let of_vendor =
            || library.units.iter().filter(|unit| unit.vendor().is_none_or(|vendor| vendor == gpu.vendor()));
        let (relocatable, loaded): (Vec<_>, Vec<_>) =
            of_vendor().partition(|unit| unit.used_as == UnitUse::Relocatable);
        let relocatable: Vec<_> = relocatable.into_iter().map(|unit| trial.unit(unit)).collect();
        let judge = |&unit: &&'l Unit<'a>| (unit, relink(unit, trial.unit(unit), &relocatable));
        let with_kernels = loaded.iter().filter(|unit| unit.has_kernels != Some(false)).map(judge);
        let (mut scanned, mut units): (Vec<_>, Vec<_>) =
            with_kernels.partition(|(unit, _)| unit.used_as == UnitUse::Scanned);
        if units.is_empty() {
            core::mem::swap(&mut units, &mut scanned);
        }
        // Device functions alone are still code for some cards and not for others.
        if units.is_empty() {
            units.extend(loaded.iter().map(judge));
        }
        doubt_what_was_only_listed(&mut units);

        let mut files = units.iter().filter(|(unit, _)| unit.used_as == UnitUse::KernelFile).peekable();
        let lacks_kernel_files = files.peek().is_some() && files.all(|(_, service)| service.fails());
        let driver_has_card = support.zip(branch).map_or(Some(true), |(support, branch)| support.has(branch));
        let any = |holds: fn(Service<'a>) -> bool| units.iter().any(|&(_, service)| holds(service));
        let verdict = match (any(Service::is_served), any(Service::fails)) {
            _ if driver_has_card == Some(false) => Verdict::None,
            _ if !library.gaps.is_empty() => Verdict::Unknown,
            _ if lacks_kernel_files => Verdict::None,
            (true, _) if driver_has_card.is_none() => Verdict::Unknown,
            (true, true) => Verdict::Partial,
            _ if any(|service| matches!(service, Service::Unknown(..))) => Verdict::Unknown,
            (false, _) => Verdict::None,
            _ if any(|service| !service.is_native()) => Verdict::Jit,
            _ => Verdict::Native,
        };
        let scanned = scanned.into_iter().map(|(_, service)| service).collect();
        Self { units, scanned, relocatable, driver_has_card, lacks_kernel_files, setting: None, verdict }
    }

    /// The images that would be loaded.
    pub fn images(&self) -> impl Iterator<Item = (Image<'a>, Fit)> {
        let is_relinked = self.units.iter().any(|(_, service)| matches!(service, Service::Relinked));
        let relinked = self.relocatable.iter().copied().filter(move |_| is_relinked);
        let services = self.units.iter().map(|&(_, service)| service).chain(relinked);
        services.filter_map(|service| if let Service::By(image, fit) = service { Some((image, fit)) } else { None })
    }
}

/// What becomes of a unit that fails by itself, given the library's `relocatable` units.
fn relink<'a>(unit: &Unit<'a>, service: Service<'a>, relocatable: &[Service<'a>]) -> Service<'a> {
    let can_link = !relocatable.is_empty() && relocatable.iter().all(|other| other.is_served());
    let listed = unit.images.first().filter(|image| image.entry.object.inspection == Inspection::Inventory);
    match unit.used_as {
        _ if !service.fails() => service,
        UnitUse::DeviceLinked if can_link => Service::Relinked,
        UnitUse::DeviceLinked if relocatable.iter().any(|other| matches!(other, Service::Missing)) => service,
        UnitUse::DeviceLinked => {
            let blocking = relocatable.iter().copied().filter(|other| !other.is_served());
            blocking.max_by_key(|other| other.fails()).unwrap_or(service)
        }
        // Only the names of its kernels tell whether it is the linked unit. That one has the cubins of its parts.
        UnitUse::Loaded
            if can_link
                && !relocatable.iter().all(|other| other.is_native())
                && let Some(image) = listed =>
        {
            Service::Unknown(image.entry, Doubt::Listed)
        }
        _ => service,
    }
}

/// Where some units are served and some fail, it takes kernels on both sides to call that partial.
fn doubt_what_was_only_listed<'a>(units: &mut [(&Unit<'a>, Service<'a>)]) {
    let side = |holds: fn(Service<'a>) -> bool| {
        units.iter().filter(|(_, service)| holds(*service)).map(|(unit, _)| unit.has_kernels.is_some()).max()
    };
    if let (Some(served), Some(failing)) = (side(Service::is_served), side(Service::fails))
        && !(served && failing)
    {
        for (unit, service) in units.iter_mut().filter(|(_, service)| service.fails()) {
            *service = unit.images.first().map_or(*service, |image| Service::Unknown(image.entry, Doubt::Listed));
        }
    }
}
