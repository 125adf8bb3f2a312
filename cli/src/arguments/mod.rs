//! Groups of options that several commands share.

mod filters;
mod listing;
mod reading;
mod spelling;
mod usage;

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};

pub use filters::{CodeFilters, ImageFilters, LanguageFilters, PairFilters, RowFilters};
pub use listing::{Listing, Paging};
pub use reading::{Depth, Effort, Reading};
pub use spelling::{extraction, spelled};
pub use usage::{invalid_request, wants_json};

/// Checks a driver's version, and keeps it as it was typed.
pub fn driver(text: &str) -> Result<String, String> {
    text.parse::<fatlens_core::frontend::Driver>().map(|_| text.into())
}

/// Parses one of the core's enums, and lists its spellings in `--help`.
pub fn named<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse().map_err(|_| "it is not a possible value"))
}
