//! The registers and numbers that an instruction names, and their text.

use alloc::vec::Vec;

use crate::float;
use crate::text::{append, append_decimal, append_hex};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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

    #[inline(always)]
    fn write(self, text: &mut Vec<u8>) {
        let prefix = [b"R ", b"UR", b"P ", b"UP", b"B "][self as usize];
        append(prefix, 1 + usize::from(prefix[0] == b'U'), text);
    }
}

impl Value {
    /// Appends its text, which is ASCII.
    #[inline(always)]
    pub fn write(self, text: &mut Vec<u8>) {
        match self {
            Self::Register(file, number) => {
                file.write(text);
                append_decimal(number, text);
            }
            Self::Hardwired(file) => {
                file.write(text);
                text.push(if matches!(file, File::Predicate | File::UniformPredicate) { b'T' } else { b'Z' });
            }
            Self::Signed(number) | Self::Target(number) => {
                if number < 0 {
                    text.push(b'-');
                }
                write_hex(number.unsigned_abs(), text);
            }
            Self::Unsigned(number) => write_hex(number, text),
            Self::Float(number) => float::write(number, text),
        }
    }
}

fn write_hex(number: u64, text: &mut Vec<u8>) {
    text.extend_from_slice(b"0x");
    match (number >> 32) as u32 {
        0 => append_hex(number as u32, 1, text),
        high => [(high, 1), (number as u32, 8)].into_iter().for_each(|(half, least)| append_hex(half, least, text)),
    }
}
