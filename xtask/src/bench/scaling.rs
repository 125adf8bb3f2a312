//! Whether time and memory grow in step with the input.

use anyhow::Result;
use xshell::cmd;

use super::Bench;
use super::measure::side_by_side;
use super::table::Figure;

const GROWTH: usize = 10;
/// Half as much again as the input's, for caches and noise. Quadratic work would show as 100.
const MOST_GROWTH: f64 = 15.0;

struct Dimension {
    /// As `generate-inputs` knows it.
    name: &'static str,
    count: usize,
    work: &'static [&'static str],
}

/// Large enough that starting the process is a small part, and ten times that is still within the limits.
const DIMENSIONS: [Dimension; 4] = [
    Dimension { name: "units", count: 10_000, work: &["kernels", "--csv"] },
    Dimension { name: "kernels", count: 10_000, work: &["kernels", "--csv"] },
    Dimension { name: "sections", count: 45_000, work: &["kernels", "--csv"] },
    Dimension { name: "ptx-lines", count: 50_000, work: &["code", "--name", "kernel"] },
];

pub fn print(bench: &Bench<'_>) -> Result<()> {
    let Bench { shell, fatlens, runs } = bench;
    let (generate, folder) = (bench.test_program("generate-inputs")?, shell.create_temp_dir()?);
    println!("\n| Input | Work | Time | At {GROWTH}× | Growth | Peak memory | At {GROWTH}× | Growth | Result |");
    println!("|---|---|--:|--:|--:|--:|--:|--:|---|");
    for Dimension { name, count, work } in DIMENSIONS {
        let files = ["small", "large"].map(|name| folder.path().join(name));
        for (file, count) in files.iter().zip([count, GROWTH * count].map(|count| count.to_string())) {
            cmd!(shell, "{generate} {name} {count} {file}").quiet().run()?;
        }
        // `--strict`, so that an input cut short by a limit cannot pass for a quick one.
        let [small, large] =
            side_by_side(*runs, || files.each_ref().map(|file| cmd!(shell, "{fatlens} {work...} --strict {file}")))?;
        let times = [small, large].map(|cost| Figure::Time(cost.time));
        let peaks = [small, large].map(|cost| Figure::Bytes(cost.peak_bytes));
        let is_in_step = [times, peaks].iter().all(|&[small, large]| large.over(small) <= MOST_GROWTH);
        let [times, peaks] =
            [times, peaks].map(|[small, large]| format!("{small} | {large} | {:.1}×", large.over(small)));
        let result = if is_in_step { "in step" } else { "**outgrows the input**" };
        println!("| {count} {name} | `{}` | {times} | {peaks} | {result} |", work.join(" "));
    }
    Ok(())
}
