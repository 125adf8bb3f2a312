//! How many warps of a compiled kernel can be resident at once, and what stops there being more.

mod amd;
mod explain;
mod nvidia;

use crate::base::prelude::*;
use crate::base::target::Target;
use crate::report::{KernelRef, thread_count};

pub const LARGEST_BLOCK: u32 = 1024;
/// For a kernel with no launch bound.
const USUAL_BLOCK: u32 = 256;

named_enum! {
    /// `warps` and `blocks` are the hardware's own ceilings, given the block's size.
    pub enum Limiter { Warps, Blocks, Registers, ScalarRegisters, SharedMemory, Barriers }
}

/// What a launch chooses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LaunchChoice {
    /// Threads in a block. Without it, the launch bound, or else 256.
    pub block: Option<u32>,
    /// If 0, what the kernel is known to be launched with.
    pub dynamic_shared_bytes: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Occupancy {
    pub block: u32,
    pub dynamic_shared_bytes: u32,
    /// Warps per SM, or on AMD waves on the fullest SIMD.
    pub warps: u32,
    pub max_warps: u32,
    /// Per SM, or on AMD per CU or WGP.
    pub blocks: u32,
    /// The share of the warp slots that these fill. Null if the launch would fail, which `explanation` then says first.
    pub occupancy: Option<f64>,
    pub limited_by: Vec<Limiter>,
    /// Null where using less would not help.
    pub next_step: Option<NextStep>,
    /// For each block size of whole warps that the kernel can be launched with.
    pub curve: Vec<CurvePoint>,
    /// All this in sentences, the answer first.
    pub explanation: Vec<String>,
}

/// What must all be given up to reach more warps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct NextStep {
    pub warps: u32,
    pub fewer_registers: u32,
    pub fewer_scalar_registers: u32,
    pub fewer_shared_bytes: u32,
    pub fewer_barriers: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct CurvePoint {
    pub block: u32,
    pub warps: u32,
}

#[derive(Clone, Copy)]
struct Resources {
    registers: u32,
    scalar_registers: u32,
    /// Declared and dynamic, without what the system reserves.
    shared_bytes: u32,
    barriers: u32,
}

/// A launch of one kernel.
#[derive(Clone, Copy)]
struct Demands {
    processor: Processor,
    resources: Resources,
    block: u32,
}

/// The most warps that one limiter allows on a whole SM, CU or WGP.
struct Cap {
    limiter: Limiter,
    warps: u32,
}

#[derive(Clone, Copy)]
enum Processor {
    Nvidia(nvidia::Sm),
    Amd(amd::Unit),
}

impl Processor {
    fn caps(&self, resources: &Resources, block: u32) -> Vec<Cap> {
        match self {
            Self::Nvidia(sm) => sm.caps(resources, block),
            Self::Amd(unit) => unit.caps(resources, block),
        }
    }

    fn warps(&self, resources: &Resources, block: u32) -> u32 {
        self.caps(resources, block).iter().map(|cap| cap.warps).min().unwrap_or(0)
    }

    fn max_warps(&self) -> u32 {
        match self {
            Self::Nvidia(sm) => sm.warps,
            Self::Amd(unit) => unit.waves * unit.simds,
        }
    }

    fn percent(&self, warps: u32) -> u32 {
        (200 * warps / self.max_warps()).div_ceil(2)
    }

    fn most_shared_bytes(&self) -> u32 {
        match self {
            Self::Nvidia(sm) => sm.most_shared_bytes(),
            Self::Amd(unit) => unit.lds_bytes,
        }
    }

    fn next_step(&self, resources: Resources, block: u32, limited_by: &[Limiter]) -> Option<NextStep> {
        let (now, mut lean) = (self.warps(&resources, block), resources);
        for &limiter in limited_by {
            let figure: fn(&mut Resources) -> &mut u32 = match limiter {
                Limiter::Registers => |resources| &mut resources.registers,
                Limiter::ScalarRegisters => |resources| &mut resources.scalar_registers,
                Limiter::SharedMemory => |resources| &mut resources.shared_bytes,
                Limiter::Barriers => |resources| &mut resources.barriers,
                Limiter::Warps | Limiter::Blocks => return None,
            };
            // A cap never falls as its figure does, so the largest figure that lifts it is found by halving.
            let (mut enough, mut too_much) = (0, *figure(&mut lean));
            while too_much - enough > 1 {
                let middle = enough + (too_much - enough) / 2;
                *figure(&mut lean) = middle;
                let is_lifted = self.caps(&lean, block).iter().all(|cap| cap.limiter != limiter || cap.warps > now);
                *(if is_lifted { &mut enough } else { &mut too_much }) = middle;
            }
            *figure(&mut lean) = enough;
        }
        Some(NextStep {
            warps: Some(self.warps(&lean, block)).filter(|&warps| warps > now)?,
            fewer_registers: resources.registers - lean.registers,
            fewer_scalar_registers: resources.scalar_registers - lean.scalar_registers,
            fewer_shared_bytes: resources.shared_bytes - lean.shared_bytes,
            fewer_barriers: resources.barriers - lean.barriers,
        })
    }
}

impl LaunchChoice {
    fn dynamic_for(self, found: KernelRef<'_>) -> u32 {
        if self.dynamic_shared_bytes > 0 {
            self.dynamic_shared_bytes
        } else {
            found.kernel.dynamic_shared_bytes.unwrap_or(0)
        }
    }
}

fn required_block(found: KernelRef<'_>) -> Option<u32> {
    thread_count(found.kernel.launch.as_ref()?.required_block?)
}

impl Demands {
    /// `None` for text, for a processor whose limits are not known, and where a figure is unknown.
    fn of(found: KernelRef<'_>, choice: LaunchChoice) -> Option<Self> {
        let kernel = found.kernel;
        let declared = kernel.shared_bytes?.checked_sub(kernel.reserved_shared_bytes.unwrap_or(0))?;
        let (registers, shared_bytes) = (kernel.register_count()?, declared.saturating_add(choice.dynamic_for(found)));
        let (processor, scalar_registers, barriers) = match found.entry.target.as_ref()? {
            Target::Nvidia(sm) => (Processor::Nvidia(nvidia::Sm::of(sm.number)?), 0, kernel.barriers?.into()),
            Target::Amd(gfx) => (Processor::Amd(amd::Unit::of(gfx, kernel)?), kernel.registers.sgpr?, 0),
            Target::Other(_) => return None,
        };
        let bound = required_block(found).or(kernel.max_threads).map(|bound| bound.min(LARGEST_BLOCK));
        let (block, resources) = (
            choice.block.or(bound).unwrap_or(USUAL_BLOCK),
            Resources { registers, scalar_registers, shared_bytes, barriers },
        );
        (1..=LARGEST_BLOCK).contains(&block).then_some(Self { processor, resources, block })
    }

    fn warps(&self) -> u32 {
        self.processor.warps(&self.resources, self.block)
    }
}

/// At its launch bound, or else 256 threads, with the dynamic shared memory that is known. `None` too if that launch would fail.
pub fn percent(found: KernelRef<'_>) -> Option<u32> {
    percent_at(found, LaunchChoice::default()).filter(|&percent| percent > 0)
}

/// 0 for a launch that does not fit.
pub fn percent_at(found: KernelRef<'_>, choice: LaunchChoice) -> Option<u32> {
    Demands::of(found, choice).map(|demands| demands.processor.percent(demands.warps()))
}

/// Whether the compiler ran out of the registers that limit it, so that giving it fewer is no way to go.
fn is_spilling(found: KernelRef<'_>, limited_by: &[Limiter]) -> bool {
    let spills = &found.kernel.spills;
    let kinds = [(Limiter::Registers, spills.instructions.or(spills.vgpr)), (Limiter::ScalarRegisters, spills.sgpr)];
    kinds.iter().any(|(limiter, count)| limited_by.contains(limiter) && *count > Some(0))
}

pub fn occupancy(found: KernelRef<'_>, choice: LaunchChoice) -> Option<Occupancy> {
    let demands @ Demands { processor, resources, block } = Demands::of(found, choice)?;
    let (fitting, max_warps, refusal) = (demands.warps(), processor.max_warps(), demands.refusal(found));
    let caps = processor.caps(&resources, block).into_iter().filter(|cap| cap.warps == fitting);
    let limited_by: Vec<Limiter> =
        if fitting == max_warps { vec![Limiter::Warps] } else { caps.map(|cap| cap.limiter).collect() };
    let (lanes, simds) = if let Processor::Amd(unit) = processor { (unit.lanes, unit.simds) } else { (32, 1) };
    let largest = found.kernel.max_threads.unwrap_or(LARGEST_BLOCK).min(LARGEST_BLOCK);
    let point = |count: u32| CurvePoint {
        block: count * lanes,
        warps: processor.warps(&resources, count * lanes).div_ceil(simds),
    };
    let points = if required_block(found).is_some() { 0 } else { largest.div_ceil(lanes) };
    let is_advised = fitting == 0 || (refusal.is_none() && !is_spilling(found, &limited_by));
    let step = processor.next_step(resources, block, &limited_by).filter(|_| is_advised);
    let warps = if refusal.is_some() { 0 } else { fitting };
    Some(Occupancy {
        block,
        dynamic_shared_bytes: choice.dynamic_for(found),
        warps: warps.div_ceil(simds),
        max_warps: max_warps / simds,
        blocks: warps / block.div_ceil(lanes),
        occupancy: refusal.is_none().then(|| f64::from(warps) / f64::from(max_warps)),
        next_step: step.map(|step| NextStep { warps: step.warps.div_ceil(simds), ..step }),
        curve: (1..=points).map(point).collect(),
        explanation: refusal.map_or_else(|| demands.explain(found, choice, &limited_by, step), |refusal| vec![refusal]),
        limited_by,
    })
}
