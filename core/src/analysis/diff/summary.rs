//! A comparison in sentences.

use alloc::collections::BTreeMap;

use super::{Change, Diff, Regression, Sides, StoppedCard, Trend};
use crate::base::prelude::*;
use crate::base::words::{counted, grouped, listed, readable_bytes};
use crate::report::{Analysis, Report, Selection};

/// A sentence names this many things, and counts the rest.
const NAMED: usize = 12;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffSummary {
    /// Each file's name and size.
    pub files: Sides<String>,
    pub verdict: DiffVerdict,
    pub headline: String,
    pub details: Vec<String>,
    /// Why a difference may be missing or untrue.
    pub cautions: Vec<String>,
}

named_enum! {
    /// `Passed` and `Failed` are for a comparison with gates.
    pub enum Outcome { Same, Changed, Worse, Passed, Failed }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffVerdict {
    pub outcome: Outcome,
    pub causes: Vec<String>,
    pub sentence: String,
}

impl DiffVerdict {
    fn new(outcome: Outcome, causes: Vec<String>) -> Self {
        let sentence = match outcome {
            Outcome::Same => "No change seen.".into(),
            Outcome::Changed => "Changed, with no target, PTX or card lost and no new spills seen.".into(),
            Outcome::Worse => format!("Worse: {}.", listed(&causes)),
            Outcome::Passed => "The gate passes.".into(),
            Outcome::Failed => format!("The gate fails: {}.", listed(&causes)),
        };
        Self { outcome, causes, sentence }
    }

    pub fn of_gates(failures: Vec<String>) -> Self {
        Self::new(if failures.is_empty() { Outcome::Passed } else { Outcome::Failed }, failures)
    }
}

impl Diff {
    fn verdict(&self, reports: Sides<&Report>) -> DiffVerdict {
        let grave = [
            Regression::CardLost,
            Regression::TargetLost,
            Regression::PtxLost,
            Regression::Spills,
            Regression::NewSpills,
        ];
        let mut causes = Vec::from_iter(grave.into_iter().filter_map(|gate| self.regression(reports, gate).ok()?));
        let noun = if self.libraries_lost == 1 { "library" } else { "libraries" };
        causes.extend((self.libraries_lost > 0).then(|| format!("{} {noun} lost", self.libraries_lost)));
        let is_same = self.rows.is_empty() && self.image_sets.is_empty();
        DiffVerdict::new(
            if !causes.is_empty() {
                Outcome::Worse
            } else if is_same {
                Outcome::Same
            } else {
                Outcome::Changed
            },
            causes,
        )
    }

    pub fn summary(&self, reports: Sides<&Report>) -> DiffSummary {
        let file =
            |report: &Report| format!("{} ({})", report.artifact.name, readable_bytes(report.artifact.file_size));
        let mut details = self.figure_sentences(reports);
        details.extend([Change::Removed, Change::Added].into_iter().filter_map(|change| self.set_sentence(change)));
        if reports.before.entries.iter().chain(&reports.after.entries).any(|entry| entry.is_relocatable_copy) {
            details.push("Relocatable copies of linked code are left out.".into());
        }
        details.extend(self.is_narrowed.then(|| "Only what passes the filters is compared.".into()));
        let mut cautions = cautions(reports);
        cautions.extend(self.code_caution(reports));
        DiffSummary {
            files: reports.map(file),
            verdict: self.verdict(reports),
            headline: self.headline(),
            details,
            cautions,
        }
    }

    fn headline(&self) -> String {
        let mut sentences = Vec::new();
        let only_ptx = &self.ptx_lost - &self.targets_lost;
        let changes = [(&self.targets_lost, "Lost"), (&only_ptx, "Lost the PTX for"), (&self.targets_gained, "Gained")];
        // Another library may have had the target all along.
        let scope = if self.has_several_members { ", in at least one library" } else { "" };
        for (targets, verb) in changes.into_iter().filter(|(targets, _)| !targets.is_empty()) {
            sentences.push(format!("{verb} {}{scope}.", some_of(targets.iter().map(ToString::to_string).collect())));
        }
        if !self.cards_lost.is_empty() {
            let name = |StoppedCard { gpu, target }: &StoppedCard| {
                if gpu == target { gpu.clone() } else { format!("{gpu} ({target})") }
            };
            sentences.push(format!("Stops running on {}.", some_of(self.cards_lost.iter().map(name).collect())));
        }
        let listed_rows = &self.rows[..self.listed_count()];
        let mut counts = Vec::new();
        for change in [Change::Changed, Change::Added, Change::Removed] {
            let count = listed_rows.iter().filter(|row| row.change() == change).count() as u64;
            if count > 0 {
                let count = if counts.is_empty() { counted(count, "kernel") } else { grouped(count) };
                counts.push(format!("{count} {change}"));
            }
        }
        let unchanged = grouped(self.unchanged as u64);
        sentences.push(match (counts.is_empty(), self.unchanged) {
            (true, 0) => "No kernel is on both sides for one target.".into(),
            (true, _) if self.code_not_compared > 0 => {
                let count = grouped(self.code_not_compared as u64);
                format!("No change seen in {}; code not compared in {count}.", counted(self.unchanged as u64, "kernel"))
            }
            (true, _) => format!("No kernel changed, of {unchanged} compared."),
            (false, _) => format!("{}; {unchanged} unchanged.", listed(counts)),
        });
        sentences.join(" ")
    }

    fn figure_sentences(&self, reports: Sides<&Report>) -> Vec<String> {
        let sentence = |figure: &super::Compared| {
            let trends = || self.rows.iter().filter_map(|row| figure.trend(row.kernels(reports)));
            let (all, worse) =
                (trends().count() as u64, trends().filter(|&trend| trend == Trend::Worse).count() as u64);
            let way = if figure.is_wanted() { "down" } else { "up" };
            format!("{}: {} changed, {} {way}.", figure.title(), grouped(all), grouped(worse))
        };
        let code = (self.code_changed > 0).then(|| format!("Code: {} changed.", grouped(self.code_changed as u64)));
        let sentences: Vec<String> = code.into_iter().chain(self.figures.iter().map(sentence)).collect();
        if sentences.is_empty() { sentences } else { vec![sentences.join(" ")] }
    }

    fn code_caution(&self, reports: Sides<&Report>) -> Option<String> {
        let lacks_all = |report: &Report| report.kernels().all(|found| found.kernel.code_digest().is_none());
        let why = match [("old", reports.before), ("new", reports.after)]
            .into_iter()
            .find(|(_, one)| one.is_saved() && lacks_all(one))
        {
            Some((side, _)) => format!("the {side} side was saved without digests of its code"),
            None if lacks_all(reports.before) && lacks_all(reports.after) => "none of it was decoded".into(),
            None => "fatlens does not decode their targets, or a side lacks their digests".into(),
        };
        let count = self.code_not_compared as u64;
        (count > 0).then(|| format!("In {}, code not compared: {why}.", counted(count, "kernel")))
    }

    fn set_sentence(&self, change: Change) -> Option<String> {
        let (mut kernel_count, mut names, mut members) = (0, Vec::new(), BTreeMap::new());
        for set in self.image_sets.iter().filter(|set| set.change == change) {
            kernel_count += set.kernel_count as u64;
            let name = format!("{} {}", set.target.as_deref().unwrap_or("untargeted"), set.kind);
            match set.member.as_deref().filter(|_| self.has_several_members) {
                Some(member) => members.entry(member).or_insert_with(Vec::new).push(name),
                None => names.push(name),
            }
        }
        names.extend(members.into_iter().map(|(member, names)| format!("{member} ({})", some_of(names))));
        let (verb, kernels) =
            (if change == Change::Added { "Added" } else { "Removed" }, counted(kernel_count, "kernel"));
        (!names.is_empty()).then(|| format!("{verb} whole, with {kernels} not listed: {}.", some_of(names)))
    }
}

fn cautions(reports: Sides<&Report>) -> Vec<String> {
    let mut cautions = Vec::new();
    for (side, report) in [("old", reports.before), ("new", reports.after)] {
        let reasons = [
            (report.coverage().is_partial(), "was only partly read, so code may seem to be missing from it"),
            (report.analysis == Analysis::Inventory, "is an inventory, so only targets are compared"),
            (report.selection != Selection::default(), "was saved with filters; what they leave out is not compared"),
        ];
        let holding = reasons.into_iter().filter(|(holds, _)| *holds);
        cautions.extend(holding.map(|(_, reason)| format!("The {side} side {reason}.")));
    }
    cautions
}

fn some_of(mut names: Vec<String>) -> String {
    if let Some(more @ 2..) = names.len().checked_sub(NAMED) {
        names.truncate(NAMED);
        names.push(format!("{} more", grouped(more as u64)));
    }
    listed(names)
}
