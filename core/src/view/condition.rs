//! A test of one column, such as `spills>0`.

use core::cmp::Ordering;
use core::str::FromStr;

use super::{Cell, Measure};
use crate::base::error::Error;
use crate::base::prelude::*;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Condition {
    pub field: String,
    test: Test,
    /// In lower case.
    value: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Test {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Has,
    Lacks,
}

/// A sign goes before those that start it.
const SIGNS: [(&str, Test); 9] = [
    ("==", Test::Equal),
    ("!=", Test::Unequal),
    ("<=", Test::AtMost),
    (">=", Test::AtLeast),
    ("!~", Test::Lacks),
    ("=", Test::Equal),
    ("<", Test::Less),
    (">", Test::Greater),
    ("~", Test::Has),
];

impl FromStr for Condition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write a field, one of = != < <= > >= ~ !~, and a value, such as 'spills>0'";
        let (field, rest) = text.split_at(text.find(['=', '!', '<', '>', '~']).ok_or(FORM)?);
        let (value, test) =
            SIGNS.into_iter().find_map(|(sign, test)| Some((rest.strip_prefix(sign)?, test))).ok_or(FORM)?;
        Ok(Self { field: field.trim().into(), test, value: value.trim().to_lowercase() })
    }
}

impl Condition {
    pub fn all(texts: &[String]) -> Result<Vec<Self>, Error> {
        texts.iter().map(|text| text.parse().map_err(|reason| Error::bad_option("where", reason))).collect()
    }

    /// Why it cannot test a column of this kind.
    pub(super) fn misfit(&self, measure: Measure) -> Option<String> {
        let Self { field, test, value } = self;
        match (measure, test) {
            (Measure::Number, Test::Has | Test::Lacks) => Some(format!("`{field}` is a number, and ~ is for text")),
            (Measure::Number, _) => value.parse::<u64>().err().map(|_| format!("`{field}` needs a whole number")),
            (_, Test::Equal | Test::Unequal | Test::Has | Test::Lacks) => None,
            _ => Some(format!("`{field}` is text, which takes =, !=, ~ and !~")),
        }
    }

    /// `None` for a value that is not known.
    pub(super) fn holds(&self, cell: &Cell<'_>) -> Option<bool> {
        let order = match cell {
            Cell::Unknown => return None,
            Cell::Number(number) | Cell::Size(number) => number.cmp(&self.value.parse().ok()?),
            Cell::Text(text) if matches!(self.test, Test::Has | Test::Lacks) => {
                return Some(text.to_lowercase().contains(&self.value) == (self.test == Test::Has));
            }
            Cell::Text(text) => text.to_lowercase().cmp(&self.value),
        };
        let is_wanted: fn(Ordering) -> bool = match self.test {
            Test::Equal | Test::Has => Ordering::is_eq,
            Test::Unequal | Test::Lacks => Ordering::is_ne,
            Test::Less => Ordering::is_lt,
            Test::AtMost => Ordering::is_le,
            Test::Greater => Ordering::is_gt,
            Test::AtLeast => Ordering::is_ge,
        };
        Some(is_wanted(order))
    }
}
