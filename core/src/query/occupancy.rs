//! How many warps of a kernel fit at once, and what limits that.

use schemars::JsonSchema;

use super::rows::List;
use super::{AboutKernel, Filters, Question, Subject};
use crate::analysis::occupancy::{LARGEST_BLOCK, LaunchChoice, Occupancy, occupancy, percent_at};
use crate::base::error::Error;
use crate::base::id::KernelId;
use crate::base::ordering::sort_by_number;
use crate::base::prelude::*;
use crate::discover::Options;
use crate::view::{Form, Lazy, Page, Query, RowOrder, Window};

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Occupancies {
    pub filters: Filters,
    /// Threads in a block. Without it, the kernel's launch bound, or else 256.
    pub block: Option<u32>,
    /// Shared memory or LDS that the launch adds for each block.
    pub dynamic_shared_bytes: u32,
    /// "occupancy", or another field of a kernel. With "-" in front, downwards.
    pub sort: Option<String>,
}

impl Occupancies {
    fn query(&self) -> Query {
        let sort = self.sort.iter().flat_map(|field| field.parse()).collect();
        Query { linked_only: self.filters.ids.is_empty(), sort, ..self.filters.clone().query() }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OccupancyOf {
    pub kernel: KernelId,
    pub choice: LaunchChoice,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum OccupancyFigures {
    Known(Occupancy),
    /// A figure is missing, or the processor's limits are not known.
    Unknown {
        occupancy: (),
    },
}

impl Question for Occupancies {
    type Answer<'a> = Page<Lazy<'a, AboutKernel<'a, OccupancyFigures>>>;

    fn needs(&self) -> Result<Options, Error> {
        if self.block.is_some_and(|block| !(1..=LARGEST_BLOCK).contains(&block)) {
            return Err(Error::bad_option("block", format!("a block has 1 to {LARGEST_BLOCK} threads")));
        }
        List { query: self.query(), window: Window::default(), form: Form::Table }.needs()
    }

    fn answer(self, Subject { report, .. }: Subject<'_>) -> Result<Self::Answer<'_>, Error> {
        let choice = LaunchChoice { block: self.block, dynamic_shared_bytes: self.dynamic_shared_bytes };
        let query = self.query();
        let mut kernels = RowOrder::new(report, &query, None)?.kernels(report);
        kernels.retain(|&found| found.entry.is_machine_code() || occupancy(found, choice).is_some());
        // The column of that name is for the usual launch, and not for the one asked about.
        if let Some(sort) = query.sort.first().filter(|sort| sort.field == "occupancy") {
            let percent =
                |found| percent_at(found, choice).map(|percent| if sort.descending { !percent } else { percent });
            let mut keyed =
                Vec::from_iter(kernels.iter().map(|&found| (percent(found).map_or(u64::MAX, u64::from), found)));
            sort_by_number(&mut keyed);
            kernels = keyed.into_iter().map(|(_, found)| found).collect();
        }
        let nearest = if kernels.is_empty() { query.nearest(report) } else { Vec::new() };
        let page = Page::of(kernels, report.coverage(), move |&found| {
            let figures = occupancy(found, choice).map(OccupancyFigures::Known);
            AboutKernel::new(found, figures.unwrap_or(OccupancyFigures::Unknown { occupancy: () }))
        });
        Ok(Page { nearest, ..page })
    }
}

impl Question for OccupancyOf {
    type Answer<'a> = Option<Occupancy>;

    fn answer(self, file: Subject<'_>) -> Result<Option<Occupancy>, Error> {
        Ok(file.report.kernel(&self.kernel).and_then(|found| occupancy(found, self.choice)))
    }
}
