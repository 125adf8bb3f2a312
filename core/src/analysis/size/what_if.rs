//! What dropping targets or compressing would save, and which cards would pay for it.

use alloc::collections::BTreeSet;

use super::{SizeScope, total};
use crate::analysis::compatibility::{LostCard, Verdict, cards_that_lose};
use crate::base::error::Error;
use crate::base::kinds::ObjectKind;
use crate::base::prelude::*;
use crate::base::target::Target;
use crate::base::words::{listed, percent, readable_bytes};
use crate::report::Entry;
use crate::source::Inputs;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct WhatIf {
    pub drop: Vec<String>,
    /// Compress the images that stay and are not compressed. It implies `estimate`.
    pub compress: bool,
    /// Really compress the bytes in question, which takes time and the binary.
    pub estimate: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Savings {
    pub dropped_targets: Vec<String>,
    pub compress: bool,
    /// Before the change.
    pub installed_bytes: u64,
    /// Null where the images are in a compressed bundle, and no estimate was asked for.
    pub installed_bytes_saved: Option<u64>,
    pub installed_is_estimate: bool,
    /// Always an estimate, and null unless asked for. Negative where the wheel would grow.
    pub wheel_bytes_saved: Option<i64>,
    pub cards_losing_native_code: Vec<LostCard>,
}

impl<'a> SizeScope<'a> {
    pub fn what_if(self, change: &WhatIf, inputs: &dyn Inputs) -> Result<Savings, Error> {
        let named = self.named(&change.drop)?;
        let is_dropped = |image: &Entry| {
            self.selection.admits_member(image.object.member.as_deref()) && named.iter().any(|one| one.has(image))
        };
        let costs = self.costs();
        let dropped = || costs.iter().filter(|cost| cost.image.is_some_and(is_dropped));
        let exact = total(dropped().filter_map(|cost| cost.sizes.installed_bytes));
        let is_bundled = dropped().any(|cost| cost.bundle.is_some());
        let estimate = (change.estimate || change.compress)
            .then(|| self.estimate(&costs, &is_dropped, change.compress, inputs))
            .transpose()?;
        let estimated = estimate.as_ref().map(|estimate| estimate.installed).or((!is_bundled).then_some(0));
        Ok(Savings {
            dropped_targets: named.iter().map(Dropped::name).collect(),
            compress: change.compress,
            installed_bytes: total(costs.iter().filter_map(|cost| cost.sizes.installed_bytes)),
            installed_bytes_saved: estimated.map(|bytes| bytes.saturating_add(exact)),
            installed_is_estimate: estimate.is_some() && (is_bundled || change.compress),
            wheel_bytes_saved: estimate.map(|estimate| estimate.wheel),
            cards_losing_native_code: cards_that_lose(self.report, &is_dropped),
        })
    }

    /// A name that is one of the file's targets means only that one, so that `sm_90` can go and `sm_90a` stay.
    fn named(self, names: &[String]) -> Result<BTreeSet<Dropped<'a>>, Error> {
        let mut dropped = BTreeSet::new();
        for name in names.iter().flat_map(|list| list.split(',')).map(str::trim) {
            let (form, target) = match name.strip_suffix("-real") {
                Some(target) => (Some(Form::MachineCode), target),
                None => (name.starts_with("compute_").then_some(Form::Ptx), name),
            };
            let of_form = self.images().filter(|image| form.is_none_or(|form| form.is_of(image)));
            let present: BTreeSet<&Target> = of_form.filter_map(|image| image.target.as_ref()).collect();
            let asked = Target::parse(target);
            let meant: Vec<&Target> = match present.get(&asked) {
                Some(&exact) => vec![exact],
                None => present.iter().copied().filter(|target| asked.selects(target)).collect(),
            };
            if meant.is_empty() {
                let choice = present.iter().map(|&target| Dropped { target, form }.name());
                let choice = if present.is_empty() { "no such targets".into() } else { listed(choice) };
                return Err(Error::bad_option("drop", format!("there is no code for {name}; the file has {choice}")));
            }
            dropped.extend(meant.into_iter().map(|target| Dropped { target, form }));
        }
        Ok(dropped)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    MachineCode,
    Ptx,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Dropped<'a> {
    pub target: &'a Target,
    /// `None` for all its code.
    pub form: Option<Form>,
}

impl Form {
    pub fn is_of(self, image: &Entry) -> bool {
        if self == Self::Ptx { image.object.kind == ObjectKind::Ptx } else { image.is_machine_code() }
    }
}

impl Dropped<'_> {
    fn has(&self, image: &Entry) -> bool {
        image.target.as_ref() == Some(self.target) && self.form.is_none_or(|form| form.is_of(image))
    }

    pub fn name(&self) -> String {
        match self.form {
            None => self.target.to_string(),
            Some(Form::MachineCode) => format!("{}-real", self.target),
            Some(Form::Ptx) => self.target.to_string().replace("sm_", "compute_"),
        }
    }
}

impl Savings {
    pub fn title(&self) -> String {
        let dropped = self.dropped_targets.iter().map(|target| format!("drop {target}"));
        format!("What if: {}", Vec::from_iter(dropped.chain(self.compress.then(|| "compress".into()))).join(", "))
    }

    pub fn installed_sentence(&self) -> String {
        let Some(saved) = self.installed_bytes_saved else {
            return "Installed: only an estimate can tell, since these images share a compressed stream.".into();
        };
        let (about, mark) = if self.installed_is_estimate { ("about ", " (estimate)") } else { ("", "") };
        let (share, left) = (percent(saved, self.installed_bytes), self.installed_bytes.saturating_sub(saved));
        format!(
            "Installed: saves {about}{}, {share}, and leaves {}{mark}.",
            readable_bytes(saved),
            readable_bytes(left)
        )
    }

    pub fn wheel_sentence(&self) -> Option<String> {
        let saved = self.wheel_bytes_saved?;
        let verb = if saved < 0 { "adds" } else { "saves" };
        Some(format!("In a wheel: {verb} about {} (estimate).", readable_bytes(saved.unsigned_abs())))
    }

    /// None where no target is dropped.
    pub fn card_sentences(&self) -> Vec<String> {
        if self.cards_losing_native_code.is_empty() && !self.dropped_targets.is_empty() {
            return vec!["No card loses code.".into()];
        }
        let sentence = |lost: &LostCard| {
            let outcome = match lost.verdict {
                Verdict::Native | Verdict::Jit => "it would compile the code when first loaded",
                Verdict::Partial => "some kernels would have nothing for it",
                Verdict::None => "nothing would fit",
                Verdict::Unknown => "what is left for it is not known",
            };
            let what = if lost.loses_native_code { "native code" } else { "the code that it compiles at load" };
            format!("{} loses {what}: {outcome}.", lost.title())
        };
        self.cards_losing_native_code.iter().map(sentence).collect()
    }
}
