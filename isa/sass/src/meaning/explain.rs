//! An instruction in plain words.

use alloc::format;
use alloc::string::String;

use fatlens_isa::{Effect, StateSpace};

use super::Meaning;
use super::opcodes::{self, Kind};
use super::tokens::{Token, scan};
use crate::Decoded;

/// One line, with no full stop.
pub fn explain(decoded: &Decoded<'_>) -> String {
    let Some(opcode) = opcodes::find(decoded.mnemonic()) else {
        return "An instruction that fatlens knows only by name".into();
    };
    let mut words = String::from(opcode.hint);
    words.extend(Meaning::of(decoded).effect().and_then(moved));
    // The uniform twin of an instruction has its modifiers.
    let is_arithmetic = matches!(opcode.kind, Kind::Math | Kind::Packed);
    let twin = decoded.mnemonic().strip_prefix('U').filter(|_| is_arithmetic);
    words.extend(twin.map(|_| ", once for the whole warp"));
    scan(decoded, |token| {
        let (mnemonic, more) = (twin.unwrap_or(decoded.mnemonic()), &mut words);
        let phrase = match token {
            Token::Modifier(dotted) => dotted.get(1..).and_then(|name| modifier(mnemonic, opcode.kind, name)),
            Token::Name(name) => special_register(name),
            _ => None,
        };
        more.extend(phrase.into_iter().flat_map(|phrase| ["; ", phrase]));
    });
    words
}

fn place(space: StateSpace) -> &'static str {
    match space {
        StateSpace::Global => "global memory",
        StateSpace::Shared => "shared memory",
        StateSpace::Local => "local memory",
        StateSpace::Const | StateSpace::Param => "constant memory",
        StateSpace::Tensor => "tensor memory",
        StateSpace::Surface => "a surface",
        _ => "the memory that a generic address is in",
    }
}

/// The end of the sentence that a hint starts.
fn moved(effect: Effect) -> Option<String> {
    let size = match effect.bytes {
        Some(1) => " 1 byte".into(),
        Some(bytes) => format!(" {bytes} bytes"),
        None => String::new(),
    };
    Some(match (effect.from?, effect.to?) {
        (StateSpace::Texture, _) => return None,
        (from, StateSpace::Register) => format!("{size} from {}", place(from)),
        (StateSpace::Register, to) => format!("{size} to {}", place(to)),
        (from, to) if from == to && effect.bytes.is_some() => format!("{size} of {}", place(to)),
        (from, to) => format!("{size} from {} to {}", place(from), place(to)),
    })
}

fn special_register(name: &str) -> Option<&'static str> {
    Some(match name.split('.').next()? {
        "SRZ" => "this one is zero, so it clears the result",
        "SR_TID" => "this one is threadIdx",
        "SR_CTAID" => "this one is blockIdx",
        "SR_LANEID" => "this one is the thread's place in its warp",
        "SR_CgaCtaId" => "this one is the block's place in its cluster",
        "SR_CLOCKLO" | "SR_CLOCKHI" => "this one counts cycles",
        "SR_GLOBALTIMERLO" | "SR_GLOBALTIMERHI" => "this one counts nanoseconds",
        _ => return None,
    })
}

/// What it adds, where that is sure.
fn modifier(mnemonic: &str, kind: Kind, name: &str) -> Option<&'static str> {
    Some(match (mnemonic, name) {
        ("IMAD", "MOV") => "here it only copies a value",
        ("IMAD", "IADD") => "here it only adds",
        ("IMAD", "SHL") => "here it only shifts left",
        ("IMAD", "WIDE") => "the sum has 64 bits",
        ("IMAD" | "SHF" | "CLMAD", "HI") | ("LEA", "HI") => "gives the high half",
        ("IMAD" | "IADD" | "IADD3" | "LEA", "X") => "with a carry in",
        ("IADD" | "IADD3" | "MOV" | "SEL", "64") | ("ISETP" | "IMNMX", "S64" | "U64") => "on 64 bits",
        ("ISETP", "EX") => "goes on from a comparison of the low halves",
        ("SHF", "L") => "to the left",
        ("SHF", "R") => "to the right",
        ("FLO", "SH") => "counted from the top",
        ("MUFU", "RCP") => "the reciprocal",
        ("MUFU", "RSQ") => "the reciprocal square root",
        ("MUFU", "RCP64H") => "the high half of a 64-bit reciprocal",
        ("MUFU", "RSQ64H") => "the high half of a 64-bit reciprocal square root",
        ("MUFU", "SQRT") => "the square root",
        ("MUFU", "EX2") => "2 to a power",
        ("MUFU", "LG2") => "the base-2 logarithm",
        ("MUFU", "SIN") => "the sine of a number of turns",
        ("MUFU", "COS") => "the cosine of a number of turns",
        ("MUFU", "TANH") => "the hyperbolic tangent",
        ("HADD2", "F32") => "here it widens one to 32 bits",
        ("SHFL", "IDX") => "the one with this number",
        ("SHFL", "UP") => "the one so many places lower",
        ("SHFL", "DOWN") => "the one so many places higher",
        ("SHFL", "BFLY") => "the one whose number differs in these bits",
        ("BAR", "SYNC") => "arrives and waits",
        ("BAR", "ARV") | ("SYNCS" | "USYNCS" | "SYNCSU", "ARRIVE") => "arrives without waiting",
        ("BAR", "RED") => "waits, and combines a predicate",
        ("SYNCS" | "USYNCS" | "SYNCSU", "EXCH") => "sets it up",
        ("SYNCS" | "USYNCS" | "SYNCSU", "PHASECHK") => "tests whether a phase is over",
        ("WARPGROUP", "ARRIVE") => "after the register accesses so far",
        ("WARPGROUP", "DEPBAR") => "waits until only so many groups are open",
        ("BRA", "DIV") => "only if the threads of a mask have gone apart",
        ("BRA", "CONV") => "only if the threads of a mask run together",
        ("LDG", "CONSTANT") => "the data does not change while the kernel runs",
        ("LDGSTS", "BYPASS") => "past L1",
        ("LDSM" | "STSM", "MT88" | "MT1616" | "MT168") => "transposed",
        ("LDL", "LU") => "for the last time",
        ("CCTL" | "CCTLL", "PF1") => "fetches ahead into L1",
        ("CCTL" | "CCTLL", "PF2") => "fetches ahead into L2",
        ("CCTL", "IVALL") => "drops all",
        ("MEMBAR", "CTA") => "as the block sees them",
        ("MEMBAR", "GPU") => "as the GPU sees them",
        ("MEMBAR", "SYS") => "as the whole system sees them",
        (_, "SM" | "CTA") if kind.is_access() => "coherent within the block",
        (_, "GPU") if kind.is_access() => "coherent within the GPU",
        (_, "CAS" | "CAST") => "only if it has the expected value",
        (_, "SP") if kind == Kind::Tensor => "the first is sparse",
        (_, "SF") if kind == Kind::Tensor => "with a scale for each block of elements",
        (_, "TF32") if kind == Kind::Tensor => "in TensorFloat-32",
        (_, "BF16") if kind == Kind::Tensor => "in bfloat16",
        (_, "BF16_V2") => "in bfloat16",
        (_, "2CTA") => "for a pair of blocks",
        (_, "MULTICAST" | "MULTICAST32") => "for several blocks of the cluster",
        (_, "FTZ") => "subnormal numbers count as zero",
        (_, "RELU") => "a negative result becomes zero",
        (_, "SATFINITE") => "an overflow gives the largest finite number",
        ("FADD" | "FMUL" | "FFMA" | "HADD2" | "HMUL2" | "HFMA2", "SAT") => "clamps to between 0 and 1",
        (_, "RZ" | "TRUNC") => "rounds towards zero",
        (_, "RM" | "FLOOR") => "rounds down",
        (_, "RP" | "CEIL") => "rounds up",
        _ => return None,
    })
}
