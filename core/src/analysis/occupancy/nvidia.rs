//! Resident warps per SM, as `cuda_occupancy.h` works them out.

use super::{Cap, Limiter, Resources};
use crate::base::prelude::*;

const KIB: u32 = 1024;
const REGISTERS: u32 = 65_536;

#[derive(Clone, Copy)]
pub struct Sm {
    number: u32,
    pub warps: u32,
    blocks: u32,
    shared_kib: u32,
    block_shared_kib: u32,
    barriers: Option<u32>,
}

impl Sm {
    pub fn of(number: u32) -> Option<Self> {
        let (warps, blocks, shared_kib, block_shared_kib, barriers) = match number {
            50 | 53 | 60 | 62 => (64, 32, 64, 48, None),
            52 | 61 => (64, 32, 96, 48, None),
            70 | 72 => (64, 32, 96, 96, None),
            75 => (32, 16, 64, 64, None),
            80 => (64, 32, 164, 163, None),
            86 | 88 => (48, 16, 100, 99, None),
            87 => (48, 16, 164, 163, None),
            89 => (48, 24, 100, 99, None),
            90 | 100 => (64, 32, 228, 227, Some(64)),
            103 => (64, 32, 228, 227, Some(32)),
            107 => (32, 16, 228, 227, Some(16)),
            101 | 110 => (48, 24, 228, 227, Some(24)),
            120 | 121 => (48, 24, 100, 99, Some(24)),
            _ => return None,
        };
        Some(Self { number, warps, blocks, shared_kib, block_shared_kib, barriers })
    }

    pub fn most_shared_bytes(&self) -> u32 {
        self.block_shared_kib * KIB
    }

    pub fn caps(&self, resources: &Resources, block: u32) -> Vec<Cap> {
        let warps = block.div_ceil(32);
        let per_warp = resources.registers.saturating_mul(32).min(REGISTERS).next_multiple_of(256);
        let partitions = if self.number == 60 { 2 } else { 4 };
        let per_block = if matches!(self.number, 53 | 62) { REGISTERS / 2 } else { REGISTERS };
        let fits = per_warp * warps.next_multiple_of(4) <= per_block;
        let by_registers = (REGISTERS / partitions)
            .checked_div(per_warp)
            .map(|count| if fits { count * partitions / warps } else { 0 });

        // The launch reserves this for every block, whether or not the cubin counts it.
        let (reserved, granule) = if self.number >= 80 { (KIB, 128) } else { (0, 256) };
        let shared = (u64::from(resources.shared_bytes) + u64::from(reserved)).next_multiple_of(granule);
        let fits = shared <= u64::from(self.most_shared_bytes() + reserved);
        let by_shared =
            u64::from(self.shared_kib * KIB).checked_div(shared).map(|blocks| if fits { blocks as u32 } else { 0 });

        let blocks = [
            (Limiter::Warps, Some(self.warps / warps)),
            (Limiter::Blocks, Some(self.blocks)),
            (Limiter::Registers, by_registers),
            (Limiter::SharedMemory, by_shared),
            (Limiter::Barriers, self.barriers.and_then(|all| all.checked_div(resources.barriers))),
        ];
        blocks.into_iter().filter_map(|(limiter, blocks)| Some(Cap { limiter, warps: blocks? * warps })).collect()
    }
}
