//! Counts what was compared and what differed, and prints the result.

use std::collections::BTreeMap;
use std::fmt::Debug;

use anyhow::{Result, ensure};

use super::model::Kind;

const EXAMPLES_SHOWN: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    Digest,
    Inspection,
    KernelCount,
    Names,
    Registers,
    Shared,
    Stack,
    Spills,
    ConstantBanks,
    Parameters,
    ParameterBytes,
    CodeBytes,
    MaxThreads,
    WavefrontSize,
    Descriptor,
    OddBits,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Explanation {
    FatbinMissed,
    FrameMissed,
    OldCuobjdump,
    DeviceFunction,
    RelocatableStack,
    SpillsUnknown,
    PtxWithoutCubin,
    ReservedBits,
    SizelessSymbol,
    Sycl,
}

impl Explanation {
    fn words(self) -> &'static str {
        match self {
            Self::FatbinMissed => "images in fatbins that cuobjdump reads only once they are cut out",
            Self::FrameMissed => "cubins in bare zstd frames, which cuobjdump does not look for",
            Self::OldCuobjdump => "cubins that cuobjdump 13.2 refuses and 12.4 reads",
            Self::DeviceFunction => "device functions, which cuobjdump lists and which are not kernels",
            Self::RelocatableStack => "relocatable kernels with STACK:0, where fatlens gives the frame size",
            Self::SpillsUnknown => "kernels with a frame and no spill marks, where fatlens says unknown",
            Self::PtxWithoutCubin => "PTX kernels with no cubin in their fatbin to check the parameters against",
            Self::ReservedBits => "descriptors that LLVM refuses for reserved bits, equal once those are cleared",
            Self::SizelessSymbol => "AMD kernels whose symbol has size 0, where fatlens measures the code",
            Self::Sycl => "SYCL images in Intel's machine code, which fatlens and these tools do not read",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Check {
    /// `None` for a check of a whole file.
    pub kind: Option<Kind>,
    pub aspect: Aspect,
}

#[derive(Default)]
struct Outcome {
    compared: usize,
    unexplained: usize,
}

#[derive(Default)]
pub struct Tally {
    outcomes: BTreeMap<Check, Outcome>,
    explained: BTreeMap<Explanation, usize>,
}

impl Tally {
    pub fn compare<Value: PartialEq + Debug>(&mut self, check: Check, place: &dyn Debug, ours: Value, theirs: Value) {
        let outcome = self.outcomes.entry(check).or_default();
        outcome.compared += 1;
        if ours != theirs {
            outcome.unexplained += 1;
            if outcome.unexplained <= EXAMPLES_SHOWN {
                println!("{:?} differs in {place:?}\n  fatlens:  {ours:?}\n  expected: {theirs:?}", check.aspect);
            }
        }
    }

    pub fn explain(&mut self, explanation: Explanation, count: usize) {
        *self.explained.entry(explanation).or_default() += count;
    }

    /// Prints the tables, and fails if a difference has no explanation.
    pub fn conclude(self) -> Result<()> {
        println!("\n{:<8}{:<16}{:>10}{:>13}", "Kind", "Aspect", "Compared", "Unexplained");
        for (check, Outcome { compared, unexplained }) in &self.outcomes {
            let kind = check.kind.map_or("Any".into(), |kind| format!("{kind:?}"));
            println!("{kind:<8}{:<16}{compared:>10}{unexplained:>13}", format!("{:?}", check.aspect));
        }
        println!("\nExplained differences");
        for (explanation, count) in self.explained.iter().filter(|(_, count)| **count > 0) {
            println!("{count:>8}  {}", explanation.words());
        }
        let unexplained: usize = self.outcomes.values().map(|outcome| outcome.unexplained).sum();
        ensure!(unexplained == 0, "{unexplained} differences have no explanation");
        println!("\nNo unexplained difference.");
        Ok(())
    }
}
