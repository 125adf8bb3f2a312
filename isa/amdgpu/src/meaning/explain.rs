//! A mnemonic in plain words.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use fatlens_isa::{Instruction, OperationKind, Work};

#[rustfmt::skip]
const VERBS: &[(&str, &str)] = &[
    ("mov", "copies a value"), ("movk", "copies a constant"), ("add", "adds"), ("add3", "adds three values"), ("addc", "adds with the carry"), ("addk", "adds a constant"),
    ("sub", "subtracts"), ("subb", "subtracts with the borrow"), ("subrev", "subtracts, with the operands swapped"), ("mul", "multiplies"),
    ("mad", "multiplies and adds"), ("mac", "multiplies and adds to its result"), ("fma", "multiplies and adds, rounding once"),
    ("fmac", "multiplies and adds to its result, rounding once"), ("div", "is one step of a division"), ("min", "takes the smaller"), ("max", "takes the larger"),
    ("and", "bitwise and"), ("andn2", "bitwise and with the second inverted"), ("or", "bitwise or"), ("xor", "bitwise exclusive or"), ("not", "bitwise not"),
    ("lshl", "shifts left"), ("lshlrev", "shifts left"), ("lshr", "shifts right"), ("lshrrev", "shifts right"), ("ashr", "shifts right with the sign"),
    ("ashrrev", "shifts right with the sign"), ("bfe", "extracts a bit field"), ("bfi", "inserts a bit field"), ("perm", "picks bytes from two registers"),
    ("cmp", "compares"), ("cmpk", "compares with a constant"), ("cmpx", "compares, and turns off the lanes that fail"), ("cndmask", "picks one of two values by a lane mask"),
    ("cselect", "picks one of two values by scc"), ("cvt", "converts to the first type from the second"), ("rcp", "reciprocal"), ("rsq", "reciprocal square root"),
    ("sqrt", "square root"), ("exp", "2 to the power of a value"), ("log", "base-2 logarithm"), ("readlane", "reads one lane into an SGPR"),
    ("readfirstlane", "reads the first running lane into an SGPR"), ("writelane", "writes one lane from an SGPR"), ("accvgpr", "moves to or from an AGPR"),
    ("mfma", "the wave multiplies and accumulates matrices"), ("wmma", "the wave multiplies and accumulates matrices"), ("branch", "branches"),
    ("cbranch", "branches on a condition"), ("endpgm", "ends the wave"), ("setpc", "jumps to an address, as a return does"), ("swappc", "calls an address"),
    ("getpc", "reads the program counter"), ("waitcnt", "waits for memory accesses"), ("wait", "waits for earlier instructions"), ("barrier", "waits for the workgroup"),
    ("nop", "idles"), ("delay", "tells the scheduler of a dependency"), ("clause", "keeps the next accesses together"), ("bpermute", "reads from another lane"),
    ("permute", "writes to another lane"), ("swizzle", "exchanges values between lanes by a pattern"), ("permlane16", "reads from a lane in the same row of 16"),
    ("permlanex16", "reads from a lane in the other row of 16"), ("permlane32", "exchanges values between the halves of the wave"), ("permlane64", "reads from the other half of the wave"),
    ("smfmac", "the wave multiplies and accumulates matrices, one of them sparse"), ("swmmac", "the wave multiplies and accumulates matrices, one of them sparse"),
    ("dot2", "multiplies two pairs and sums them"), ("dot2c", "multiplies two pairs and adds them to its result"), ("dot2acc", "multiplies two pairs and adds them to its result"),
    ("dot4", "multiplies four pairs and sums them"), ("dot4c", "multiplies four pairs and adds them to its result"), ("dot8", "multiplies eight pairs and sums them"),
    ("dot8c", "multiplies eight pairs and adds them to its result"), ("fmaak", "multiplies and adds a constant, rounding once"), ("fmamk", "multiplies by a constant and adds, rounding once"),
    ("madak", "multiplies and adds a constant"), ("madmk", "multiplies by a constant and adds"), ("mulk", "multiplies by a constant"), ("subbrev", "subtracts with the borrow, with the operands swapped"),
    ("min3", "takes the smallest of three"), ("max3", "takes the largest of three"), ("med3", "takes the middle one of three"), ("minmax", "takes the smaller, then the larger"),
    ("maxmin", "takes the larger, then the smaller"), ("minimum", "takes the smaller, or NaN"), ("maximum", "takes the larger, or NaN"), ("minimum3", "takes the smallest of three, or NaN"),
    ("maximum3", "takes the largest of three, or NaN"), ("abs", "absolute value"), ("absdiff", "absolute difference"), ("sad", "sums absolute differences"), ("floor", "rounds down"),
    ("ceil", "rounds up"), ("trunc", "rounds towards zero"), ("rndne", "rounds to the nearest, ties to even"), ("fract", "takes the fractional part"), ("ldexp", "multiplies by a power of 2"),
    ("frexp", "takes the mantissa or the exponent"), ("sin", "sine of a number of turns"), ("cos", "cosine of a number of turns"), ("tanh", "hyperbolic tangent"),
    ("trig", "looks up a part of 2/pi, to reduce an angle"), ("or3", "bitwise or of three"), ("xor3", "bitwise exclusive or of three"), ("xnor", "bitwise equality"),
    ("xad", "bitwise exclusive or, then adds"), ("orn2", "bitwise or with the second inverted"), ("andn1", "bitwise and with the first inverted"), ("nand", "bitwise and, inverted"),
    ("nor", "bitwise or, inverted"), ("bitop3", "any bitwise function of three, by a truth table"), ("bfm", "makes a bit mask"), ("bfrev", "reverses the bits"), ("brev", "reverses the bits"),
    ("bcnt", "counts the set bits"), ("bcnt0", "counts the clear bits"), ("bcnt1", "counts the set bits"), ("mbcnt", "counts the set bits of a mask below this lane"),
    ("ffbh", "finds the highest significant bit"), ("flbit", "finds the highest significant bit"), ("clz", "counts leading zeros"), ("cls", "counts leading sign bits"),
    ("ffbl", "finds the lowest set bit"), ("ff1", "finds the lowest set bit"), ("ctz", "counts trailing zeros"), ("bitcmp0", "tests whether a bit is clear"), ("bitcmp1", "tests whether a bit is set"),
    ("bitset0", "clears a bit"), ("bitset1", "sets a bit"), ("alignbit", "takes 32 bits from two registers, at a bit offset"), ("alignbyte", "takes 32 bits from two registers, at a byte offset"),
    ("sext", "extends the sign"), ("pack", "packs two halves"), ("swap", "exchanges two values"), ("cmov", "copies a value if scc is set"), ("cmovk", "copies a constant if scc is set"),
    ("lshl1", "doubles and adds"), ("lshl2", "shifts left by 2 and adds"), ("lshl3", "shifts left by 3 and adds"), ("lshl4", "shifts left by 4 and adds"),
    ("movrels", "copies from a register that m0 picks"), ("movreld", "copies to a register that m0 picks"), ("call", "calls a function"), ("getreg", "reads a hardware register"),
    ("setreg", "writes a hardware register"), ("sendmsg", "sends a message to the rest of the chip"), ("setprio", "sets the wave's priority"), ("sleep", "sleeps"), ("trap", "enters the trap handler"),
    ("memtime", "reads the shader clock"), ("memrealtime", "reads the wall clock"), ("prefetch", "fetches ahead of use"), ("code", "pads the end of the code"), ("wqm", "turns on whole quads of lanes"),
    ("denorm", "sets how denormal numbers are treated"), ("round", "sets the rounding mode"), ("interp", "interpolates an attribute"), ("set", "sets a mode of the wave"),
];

/// One line for a tooltip.
pub fn explain(&Instruction { mnemonic: opcode, work, effect, .. }: &Instruction<'_>) -> String {
    let unit = match opcode.split('_').next().unwrap_or_default() {
        "s" => "Once for the wave",
        _ if opcode.starts_with("v_pk") => "In each lane, on two packed values",
        _ if work == Work::Unknown => return "An opcode that fatlens does not know.".into(),
        _ => "In each lane",
    };
    let size = effect
        .and_then(|effect| effect.bytes)
        .map(|bytes| format!(" {bytes} byte{}", if bytes == 1 { "" } else { "s" }))
        .unwrap_or_default();
    // `s_and_saveexec` and `s_set_pc` are not what their first verb says.
    let whole = [
        ("saveexec", "saves exec, and combines it with a mask to choose the lanes that run"),
        ("_set_pc", "jumps to an address, as a return does"),
        ("_swap_pc", "calls an address"),
        ("_get_pc", "reads the program counter"),
        ("_and_not1", "bitwise and with the second inverted"),
        ("_or_not1", "bitwise or with the second inverted"),
        ("_lshl_add", "shifts left, then adds"),
        ("_add_lshl", "adds, then shifts left"),
        ("_lshl_or", "shifts left, then bitwise or"),
        ("_and_or", "bitwise and, then or"),
        ("_mul_hi", "multiplies, and keeps the high half"),
        ("_class", "tests the class of a float, such as NaN"),
    ];
    let phrase = whole.into_iter().find(|(part, _)| opcode.contains(part)).map(|(_, words)| String::from(words));
    let verb = opcode
        .split('_')
        .skip(1)
        .find_map(|part| VERBS.iter().find(|(name, _)| *name == part))
        .map(|(_, words)| String::from(*words));
    let verb = phrase.or(verb);
    let action = match effect.map(|effect| (effect.kind, effect.from, effect.to)) {
        Some((OperationKind::Load, Some(from), _)) => format!("loads{size} from {from} memory"),
        Some((OperationKind::Store, _, Some(to))) => format!("stores{size} to {to} memory"),
        Some((OperationKind::Atomic, _, Some(to))) => format!("updates{size} of {to} memory atomically"),
        Some((OperationKind::Copy, Some(from), Some(to))) => format!("copies{size} from {from} to {to} memory"),
        Some((OperationKind::Sync, ..)) => verb.unwrap_or_else(|| "writes back or drops cached data".into()),
        _ => verb.unwrap_or_else(|| opcode.split('_').skip(1).collect::<Vec<_>>().join(" ")),
    };
    let element = |part: &str| {
        let kinds = [("bf", "bfloat"), ("b", "untyped"), ("u", "unsigned"), ("i", "signed"), ("f", "float")];
        kinds.into_iter().find_map(|(letter, words)| {
            Some(format!(", {}-bit {words}", part.strip_prefix(letter)?.parse::<u16>().ok()?))
        })
    };
    format!(
        "{unit}: {action}{}.",
        opcode
            .split('_')
            .filter(|_| effect.is_none_or(|effect| effect.from.is_none()))
            .filter_map(element)
            .collect::<String>()
    )
}
