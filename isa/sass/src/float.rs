//! Floating-point immediates, which are printed with twenty digits.

use alloc::vec::Vec;
use core::fmt::{self, Write};

const QUIET: u64 = 1 << 51;
/// From here on there is an exponent, and zeros at the end are kept.
const LARGE: f64 = 1e9;

/// The number with these bits, in a format with so many bits of exponent and of fraction. A cast would quieten a NaN.
pub fn widen(bits: u64, exponent_bits: u8, fraction_bits: u8) -> f64 {
    let (top, fraction) = ((1 << exponent_bits) - 1, bits & ((1 << fraction_bits) - 1));
    let (rebias, wide) = (1023 - top / 2, fraction << (52 - fraction_bits));
    let size = match bits >> fraction_bits & top {
        0 => fraction as f64 * f64::from_bits((rebias + 1 - u64::from(fraction_bits)) << 52),
        exponent if exponent == top => f64::from_bits(0x7ff << 52 | wide),
        exponent => f64::from_bits((exponent + rebias) << 52 | wide),
    };
    f64::from_bits(size.to_bits() | (bits >> (exponent_bits + fraction_bits) & 1) << 63)
}

struct Appended<'a>(&'a mut Vec<u8>);

impl Write for Appended<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }
}

pub fn write(number: f64, text: &mut Vec<u8>) {
    let (size, is_negative) = (number.abs(), number.is_sign_negative());
    if !number.is_finite() {
        text.push(if is_negative { b'-' } else { b'+' });
        let nan: &[u8] = if number.to_bits() & QUIET == 0 { b"SNAN " } else { b"QNAN " };
        return text.extend_from_slice(if number.is_nan() { nan } else { b"INF " });
    }
    text.extend(is_negative.then_some(b'-'));
    if size == 0.0 && is_negative {
        text.extend_from_slice(b"0.0 ");
    } else if size < LARGE && size == f64::from(size as u32) {
        _ = write!(Appended(text), "{}", size as u32);
    } else {
        write_digits(size, text);
    }
}

/// As C's `%.20e` prints a large number, and its `%.20g` any other.
fn write_digits(size: f64, text: &mut Vec<u8>) {
    let (start, decimals) = (text.len(), if size < LARGE { 19 } else { 20 });
    _ = write!(Appended(text), "{size:.decimals$e}");
    let end = start + 2 + decimals;
    let exponent: i32 = str::from_utf8(&text[end + 1..]).ok().and_then(|digits| digits.parse().ok()).unwrap_or(0);
    text.truncate(end);
    let is_plain = size < LARGE && exponent >= -4;
    if is_plain {
        text.remove(start + 1);
        text.splice(start..start, (exponent..0).map(|_| b'0'));
        text.insert(start + 1 + exponent.max(0) as usize, b'.');
    }
    if size < LARGE {
        while text.pop_if(|digit| *digit == b'0').is_some() {}
        text.pop_if(|point| *point == b'.');
    }
    if !is_plain {
        _ = write!(Appended(text), "e{exponent:+03}");
    }
}
