//! The tools that put one question of the core to one path, and return a page of its answer.

use std::path::PathBuf;

use fatlens_core::frontend::query::check::{Check, Checked};
use fatlens_core::frontend::query::descriptors::Descriptors;
use fatlens_core::frontend::query::occupancy::Occupancies;
use fatlens_core::frontend::query::ops::Ops;
use fatlens_core::frontend::query::size::{Size, SizeAnswer};
use fatlens_core::frontend::verdicts::{self, CheckResult};
use fatlens_core::frontend::{Coverage, Operations, Question, Window};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::arguments::Fields;
use super::paging::{Paging, ROWS};
use super::workbench::Workbench;
use super::{Reply, Tool, reply};

pub trait Offered: DeserializeOwned + JsonSchema + Question {
    const TOOL: &str;
    const DESCRIPTION: &str;

    /// For a question that need not make the rows outside the window.
    fn within(self, _: Window) -> Self {
        self
    }

    fn paint(answer: Self::Answer<'_>, window: Window) -> impl Serialize;
}

#[derive(Deserialize, JsonSchema)]
pub struct Place {
    /// A binary, a package, a folder or a saved report.
    path: PathBuf,
}

impl<Q: Offered> Tool for Q {
    const NAME: &str = Q::TOOL;
    const DESCRIPTION: &str = <Q as Offered>::DESCRIPTION;
    type Arguments = ((Fields<Place>, Fields<Paging>), Fields<Q>);

    fn call(((Fields(place), Fields(paging)), Fields(question)): Self::Arguments, workbench: &Workbench) -> Reply {
        let (window, options) = (paging.window()?, question.needs()?);
        let mut file = workbench.open(place.path, options)?;
        reply(Q::paint(file.ask(question.within(window))?, window))
    }
}

impl Offered for Check {
    const TOOL: &str = "check_gpu_compatibility";
    const DESCRIPTION: &str = "Says whether the code in a file runs on these GPUs, from which driver on, and why: the \
        answer to \"no kernel image is available\". Gives a verdict for each library and GPU.";

    fn paint(Checked { cards, why_none_match, coverage, .. }: Self::Answer<'_>, window: Window) -> impl Serialize {
        #[derive(Serialize)]
        struct Painted {
            summary: Vec<String>,
            notes: Vec<String>,
            caveat: &'static str,
            coverage: Coverage,
            total: usize,
            offset: usize,
            results: Vec<Row>,
        }
        #[derive(Serialize)]
        struct Row {
            /// With only the first of the missing kernels.
            #[serde(flatten)]
            result: CheckResult,
            missing_kernel_count: usize,
        }
        let row = |mut result: CheckResult| {
            let missing_kernel_count = result.missing_kernels.len();
            result.missing_kernels.truncate(ROWS.usual);
            Row { result, missing_kernel_count }
        };
        Painted {
            summary: cards.iter().map(|card| card.summary.clone()).collect(),
            notes: Vec::from_iter(why_none_match),
            caveat: verdicts::CAVEAT,
            coverage,
            total: cards.iter().map(|card| card.results.len()).sum(),
            offset: window.offset,
            results: window.cut(cards.into_iter().flat_map(|card| card.results).map(row)),
        }
    }
}

impl Offered for Size {
    const TOOL: &str = "measure_gpu_code_size";
    const DESCRIPTION: &str = "Says where a file's bytes go, largest first, and what dropping targets or compressing \
        would save.";

    fn within(self, window: Window) -> Self {
        Self { window, ..self }
    }

    fn paint(answer: Self::Answer<'_>, window: Window) -> impl Serialize {
        #[derive(Serialize)]
        struct Painted {
            summary: String,
            offset: usize,
            #[serde(flatten)]
            answer: SizeAnswer,
        }
        Painted { summary: answer.sentence().into(), offset: window.offset, answer }
    }
}

impl Offered for Ops {
    const TOOL: &str = "list_gpu_operations";
    const DESCRIPTION: &str = "Lists the memory moves, atomics, synchronisations and shuffles in the code of kernels, or with \
        `mix` counts all their instructions by kind of work. NVIDIA machine code (SASS) is read where no PTX matches, or \
        if `filters.kinds` has \"cubin\".";

    fn within(self, window: Window) -> Self {
        Self { window, ..self }
    }

    fn paint(page: Self::Answer<'_>, _: Window) -> impl Serialize {
        #[derive(Serialize)]
        struct Painted<Page> {
            caveat: &'static str,
            #[serde(flatten)]
            page: Page,
        }
        Painted { caveat: Operations::CAVEAT, page }
    }
}

impl Offered for Occupancies {
    const TOOL: &str = "compute_gpu_occupancy";
    const DESCRIPTION: &str = "Says how many warps of each compiled kernel fit on a multiprocessor at once, what limits \
        that, and what would have to be given up for more. PTX has no occupancy.";

    fn paint(page: Self::Answer<'_>, window: Window) -> impl Serialize {
        page.within(window)
    }
}

impl Offered for Descriptors {
    const TOOL: &str = "decode_amdgpu_descriptors";
    const DESCRIPTION: &str = "Gives every field of the descriptors of AMDGPU kernels, with its bits, raw value and \
        meaning. One kernel takes about 8 kB.";

    fn paint(page: Self::Answer<'_>, window: Window) -> impl Serialize {
        page.within(window)
    }
}
