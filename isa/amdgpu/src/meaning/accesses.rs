//! Which registers an AMDGPU instruction reads and writes, the ones that it does not name too.

use fatlens_isa::{Access, Effect, OperationKind, RegisterUse};

use super::effects::{flow, has, starts};
use super::registers::{EXEC, SCC, VCC};

/// Scalar verbs that set `scc`, when they work on integers: to a carry, a comparison, or whether the result is not 0.
#[rustfmt::skip]
const SETS_SCC: &[&str] = &[
    "abs", "absdiff", "add", "addc", "addk", "sub", "subb", "min", "max", "lshl1", "lshl2", "lshl3", "lshl4",
    "and", "andn1", "andn2", "nand", "or", "orn1", "orn2", "nor", "xor", "xnor", "not",
    "lshl", "lshr", "ashr", "bfe", "bcnt0", "bcnt1", "wqm", "quadmask",
];
/// These read their result, to add to it or to keep a part of it.
#[rustfmt::skip]
const READS_RESULT: &[&str] = &[
    "mac", "fmac", "smfmac", "swmmac", "dot2c", "dot4c", "dot8c", "dot2acc", "addk", "mulk", "cmov", "cmovk",
    "bitset0", "bitset1", "writelane", "permlane16", "permlanex16", "mixlo", "mixhi", "swap", "swaprel",
];

fn is_comparison(opcode: &str) -> bool {
    starts(opcode, &["s_cmp", "s_bitcmp"])
}

/// How many operands, from the first on, are results. `returns` is whether a flag asks an atomic for the old value.
pub fn results(opcode: &str, effect: Option<Effect>, operands: usize, returns: bool) -> usize {
    // GFX8 has a carry out on every integer addition; later ones mark it with `co`.
    let has_carry = || {
        has(opcode, &["co", "addc", "subb", "subbrev"])
            || (starts(opcode, &["v_add_u32", "v_sub_u32", "v_subrev_u32"]) && operands == 4)
    };
    match effect.map(|effect| effect.kind) {
        Some(OperationKind::Load) => 1,
        Some(OperationKind::Atomic) => (returns || has(opcode, &["rtn"])).into(),
        Some(_) => 0,
        None if is_comparison(opcode) || flow(opcode).ends_block() || starts(opcode, &["s_setreg", "exp"]) => 0,
        // From GFX10 on it writes only `exec`.
        None if opcode.starts_with("v_cmpx") => (operands > 2).into(),
        None if opcode.starts_with("v_") && (has_carry() || has(opcode, &["swap", "swaprel"])) => 2,
        None if starts(opcode, &["v_div_scale", "v_mad_u64", "v_mad_i64"]) => 2,
        None => 1,
    }
}

/// How it uses its results.
pub fn result_access(opcode: &str, effect: Option<Effect>) -> Access {
    let reads = match effect {
        // These have one operand for the value that goes in and the one that comes back.
        Some(effect) => effect.kind == OperationKind::Atomic && starts(opcode, &["buffer_", "image_", "s_"]),
        None => has(opcode, READS_RESULT) && !opcode.starts_with("s_swap_pc"),
    };
    if reads { Access::ReadWrite } else { Access::Write }
}

fn sets_scc(opcode: &str) -> bool {
    let verb = opcode.strip_prefix("s_").and_then(|rest| rest.split('_').next());
    // Arithmetic on floats, on 64 bits and on the program counter leaves it alone.
    let is_exempt = || has(opcode, &["f16", "f32", "nc", "pc"]) || starts(opcode, &["s_add_u64", "s_sub_u64"]);
    is_comparison(opcode)
        || (verb.is_some_and(|verb| SETS_SCC.contains(&verb)) && !is_exempt())
        || starts(opcode, &["s_barrier_signal_isfirst", "s_barrier_leave", "s_alloc_vgpr"])
}

/// The registers that it uses without naming them. That every vector instruction obeys `exec` is left out.
pub fn implied(opcode: &str) -> impl Iterator<Item = RegisterUse> {
    let reads_scc = has(opcode, &["scc0", "scc1", "cselect", "cmov", "cmovk"])
        || starts(opcode, &["s_addc", "s_subb", "s_add_co_ci", "s_sub_co_ci"]);
    let saves_exec = has(opcode, &["saveexec", "wrexec"]);
    let uses = [
        (SCC, reads_scc, sets_scc(opcode)),
        (VCC, has(opcode, &["vccz", "vccnz", "fmas"]), false),
        (EXEC, saves_exec || has(opcode, &["execz", "execnz"]), saves_exec || has(opcode, &["cmpx"])),
    ];
    uses.into_iter().filter_map(|(register, reads, writes)| {
        let access = match (reads, writes) {
            (true, true) => Access::ReadWrite,
            (true, false) => Access::Read,
            (false, true) => Access::Write,
            (false, false) => return None,
        };
        Some(RegisterUse { register, access })
    })
}
