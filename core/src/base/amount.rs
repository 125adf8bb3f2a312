//! A number as people write a limit: `128`, `400MB`, `1.5 GiB` or `10%`.

use core::str::FromStr;

use super::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "Written")]
pub enum Amount {
    Count(u64),
    Percent(u32),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "write a whole number, or a text such as \"400MB\" or \"10%\"")]
enum Written {
    Number(u64),
    Text(String),
}

impl Amount {
    pub fn of(self, whole: u64) -> u64 {
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => (whole as f64 * f64::from(percent) / 100.0) as u64,
        }
    }
}

impl FromStr for Amount {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let amount = match text.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse().ok().map(Self::Percent),
            None => parse_size::parse_size(text.trim()).ok().map(Self::Count),
        };
        amount.ok_or("write a size such as \"400MB\", or a whole percentage such as \"10%\"")
    }
}

impl TryFrom<Written> for Amount {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        match written {
            Written::Number(count) => Ok(Self::Count(count)),
            Written::Text(text) => text.parse(),
        }
    }
}
