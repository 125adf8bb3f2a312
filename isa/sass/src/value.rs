//! The registers and numbers that an instruction names, and their text.

use alloc::vec::Vec;

use crate::float;
use crate::text::{Writer, write_with};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum File {
    General,
    Uniform,
    Predicate,
    UniformPredicate,
    /// Where threads that went apart meet again.
    Convergence,
}

#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Value {
    Register(File, u8),
    /// `RZ` and `URZ`, which read as zero, or `PT` and `UPT`, which hold. What is written to them is lost.
    Hardwired(File),
    Signed(i64),
    Unsigned(u64),
    /// Narrower ones are widened, and a NaN stays quiet or signalling.
    Float(f64),
    /// An address of code that the word gives by its distance.
    Target(i64),
}

impl File {
    pub fn prefix(self) -> &'static str {
        match self {
            Self::General => "R",
            Self::Uniform => "UR",
            Self::Predicate => "P",
            Self::UniformPredicate => "UP",
            Self::Convergence => "B",
        }
    }
}

impl Value {
    /// Appends its text, which is ASCII.
    pub fn write(self, text: &mut Vec<u8>) {
        match self {
            Self::Register(file, number) => {
                let digits = [number / 100, number / 10 % 10, number % 10].map(|digit| b'0' + digit);
                text.extend(file.prefix().as_bytes());
                text.extend(&digits[usize::from(number < 100) + usize::from(number < 10)..]);
            }
            Self::Hardwired(file) => {
                text.extend(file.prefix().as_bytes());
                text.push(if matches!(file, File::Predicate | File::UniformPredicate) { b'T' } else { b'Z' });
            }
            Self::Float(number) => float::write(number, text),
            _ => write_with(text, |text| self.push(text)),
        }
    }

    #[inline(always)]
    pub(crate) fn push(self, text: &mut Writer<'_>) {
        let (is_negative, size) = match self {
            Self::Signed(number) | Self::Target(number) => (number < 0, number.unsigned_abs()),
            Self::Unsigned(number) => (false, number),
            _ => return self.write(text.flush()),
        };
        text.push_first(b"-", is_negative.into());
        text.push(b"0x");
        let high = (size >> 32) as u32;
        if high != 0 {
            text.push_hex(high, 1);
        }
        text.push_hex(size as u32, if high == 0 { 1 } else { 8 });
    }
}
