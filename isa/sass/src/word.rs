//! What all instructions have in the same place.

pub const OPCODE: u128 = 0xfff | 1 << 91;
pub const GUARD: u128 = 0xf << 12;
const SCHEDULE: u128 = 0x1_ffff << 105;
const NO_BARRIER: u8 = 7;
/// The low nine bits of the opcode. The others choose where the operands come from.
const IMAD: u64 = 0x024;

/// One instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(pub u128);

/// What the compiler tells the warp scheduler with each instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Schedule {
    /// Cycles before the warp's next instruction may issue.
    pub stall: u8,
    /// Whether the scheduler should prefer another warp next.
    pub yields: bool,
    /// The barrier that is held until the result is written.
    pub write_barrier: Option<u8>,
    /// The barrier that is held until the operands are read.
    pub read_barrier: Option<u8>,
    /// A bit for each barrier that is awaited first.
    pub awaited: u8,
}

impl Word {
    pub const SIZE: usize = 16;

    pub fn from_bytes(bytes: [u8; Self::SIZE]) -> Self {
        Self(u128::from_le_bytes(bytes))
    }

    #[inline]
    pub(crate) fn field(self, first: u8, count: u8) -> u64 {
        (self.0 >> first) as u64 & u64::MAX >> (64 - count)
    }

    /// Bits 0 to 11, and bit 91 above them.
    #[inline]
    pub fn opcode(self) -> u16 {
        (self.field(0, 12) | self.field(91, 1) << 12) as u16
    }

    pub fn schedule(self) -> Schedule {
        let barrier = |first| Some(self.field(first, 3) as u8).filter(|&barrier| barrier != NO_BARRIER);
        Schedule {
            stall: self.field(105, 4) as u8,
            yields: self.field(109, 1) == 0,
            write_barrier: barrier(110),
            read_barrier: barrier(113),
            awaited: self.field(116, 6) as u8,
        }
    }

    /// The bits that decide the text. The schedule does not, so its place is taken by what chooses an alias.
    #[doc(hidden)]
    #[inline]
    pub fn printed(self) -> Self {
        let alias = if self.field(0, 9) == IMAD { self.product_class() } else { 0 };
        Self(self.0 & !SCHEDULE | u128::from(alias) << 105)
    }

    /// `IMAD` is printed as `IMAD.MOV`, `.IADD` or `.SHL` by which operands are `RZ`, and by its factor.
    fn product_class(self) -> u8 {
        let is_zero = |first| u8::from(self.field(first, 8) == 0xff);
        let second = match (self.field(9, 3), self.field(32, 32) as u32) {
            (1, _) => is_zero(32),
            (4, 0) => 1,
            (4, 1) => 2,
            (4, 0x1_0000) => 3,
            (4, 0x8000_0000) => 4,
            (4, factor) if factor.is_power_of_two() => 5 + u8::from(factor > 0x1_0000),
            _ => 0,
        };
        is_zero(24) | is_zero(64) << 1 | second << 2
    }
}
