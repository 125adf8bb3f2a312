//! Resident waves on a compute unit, by the rule of the HIP runtime: only whole workgroups run.

use super::{Cap, Limiter, Resources};
use crate::base::prelude::*;
use crate::base::target::Gfx;
use crate::report::Kernel;
use crate::vendors::amd::descriptor::spans_workgroup_processor;

const KIB: u32 = 1024;
const SGPR_STEP: u32 = 16;
/// Of a CU. A workgroup of several waves takes one. HIP does not count them, and only gfx1250 can run out.
const BARRIERS: u32 = 16;

/// What one workgroup runs on: a CU, or from GFX10 on usually a pair of them, a WGP.
#[derive(Clone, Copy)]
pub struct Unit {
    pub simds: u32,
    pub is_pair: bool,
    /// These three are for each SIMD. HIP counts 8 waves up to GFX9 and 16 after it, though some chips have more slots.
    pub waves: u32,
    vgprs: u32,
    /// From GFX10 on, each wave has its own.
    sgprs: Option<u32>,
    pub lanes: u32,
    /// The step that allocates VGPRs, which is not always the granule that encodes them.
    step: u32,
    /// The most that a workgroup may have. HIP takes it for the whole pool too.
    pub lds_bytes: u32,
}

impl Unit {
    pub fn of(gfx: &Gfx, kernel: &Kernel) -> Option<Self> {
        let (name, major, lanes) =
            (gfx.processor.trim_start_matches("gfx"), gfx.major(), u32::from(kernel.wavefront_size?));
        let (vgprs, step, lds_kib) = match name {
            "90a" | "940" | "941" | "942" | "9-4-generic" => (512, 8, 64),
            "950" => (512, 8, 160),
            _ if (7..=9).contains(&major) => (256, 4, 64),
            _ if name.starts_with("101") || name == "10-1-generic" => (1024, 8, 64),
            _ if name.starts_with("103") => (1024, 16, 64),
            "10-3-generic" | "1102" | "1103" | "1150" | "1152" | "1153" | "11-generic" => (1024, 16, 64),
            "1100" | "1101" | "1151" | "1200" | "1201" | "12-generic" => (1536, 24, 64),
            "1250" => (1024, 16, 320),
            _ => return None,
        };
        let halving = match lanes {
            64 if major >= 10 => 2,
            32 | 64 => 1,
            _ => return None,
        };
        let has_modes = major >= 10 && name != "1250";
        let is_pair = has_modes && spans_workgroup_processor(kernel.descriptor.as_ref()?);
        Some(Self {
            simds: if has_modes && !is_pair { 2 } else { 4 },
            is_pair,
            waves: if major < 10 { 8 } else { 16 },
            vgprs: vgprs / halving,
            sgprs: (major < 10).then_some(if major < 8 { 512 } else { 800 }),
            lanes,
            step: step / halving,
            lds_bytes: lds_kib * KIB,
        })
    }

    pub fn caps(&self, resources: &Resources, block: u32) -> Vec<Cap> {
        let group = block.div_ceil(self.lanes);
        let groups = |waves: u32| waves * self.simds / group;
        let fitting = |file: u32, used: u32, step: u32| groups(file / used.clamp(1, 4096).next_multiple_of(step));
        let groups = [
            (Limiter::Warps, Some(groups(self.waves))),
            (Limiter::Blocks, (group > 1).then_some(if self.is_pair { 2 * BARRIERS } else { BARRIERS })),
            (Limiter::Registers, Some(fitting(self.vgprs, resources.registers, self.step))),
            (Limiter::ScalarRegisters, self.sgprs.map(|file| fitting(file, resources.scalar_registers, SGPR_STEP))),
            (Limiter::SharedMemory, self.lds_bytes.checked_div(resources.shared_bytes)),
        ];
        groups.into_iter().filter_map(|(limiter, groups)| Some(Cap { limiter, warps: groups? * group })).collect()
    }
}
