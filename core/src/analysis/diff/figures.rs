//! The figures that are compared.

use core::cmp::Ordering;

use strum::VariantArray;

use super::Sides;
use crate::base::prelude::*;
use crate::report::{Kernel, KernelRef};

/// In the order of how much a change for the worse hurts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, VariantArray, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Compared {
    TensorInstructions,
    Spills,
    LocalAccesses,
    PrivateBytes,
    Registers,
    Sgpr,
    SharedBytes,
    DynamicSharedBytes,
    ParameterCount,
    ParameterBytes,
    CodeBytes,
}

pub(super) type Figures = [Option<u64>; Compared::VARIANTS.len()];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Trend {
    Worse,
    Better,
}

impl Compared {
    pub fn title(self) -> &'static str {
        match self {
            Self::TensorInstructions => "Tensor instructions",
            Self::Spills => "Spills",
            Self::LocalAccesses => "Local accesses",
            Self::PrivateBytes => "Stack",
            Self::Registers => "Registers",
            Self::Sgpr => "SGPRs",
            Self::SharedBytes => "Shared",
            Self::DynamicSharedBytes => "Dynamic shared",
            Self::ParameterCount => "Parameters",
            Self::ParameterBytes => "Parameter bytes",
            Self::CodeBytes => "Code size",
        }
    }

    pub fn of(self, kernel: &Kernel) -> Option<u64> {
        let figure = match self {
            Self::TensorInstructions => Some(kernel.uses()?.tensor_instructions),
            Self::Spills => kernel.spill_count(),
            Self::LocalAccesses => kernel.uses()?.local_accesses(),
            Self::PrivateBytes => kernel.private_bytes,
            Self::Registers => kernel.register_count(),
            Self::Sgpr => kernel.registers.sgpr,
            Self::SharedBytes => kernel.shared_bytes,
            Self::DynamicSharedBytes => Some(kernel.dynamic_shared_bytes.unwrap_or(0)),
            Self::ParameterCount => kernel.parameter_count(),
            Self::ParameterBytes => kernel.parameter_bytes,
            Self::CodeBytes => return kernel.code_bytes,
        };
        figure.map(u64::from)
    }

    pub(super) fn all_of(kernel: &Kernel) -> Figures {
        core::array::from_fn(|index| Self::VARIANTS[index].of(kernel))
    }

    /// `None` unless both sides state it.
    pub fn on_both(self, kernels: Sides<Option<KernelRef<'_>>>) -> Option<Sides<u64>> {
        kernels.map(|found| self.of(found?.kernel)).both()
    }

    /// Of most figures, less is better.
    pub(super) fn is_wanted(self) -> bool {
        self == Self::TensorInstructions
    }

    pub fn trend(self, kernels: Sides<Option<KernelRef<'_>>>) -> Option<Trend> {
        let Sides { before, after } = self.on_both(kernels)?.swapped_if(self.is_wanted());
        match after.cmp(&before) {
            Ordering::Greater => Some(Trend::Worse),
            Ordering::Less => Some(Trend::Better),
            Ordering::Equal => None,
        }
    }

    pub fn differing(kernels: Sides<Option<KernelRef<'_>>>) -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied().filter(move |figure| figure.trend(kernels).is_some())
    }
}
