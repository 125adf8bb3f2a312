//! A typed value in a table.

use crate::base::prelude::*;
use crate::base::words::{grouped, readable_bytes};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cell<'a> {
    /// Not stated by the file. Never shown as 0.
    Unknown,
    Text(Cow<'a, str>),
    /// A count, or bytes that matter exactly.
    Number(u64),
    /// Bytes that read better in kB or MB.
    Size(u64),
}

/// Whether a column holds text, to the left, or numbers, to the right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    /// Short text.
    Word,
    /// Long text, which takes the room that is left.
    Name,
    Number,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    /// The field's name, for `Query::sort` and `Query::fields`.
    pub field: Cow<'static, str>,
    pub title: Cow<'static, str>,
    pub help: Cow<'static, str>,
    pub measure: Measure,
    /// The number that fills a share bar.
    pub largest: Option<u64>,
}

impl<'a> Cell<'a> {
    pub fn text(text: Option<impl Into<Cow<'a, str>>>) -> Self {
        text.map_or(Self::Unknown, |text| Self::Text(text.into()))
    }

    pub fn word(word: impl Into<&'static str>) -> Self {
        Self::Text(word.into().into())
    }

    pub fn flag(flag: bool) -> Self {
        Self::word(if flag { "true" } else { "false" })
    }

    pub fn shown(value: Option<impl ToString>) -> Self {
        Self::text(value.map(|value| value.to_string()))
    }

    pub fn number(number: Option<impl Into<u64>>) -> Self {
        number.map_or(Self::Unknown, |number| Self::Number(number.into()))
    }

    pub fn size(bytes: Option<u64>) -> Self {
        bytes.map_or(Self::Unknown, Self::Size)
    }

    pub fn as_number(&self) -> Option<u64> {
        match self {
            Self::Number(number) | Self::Size(number) => Some(*number),
            Self::Unknown | Self::Text(_) => None,
        }
    }

    /// The value for a person.
    pub fn display(&self) -> Cow<'_, str> {
        match self {
            Self::Unknown => "–".into(),
            Self::Text(text) => Cow::Borrowed(text),
            Self::Number(number) => grouped(*number).into(),
            Self::Size(bytes) => readable_bytes(*bytes).into(),
        }
    }

    pub fn into_owned(self) -> Cell<'static> {
        match self {
            Self::Unknown => Cell::Unknown,
            Self::Text(text) => Cell::Text(text.into_owned().into()),
            Self::Number(number) => Cell::Number(number),
            Self::Size(bytes) => Cell::Size(bytes),
        }
    }
}
