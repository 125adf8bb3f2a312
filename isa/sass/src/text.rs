//! Appends short texts without a branch on their length, which no processor can predict.

use alloc::boxed::Box;
use alloc::vec::Vec;

/// A text that is often appended.
#[derive(PartialEq)]
pub struct Text {
    whole: Box<str>,
    padded: [u8; 16],
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self { whole: text.into(), padded: core::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0)) }
    }
}

impl core::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.whole
    }
}

impl Text {
    #[inline(always)]
    pub fn write(&self, text: &mut Vec<u8>) {
        match self.whole.len() {
            count @ ..=16 => append(&self.padded, count, text),
            _ => text.extend_from_slice(self.whole.as_bytes()),
        }
    }
}

/// Appends the first `count` of `padded`.
#[inline(always)]
pub fn append<const N: usize>(padded: &[u8; N], count: usize, text: &mut Vec<u8>) {
    let end = text.len() + count;
    text.extend_from_slice(padded);
    text.truncate(end);
}

/// Its eight hex digits.
#[inline(always)]
pub fn hex(number: u32) -> [u8; 8] {
    let spread = (u64::from(number) << 16 | u64::from(number)) & 0x0000_ffff_0000_ffff;
    let spread = (spread << 8 | spread) & 0x00ff_00ff_00ff_00ff;
    let digits = (spread << 4 | spread) & 0x0f0f_0f0f_0f0f_0f0f;
    let letters = (digits + 0x0606_0606_0606_0606) >> 4 & 0x0101_0101_0101_0101;
    (digits + 0x3030_3030_3030_3030 + letters * u64::from(b'a' - b'9' - 1)).to_be_bytes()
}

/// Appends `number` in hex, with at least this many digits.
#[inline(always)]
pub fn append_hex(number: u32, least: u32, text: &mut Vec<u8>) {
    let count = (8 - number.leading_zeros() / 4).max(least);
    append(&hex(number << (32 - 4 * count)), count as usize, text);
}

/// The digits of each byte, and in the last place how many they are.
static DECIMALS: [[u8; 4]; 256] = {
    let (mut table, mut value) = ([[0; 4]; 256], 0);
    while value < 256 {
        let [hundreds, tens, ones] = [b'0' + value as u8 / 100, b'0' + value as u8 / 10 % 10, b'0' + value as u8 % 10];
        table[value] = match value {
            0..10 => [ones, 0, 0, 1],
            10..100 => [tens, ones, 0, 2],
            _ => [hundreds, tens, ones, 3],
        };
        value += 1;
    }
    table
};

#[inline(always)]
pub fn append_decimal(number: u8, text: &mut Vec<u8>) {
    let digits = &DECIMALS[usize::from(number)];
    append(digits, digits[3].into(), text);
}
