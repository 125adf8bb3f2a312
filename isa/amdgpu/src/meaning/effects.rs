//! What an AMDGPU instruction does. Its mnemonic is built from parts, so rules over those serve every generation.

use fatlens_isa::{Effect, Element, Feature, Flow, Instruction, MatrixUnit, OperationKind, StateSpace, Work};

#[inline]
pub fn starts(opcode: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| opcode.starts_with(prefix))
}

#[inline]
pub fn has(opcode: &str, parts: &[&str]) -> bool {
    opcode.as_bytes().split(|&byte| byte == b'_').any(|part| parts.iter().any(|known| known.as_bytes() == part))
}

pub fn flow(opcode: &str) -> Flow {
    match () {
        _ if starts(opcode, &["s_branch"]) => Flow::Jump,
        _ if starts(opcode, &["s_cbranch"]) => Flow::Branch,
        _ if starts(opcode, &["s_call"]) => Flow::Call,
        _ if starts(opcode, &["s_swappc", "s_swap_pc"]) => Flow::IndirectCall,
        _ if starts(opcode, &["s_setpc", "s_set_pc"]) => Flow::IndirectJump,
        _ if starts(opcode, &["s_rfe"]) => Flow::Return,
        _ if starts(opcode, &["s_endpgm"]) => Flow::Exit,
        _ => Flow::Next,
    }
}

/// The bytes that the last parts of a mnemonic stand for.
fn bytes(opcode: &str) -> Option<u32> {
    let size = |part: &str| match part {
        "byte" | "ubyte" | "sbyte" => Some(1),
        "short" | "ushort" | "sshort" => Some(2),
        "dword" => Some(4),
        "x2" if opcode.contains("atomic") => Some(8),
        _ if let Some(count) = part.strip_prefix("dwordx") => Some(4 * u32::from(count.parse::<u8>().ok()?)),
        _ => Some(
            u32::from(part.strip_prefix("bf").or(part.strip_prefix(['b', 'u', 'i', 'f']))?.parse::<u16>().ok()?) / 8,
        ),
    };
    let is_pair = has(opcode, &["read2", "read2st64", "write2", "write2st64", "2addr", "pk"]);
    let size = opcode.split('_').find_map(size).or(opcode.contains("atomic").then_some(4))?;
    // A formatted access converts, and a transposing one names its element, so neither says what it moves.
    (!has(opcode, &["format", "tr", "tr4", "tr6", "tr8", "tr16"])).then_some(if is_pair { 2 * size } else { size })
}

/// `has_lds_flag` is whether `lds` follows its operands.
pub fn effect(opcode: &str, has_lds_flag: bool) -> Option<Effect> {
    let space = match opcode.split('_').next()? {
        _ if starts(
            opcode,
            &["s_barrier", "s_wait", "buffer_wb", "buffer_inv", "buffer_gl", "global_wb", "global_inv", "s_dcache"],
        ) =>
        {
            return Some(Effect::SYNC);
        }
        _ if has(opcode, &["permute", "bpermute", "swizzle"]) || starts(opcode, &["v_permlane"]) => {
            return Some(Effect::EXCHANGE);
        }
        _ if has(opcode, &["nop", "prefetch"]) => return None,
        "global" | "buffer" | "tbuffer" | "cluster" | "tensor" => StateSpace::Global,
        "ds" => StateSpace::Shared,
        "scratch" => StateSpace::Local,
        "flat" => StateSpace::Generic,
        "image" => StateSpace::Texture,
        "s" if starts(opcode, &["s_load", "s_buffer_", "s_store", "s_atomic"]) => StateSpace::Const,
        _ => return None,
    };
    let (bytes, is_direct) = (bytes(opcode), has(opcode, &["lds"]) || has_lds_flag);
    let does = |verbs: &[&str]| opcode.split('_').any(|part| starts(part, verbs));
    Some(match () {
        _ if does(&["load", "read", "sample", "gather"]) && is_direct => Effect::copy(space, StateSpace::Shared, bytes),
        _ if does(&["load", "read", "sample", "gather"]) => Effect::load(space, bytes),
        _ if has(opcode, &["storexchg"]) || does(&["atomic"]) => Effect::atomic(space, bytes),
        _ if does(&["store", "write"]) && is_direct => Effect::copy(StateSpace::Shared, space, bytes),
        _ if does(&["store", "write"]) => Effect::store(space, bytes),
        _ if space == StateSpace::Shared => Effect::atomic(space, bytes),
        _ => return None,
    })
}

pub fn work(opcode: &str, flow: Flow, effect: Option<Effect>) -> Work {
    let control = ["s_trap", "s_sleep", "s_nop", "s_sendmsg", "s_setprio", "s_clause", "s_delay_alu", "s_code_end"];
    match () {
        _ if let Some(effect) = effect => effect.work(),
        _ if flow != Flow::Next || starts(opcode, &control) || has(opcode, &["saveexec"]) => Work::Control,
        _ if starts(opcode, &["v_mfma", "v_smfmac", "v_wmma", "v_swmmac"]) => Work::Tensor,
        _ if starts(opcode, &["v_pk_", "v_dot", "v_cvt_pk"]) => Work::Packed,
        _ if starts(opcode, &["v_", "s_"]) => Work::Scalar,
        _ if starts(opcode, &["image_", "global_", "flat_", "ds_", "exp"]) => Work::OtherMemory,
        _ => Work::Unknown,
    }
}

/// What `instruction` uses of the hardware.
pub fn feature(&Instruction { mnemonic, work, effect, .. }: &Instruction<'_>) -> Option<Feature> {
    match work {
        Work::Tensor => {
            let unit = if starts(mnemonic, &["v_mfma", "v_smfmac"]) { MatrixUnit::Mfma } else { MatrixUnit::Wmma };
            // The type follows the shape, with or without an underscore: `32x32x8f16`, `4x4x1_16b_f32`.
            let shape = mnemonic.as_bytes().windows(3).rposition(|at| at[1] == b'x' && at[0].is_ascii_digit())?;
            let after = mnemonic[shape + 2..].trim_start_matches(|letter: char| letter.is_ascii_digit());
            Some(Feature::Matrix(unit, after.split('_').find_map(Element::named)?))
        }
        Work::Scalar => mnemonic.contains("_f64").then_some(Feature::Double),
        _ => effect
            .filter(|effect| effect.kind == OperationKind::Copy)
            .map(|_| if mnemonic.starts_with("tensor_") { Feature::BulkCopy } else { Feature::AsyncCopy }),
    }
}
