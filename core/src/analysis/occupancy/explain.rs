//! An occupancy in sentences, the answer first.

use super::{Demands, LaunchChoice, Limiter, NextStep, Processor};
use crate::base::prelude::*;
use crate::base::words::{counted, grouped, listed};
use crate::report::KernelRef;

/// NVIDIA gives a block more only if the kernel has asked for it.
const SHARED_WITHOUT_OPT_IN: u32 = 48 << 10;

impl Processor {
    /// For a register, and for shared memory.
    fn nouns(&self) -> [&'static str; 2] {
        if let Self::Amd(_) = self { ["VGPR", "LDS"] } else { ["register", "shared memory"] }
    }

    fn level(&self, warps: u32) -> String {
        let unit = match self {
            Self::Nvidia(_) => "warps per SM",
            Self::Amd(unit) if unit.is_pair => "waves per WGP",
            Self::Amd(_) => "waves per CU",
        };
        format!("{}%, {warps} of {} {unit}", self.percent(warps), self.max_warps())
    }
}

impl Demands {
    /// Why the launch would fail, if it would.
    pub(super) fn refusal(&self, found: KernelRef<'_>) -> Option<String> {
        let (Self { processor, resources, block }, [register, shared]) = (self, self.processor.nouns());
        let (asked, most) = (resources.shared_bytes, processor.most_shared_bytes());
        let cause = match (super::required_block(found), found.kernel.max_threads) {
            (Some(required), _) if *block != required => format!("the kernel requires a block of {required} threads"),
            (_, Some(bound)) if *block > bound => format!("the kernel allows {bound} threads in a block"),
            _ if asked > most => {
                format!(
                    "it needs {} bytes of {shared}, and a block can have {}",
                    grouped(asked.into()),
                    grouped(most.into())
                )
            }
            _ if self.warps() == 0 => {
                format!("{block} threads with {} {register}s each do not fit", resources.registers)
            }
            _ => return None,
        };
        Some(format!("This launch would fail: {cause}."))
    }

    /// `step` counts warps as [`Self::warps`] does.
    pub(super) fn explain(
        &self,
        found: KernelRef<'_>,
        choice: LaunchChoice,
        limited_by: &[Limiter],
        step: Option<NextStep>,
    ) -> Vec<String> {
        let (Self { processor, resources, block }, [register, shared]) = (self, self.processor.nouns());
        let basis = match (choice.block, super::required_block(found).or(found.kernel.max_threads)) {
            (None, Some(_)) => " (its launch bound)",
            (None, None) => " (assumed: it has no launch bound)",
            _ => "",
        };
        let limiter = |limiter: &Limiter| match limiter {
            Limiter::Warps => "how whole blocks fill the hardware".into(),
            Limiter::Blocks => "the most blocks that the hardware holds".into(),
            Limiter::Registers => format!("{register}s"),
            Limiter::ScalarRegisters => "SGPRs".into(),
            Limiter::SharedMemory => shared.into(),
            Limiter::Barriers => "barriers".to_owned(),
        };
        let (warps, threads) = (self.warps(), counted((*block).into(), "thread"));
        let mut sentences = vec![format!("{}, with {threads} in a block{basis}.", processor.level(warps))];
        if warps < processor.max_warps() {
            sentences.push(format!("Limited by {}.", listed(limited_by.iter().map(limiter))));
        }
        if super::is_spilling(found, limited_by) {
            sentences.push("It already spills, and with fewer registers it would spill more.".into());
        }
        if let Some(step) = step {
            let fewer = |count: u32, noun: &str, end: &str| {
                (count > 0).then(|| format!("{}{end}", counted(count.into(), &format!("fewer {noun}"))))
            };
            let savings = [
                fewer(step.fewer_registers, register, ""),
                fewer(step.fewer_scalar_registers, "SGPR", ""),
                fewer(step.fewer_shared_bytes, "byte", &format!(" of {shared}")),
                fewer(step.fewer_barriers, "barrier", ""),
            ];
            let savings = listed(savings.into_iter().flatten());
            sentences.push(format!("{savings} would reach {}.", processor.level(step.warps)));
        }
        match found.kernel.dynamic_shared_bytes.filter(|_| choice.dynamic_shared_bytes == 0) {
            Some(bytes @ 1..) => {
                sentences.push(format!("Triton launches it with {} bytes of dynamic {shared}.", grouped(bytes.into())))
            }
            None if choice.dynamic_shared_bytes == 0 => {
                sentences.push(format!("A launch may add dynamic {shared}, which was taken as 0."))
            }
            _ => {}
        }
        let caveat = match processor {
            Processor::Nvidia(_)
                if resources.shared_bytes > SHARED_WITHOUT_OPT_IN
                    && found.kernel.dynamic_shared_bytes.is_none_or(|bytes| bytes == 0) =>
            {
                Some(
                    "Above 48 KiB the launch fails unless the host opts in first, with cudaFuncSetAttribute and \
                 cudaFuncAttributeMaxDynamicSharedMemorySize.",
                )
            }
            Processor::Amd(unit) if unit.is_pair && limited_by.contains(&Limiter::SharedMemory) => {
                Some("HIP counts 64 KiB of LDS. A WGP has 128 KiB, so more workgroups may run.")
            }
            _ => None,
        };
        sentences.extend(caveat.map(String::from));
        if found.entry.object.relocatable {
            sentences.push("It is not linked yet, so its figures may still rise.".into());
        }
        sentences
    }
}
