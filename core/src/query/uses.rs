//! What the instructions of each kernel use of the hardware.

use schemars::JsonSchema;

use super::rows::List;
use super::{Filters, Question, Subject};
use crate::base::error::Error;
use crate::base::prelude::*;
use crate::discover::Options;
use crate::view::{Form, Listed, Query, Window};

/// The table of kernels with only these columns, asked for in plain data.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct KernelUses {
    pub filters: Filters,
    /// Conditions that must all hold, such as "uses.local_in_loops>0" or "uses.tensor~wgmma".
    #[serde(rename = "where")]
    pub conditions: Vec<String>,
    /// Fields to sort by, such as "-uses.instructions" for the largest first.
    pub sort: Vec<String>,
    #[serde(skip)]
    pub window: Window,
}

impl KernelUses {
    fn list(self) -> Result<List, Error> {
        let conditions = self.conditions.iter().map(|text| text.parse().map_err(|why| Error::bad_option("where", why)));
        let query = Query {
            conditions: conditions.collect::<Result<_, _>>()?,
            sort: self.sort.iter().flat_map(|text| text.parse()).collect(),
            fields: ["name", "kind", "member", "uses"].map(String::from).into(),
            ..self.filters.query()
        };
        Ok(List { query, window: self.window, form: Form::Json })
    }
}

impl Question for KernelUses {
    type Answer<'a> = Listed<'a>;

    fn needs(&self) -> Result<Options, Error> {
        self.clone().list()?.needs()
    }

    fn answer(self, file: Subject<'_>) -> Result<Listed<'_>, Error> {
        self.list()?.answer(file)
    }
}
