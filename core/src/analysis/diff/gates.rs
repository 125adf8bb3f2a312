//! Which changes a gate fails on.

use hashbrown::HashSet;

use super::{Change, Compared, Diff, Row, Sides, Trend};
use crate::base::error::{Error, Need};
use crate::base::prelude::*;
use crate::base::words::{counted, listed};
use crate::code::Language;
use crate::report::{Analysis, Kernel, KernelRef, Name, Report, Uses};

named_enum! {
    /// What a gate can fail on.
    pub enum Regression { Registers, Stack, Spills, NewSpills, Size, TargetLost, PtxLost, CardLost, Code, LocalMemory, Tensor }
}

impl Regression {
    pub fn needs_uses(self) -> bool {
        matches!(self, Self::LocalMemory | Self::Tensor)
    }

    pub fn needs_compiled_pairs(self) -> bool {
        matches!(self, Self::Registers | Self::Stack | Self::Spills | Self::Size)
    }

    fn can_judge(self, kernel: &Kernel) -> bool {
        if self.needs_uses() { kernel.uses().is_some() } else { self != Self::Code || kernel.code_digest().is_some() }
    }
}

/// One `wgmma` does the work of many `mma`, so the count alone does not tell.
fn loses_a_unit(Sides { before, after }: Sides<&Uses>) -> bool {
    before.tensor.iter().any(|old| after.tensor.iter().all(|new| new.unit != old.unit))
}

impl Diff {
    /// How the newer side fails `gate`, if it does.
    pub fn regression(&self, reports: Sides<&Report>, gate: Regression) -> Result<Option<String>, Error> {
        let (figures, harm): (&[Compared], _) = match gate {
            Regression::Registers => (&[Compared::Registers, Compared::Sgpr], "more registers"),
            Regression::Stack => (&[Compared::PrivateBytes], "a larger stack"),
            Regression::Spills => (&[Compared::Spills], "more spills"),
            Regression::NewSpills => (&[], "spills from the start"),
            Regression::Size => (&[Compared::CodeBytes], "larger code"),
            Regression::Code => (&[], "changed code"),
            Regression::LocalMemory => (&[Compared::LocalAccesses], "new local-memory traffic"),
            Regression::Tensor => (&[Compared::TensorInstructions], "lost tensor instructions"),
            Regression::TargetLost => {
                return Ok((!self.targets_lost.is_empty()).then(|| format!("{} lost", listed(&self.targets_lost))));
            }
            Regression::PtxLost => {
                return Ok((!self.ptx_lost.is_empty()).then(|| format!("the PTX for {} lost", listed(&self.ptx_lost))));
            }
            Regression::CardLost => {
                let count = self.cards_lost.len() as u64;
                return Ok((count > 0).then(|| format!("{} that it no longer runs on", counted(count, "card"))));
            }
        };
        for report in [reports.before, reports.after] {
            if report.analysis == Analysis::Inventory {
                return Err(Error::bad_option("gates", format!("{gate} needs kernels, and an inventory has none")));
            }
            let is_decodable = |found: &KernelRef<'_>| Language::of_image(found.entry).is_some();
            if report.is_saved() && report.kernels().filter(is_decodable).any(|found| !gate.can_judge(found.kernel)) {
                let reason =
                    format!("{gate} needs code, and the report of {} was saved without it", report.artifact.name);
                return Err(Error::bad_option("gates", reason + ": code not compared").needing(Need::CodeFindings));
            }
        }
        let old_names: HashSet<&Name> = reports
            .before
            .kernels()
            .filter(|_| gate == Regression::NewSpills)
            .map(|found| &found.kernel.name)
            .collect();
        let fails = |row: &&Row| {
            let kernels = row.kernels(reports);
            let uses = kernels.map(|found| found?.kernel.uses());
            figures.iter().any(|figure| figure.trend(kernels) == Some(Trend::Worse))
                || match gate {
                    Regression::Code => row.has_other_code(reports) == Some(true),
                    Regression::Tensor => uses.both().is_some_and(loses_a_unit),
                    // A target that is new brings no new kernels.
                    Regression::NewSpills => {
                        kernels.after.filter(|_| row.change() == Change::Added).is_some_and(|found| {
                            found.kernel.spill_count() > Some(0)
                                && !(row.with_image_set && old_names.contains(&found.kernel.name))
                        })
                    }
                    Regression::LocalMemory => {
                        let is_new = row.change() == Change::Added && !row.with_image_set;
                        is_new && uses.after.and_then(Uses::local_accesses).is_some_and(|count| count > 0)
                    }
                    _ => false,
                }
        };
        let count = self.rows.iter().filter(fails).count();
        Ok((count > 0).then(|| format!("{harm} in {}", counted(count as u64, "kernel"))))
    }
}
