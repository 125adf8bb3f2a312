//! The ways to bring a file down to a size, those that cost users least first.

use core::cmp::Reverse;

use super::arch_lists::ArchLists;
use super::costs::Cost;
use super::estimate::{can_compress, zstd};
use super::what_if::{Dropped, Form};
use super::{ByteRole, SizeScope, total};
use crate::analysis::compatibility::{Harm, LostCard, Parts, Reliance, Verdict, cards_that_lose};
use crate::analysis::runtime::ApiFamily;
use crate::base::amount::Amount;
use crate::base::error::Error;
use crate::base::prelude::*;
use crate::base::target::Vendor;
use crate::base::words::{listed, readable_bytes};
use crate::report::Entry;
use crate::source::Inputs;

const WAYS: usize = 4;
/// How many sets of each size the search goes on from. With up to 10 parts, that is all of them.
const BEAM: usize = 256;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// A wheel's packed size, or else the installed size.
    pub bytes: u64,
    pub goal_bytes: u64,
    pub sentence: String,
    pub ways: Vec<Way>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Way {
    /// As `WhatIf::drop` takes them.
    pub drop: Vec<String>,
    pub compress: bool,
    pub bytes_after: u64,
    pub is_estimate: bool,
    pub cards_losing_native_code: Vec<LostCard>,
    #[serde(flatten)]
    pub lists: ArchLists,
    pub sentence: String,
    /// What it costs, and how to build it.
    pub details: Vec<String>,
}

/// What a build can leave out: a target's machine code, or its PTX.
fn part_of(image: &Entry) -> Option<Dropped<'_>> {
    let target = image.target.as_ref()?;
    let form = [Form::MachineCode, Form::Ptx].into_iter().find(|form| form.is_of(image));
    Some(Dropped { target, form: if target.vendor() == Vendor::Nvidia { Some(form?) } else { None } })
}

struct Search<'a> {
    /// Whether a vendor's library is in the package beside its own code. Nobody can rebuild that.
    spares_bundled: bool,
    /// The oldest targets first, each with its bytes.
    parts: Vec<(Dropped<'a>, u64)>,
    reliance: Reliance,
    needed: u64,
}

fn is_bundled(image: &Entry) -> bool {
    image.object.member.as_deref().is_some_and(|path| ApiFamily::of_library(path).is_some())
}

impl Search<'_> {
    fn each(&self, set: Parts) -> impl Iterator<Item = usize> + use<> {
        (0..self.parts.len()).filter(move |part| set >> part & 1 == 1)
    }

    fn saved(&self, set: Parts) -> u64 {
        total(self.each(set).map(|part| self.parts[part].1))
    }

    /// Sets that save enough, and have no part that could stay.
    fn cheapest(&self) -> Vec<Parts> {
        let (mut found, mut open) = (Vec::<(Harm, Parts)>::new(), vec![0]);
        while !open.is_empty() {
            let grown = open.iter().flat_map(|&set: &Parts| self.each(!set).map(move |part| set | 1 << part));
            let mut short = Vec::new();
            for set in distinct(grown) {
                let (saved, harm) = (self.saved(set), self.reliance.harm(set));
                if saved < self.needed {
                    short.push((Reverse(saved / (1 + harm.weight())), set));
                } else if self.each(set).all(|part| saved - self.parts[part].1 < self.needed) {
                    found.push((harm, set));
                }
            }
            short.order();
            open = short.into_iter().take(BEAM).map(|(_, set)| set).collect();
        }
        distinct(found).into_iter().take(WAYS).map(|(_, set)| set).collect()
    }
}

impl<'a> SizeScope<'a> {
    /// `goal` is a size, or a part to take off: `400MB`, `-30%`.
    pub fn fit(self, goal: &str, inputs: &dyn Inputs) -> Result<Fit, Error> {
        let (mut costs, is_wheel) = (self.costs(), self.is_wheel());
        let bytes = total(
            costs.iter().filter_map(|cost| if is_wheel { cost.sizes.stored_bytes } else { cost.sizes.installed_bytes }),
        );
        let goal_bytes = Goal::parse(goal)?.of(bytes);
        let (now, goal) = (
            format!("{} {}", readable_bytes(bytes), if is_wheel { "packed" } else { "installed" }),
            readable_bytes(goal_bytes),
        );
        let Some(needed @ 1..) = bytes.checked_sub(goal_bytes) else {
            return Ok(Fit {
                bytes,
                goal_bytes,
                sentence: format!("At {now}, it is within {goal} already."),
                ways: Vec::new(),
            });
        };
        if is_wheel {
            self.add_packed(&mut costs, inputs)?;
        }
        let search = self.search(&costs, needed);
        let is_estimate = is_wheel || costs.iter().any(|cost| cost.bundle.is_some());
        let mut ways = Vec::from_iter(
            self.by_compressing(&costs, search.spares_bundled, inputs)?
                .filter(|&saved| saved >= needed)
                .map(|saved| Way::compressing(bytes - saved.min(bytes))),
        );
        ways.extend(search.cheapest().into_iter().map(|set| self.way(&search, set, bytes, is_estimate)));
        let sentence = match ways.len() {
            0 => format!(
                "Dropping targets cannot bring {now} to {goal}: without any, it has {}.",
                readable_bytes(bytes.saturating_sub(search.saved(Parts::MAX)))
            ),
            _ => format!("From {now} to {goal}, with the least loss first:"),
        };
        let spared =
            if search.spares_bundled { "The vendors' libraries that it bundles stay as they are. " } else { "" };
        Ok(Fit { bytes, goal_bytes, sentence: [spared, &sentence].concat(), ways })
    }

    fn part_to_cut<'e>(self, image: &'e Entry, spares_bundled: bool) -> Option<Dropped<'e>> {
        part_of(image).filter(|_| {
            self.selection.admits_member(image.object.member.as_deref()) && !(spares_bundled && is_bundled(image))
        })
    }

    fn search(self, costs: &[Cost<'a>], needed: u64) -> Search<'a> {
        let spares_bundled = self.images().any(is_bundled) && !self.images().all(is_bundled);
        let bytes = |cost: &Cost<'_>| cost.sizes.packed_bytes.or(cost.image_bytes()).unwrap_or(0);
        let mut sizes = Vec::from_iter(
            costs.iter().filter_map(|cost| Some((self.part_to_cut(cost.image?, spares_bundled)?, bytes(cost)))),
        );
        sizes.order();
        let summed = |same: &[(Dropped<'a>, u64)]| (same[0].0, total(same.iter().map(|&(_, bytes)| bytes)));
        let mut parts = Vec::from_iter(sizes.chunk_by(|a, b| a.0 == b.0).map(summed));
        parts.order_by(|&(_, bytes)| Reverse(bytes));
        parts.truncate(Reliance::MOST_PARTS);
        // Crumbs would only make variants of one way, unless nothing does without them.
        let sizeable = parts.partition_point(|&(_, bytes)| bytes >= needed / 50);
        if total(parts[..sizeable].iter().map(|&(_, bytes)| bytes)) >= needed {
            parts.truncate(sizeable);
        }
        parts.order();
        let number = |image: &Entry| {
            let part = self.part_to_cut(image, spares_bundled)?;
            parts.binary_search_by(|(other, _)| other.cmp(&part)).ok()
        };
        Search { spares_bundled, reliance: Reliance::of(self.report, &number), parts, needed }
    }

    /// A wheel's deflate has done most of that already.
    fn by_compressing(
        self,
        costs: &[Cost<'a>],
        spares_bundled: bool,
        inputs: &dyn Inputs,
    ) -> Result<Option<u64>, Error> {
        if self.is_wheel() || self.report.is_saved() {
            return Ok(None);
        }
        let plain = costs.iter().filter(|cost| cost.role == ByteRole::Image && cost.bundle.is_none());
        let plain = Vec::from_iter(
            plain
                .filter_map(|cost| cost.image)
                .filter(|image| can_compress(&image.object) && !(spares_bundled && is_bundled(image))),
        );
        let shrinkage = self.shrinkage(plain.clone(), inputs, 0, |bytes| zstd(bytes).len())?;
        let saved =
            |image: &&Entry| image.object.encoded_size.saturating_sub(shrinkage.of(image, image.object.encoded_size));
        Ok(Some(total(plain.iter().map(saved))))
    }

    fn way(self, search: &Search<'a>, set: Parts, bytes: u64, is_estimate: bool) -> Way {
        let dropped = Vec::from_iter(search.each(set).map(|part| search.parts[part].0));
        let is_dropped =
            |image: &Entry| self.part_to_cut(image, search.spares_bundled).is_some_and(|part| dropped.contains(&part));
        let is_whole = |part: &Dropped<'_>| {
            self.images()
                .filter(|image| {
                    image.target.as_ref() == Some(part.target) && !(search.spares_bundled && is_bundled(image))
                })
                .all(is_dropped)
        };
        let mut drop = Vec::from_iter(
            dropped.iter().map(|part| Dropped { form: part.form.filter(|_| !is_whole(part)), ..*part }.name()),
        );
        drop.dedup();

        let (bytes_after, lost) = (bytes.saturating_sub(search.saved(set)), cards_that_lose(self.report, &is_dropped));
        let mut details = Vec::new();
        let mut name = |what: &str, cards: Vec<String>| {
            details.extend((!cards.is_empty()).then(|| format!("{what}: {}.", listed(cards))))
        };
        let with =
            |holds: fn(Verdict) -> bool| lost.iter().filter(|card| holds(card.verdict)).map(LostCard::title).collect();
        name("Stops running on", with(|verdict| verdict == Verdict::None));
        name(
            "Some kernels or libraries stop running on",
            with(|verdict| matches!(verdict, Verdict::Partial | Verdict::Unknown)),
        );
        name("Loses native code, and is compiled when first loaded, on", with(|verdict| verdict <= Verdict::Jit));
        let older = search.reliance.on_older_code(set).filter(|card| lost.iter().all(|other| other.gpu != card.name));
        name("Runs code built for an older card on", older.map(|card| card.name.clone()).collect());
        details.extend(
            search.reliance.loses_future_cards(set).then(|| "No PTX is left for cards that are yet to come.".into()),
        );
        details.extend(details.is_empty().then(|| "No card loses code.".into()));
        let lists = ArchLists::without(
            self.images().filter_map(|image| Some((self.part_to_cut(image, search.spares_bundled)?, image))),
            &dropped,
            &mut details,
        );
        let sentence = format!(
            "Drop {}: {}{}.",
            listed(&drop),
            if is_estimate { "about " } else { "" },
            readable_bytes(bytes_after)
        );
        Way {
            drop,
            compress: false,
            bytes_after,
            is_estimate,
            cards_losing_native_code: lost,
            lists,
            sentence,
            details,
        }
    }
}

impl Way {
    fn compressing(bytes_after: u64) -> Self {
        Self {
            drop: Vec::new(),
            compress: true,
            bytes_after,
            is_estimate: true,
            cards_losing_native_code: Vec::new(),
            lists: ArchLists::default(),
            sentence: format!("Compress the images: about {}.", readable_bytes(bytes_after)),
            details: vec![
                "No card loses code. For nvcc that is -Xfatbin=-compress-all, and for hipcc --offload-compress.".into(),
            ],
        }
    }
}

#[derive(Clone, Copy)]
pub enum Goal {
    AtMost(u64),
    LessBy(Amount),
}

impl Goal {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let goal = match text.trim().strip_prefix('-') {
            Some(cut) => cut.parse().ok().map(Self::LessBy),
            None if let Ok(Amount::Count(bytes)) = text.parse() => Some(Self::AtMost(bytes)),
            None => None,
        };
        goal.ok_or_else(|| Error::bad_option("fit", "give a size such as 400MB, or a cut such as -30% or -50MB"))
    }

    fn of(self, bytes: u64) -> u64 {
        match self {
            Self::AtMost(goal) => goal,
            Self::LessBy(cut) => bytes.saturating_sub(cut.of(bytes)),
        }
    }
}
