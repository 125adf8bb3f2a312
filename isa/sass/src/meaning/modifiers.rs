//! The modifiers of a mnemonic, and the types that they name.

use super::list::List;

/// Without their dots.
pub struct Modifiers<'a>(List<&'a str, 16>);

/// What `U8`, `64`, `BF16x2` or `E4M3x4` names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub is_float: bool,
    /// Of one element.
    pub bits: u16,
    pub lanes: u16,
}

impl Type {
    pub fn parse(modifier: &str) -> Option<Self> {
        if !modifier.ends_with(|last: char| last.is_ascii_digit()) {
            return None;
        }
        let (element, lanes) = modifier.split_once('x').unwrap_or((modifier, "1"));
        let (is_float, bits) = match element {
            "E4M3" | "E5M2" => (true, 8),
            "F16" | "BF16" => (true, 16),
            "F32" | "TF32" => (true, 32),
            "F64" => (true, 64),
            "U4" | "S4" => (false, 4),
            "U8" | "S8" => (false, 8),
            "U16" | "S16" => (false, 16),
            "32" | "U32" | "S32" | "SD32" => (false, 32),
            "64" | "U64" | "S64" | "SD64" => (false, 64),
            "128" => (false, 128),
            "256" => (false, 256),
            _ => return None,
        };
        Some(Self { is_float, bits, lanes: lanes.parse::<u8>().ok()?.into() })
    }

    pub fn bytes(self) -> u16 {
        self.bits * self.lanes / 8
    }

    pub fn registers(self) -> u16 {
        self.bytes().div_ceil(4)
    }
}

impl<'a> Modifiers<'a> {
    pub fn new() -> Self {
        Self(List::new(""))
    }

    pub fn push(&mut self, dotted: &'a str) {
        self.0.push(dotted.get(1..).unwrap_or_default());
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().copied()
    }

    #[inline]
    pub fn has(&self, wanted: &str) -> bool {
        self.iter().any(|modifier| modifier == wanted)
    }

    /// The number in the first modifier that is `prefix` and a number.
    pub fn number(&self, prefix: &str) -> Option<u16> {
        self.iter().find_map(|modifier| modifier.strip_prefix(prefix)?.parse::<u8>().ok()).map(u16::from)
    }

    pub fn types(&self) -> impl Iterator<Item = Type> {
        self.iter().filter_map(Type::parse)
    }

    /// What an access moves for each thread.
    pub fn bytes(&self) -> u16 {
        self.types().next().map_or(4, Type::bytes)
    }
}
