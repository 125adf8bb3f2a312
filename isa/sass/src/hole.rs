//! Where in a word a register or a number is.

use alloc::boxed::Box;

use crate::float::widen;
use crate::form::Field;
use crate::{File, Value, Word};

/// Runs of bits, the least significant first. `16:8+34:48` is eight bits from bit 16 up, then 48 from bit 34.
#[derive(Debug, Clone, Default)]
pub struct Bits(Box<[Run]>);

#[derive(Debug, Clone, Copy)]
struct Run {
    first: u8,
    count: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Register(File),
    Signed,
    Unsigned,
    Target,
    Float { exponent_bits: u8, fraction_bits: u8 },
}

/// Written `KIND BITS`, with `~` before bits that are inverted, and `*N` after those of a multiple of N. A register
/// that was only ever seen with one number is `KIND =NUMBER`, and the one after that which the bits give is `KIND BITS next`.
#[derive(Debug, Clone)]
pub struct Hole {
    pub bits: Bits,
    pub(crate) reading: Reading,
}

/// What some bits stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reading {
    kind: Kind,
    pub width: u8,
    /// What the bits are xored with.
    flipped: u64,
    shift: u8,
    is_next: bool,
}

impl Bits {
    pub fn parse(text: &str) -> Option<Self> {
        let run = |run: &str| {
            let (first, count) = run.split_once(':').unwrap_or((run, "1"));
            let run = Run { first: first.parse().ok()?, count: count.parse().ok()? };
            ((1..=64).contains(&run.count) && run.first <= 128 - run.count).then_some(run)
        };
        text.split('+').map(run).collect::<Option<_>>().map(Self)
    }

    #[inline]
    pub fn read(&self, word: Word) -> u64 {
        if let [only] = *self.0 {
            return word.field(only.first, only.count);
        }
        self.0.iter().rev().fold(0, |high, run| high.unbounded_shl(run.count.into()) | word.field(run.first, run.count))
    }

    /// The word that has `value` in these bits, and zeros elsewhere.
    pub fn place(&self, mut value: u128) -> u128 {
        self.0.iter().fold(0, |word, run| {
            let low = value & ((1 << run.count) - 1);
            value >>= run.count;
            word | low << run.first
        })
    }

    pub(crate) fn field(&self) -> Option<Field> {
        if let [only] = *self.0 { Field::new(only.first, only.count) } else { None }
    }

    pub fn mask(&self) -> u128 {
        self.place(u128::MAX)
    }
}

impl Hole {
    pub fn parse(text: &str) -> Option<Self> {
        let (kind, place) = text.split_once(' ')?;
        let float = |exponent_bits, fraction_bits| Kind::Float { exponent_bits, fraction_bits };
        let kind = match kind {
            "R" => Kind::Register(File::General),
            "UR" => Kind::Register(File::Uniform),
            "P" => Kind::Register(File::Predicate),
            "UP" => Kind::Register(File::UniformPredicate),
            "B" => Kind::Register(File::Convergence),
            "signed" => Kind::Signed,
            "hex" => Kind::Unsigned,
            "target" => Kind::Target,
            "f16" => float(5, 10),
            "bf16" => float(8, 7),
            "f32" => float(8, 23),
            "f64high" => float(11, 20),
            "f64" => float(11, 52),
            _ => return None,
        };
        if let Some(number) = place.strip_prefix('=') {
            let reading = Reading { kind, width: 8, flipped: number.parse().ok()?, shift: 0, is_next: false };
            return Some(Self { bits: Bits::default(), reading });
        }
        let (place, is_next) = place.strip_suffix(" next").map_or((place, false), |place| (place, true));
        let (place, factor) = place.split_once('*').unwrap_or((place, "1"));
        let bits = Bits::parse(place.trim_start_matches('~'))?;
        let width = Some(bits.mask().count_ones() as u8).filter(|&width| width <= 64)?;
        let flipped = if place.starts_with('~') { u64::MAX >> (64 - width) } else { 0 };
        let shift = factor.parse::<u32>().ok()?.checked_ilog2()? as u8;
        Some(Self { bits, reading: Reading { kind, width, flipped, shift, is_next } })
    }

    pub(crate) fn is_target(&self) -> bool {
        matches!(self.reading.kind, Kind::Target)
    }

    /// Its field, if that has so few values that their texts can be kept.
    pub(crate) fn narrow(&self, most_bits: u8) -> Option<Field> {
        let is_short = matches!(self.reading.kind, Kind::Register(_) | Kind::Signed | Kind::Unsigned);
        self.bits.field().filter(|_| is_short && self.reading.width <= most_bits)
    }

    #[inline(always)]
    pub fn read(&self, word: Word, address: u64) -> Value {
        self.reading.value(self.bits.read(word), address)
    }
}

impl Reading {
    #[inline(always)]
    pub fn value(&self, bits: u64, address: u64) -> Value {
        let (bits, unused) = (bits ^ self.flipped, 64 - self.width);
        let signed = || (bits << unused).cast_signed() >> unused << self.shift;
        match self.kind {
            Kind::Register(file) if bits == u64::MAX >> unused && file != File::Convergence => Value::Hardwired(file),
            Kind::Register(file) => Value::Register(file, (bits + u64::from(self.is_next)) as u8),
            Kind::Signed => Value::Signed(signed()),
            Kind::Unsigned => Value::Unsigned(bits << self.shift),
            Kind::Target => Value::Target(signed().wrapping_add_unsigned(address).wrapping_add(Word::SIZE as i64)),
            Kind::Float { exponent_bits: 11, fraction_bits } => {
                Value::Float(f64::from_bits(bits << (52 - fraction_bits)))
            }
            Kind::Float { exponent_bits, fraction_bits } => Value::Float(widen(bits, exponent_bits, fraction_bits)),
        }
    }
}
