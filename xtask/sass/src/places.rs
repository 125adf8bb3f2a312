//! The places where a register or a number may be. The examples then decide.

use fatlens_sass::{File, Word};
use hashbrown::HashSet;

use crate::fit::Example;
use crate::text::{Bone, is_in_brackets};

/// A number in one run of bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run {
    pub first: u32,
    pub end: u32,
    /// How many low bits of the number are left out.
    pub shift: u32,
    pub is_signed: bool,
}

impl Run {
    pub fn hole(self) -> String {
        let factor = if self.shift > 0 { format!("*{}", 1u64 << self.shift) } else { String::new() };
        format!("{} {}:{}{factor}", if self.is_signed { "signed" } else { "hex" }, self.first, self.end - self.first)
    }

    /// The part that is read alike whether or not the top bit is a sign.
    pub fn without_sign(self) -> Self {
        Self { end: self.end - u32::from(self.is_signed), is_signed: false, ..self }
    }

    /// One that covers both, if they are parts of the same number.
    pub fn joined(self, other: Self) -> Option<Self> {
        let (first, end) = (self.first.min(other.first), self.end.max(other.end));
        let is_signed = self.is_signed || other.is_signed;
        (self.first + other.shift == other.first + self.shift).then_some(Self {
            first,
            end,
            shift: self.shift.min(other.shift),
            is_signed,
        })
    }
}

/// Whether bits 32 to 63 are one number, as they are in the immediate forms of arithmetic.
pub fn has_immediate(word: Word) -> bool {
    matches!(word.0 & 0xfff, 0x400..0x500 | 0x800..0x914)
}

/// Branches, calls and their kin.
pub fn steers(word: Word) -> bool {
    word.0 & 0x1e0 == 0x140
}

/// Those that a value of its kind and position has in most instructions.
pub fn usual(examples: &[&Example<'_>], index: usize) -> Vec<String> {
    let Example { text, word, .. } = examples[0];
    let bones = &text.bones;
    let all = |places: &[&str]| places.iter().map(|&place| place.to_owned()).collect();
    match bones[index] {
        Bone::Mark(_) => Vec::new(),
        Bone::Register(file) => {
            let firsts: &[&str] = match file {
                File::General | File::Uniform => &["16", "24", "32", "64", "40", "48"],
                File::Convergence => &["16", "24"],
                _ => &["81", "84", "87", "77", "68", "~87", "~64", "~68"],
            };
            let runs = firsts.iter().map(|first| format!("{} {first}:{}", file.prefix(), width(examples[0], file)));
            let scales = file == File::Uniform && text.modifiers().any(|modifier| modifier == ".SF");
            runs.chain(scales.then(|| "UR 60:3+73:5".into())).collect()
        }
        Bone::Float if bones.iter().filter(|&&bone| bone == Bone::Float).count() == 2 => {
            let kind = if text.types().iter().any(|name| name.contains("BF16")) { "bf16" } else { "f16" };
            vec![format!("{kind} {}:16", if bones[..index].contains(&Bone::Float) { 32 } else { 48 })]
        }
        Bone::Float => all(&["f32 32:32", "f64high 32:32", "f16 32:16", "bf16 32:16"]),
        Bone::Integer if bones[index - 1..].starts_with(&BANK) => all(&["hex 54:5"]),
        Bone::Integer if is_in_brackets(bones, index) => {
            all(&["signed 40:24", "signed 38:16", "signed 37:17", "signed 44:20", "signed 32:12"])
        }
        Bone::Integer if steers(*word) => {
            // Only a distance backwards shows that the field reaches so far.
            let is_wide = examples.iter().any(|example| example.word.0 >> 63 & 0x7_ffff == 0x7_ffff);
            let (kind, high) =
                (if text.mnemonic.starts_with("BRX") { "signed" } else { "target" }, if is_wide { 48 } else { 30 });
            let distances = [format!("34:{high}*4"), format!("16:8+34:{high}*4"), format!("24:{}", high + 10)];
            let plain = IMMEDIATES.into_iter().filter(|_| kind == "target").map(str::to_owned);
            distances.iter().map(|bits| format!("{kind} {bits}")).chain(plain).collect()
        }
        Bone::Integer if text.mnemonic.ends_with("PLOP3") => all(&["hex 64:3+72:5", "hex 16:8"]),
        Bone::Integer if has_immediate(*word) => all(&IMMEDIATES),
        Bone::Integer => Vec::new(),
    }
}

const BANK: [Bone<'_>; 4] = [Bone::Mark("["), Bone::Integer, Bone::Mark("]"), Bone::Mark("[")];
const IMMEDIATES: [&str; 2] = ["signed 32:32", "hex 32:32"];

/// The schedule starts there.
const END: u32 = 105;

pub fn any_register(example: &Example<'_>, file: File) -> Vec<String> {
    let width = width(example, file);
    (16..=END - width).map(|first| format!("{} {first}:{width}", file.prefix())).collect()
}

/// Each is only as wide as the `values` that were seen.
pub fn any_run(values: &HashSet<&str>) -> Vec<Run> {
    let numbers = || values.iter().filter_map(|value| i128::from_str_radix(&value.replace("0x", ""), 16).ok());
    let (is_signed, all) = (numbers().any(i128::is_negative), numbers().fold(0, |all, one| all | one.unsigned_abs()));
    let shift = all.trailing_zeros();
    let width = (128 - all.leading_zeros() - shift + u32::from(is_signed)).min(64);
    (16..=END - width).map(|first| Run { first, end: first + width, shift, is_signed }).collect()
}

fn width(example: &Example<'_>, file: File) -> u32 {
    match file {
        File::General => 8,
        File::Uniform if example.sample.target >= 100 => 8,
        File::Uniform => 6,
        File::Convergence => 4,
        _ => 3,
    }
}
