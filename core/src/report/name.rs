//! A kernel's name: stored once however many images hold it, and demangled when first shown.

use core::fmt;
use core::hash::{Hash, Hasher};

use cpp_demangle::{DemangleOptions, ParseOptions, Symbol};
use once_cell::race::OnceBox;

use crate::base::prelude::*;

/// Nesting in a mangled name, at up to 5 kB of stack a level. Deeper names are shown as stored.
const TEMPLATE_DEPTH: u32 = 160;
/// Substitutions let a short name stand for gigabytes of text.
const DEMANGLED_BYTES: usize = 256 << 10;

#[derive(Clone)]
pub struct Name(Arc<Spellings>);

struct Spellings {
    stored: Box<str>,
    demangled: OnceBox<Option<Box<str>>>,
    lower_case: OnceBox<String>,
}

impl Name {
    pub fn new(stored: &str) -> Self {
        Self(Arc::new(Spellings { stored: stored.into(), demangled: OnceBox::new(), lower_case: OnceBox::new() }))
    }

    pub fn from_bytes(stored: &[u8]) -> Self {
        // Checking is several times faster than the lossy conversion, and nearly always enough.
        str::from_utf8(stored).map_or_else(|_| Self::new(&String::from_utf8_lossy(stored)), Self::new)
    }

    pub fn stored(&self) -> &str {
        &self.0.stored
    }

    /// The C++ name, or the stored one where that is not mangled.
    pub fn demangled(&self) -> &str {
        self.0.demangled.get_or_init(|| Box::new(demangle(self.stored()))).as_deref().unwrap_or(self.stored())
    }

    /// Both spellings in lower case, to search in.
    pub fn lower_case(&self) -> &str {
        self.0.lower_case.get_or_init(|| Box::new([self.stored(), self.demangled()].join("\n").to_ascii_lowercase()))
    }

    /// The same for all clones. In a report, equal names are clones.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

fn demangle(stored: &str) -> Option<Box<str>> {
    // With separate compilation, nvcc puts a module prefix before the mangled name of a static kernel.
    let mangled = if stored.starts_with("__nv_static_") { &stored[stored.find("__Z")? + 1..] } else { stored };
    if !mangled.starts_with("_Z") {
        return None;
    }
    let symbol = Symbol::new_with_options(mangled, &ParseOptions::default().recursion_limit(TEMPLATE_DEPTH)).ok()?;
    let mut text = Bounded(String::with_capacity(2 * mangled.len()));
    symbol.structured_demangle(&mut text, &DemangleOptions::new().recursion_limit(TEMPLATE_DEPTH)).ok()?;
    // SYCL names a kernel after a type.
    Some(text.0.strip_prefix("typeinfo name for ").map(Into::into).unwrap_or_else(|| text.0.into()))
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > DEMANGLED_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.stored() == other.stored()
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.stored().hash(state);
    }
}

impl Default for Name {
    fn default() -> Self {
        Self::new("")
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stored().fmt(f)
    }
}

impl Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.stored())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Box::deserialize(deserializer)?;
        Ok(Self(Arc::new(Spellings { stored, demangled: OnceBox::new(), lower_case: OnceBox::new() })))
    }
}
