//! The types of placeholders, and constants of each.

use fastrand::Rng;

/// The size in bits of the register that holds a PTX type; 1 is a predicate.
pub fn bits(kind: &str) -> u32 {
    match kind {
        "pred" => 1,
        "e2m1x2" => 8,
        "b8" | "u8" | "s8" | "b16" | "u16" | "s16" | "f16" | "bf16" => 16,
        "e4m3x2" | "e5m2x2" | "e2m3x2" | "e3m2x2" | "ue8m0x2" | "e2m1x4" | "s2f6x2" => 16,
        "b64" | "u64" | "s64" | "f64" | "f32x2" => 64,
        "b128" => 128,
        _ => 32,
    }
}

/// The sequences of instructions on a type that SASS may fold into an operand.
pub fn decorations(kind: &str) -> &'static [&'static [&'static str]] {
    match kind {
        "f16" | "f16x2" | "bf16" | "bf16x2" | "f32" | "f64" => &[&["neg"], &["abs"], &["abs", "neg"]],
        "s32" | "s64" => &[&["neg"]],
        "pred" | "b32" | "b64" => &[&["not"]],
        _ => &[],
    }
}

/// The bits of a constant. Short ones are frequent, since many fields hold no others.
pub fn constant(kind: &str, rng: &mut Rng) -> u64 {
    const FLOATS: [f32; 8] = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, f32::INFINITY, f32::NEG_INFINITY];
    let float = if rng.u8(..4) == 0 { FLOATS[usize::from(rng.u8(..8))] } else { f32::from_bits(rng.u32(..)) };
    match kind {
        "f32" => float.to_bits().into(),
        "f32x2" => u64::from(float.to_bits()) * 0x1_0000_0001,
        "f64" => f64::from(float).to_bits() >> 32 << 32,
        "f16" | "bf16" => u64::from(rng.u16(..)) * 0x1_0001,
        "f16x2" | "bf16x2" => rng.u32(..).into(),
        _ => {
            let width = bits(kind).clamp(16, 64);
            let value = match rng.u8(..8) {
                0 => 0,
                1 | 2 => rng.u64(1..32),
                3 => rng.u64(1..256).wrapping_neg(),
                4 => 1 << rng.u32(..width),
                5 => rng.u32(..).into(),
                _ => rng.u64(..),
            };
            value & (u64::MAX >> (64 - width.max(32)))
        }
    }
}

/// An aligned offset for an address: none, small, negative, or up to the limits of a 24-bit field.
pub fn offset(rng: &mut Rng) -> i32 {
    32 * match rng.u8(..6) {
        0 | 1 => 0,
        2 => rng.i32(1..64),
        3 => rng.i32(-64..0),
        4 => rng.i32(0..1 << 18),
        _ => rng.i32(-(1 << 18)..0),
    }
}
