//! What `fatlens.toml` says.

use alloc::collections::BTreeMap;

use serde::de::DeserializeOwned;

use crate::analysis::cards::Card;
use crate::analysis::compatibility::Driver;
use crate::base::amount::Amount;
use crate::base::error::Error;
use crate::base::prelude::*;

/// What a build can fail on, the gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Rule {
    Coverage,
    Cards,
    LibraryRemoved,
    CardLost,
    TargetLost,
    PtxLost,
    FileBytes,
    InstalledBytes,
    KernelRemoved,
    Spills,
    PrivateBytes,
    SharedBytes,
    Registers,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// Its path, from the folder of the rules.
    baseline: Option<String>,
    pub(super) cards: Cards,
    pub(super) budgets: BTreeMap<Rule, Amount>,
    tolerances: BTreeMap<Rule, Amount>,
    pub(super) exceptions: Vec<Exception>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Cards {
    pub native: Vec<String>,
    pub run: Vec<String>,
    pub driver: Option<String>,
    /// For a package with a library for each toolkit, of which it loads one.
    pub any_library: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Exception {
    pub name: String,
    pub allow: Vec<Rule>,
    #[serde(default, rename = "reason")]
    _reason: String,
}

impl Rule {
    pub(super) const OF_KERNELS: [Self; 4] = [Self::Registers, Self::SharedBytes, Self::PrivateBytes, Self::Spills];

    fn is_figure(self) -> bool {
        Self::OF_KERNELS.contains(&self) || matches!(self, Self::FileBytes | Self::InstalledBytes)
    }
}

/// An error names `option` and the line.
pub(super) fn from_toml<T: DeserializeOwned>(text: &str, option: &str) -> Result<T, Error> {
    toml::from_str(text).map_err(|error| {
        let line = error
            .span()
            .map(|span| format!("line {}: ", 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()));
        Error::bad_option(option, line.unwrap_or_default() + error.message().trim())
    })
}

impl Rules {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let rules: Self = from_toml(text, "config")?;
        let refuse =
            |rule: &Rule, why: &str| Err(Error::bad_option("config", format!("`{}` {why}", <&str>::from(rule))));
        if let Some(rule) = rules.budgets.keys().chain(rules.tolerances.keys()).find(|rule| !rule.is_figure()) {
            return refuse(rule, "is no figure, so it has no budget or tolerance");
        }
        if let Some((rule, _)) = rules.budgets.iter().find(|(_, amount)| matches!(amount, Amount::Percent(_))) {
            return refuse(rule, "has a percentage as its budget, which only a tolerance can be");
        }
        if let Some(rule) = rules.exceptions.iter().flat_map(|one| &one.allow).find(|&&rule| rule < Rule::KernelRemoved)
        {
            return refuse(rule, "is not about a kernel, so no exception can allow it");
        }
        if rules.cards.driver.is_some() && rules.cards.native.is_empty() && rules.cards.run.is_empty() {
            return Err(Error::bad_option(
                "config",
                "`driver` is for the cards in `native` and `run`, and there are none",
            ));
        }
        for name in rules.cards.native.iter().chain(&rules.cards.run) {
            Card::parse(name).map_err(|unknown| unknown.into_error("config"))?;
        }
        rules.driver().map(drop).map(|()| rules)
    }

    pub fn baseline_path(&self) -> &str {
        self.baseline.as_deref().unwrap_or("fatlens.baseline")
    }

    pub(super) fn driver(&self) -> Result<Option<Driver>, Error> {
        self.cards.driver.as_deref().map(str::parse).transpose().map_err(|reason| Error::bad_option("config", reason))
    }

    /// The most that a figure may grow to from `before`.
    pub(super) fn tolerated(&self, rule: Rule, before: u64) -> u64 {
        let usual = match rule {
            Rule::FileBytes | Rule::InstalledBytes | Rule::SharedBytes => Amount::Percent(10),
            // One step of NVIDIA's allocation. A new compiler moves most kernels by less.
            Rule::Registers => Amount::Count(8),
            _ => Amount::Count(0),
        };
        before.saturating_add(self.tolerances.get(&rule).unwrap_or(&usual).of(before))
    }
}
