//! Ids and digests: small values that JSON holds as text.

use core::fmt;
use core::str::FromStr;

use sha2::{Digest as _, Sha256};

use crate::prelude::*;

/// The path of ordinals from the file down, such as `3.12.0`. Its order is file order, with parents first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(Arc<[u32]>);

impl Id {
    /// The id of child number `ordinal` of `parent`, or of the file.
    pub fn under(parent: Option<&Self>, ordinal: u32) -> Self {
        Self(parent.into_iter().flat_map(|parent| parent.0.iter().copied()).chain([ordinal]).collect())
    }

    pub fn child(&self, ordinal: u32) -> Self {
        Self::under(Some(self), ordinal)
    }

    /// The id above this one, and the last ordinal.
    pub fn split_last(&self) -> Option<(Self, u32)> {
        let (&last, above) = self.0.split_last()?;
        (!above.is_empty()).then(|| (Self(above.into()), last))
    }

    /// Whether `other` is this id or lies below it.
    pub fn covers(&self, other: &Self) -> bool {
        other.0.starts_with(&self.0)
    }

    pub fn ordinals(&self) -> &[u32] {
        &self.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(at, &ordinal)| {
            f.write_str(if at == 0 { "" } else { "." })?;
            f.write_str(itoa::Buffer::new().format(ordinal))
        })
    }
}

impl FromStr for Id {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let ordinals: Result<Arc<[u32]>, _> = text.split('.').map(str::parse).collect();
        ordinals.map(Self).map_err(|_| format!("`{text}` is not an id such as 3.12.0"))
    }
}

/// A SHA-256, in lower-case hex.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl FromStr for Digest {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        hex::FromHex::from_hex(text).map(Self).map_err(|_| format!("`{text}` is not a SHA-256 of 64 hex digits"))
    }
}

macro_rules! serde_as_text {
    ($name:ident, $pattern:literal) => {
        impl Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "pattern": $pattern })
            }
        }
    };
}
serde_as_text!(Id, r"^[0-9]+(\.[0-9]+)*$");
serde_as_text!(Digest, "^[0-9a-f]{64}$");
