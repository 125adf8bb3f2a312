//! What a gate remembers of a build: sorted text with a line for each kernel, so that a change reads well in a review.

use alloc::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;

use super::rules::{Rule, from_toml};
use crate::analysis::cards::Card;
use crate::analysis::compatibility::{Library, Verdict, libraries};
use crate::analysis::size::SizeScope;
use crate::base::error::Error;
use crate::base::kinds::ObjectKind;
use crate::base::prelude::*;
use crate::base::target::Vendor;
use crate::report::lasting_names::lasting_name;
use crate::report::short_names::{template, without_signature};
use crate::report::{Entry, Name, Report, Selection};

const FORMAT: u32 = 1;
/// A longer name has a digest in place of its arguments.
const LONGEST_NAME: usize = 160;
const HEAD: &str = "# Written by fatlens. A figure that is left out is 0, and ? is one that the file does not state.\n";

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    format: u32,
    pub(super) file_bytes: u64,
    pub(super) installed_bytes: u64,
    pub(super) libraries: BTreeMap<String, LibraryState>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct LibraryState {
    pub machine_code: BTreeSet<String>,
    pub ptx: BTreeSet<String>,
    /// A target for each generation of cards.
    pub runs_on: BTreeSet<String>,
    pub kernels: BTreeMap<String, KernelState>,
}

/// As in [`Rule::OF_KERNELS`].
pub(super) type Figures = [Option<u32>; 4];

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) struct KernelState {
    /// The highest of its copies.
    pub by_target: BTreeMap<String, Figures>,
    /// Only for the build at hand.
    pub name: Option<Name>,
}

pub(super) fn generations() -> impl Iterator<Item = Card> {
    [Vendor::Nvidia, Vendor::Amd, Vendor::Ascend].into_iter().flat_map(Card::generations)
}

fn target_of(image: &Entry) -> String {
    let target = image.target.as_ref().map_or_else(|| "unknown".into(), ToString::to_string);
    let target = if image.object.kind == ObjectKind::Ptx { target.replace("sm_", "compute_") } else { target };
    target.replace([' ', ',', ';', '='], "_")
}

fn key_of(name: &Name) -> String {
    let lasting = lasting_name(name);
    match without_signature(&lasting) {
        long if long.len() > LONGEST_NAME && long.contains('<') => {
            format!("{}<#{:016x}>", template(&lasting), twox_hash::XxHash64::oneshot(0, long.as_bytes()))
        }
        short => short.into(),
    }
}

impl Baseline {
    pub fn of(report: &Report) -> Self {
        let (everything, mut keys) = (Selection::default(), HashMap::new());
        let mut states = BTreeMap::<String, LibraryState>::new();
        for library in libraries(report, &everything) {
            let path = library.member.as_deref().unwrap_or(&report.artifact.name);
            states.entry(path.into()).or_default().add(&library, &mut keys);
        }
        let installed_bytes = SizeScope::new(report, &everything).installed_bytes();
        Self { format: FORMAT, file_bytes: report.artifact.file_size, installed_bytes, libraries: states }
    }

    pub fn parse(text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }
        from_toml(text, "baseline").map_err(|error| match from_toml(text, "baseline") {
            Ok(Head { format }) if format > FORMAT => Error::bad_option("baseline", "a newer fatlens wrote it"),
            _ => error,
        })
    }

    /// Whether `text` is one, however damaged, and so may be written over.
    pub fn is_one(text: &str) -> bool {
        text.trim().is_empty() || text.contains(HEAD.split_inclusive('.').next().unwrap_or(HEAD))
    }

    pub fn text(&self) -> String {
        HEAD.to_owned() + &toml::to_string(self).unwrap_or_default()
    }

    pub fn kernel_count(&self) -> usize {
        self.libraries.values().map(|library| library.kernels.len()).sum()
    }
}

impl LibraryState {
    fn add(&mut self, library: &Library<'_>, keys: &mut HashMap<usize, String>) {
        let runs = |card: &Card| library.is_for(card.gpu.vendor()) && library.verdict(&card.gpu, None) <= Verdict::Jit;
        self.runs_on.extend(generations().filter(runs).map(|card| card.gpu.to_string()));
        for image in library.images() {
            let target = target_of(image);
            // Relocatable PTX counts, since the driver can link a library again from it.
            if image.object.kind == ObjectKind::Ptx {
                self.ptx.insert(target.clone());
            } else if !image.is_relocatable_copy && image.object.kind != ObjectKind::LtoIr {
                self.machine_code.insert(target.clone());
            }
            for kernel in image.kernels.iter().filter(|_| !image.is_relocatable_copy) {
                let key = keys.entry(kernel.name.identity()).or_insert_with(|| key_of(&kernel.name));
                let state = self.kernels.entry(key.clone()).or_default();
                state.name = Some(kernel.name.clone());
                let figures =
                    [kernel.register_count(), kernel.shared_bytes, kernel.private_bytes, kernel.spill_count()];
                let highest = state.by_target.entry(target.clone()).or_default();
                *highest = core::array::from_fn(|index| highest[index].max(figures[index]));
            }
        }
    }
}

/// `sm_80,sm_86 registers=40 spills=?; sm_90 registers=46`.
impl From<KernelState> for String {
    fn from(KernelState { by_target, .. }: KernelState) -> Self {
        let mut alike = Vec::<(Figures, String)>::new();
        for (target, figures) in by_target {
            match alike.iter_mut().find(|(other, _)| *other == figures) {
                Some((_, targets)) => *targets += &format!(",{target}"),
                None => alike.push((figures, target)),
            }
        }
        let group = |(figures, targets): (Figures, String)| {
            let stated = Rule::OF_KERNELS.into_iter().zip(figures).filter(|(_, figure)| *figure != Some(0));
            let value = |figure: Option<u32>| figure.map_or_else(|| "?".into(), |figure| figure.to_string());
            stated.fold(targets, |text, (rule, figure)| format!("{text} {}={}", <&str>::from(rule), value(figure)))
        };
        Vec::from_iter(alike.into_iter().map(group)).join("; ")
    }
}

impl TryFrom<String> for KernelState {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut by_target = BTreeMap::new();
        for mut words in text.split(';').map(str::split_whitespace) {
            let (targets, mut figures) = (words.next().ok_or("a kernel needs its targets")?, [Some(0); 4]);
            for word in words {
                let figure = word.split_once('=').and_then(|(name, value)| {
                    let index = Rule::OF_KERNELS.iter().position(|rule| <&str>::from(rule) == name)?;
                    Some((index, if value == "?" { None } else { Some(value.parse().ok()?) }))
                });
                let (index, value) = figure.ok_or_else(|| format!("`{word}` is no figure of a kernel"))?;
                figures[index] = value;
            }
            by_target.extend(targets.split(',').map(|target| (target.to_owned(), figures)));
        }
        Ok(Self { by_target, name: None })
    }
}
