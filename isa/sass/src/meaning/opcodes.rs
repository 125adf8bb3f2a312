//! Every mnemonic: what kind of thing it does, by which rule it uses its operands, and a hint.

use fatlens_isa::{Flow, StateSpace};

#[derive(Debug, Clone, Copy)]
pub struct Opcode {
    pub kind: Kind,
    pub rule: Rule,
    pub hint: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Math,
    Packed,
    Tensor,
    /// Passes values between the threads of a warp.
    Warp,
    Sync,
    Control(Flow),
    Load(StateSpace),
    Store(StateSpace),
    Atomic(StateSpace),
    /// From the first to the second.
    Copy(StateSpace, StateSpace),
    /// A copy that is combined with what it overwrites.
    Combine(StateSpace, StateSpace),
    /// Concerns memory, but moves no data that the program sees.
    Hint,
}

impl Kind {
    pub fn is_access(self) -> bool {
        matches!(self, Self::Load(_) | Self::Store(_) | Self::Atomic(_))
    }
}

/// Unless a rule says otherwise, a register is one wide, and the results are the first register with the predicates
/// before or after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Plain,
    /// It has no result.
    Reads,
    /// The results are the first two predicates.
    Test,
    /// All but the last operand are results.
    Vote,
    /// Its registers are pairs.
    Double,
    /// It has no result, and its registers are addresses of code.
    Jump,
    /// The result is a pair, unless it says `.32`.
    Pair,
    /// Its first modifier is the type of the result.
    Typed,
    /// `.WIDE` gives a pair and adds one, and `.HI` adds one.
    Product,
    /// Its modifiers name the types of the result and of the source.
    Convert(Conversion),
    /// A modifier gives the size of its data. The results stand before the address.
    Memory,
    /// As [`Self::Memory`], but the address is a pair although it does not say `.E`.
    UniformLoad,
    /// From global to shared memory.
    AsyncCopy,
    Barrier,
    Match,
    PackPredicates,
    UnpackPredicates,
    Matrix,
    GroupMatrix,
    /// The matrices are in shared or tensor memory.
    MemoryMatrix,
    /// Moves fragments between registers and shared memory.
    Fragments,
    /// Moves columns between registers and tensor memory.
    Columns,
    Transpose,
    /// Makes a run of registers sparse.
    Compress,
    Expand,
    Texture,
    Surface,
    Bulk,
    Tile,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Conversion {
    /// The result's type is named first.
    InOrder,
    ToInteger,
    ToFloat,
}

macro_rules! opcodes {
    ($($($name:literal)|+, $kind:expr, $rule:expr, $hint:literal;)*) => {
        /// A `match`, which is quicker than a search of a list.
        pub fn find(mnemonic: &str) -> Option<&'static Opcode> {
            use {Conversion::*, Flow::*, Kind::*, Rule::*, StateSpace::*};
            use {Kind::Tensor, Rule::Jump, Rule::Surface, Rule::Texture};
            match mnemonic {
                $($($name)|+ => Some(&Opcode { kind: $kind, rule: $rule, hint: $hint }),)*
                _ => None,
            }
        }
    };
}

// The second name of an arithmetic instruction is that of its twin for uniform registers. The hint of one that moves
// data is continued with how much it moves, and where.
opcodes! {
    "MOV" | "UMOV", Math, Plain, "Copies a value";
    "SEL" | "USEL", Math, Plain, "Picks the first value if the predicate holds, or else the second";
    "PRMT" | "UPRMT", Math, Plain, "Picks four bytes from two registers, one for each hex digit of the selector";
    "IADD", Math, Plain, "Adds two integers";
    "IADD3" | "UIADD3", Math, Plain, "Adds three integers";
    "VIADD" | "UVIADD", Math, Plain, "Adds two integers";
    "IMAD" | "UIMAD", Math, Product, "Multiplies two integers and adds a third";
    "IABS" | "UIABS", Math, Plain, "Takes the absolute value of an integer";
    "IMNMX" | "UIMNMX", Math, Plain, "Takes the smaller integer if the predicate holds, or else the larger";
    "VIMNMX" | "UVIMNMX", Math, Plain, "Takes the smaller integer if the predicate holds, or else the larger";
    "VIMNMX3", Math, Plain, "Takes the smallest of three integers if the predicate holds, or else the largest";
    "VIADDMNMX", Math, Plain, "Adds two integers, and takes the smaller of the sum and a third if the predicate holds, or else the larger";
    "VABSDIFF", Math, Plain, "Adds the distance between two integers to a third";
    "VABSDIFF4", Packed, Plain, "Takes the distances between four pairs of bytes";
    "IDP", Packed, Plain, "Multiplies packed integers in pairs, and adds the products to a third value";
    "ISETP" | "UISETP", Math, Test, "Compares two integers into a predicate";
    "VISET", Math, Plain, "Compares integers into a register";
    "LEA" | "ULEA", Math, Plain, "Shifts left and adds, as for the address of an element";
    "LOP3" | "ULOP3", Math, Plain, "Combines three values bit by bit, by a truth table";
    "PLOP3" | "UPLOP3", Math, Test, "Combines three predicates by a truth table";
    "SHF" | "USHF", Math, Plain, "Shifts two registers as one value, and keeps half of it";
    "SGXT" | "USGXT", Math, Plain, "Extends so many low bits to a whole register";
    "BMSK" | "UBMSK", Math, Plain, "Makes a run of set bits from its start and length";
    "BREV" | "UBREV", Math, Plain, "Reverses the order of the bits";
    "FLO" | "UFLO", Math, Plain, "Finds the highest significant bit";
    "POPC" | "UPOPC", Math, Plain, "Counts the set bits";
    "CLMAD", Math, Double, "Multiplies and adds 64-bit integers without carries";
    "P2R" | "UP2UR", Math, PackPredicates, "Copies the predicates that a mask picks into bits of a register";
    "R2P" | "UR2UP", Math, UnpackPredicates, "Sets the predicates that a mask picks from bits of a register";
    "R2UR", Math, Plain, "Copies one thread's register into a uniform register";
    "S2R" | "S2UR", Math, Plain, "Reads a special register";
    "CS2R" | "CS2UR", Math, Pair, "Reads a special register with a short delay";
    "LEPC" | "ULEPC", Math, Pair, "Gives an address of code, such as the one that a call returns to";
    "RPCMOV", Math, Plain, "Copies half of the saved return address to or from a register";

    "FADD" | "UFADD", Math, Plain, "Adds 32-bit floats";
    "FMUL" | "UFMUL", Math, Plain, "Multiplies 32-bit floats";
    "FFMA" | "UFFMA", Math, Plain, "Multiplies and adds 32-bit floats, rounding once";
    "FMNMX" | "UFMNMX", Math, Plain, "Takes the smaller float if the predicate holds, or else the larger";
    "FMNMX3", Math, Plain, "Takes the smallest of three floats if the predicate holds, or else the largest";
    "FSEL" | "UFSEL", Math, Plain, "Picks the first float if the predicate holds, or else the second";
    "FSET" | "UFSET", Math, Plain, "Compares two 32-bit floats into a register";
    "FSETP" | "UFSETP", Math, Test, "Compares two 32-bit floats into a predicate";
    "FCHK", Math, Test, "Tests whether a division of floats needs the slow path";
    "FSWZADD", Math, Plain, "Adds or subtracts floats, by each thread's place in its group of four";
    "FHADD" | "UFHADD", Math, Plain, "Adds a 16-bit float to a 32-bit one";
    "FHFMA" | "UFHFMA", Math, Plain, "Multiplies 16-bit floats and adds a 32-bit one, rounding once";
    "MUFU", Math, Plain, "Approximates a function in the special function unit";
    "FADD2", Packed, Pair, "Adds two pairs of 32-bit floats";
    "FMUL2", Packed, Pair, "Multiplies two pairs of 32-bit floats";
    "FFMA2", Packed, Pair, "Multiplies and adds pairs of 32-bit floats, rounding once";
    "FHADD2", Packed, Typed, "Adds pairs of floats of mixed sizes";
    "FHMUL2", Packed, Typed, "Multiplies pairs of floats of mixed sizes";
    "FHFMA2", Packed, Typed, "Multiplies and adds pairs of floats of mixed sizes, rounding once";
    "DADD", Math, Double, "Adds 64-bit floats";
    "DMUL", Math, Double, "Multiplies 64-bit floats";
    "DFMA", Math, Double, "Multiplies and adds 64-bit floats, rounding once";
    "DSETP", Math, Double, "Compares two 64-bit floats into a predicate";
    "HADD2", Packed, Plain, "Adds pairs of 16-bit floats";
    "HMUL2", Packed, Plain, "Multiplies pairs of 16-bit floats";
    "HFMA2", Packed, Plain, "Multiplies and adds pairs of 16-bit floats, rounding once";
    "HMNMX2", Packed, Plain, "Takes the smaller of each pair of 16-bit floats if the predicate holds, or else the larger";
    "VHMNMX", Packed, Plain, "Takes the smallest of three 16-bit floats in each half if the predicate holds, or else the largest";
    "HSET2", Packed, Plain, "Compares pairs of 16-bit floats into the halves of a register";
    "HSETP2", Packed, Test, "Compares pairs of 16-bit floats into two predicates";

    "F2F" | "UF2F", Math, Convert(InOrder), "Converts a float to the first type from the second";
    "F2I" | "UF2I", Math, Convert(ToInteger), "Converts a float to an integer";
    "I2F" | "UI2F", Math, Convert(ToFloat), "Converts an integer to a float";
    "I2FP" | "UI2FP", Math, Plain, "Converts an integer to a float";
    "I2I" | "UI2I", Math, Plain, "Converts an integer to the first type from the second";
    "FRND" | "UFRND", Math, Plain, "Rounds a float to a whole number";
    "F2FP" | "UF2FP", Packed, Plain, "Converts floats to another format, packing or unpacking them";
    "F2IP" | "UF2IP", Packed, Plain, "Converts floats to small integers and packs them";
    "I2IP" | "UI2IP", Packed, Plain, "Narrows integers and packs them";

    "HMMA", Tensor, Matrix, "The warp multiplies and accumulates matrices of floats";
    "IMMA", Tensor, Matrix, "The warp multiplies and accumulates matrices of integers";
    "BMMA", Tensor, Matrix, "The warp multiplies and accumulates matrices of bits";
    "DMMA", Tensor, Matrix, "The warp multiplies and accumulates matrices of 64-bit floats";
    "QMMA", Tensor, Matrix, "The warp multiplies and accumulates matrices of floats of up to 8 bits";
    "OMMA", Tensor, Matrix, "The warp multiplies and accumulates matrices of 4-bit floats";
    "MOVM", Tensor, Transpose, "The warp transposes a matrix, or widens its elements";
    "__HIR0X1C0", Packed, Compress, "Keeps two of every four elements, and their indexes";
    "__HIR0X1D0", Packed, Expand, "Spreads sparse elements out by their indexes";
    "HGMMA", Tensor, GroupMatrix, "Four warps start to multiply and accumulate matrices of floats";
    "QGMMA", Tensor, GroupMatrix, "Four warps start to multiply and accumulate matrices of 8-bit floats";
    "IGMMA", Tensor, GroupMatrix, "Four warps start to multiply and accumulate matrices of integers";
    "BGMMA", Tensor, GroupMatrix, "Four warps start to multiply and accumulate matrices of bits";
    "UTCHMMA", Tensor, MemoryMatrix, "Starts to multiply matrices of floats into tensor memory";
    "UTCQMMA", Tensor, MemoryMatrix, "Starts to multiply matrices of floats of up to 8 bits into tensor memory";
    "UTCOMMA", Tensor, MemoryMatrix, "Starts to multiply matrices of 4-bit floats into tensor memory";
    "UTCIMMA", Tensor, MemoryMatrix, "Starts to multiply matrices of integers into tensor memory";
    "UTCSHIFT", Tensor, Reads, "Shifts rows in tensor memory";
    "UTCATOMSWS", Tensor, Plain, "Claims or frees columns of tensor memory";
    "UVIRTCOUNT", Tensor, Reads, "Gives up the block's right to claim more tensor memory";

    "LD", Load(Generic), Memory, "Loads";
    "LDG", Load(Global), Memory, "Loads";
    "LDS", Load(Shared), Memory, "Loads";
    "LDL", Load(Local), Memory, "Loads";
    "LDC", Load(Const), Memory, "Loads";
    "ULDC" | "LDCU", Load(Const), UniformLoad, "Once for the whole warp, loads";
    "LDGMC", Load(Global), Memory, "Combines the values of several GPUs, loading";
    "LDSM", Load(Shared), Fragments, "The warp loads matrices; each thread takes";
    "LDTM", Load(StateSpace::Tensor), Columns, "The warp loads columns; each thread takes";
    "ST", Store(Generic), Memory, "Stores";
    "STG", Store(Global), Memory, "Stores";
    "STS", Store(Shared), Memory, "Stores";
    "STL", Store(Local), Memory, "Stores";
    "STAS", Store(Shared), Memory, "Without waiting, and counted by a barrier of the cluster, stores";
    "USTGR", Store(Global), Memory, "Without waiting, and after earlier writes, stores";
    "STSM", Store(Shared), Fragments, "The warp stores matrices; each thread gives";
    "STTM", Store(StateSpace::Tensor), Columns, "The warp stores columns; each thread gives";
    "UMEMSETS", Store(Shared), Reads, "Writes zeros";
    "ATOM", Atomic(Generic), Memory, "Atomically updates";
    "ATOMG", Atomic(Global), Memory, "Atomically updates";
    "ATOMS", Atomic(Shared), Memory, "Atomically updates";
    "RED" | "REDG", Atomic(Global), Memory, "Atomically updates";
    "REDAS", Atomic(Shared), Memory, "Without waiting, and counted by a barrier of the cluster, atomically updates";
    "UREDGR", Atomic(Global), Memory, "Without waiting, and after earlier writes, atomically updates";
    "LDGSTS", Copy(Global, Shared), AsyncCopy, "Starts to copy";
    "UBLKCP", Copy(Global, Shared), Bulk, "Starts to copy a whole range";
    "UBLKRED", Combine(Shared, Global), Bulk, "Starts to combine a whole range";
    "UBLKPF", Hint, Bulk, "Brings a range into L2";
    "UTMALDG", Copy(Global, Shared), Tile, "Starts to copy the tile that a tensor map describes";
    "UTMASTG", Copy(Shared, Global), Tile, "Starts to copy the tile that a tensor map describes";
    "UTMAREDG", Combine(Shared, Global), Tile, "Starts to combine the tile that a tensor map describes";
    "UTMAPF", Hint, Tile, "Brings the tile that a tensor map describes into L2";
    "UTMAL2CCTL", Hint, Tile, "Brings the tile that a tensor map describes into L2, or sets how soon it leaves";
    "UBLKL2CCTL", Hint, Bulk, "Brings a range into L2, or sets how soon it leaves";
    "UTMACCTL", Hint, Bulk, "Brings a tensor map into its cache, or drops it";
    "UTCCP", Copy(Shared, StateSpace::Tensor), Reads, "Starts to copy a matrix";
    "CCTL" | "UCCTL", Hint, Reads, "Fills, drops or writes back lines of a cache";
    "CCTLL", Hint, Reads, "Fills or drops cached lines of local memory";
    "QSPC", Hint, Memory, "Tests which state space a generic address is in";
    "TEX", Load(StateSpace::Texture), Texture, "Samples a texture";
    "TXD", Load(StateSpace::Texture), Texture, "Samples a texture, with given gradients";
    "TLD", Load(StateSpace::Texture), Texture, "Reads one texel, with no filter";
    "TLD4", Load(StateSpace::Texture), Texture, "Gathers one channel of the four texels around a point";
    "TXQ", Hint, Texture, "Asks for a texture's property";
    "SULD", Load(StateSpace::Surface), Surface, "Loads";
    "SUST", Store(StateSpace::Surface), Surface, "Stores";
    "SURED", Atomic(StateSpace::Surface), Surface, "Atomically updates";

    "BAR", Sync, Reads, "Works on a barrier of the block";
    "WARPSYNC", Sync, Reads, "Waits for the threads of the warp that a mask names";
    "UCGABAR_ARV", Sync, Reads, "Arrives at the cluster's barrier";
    "UCGABAR_WAIT", Sync, Reads, "Waits at the cluster's barrier";
    "SYNCS" | "USYNCS" | "SYNCSU", Sync, Barrier, "Works on a barrier in shared memory";
    "ARRIVES", Sync, Reads, "Has a barrier in shared memory count the started copies";
    "UTCBAR", Sync, Reads, "Has a barrier in shared memory count the started tensor work";
    "MEMBAR", Sync, Reads, "Orders memory accesses";
    "FENCE", Sync, Reads, "Orders memory accesses with those of asynchronous units";
    "ERRBAR" | "CGAERRBAR", Sync, Reads, "Waits until earlier accesses can no longer fail";
    "DEPBAR", Sync, Reads, "Waits until only so many counted operations are open";
    "LDGDEPBAR", Sync, Reads, "Closes a group of started copies";
    "UTMACMDFLUSH", Sync, Reads, "Closes a group of started bulk copies";
    "WARPGROUP", Sync, Reads, "Orders the matrix work of four warps";
    "ACQBULK", Sync, Reads, "Waits for the kernels that this one depends on";
    "ACQSHMINIT", Sync, Reads, "Waits until shared memory has its first contents";
    "PREEXIT", Sync, Reads, "Lets the kernels that depend on this one start";
    "B2R", Warp, Plain, "Reads what a barrier has counted or combined";
    "SHFL", Warp, Plain, "Reads a register of another thread of the warp";
    "VOTE" | "VOTEU", Warp, Vote, "Combines a predicate across the warp, or gathers it into a mask";
    "MATCH", Warp, Match, "Finds the threads of the warp that have the same value";
    "REDUX" | "CREDUX", Warp, Plain, "Combines a value across the warp into a uniform register";
    "ELECT", Warp, Plain, "Picks one thread of the warp";

    "BRA" | "JMP", Control(Flow::Jump), Reads, "Branches";
    "BRX" | "BRXU", Control(IndirectJump), Jump, "Branches by the distance that a register holds";
    "JMX" | "JMXU", Control(IndirectJump), Jump, "Branches to the address that a register holds";
    "CALL", Control(Call), Jump, "Calls a function";
    "RET", Control(Return), Jump, "Returns to the address that a register holds";
    "EXIT" | "KILL", Control(Exit), Reads, "Ends the thread";
    "BPT", Control(Next), Reads, "Aborts the kernel, or stops for a debugger";
    "BSSY", Control(Next), Plain, "Notes the running threads, which are to meet again at the address";
    "BSYNC", Control(Next), Reads, "Waits for the threads that BSSY noted";
    "BREAK", Control(Next), Reads, "Takes this thread off those that BSYNC waits for";
    "BMOV", Control(Next), Plain, "Saves or restores the state of threads that went apart";
    "ENDCOLLECTIVE", Control(Next), Reads, "Ends the code that WARPSYNC.COLLECTIVE has the threads run together";
    "YIELD", Control(Next), Reads, "Lets other threads of the warp run";
    "NANOSLEEP", Control(Next), Reads, "Sleeps for about so many nanoseconds";
    "NOP", Control(Next), Reads, "Does nothing";
    "PMTRIG", Control(Next), Reads, "Counts a profiler event";
    "USETMAXREG", Control(Next), Plain, "Changes how many registers the warp owns";
    "USETSHMSZ", Control(Next), Reads, "Changes how much shared memory the block owns";
    "UGETNEXTWORKID", Control(Next), Reads, "Asks to take over the work of a cluster that has not started";
}
