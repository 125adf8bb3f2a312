//! What runs on a machine, with a line for each package.

use super::markdown::prose;
use super::verdicts::{CAVEAT, Cause, Worded, outcome, title};
use crate::analysis::cards::Card;
use crate::analysis::compatibility::{Reason, Verdict};
use crate::analysis::environment::{Finding, Judged, Lack};
use crate::base::prelude::*;
use crate::base::words::{counted, file_name, listed};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub gpus: Vec<GpuSummary>,
    pub driver: Option<String>,
    /// What was not found out, or changed the answer.
    pub notes: Vec<String>,
    /// For each GPU in turn, the worst first.
    pub rows: Vec<PackageRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GpuSummary {
    pub gpu: String,
    pub target: String,
    pub summary: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PackageRow {
    pub package: String,
    /// Null for a file that no package lists.
    pub version: Option<String>,
    pub gpu: String,
    pub target: String,
    pub verdict: Verdict,
    pub cause: Option<Cause>,
    pub why: String,
    pub advice: Option<String>,
    /// The GPU libraries that it needs, and that are not there.
    pub lacks: Vec<String>,
    /// Those that it would load, the worst first.
    pub libraries: Vec<LibraryVerdict>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LibraryVerdict {
    pub member: Option<Arc<str>>,
    pub verdict: Verdict,
}

impl PackageRow {
    pub fn of(finding: Finding, card: &Card) -> Self {
        let Finding { package, verdict, libraries, lacks, vendors } = finding;
        // A gap by design says less than any other.
        let is_by_design = |library: &&Judged| Cause::of(&library.assessment) == Some(Cause::ByDesign);
        let failing = || libraries.iter().filter(|library| library.assessment.verdict > Verdict::Jit);
        let worst = failing().find(|library| !is_by_design(library)).or(libraries.first());
        let is_by_lack =
            verdict == Verdict::Unknown && worst.is_none_or(|one| one.assessment.verdict <= Verdict::Partial);
        let Worded { statement: why, advice } = match worst {
            _ if is_by_lack && !lacks.is_empty() => Worded {
                statement: "It needs GPU libraries that are not here.".into(),
                advice: Some("Install them, or take a build for those that are.".into()),
            },
            Some(library) => explain(library, &libraries, card),
            None => Worded {
                statement: format!("It has code only for {}.", listed(vendors.iter().map(|vendor| vendor.title()))),
                advice: Some(format!("Take its build for {}.", card.gpu.vendor().title())),
            },
        };
        let variant = libraries.iter().find(|library| library.is_chosen && verdict == Verdict::Native);
        let of_variant = |path| format!("That is with {}; its other variants may differ.", file_name(path));
        let advice = advice.or_else(|| variant?.member.as_deref().map(of_variant));
        let cause = match worst {
            _ if verdict == Verdict::Unknown => Some(Cause::NotKnown),
            Some(library) => Cause::of(&library.assessment),
            None => Some(Cause::NotBuilt),
        };
        let brief =
            |library: &Judged| LibraryVerdict { member: library.member.clone(), verdict: library.assessment.verdict };
        Self {
            package: package.name,
            version: package.version,
            gpu: card.name.clone(),
            target: card.gpu.to_string(),
            verdict,
            cause,
            why,
            advice,
            lacks: lacks.iter().map(lack).collect(),
            libraries: libraries.iter().map(brief).collect(),
        }
    }

    /// `torch 2.9.0`.
    pub fn title(&self) -> String {
        self.version.iter().fold(self.package.clone(), |name, version| name + " " + version)
    }

    /// Why, what to do, and what it lacks. A package that simply runs needs no words.
    pub fn explanation(&self) -> String {
        let why = (self.verdict != Verdict::Native).then(|| self.why.clone());
        let lacks = (!self.lacks.is_empty()).then(|| format!("It lacks {}.", listed(&self.lacks)));
        [why, self.advice.clone(), lacks].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// Lower is worse. A gap by design is next to running.
    pub fn rank(&self) -> impl Ord + use<> {
        core::cmp::Reverse((self.verdict, self.cause != Some(Cause::ByDesign), !self.lacks.is_empty()))
    }
}

/// The first reason of `library`, which is one of `all`.
fn explain(library: &Judged, all: &[Judged], card: &Card) -> Worded {
    let reasons = &library.assessment.reasons;
    let mut worded = reasons.first().map(|reason| Worded::of(reason, &card.gpu));
    let is_way_round = |reason: &&Reason| matches!(reason, Reason::MayPassFor { .. } | Reason::SiblingFits { .. });
    let ways_round = reasons.iter().filter(is_way_round).map(|reason| Worded::of(reason, &card.gpu).joined());
    let advice: Vec<String> = worded.as_mut().and_then(|one| one.advice.take()).into_iter().chain(ways_round).collect();
    let alike = all.iter().filter(|other| other.assessment.verdict == library.assessment.verdict).count() as u64 - 1;
    let name = library.member.as_deref().filter(|_| all.len() > 1 || library.is_chosen).map(|path| {
        let others = if alike > 0 { format!(" (and {alike} more)") } else { String::new() };
        format!("{}{others}: ", if path.ends_with('*') { path } else { file_name(path) })
    });
    Worded {
        statement: name.unwrap_or_default() + &worded.map(|one| one.statement).unwrap_or_default(),
        advice: (!advice.is_empty()).then(|| advice.join(" ")),
    }
}

fn lack(lack: &Lack) -> String {
    match lack {
        Lack::Library { name, instead: Some(other) } => format!("{name} (there is {other})"),
        Lack::Library { name, instead: None } => name.clone(),
        Lack::NvJitLink { needed, found } => format!("nvJitLink {needed} (there is {found})"),
    }
}

impl GpuSummary {
    /// `rows` are the card's own.
    pub fn of(card: &Card, rows: &[PackageRow]) -> Self {
        let count = |verdict: Verdict| {
            let count = rows.iter().filter(|row| row.verdict == verdict).count();
            let meant = rows.iter().filter(|row| row.verdict == verdict && row.cause == Some(Cause::ByDesign)).count();
            let of_them = if meant > 0 { format!(" ({meant} by design)") } else { String::new() };
            (count > 0).then(|| format!("{}: {count}{of_them}", outcome(verdict)))
        };
        let worst_first = [Verdict::None, Verdict::Unknown, Verdict::Partial, Verdict::Jit, Verdict::Native];
        let counts: Vec<String> = worst_first.into_iter().filter_map(count).collect();
        let (name, all) = (title(card), counted(rows.len() as u64, "GPU package"));
        let summary = match rows.iter().filter(|row| row.cause == Some(Cause::Driver)).count() {
            _ if rows.is_empty() => format!("{name}: no package here has {} code.", card.gpu.vendor().title()),
            0 => format!("{name}, {all}; {}.", counts.join(", ")),
            blamed => format!("{name}, {all}; {}. For {blamed}, the driver is the cause.", counts.join(", ")),
        };
        Self { gpu: card.name.clone(), target: card.gpu.to_string(), summary }
    }
}

impl Diagnosis {
    pub fn rows_of<'a>(&'a self, gpu: &'a GpuSummary) -> impl Iterator<Item = &'a PackageRow> {
        self.rows.iter().filter(|row| row.gpu == gpu.gpu && row.target == gpu.target)
    }

    /// For a bug report. It has no path of the machine but those in its notes.
    pub fn markdown(&self) -> String {
        let mut text = String::from("### GPU code check\n\n");
        self.driver.iter().for_each(|driver| text += &format!("- NVIDIA driver {}\n", prose(driver)));
        self.notes.iter().for_each(|note| text += &format!("- {}\n", prose(note)));
        for gpu in &self.gpus {
            text = format!("{}\n\n**{}**\n", text.trim_end(), prose(&gpu.summary));
            for (index, row) in self.rows_of(gpu).enumerate() {
                text += if index == 0 {
                    "\n| Package | Version | Verdict | Why, and what to do |\n| --- | --- | --- | --- |\n"
                } else {
                    ""
                };
                let cells = [
                    &row.package,
                    row.version.as_deref().unwrap_or_default(),
                    outcome(row.verdict),
                    &row.explanation(),
                ];
                text += &format!("| {} |\n", cells.map(prose).join(" | "));
            }
        }
        format!("{}\n\n{CAVEAT} (fatlens {})\n", text.trim_end(), env!("CARGO_PKG_VERSION"))
    }
}
