//! Pairs the kernels of two reports by library, target, kind and name, and orders what differs.

use alloc::collections::{BTreeMap, BTreeSet};
use core::cmp::Reverse;

use hashbrown::{HashMap, HashSet};
use strum::VariantArray;

use super::figures::Figures;
use super::members::{self, path_of};
use super::{Change, Compared, Diff, DiffScope, ImageSet, KernelAt, Row, Sides, cards};
use crate::base::kinds::{Inspection, ObjectKind};
use crate::base::prelude::*;
use crate::base::target::Target;
use crate::report::lasting_names::lasting_name;
use crate::report::short_names::without_signature;
use crate::report::{Analysis, Entry, Kernel, Name, NamePattern, Report, passes};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Library<'a> {
    /// By its newer path.
    Paired(&'a str),
    Removed(&'a str),
    Added(&'a str),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SetKey<'a> {
    target: Option<&'a Target>,
    library: Library<'a>,
    kind: ObjectKind,
}

/// The positions of each side's images.
type Sets<'a> = BTreeMap<SetKey<'a>, Sides<Vec<usize>>>;

#[derive(Clone, Copy)]
struct Candidate<'a> {
    at: KernelAt,
    name: &'a str,
}

/// What two kernels must share to pair. The rounds go from the most to the least.
#[derive(Clone, Copy)]
enum Round {
    NameAndCode,
    NameAndFigures,
    Name,
    /// A change of parameters changes a mangled name.
    NameWithoutSignature,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Grew(Reverse<Figures>),
    Removed,
    Shrank,
    Added,
    WithImageSet,
}

impl Diff {
    pub fn new(reports: Sides<&Report>, scope: &DiffScope) -> Self {
        let paths = reports.map(|report| {
            images(report, &|entry| is_compared(entry) && scope.selection.admits_member(entry.object.member.as_deref()))
                .map(|(_, entry)| path_of(entry, report))
                .collect::<BTreeSet<_>>()
        });
        let has_several_members = paths.before.len().max(paths.after.len()) > 1;
        let mut diff = Self { has_several_members, is_narrowed: *scope != DiffScope::default(), ..Self::default() };
        let newer_paths = members::pair(paths);
        let sets =
            image_sets(reports, &newer_paths, &|entry| is_compared(entry) && scope.selection.admits(&entry.object));
        diff.targets_lost = targets_only_before(&sets, false);
        diff.libraries_lost =
            distinct(sets.keys().map(|key| key.library).filter(|library| matches!(library, Library::Removed(_)))).len();
        diff.targets_gained = targets_only_before(&sets, true);
        // Relocatable PTX counts here, since the driver can link a library again from it.
        let ptx = image_sets(reports, &newer_paths, &|entry| {
            entry.object.kind == ObjectKind::Ptx && scope.selection.admits(&entry.object)
        });
        let lost = ptx.iter().filter(|(key, set)| matches!(key.library, Library::Paired(_)) && set.after.is_empty());
        diff.ptx_lost = lost.filter_map(|(key, _)| key.target.cloned()).collect();
        diff.cards_lost = cards::that_stop(reports, &scope.selection);

        let all_names = || reports.before.kernels().chain(reports.after.kernels()).map(|found| &found.kernel.name);
        let patterns = Vec::from_iter(scope.names.iter().map(|name| NamePattern::new(name).among(all_names())));
        let mut names = HashMap::new();
        for name in all_names() {
            names.entry(name).or_insert_with(|| lasting_name(name));
        }
        // A name with a build's hash in it means its partner too.
        let is_named = |(name, _): &(&&Name, &String)| passes(&patterns, |pattern| pattern.admits(name));
        let named: HashSet<&String> = names.iter().filter(is_named).map(|(_, lasting)| lasting).collect();
        let names = names
            .iter()
            .filter(|(_, lasting)| named.contains(lasting))
            .map(|(name, lasting)| (*name, lasting.as_str()))
            .collect();
        for (key, set) in &sets {
            diff.compare_set(reports, key, set.as_ref(), &names);
        }
        let mut ranked: Vec<_> = diff.rows.drain(..).map(|row| (rank(&row, reports), row)).collect();
        ranked.order_with(|(a, a_row), (b, b_row)| (a, a_row.kernels).cmp(&(b, b_row.kernels)));
        diff.rows = ranked.into_iter().map(|(_, row)| row).collect();
        diff
    }

    fn compare_set(
        &mut self,
        reports: Sides<&Report>,
        key: &SetKey<'_>,
        set: Sides<&Vec<usize>>,
        names: &HashMap<&Name, &str>,
    ) {
        let mut left = set.zip(reports).map(|(entries, report)| {
            let candidates = entries.iter().flat_map(|&entry| {
                report.entries[entry].kernel_refs().filter_map(move |found| {
                    Some(Candidate {
                        at: KernelAt { entry, ordinal: found.ordinal },
                        name: names.get(&found.kernel.name)?,
                    })
                })
            });
            candidates.collect::<Vec<_>>()
        });
        let lone = match (set.before.first(), set.after.first()) {
            (Some(&entry), None) => Some((Change::Removed, &reports.before.entries[entry])),
            (None, Some(&entry)) => Some((Change::Added, &reports.after.entries[entry])),
            _ => None,
        };
        self.image_sets.extend(lone.map(|(change, entry)| ImageSet {
            change,
            target: key.target.map(Target::to_string),
            kind: key.kind,
            member: entry.object.member.clone(),
            kernel_count: left.before.len() + left.after.len(),
        }));

        for round in [Round::NameAndCode, Round::NameAndFigures, Round::Name, Round::NameWithoutSignature] {
            for pair in take_pairs(&mut left, reports, round) {
                let row = Row { kernels: pair.map(Some), with_image_set: false };
                let differing: Vec<_> = Compared::differing(row.kernels(reports)).collect();
                let has_other_code = row.has_other_code(reports);
                self.compiled_pairs += usize::from(key.kind.is_machine_code());
                self.code_not_compared += usize::from(has_other_code.is_none());
                self.code_changed += usize::from(has_other_code == Some(true));
                if differing.is_empty() && has_other_code != Some(true) {
                    self.unchanged += 1;
                } else {
                    self.figures.extend(differing);
                    self.rows.push(row);
                }
            }
        }

        // A kernel is not missing from images that nobody asked to read.
        let was_read = set.zip(reports).map(|(entries, report)| {
            let is_selected = |&entry: &usize| report.entries[entry].object.inspection != Inspection::NotSelected;
            report.analysis == Analysis::Kernels && entries.iter().all(is_selected)
        });
        let removed = left.before.iter().filter(|_| was_read.after).map(|old| (Some(old.at), None));
        let added = left.after.iter().filter(|_| was_read.before).map(|new| (None, Some(new.at)));
        let row = |(before, after)| Row { kernels: Sides { before, after }, with_image_set: lone.is_some() };
        self.rows.extend(removed.chain(added).map(row));
    }
}

fn is_compared(entry: &Entry) -> bool {
    entry.object.kind.is_gpu_image() && !entry.is_relocatable_copy
}

fn images<'a>(report: &'a Report, is_wanted: &dyn Fn(&Entry) -> bool) -> impl Iterator<Item = (usize, &'a Entry)> {
    report.entries.iter().enumerate().filter(move |(_, entry)| is_wanted(entry))
}

fn image_sets<'a>(
    reports: Sides<&'a Report>,
    newer_paths: &BTreeMap<&'a str, &'a str>,
    is_wanted: &dyn Fn(&Entry) -> bool,
) -> Sets<'a> {
    let paired: BTreeSet<&str> = newer_paths.values().copied().collect();
    let key = |entry: &'a Entry, library| SetKey { target: entry.target.as_ref(), library, kind: entry.object.kind };
    let mut sets = Sets::new();
    for (index, entry) in images(reports.before, is_wanted) {
        let path = path_of(entry, reports.before);
        let library = newer_paths.get(path).map_or(Library::Removed(path), |newer| Library::Paired(newer));
        sets.entry(key(entry, library)).or_default().before.push(index);
    }
    for (index, entry) in images(reports.after, is_wanted) {
        let path = path_of(entry, reports.after);
        let library = if paired.contains(path) { Library::Paired(path) } else { Library::Added(path) };
        sets.entry(key(entry, library)).or_default().after.push(index);
    }
    sets
}

/// Machine code makes up for PTX that is gone, but not the reverse. Any library makes up for one that has no partner.
fn targets_only_before(sets: &Sets<'_>, is_swapped: bool) -> BTreeSet<Target> {
    let mut still_there = BTreeSet::new();
    for (key, _) in sets.iter().filter(|(_, set)| !set.as_ref().swapped_if(is_swapped).after.is_empty()) {
        for needs_machine_code in [false, key.kind.is_machine_code()] {
            still_there.extend([Some(key.library), None].map(|library| (key.target, library, needs_machine_code)));
        }
    }
    let is_gone = |key: &&SetKey<'_>| {
        let library = matches!(key.library, Library::Paired(_)).then_some(key.library);
        !still_there.contains(&(key.target, library, key.kind.is_machine_code()))
    };
    sets.keys().filter(is_gone).filter_map(|key| key.target.cloned()).collect()
}

/// Kernels that are alike pair in file order, and leave `left`.
fn take_pairs<'a>(left: &mut Sides<Vec<Candidate<'a>>>, reports: Sides<&Report>, round: Round) -> Vec<Sides<KernelAt>> {
    let key = |candidate: &Candidate<'a>, report: &Report| {
        let kernel = candidate.at.of(report).map(|found| found.kernel);
        match round {
            Round::NameAndCode => (candidate.name, kernel.map(Compared::all_of), kernel.and_then(Kernel::code_digest)),
            Round::NameAndFigures => (candidate.name, kernel.map(Compared::all_of), None),
            Round::Name => (candidate.name, None, None),
            Round::NameWithoutSignature => (without_signature(candidate.name), None, None),
        }
    };
    let mut waiting: HashMap<_, Vec<KernelAt>> = HashMap::new();
    left.before.iter().rev().for_each(|old| waiting.entry(key(old, reports.before)).or_default().push(old.at));
    let (mut pairs, mut taken) = (Vec::new(), BTreeSet::new());
    left.after.retain(|new| {
        let partner = waiting.get_mut(&key(new, reports.after)).and_then(Vec::pop);
        pairs.extend(partner.map(|before| Sides { before, after: new.at }));
        taken.extend(partner);
        partner.is_none()
    });
    left.before.retain(|old| !taken.contains(&old.at));
    pairs
}

fn rank(row: &Row, reports: Sides<&Report>) -> Rank {
    let kernels = row.kernels(reports);
    let growth: Figures = core::array::from_fn(|index| {
        let figure = Compared::VARIANTS[index];
        let Sides { before, after } = figure.on_both(kernels)?.swapped_if(figure.is_wanted());
        after.checked_sub(before).filter(|&growth| growth > 0)
    });
    match row.change() {
        _ if row.with_image_set => Rank::WithImageSet,
        Change::Changed if growth.iter().any(Option::is_some) => Rank::Grew(Reverse(growth)),
        Change::Changed => Rank::Shrank,
        Change::Removed => Rank::Removed,
        Change::Added => Rank::Added,
    }
}
