//! The registers and numbers that an instruction names, and their text.

use alloc::vec::Vec;

use crate::float;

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

    #[inline]
    fn write(self, text: &mut Vec<u8>) {
        self.prefix().bytes().for_each(|letter| text.push(letter));
    }
}

impl Value {
    /// Appends its text, which is ASCII.
    #[inline]
    pub fn write(self, text: &mut Vec<u8>) {
        match self {
            Self::Register(file, number) => {
                file.write(text);
                if number >= 100 {
                    text.push(b'0' + number / 100);
                }
                if number >= 10 {
                    text.push(b'0' + number / 10 % 10);
                }
                text.push(b'0' + number % 10);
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
    let digits = 16 - (number | 1).leading_zeros() / 4;
    text.extend((0..digits).rev().map(|digit| b"0123456789abcdef"[(number >> (4 * digit)) as usize & 15]));
}
