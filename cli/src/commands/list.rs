//! `fatlens targets`, `objects` and `kernels`, which differ only in their collection.

use clap::{Args, ValueEnum};
use fatlens_core::frontend::query::rows::Groups;
use fatlens_core::frontend::words::counted;
use fatlens_core::frontend::{Collection, Form, Grouped, Listed, Options, Query, Question};

use crate::arguments::{Depth, Listing, Reading, RowFilters};
use crate::exit::{Done, Failure};
use crate::paint::{self, output};

pub const TARGET_EXAMPLES: &str = "Examples:
  fatlens targets libcublas.so.12 --sort -decoded_bytes
  fatlens targets libcublas.so.12 --analysis inventory --json";

pub const OBJECT_EXAMPLES: &str = "Examples:
  fatlens objects libcublas.so.12 --kind ptx
  fatlens objects libcublas.so.12 --target sm_90 --fields id,decoded_size,sha256 --csv";

pub const KERNEL_EXAMPLES: &str = "Examples:
  fatlens kernels libcublas.so.12 --target sm_90 --sort -registers --limit 10
  fatlens kernels librocblas.so --name '*gemv*' --fields demangled,target,spills --csv
  fatlens kernels libflash_attn.so --target sm_90 --uses --where 'uses.tensor~wgmma'
  fatlens kernels torch.whl --where 'spills>0' --group-by template --sort -spills
  fatlens kernels libapp.so --where 'uses.local_in_loops>0' --expect none";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    filters: RowFilters,
    #[command(flatten)]
    listing: Listing,
    /// Exit with 3 unless some rows are left after the filters, or none
    #[arg(long, value_name = "ROWS")]
    expect: Option<Expected>,
    #[command(flatten)]
    depth: Depth,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
pub struct KernelArguments {
    /// Decode the code, and show what it uses: tensor cores, TMA, FP64, atomics, calls and local memory
    #[arg(long)]
    uses: bool,
    #[command(flatten)]
    list: Arguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum Expected {
    Some,
    None,
}

impl Expected {
    fn judge(self, list: &Listed<'_>) -> Done {
        let failure = match (self, list.total() as u64, list.undecided() as u64) {
            (Self::Some, 0, _) => "some rows were expected, and none is left".into(),
            (Self::None, count @ 1.., _) => format!("no row was expected, and it found {}", counted(count, "row")),
            (Self::None, _, count @ 1..) => format!("the value to test is not known for {}", counted(count, "row")),
            _ => return Ok(()),
        };
        Err(Failure::Gate(format!("--expect failed: {failure}.")))
    }
}

pub fn run_kernels(KernelArguments { uses, list }: KernelArguments) -> Done {
    run(Collection::Kernels, uses, list)
}

pub fn run(collection: Collection, shows_uses: bool, arguments: Arguments) -> Done {
    let Arguments { filters, mut listing, expect, depth, reading } = arguments;
    let by = std::mem::take(&mut listing.group_by);
    let question = listing.of(Query { collection, shows_uses, ..filters.filters().query() });
    let (form, threads) = (question.form, reading.effort.threads());
    let (about, analysis) = ((form != Form::Json).then(|| question.query.clone()), depth.analysis);
    if !by.is_empty() {
        let groups = Groups { grouped: Grouped { query: question.query, by }, window: question.window };
        let options = Options { analysis, ..groups.needs()? };
        return reading.ask_about(about, options, groups, |table| Ok(paint::groups(&table, form)?));
    }
    reading.ask_about(about, Options { analysis, ..question.needs()? }, question, |list| {
        let printed = match form {
            Form::Json => output::json(list.page().json()),
            Form::Csv => paint::csv(&list, threads),
            Form::Table => paint::rows(&list, threads),
        };
        // The gate comes first, so that a closed pipe does not get past it.
        expect.map_or(Ok(()), |expected| expected.judge(&list))?;
        Ok(printed?)
    })
}
