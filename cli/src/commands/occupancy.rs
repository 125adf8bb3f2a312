//! `fatlens occupancy`.

use std::io;

use clap::Args;
use fatlens_core::frontend::query::occupancy::{Occupancies, OccupancyFigures};
use fatlens_core::frontend::words::counted;
use fatlens_core::frontend::{AboutKernel, LARGEST_BLOCK, Lazy, Page, Question, Window};

use crate::arguments::{CodeFilters, Reading};
use crate::exit::Done;
use crate::paint::output::{self, Screen};
use crate::paint::{self, style};

pub const EXAMPLES: &str = "Examples:
  fatlens occupancy libcublas.so.12 --name 'axpy_kernel_val<float*' --target sm_90
  fatlens occupancy libapp.so --target sm_90 --sort occupancy --limit 10
  fatlens occupancy kernels.hsaco --name gemm --block 256 --dynamic-shared 16384 --json";

const PLOT_LEVELS: [char; 9] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

#[derive(Args)]
pub struct Arguments {
    /// Threads in a block [default: the kernel's launch bound, or else 256]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(LARGEST_BLOCK)))]
    block: Option<u32>,
    /// Shared memory or LDS that the launch adds for each block
    #[arg(long, value_name = "BYTES", default_value_t)]
    dynamic_shared: u32,
    /// occupancy, or another field of a kernel; -FIELD sorts downwards
    #[arg(long, value_name = "FIELD", allow_hyphen_values = true)]
    sort: Option<String>,
    /// Show at most this many kernels
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    limit: Option<usize>,
    /// Print {total, offset, coverage, rows} as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filters: CodeFilters,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(Arguments { block, dynamic_shared, sort, limit, json, filters, reading }: Arguments) -> Done {
    let question = Occupancies { filters: filters.filters(), block, dynamic_shared_bytes: dynamic_shared, sort };
    reading.ask_about((!json).then(|| question.filters.clone().query()), question.needs()?, question, |page| {
        let page = page.within(Window { offset: 0, limit });
        Ok(if json { output::json(page.json()) } else { print(page, limit) }?)
    })
}

fn print<'a>(page: Page<Lazy<'a, AboutKernel<'a, OccupancyFigures>>>, limit: Option<usize>) -> io::Result<()> {
    if page.total == 0 {
        paint::note("No compiled kernel matches. PTX has no occupancy, since its registers are not allocated yet.")?;
    }
    let mut screen = Screen::new();
    for row in page.rows {
        screen.paragraph(style::STRONG, "", &row.heading())?;
        let OccupancyFigures::Known(occupancy) = row.answer else {
            screen.paragraph(
                style::CAUTION,
                "  ",
                "Unknown: a figure is missing, or this processor's limits are not known.",
            )?;
            continue;
        };
        let style = if occupancy.occupancy.is_some() { style::PLAIN } else { style::CAUTION };
        occupancy.explanation.iter().try_for_each(|sentence| screen.paragraph(style, "  ", sentence))?;
        if let (Some(_), [first, .., last]) = (occupancy.occupancy, &occupancy.curve[..]) {
            let level = |warps: u32| PLOT_LEVELS[(8 * warps).div_ceil(occupancy.max_warps) as usize];
            let plot: String = occupancy.curve.iter().map(|point| level(point.warps)).collect();
            screen.paragraph(style::QUIET, "  ", &format!("By block size: {} {plot} {}", first.block, last.block))?;
        }
        screen.end_line()?;
    }
    if let Some(shown) = limit.filter(|&limit| limit < page.total) {
        screen.paragraph(
            style::QUIET,
            "",
            &format!("The first {shown} of {}.", counted(page.total as u64, "kernel")),
        )?;
    }
    screen.finish()?;
    paint::warn_of_gaps(page.coverage)
}
