//! What the driver puts in constant bank 0, before the parameters.
//!
//! Each offset is where ptxas's code reads the value. `tests/samples/nvidia/sass.sh` compiles a kernel for each.

/// The offset, size and name of a value. Those that CUDA has no name for have PTX's.
pub type Launch = (u32, u32, &'static str);

const BEFORE_SM_100: &[Launch] = &[
    (0x0, 4, "blockDim.x"),
    (0x4, 4, "blockDim.y"),
    (0x8, 4, "blockDim.z"),
    (0xc, 4, "gridDim.x"),
    (0x10, 4, "gridDim.y"),
    (0x14, 4, "gridDim.z"),
    (0x20, 8, "local window"),
    (0x28, 4, "stack pointer"),
    (0x2c, 4, "%dynamic_smem_size"),
    (0x30, 8, "%gridid"),
    (0x10c, 4, "%nsmid"),
];

const BEFORE_SM_90: &[Launch] =
    &[(0x18, 8, "shared window"), (0x50, 8, "constant window"), (0x8c, 4, "%envreg1"), (0x90, 4, "%envreg2")];

const SM_80: &[Launch] = &[(0x118, 8, "memory descriptor")];

const SM_90: &[Launch] = &[
    (0x44, 4, "%envreg1"),
    (0x48, 4, "%envreg2"),
    (0xd0, 8, "constant window"),
    (0x140, 4, "%is_explicit_cluster"),
    (0x144, 4, "%cluster_nctaid.x"),
    (0x148, 4, "%cluster_nctaid.y"),
    (0x14c, 4, "%cluster_nctaid.z"),
    (0x15c, 4, "%nclusterid.x"),
    (0x160, 4, "%nclusterid.y"),
    (0x164, 4, "%nclusterid.z"),
    (0x188, 4, "%cluster_nctarank"),
    (0x208, 8, "memory descriptor"),
];

/// The others are read through an index that depends on the cluster's size.
const SM_100: &[Launch] = &[
    (0x120, 8, "constant window"),
    (0x140, 8, "%gridid"),
    (0x2d0, 4, "%nsmid"),
    (0x2f8, 8, "local window"),
    (0x358, 8, "memory descriptor"),
    (0x360, 4, "blockDim.x"),
    (0x364, 4, "blockDim.y"),
    (0x368, 4, "blockDim.z"),
    (0x36c, 4, "%is_explicit_cluster"),
    (0x370, 4, "gridDim.x"),
    (0x374, 4, "gridDim.y"),
    (0x378, 4, "gridDim.z"),
    (0x37c, 4, "stack pointer"),
];

/// The value that has the byte at `offset`.
pub fn value(target: u16, offset: u32) -> Option<Launch> {
    let lists: &[&[Launch]] = match target {
        70 | 72 | 75 => &[BEFORE_SM_100, BEFORE_SM_90],
        80 | 86..=89 => &[BEFORE_SM_100, BEFORE_SM_90, SM_80],
        90 => &[BEFORE_SM_100, SM_90],
        100 | 103 | 107 | 110 | 120 | 121 => &[SM_100],
        _ => &[],
    };
    lists.iter().copied().flatten().copied().find(|&(start, size, _)| offset.wrapping_sub(start) < size)
}
