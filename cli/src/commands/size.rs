//! `fatlens size`.

use std::io;

use clap::Args;
use fatlens_core::frontend::query::size::{Size, SizeAnswer};
use fatlens_core::frontend::words::{counted, grouped};
use fatlens_core::frontend::{Cell, Duplicate, Fit, Grouping, Ledger, LedgerRow, Measure, Savings, Window};

use crate::arguments::{Reading, named};
use crate::exit::Done;
use crate::paint::output::{self, Screen};
use crate::paint::{self, style};

pub const EXAMPLES: &str = "Examples:
  fatlens size libcublas.so.12 --by template --limit 10
  fatlens size torch.whl --drop sm_50,sm_60 --compress --json
  fatlens size torch.whl --fit 400MB";

#[derive(Args)]
pub struct Arguments {
    /// What the rows are
    #[arg(long, default_value_t, value_parser = named::<Grouping>())]
    by: Grouping,
    /// Only this path in a package or folder
    #[arg(long = "member", value_name = "PATH")]
    members: Vec<String>,
    /// Also list identical images and kernels
    #[arg(long)]
    duplicates: bool,
    /// Also list every range of bytes, in the file and in each container
    #[arg(long, conflicts_with = "members")]
    ledger: bool,
    /// Say what leaving these targets out would save, and which cards would lose native code. compute_80 is only the PTX of sm_80, and sm_80-real only its machine code
    #[arg(long, value_name = "TARGETS", help_heading = "What if")]
    drop: Vec<String>,
    /// Estimate what compressing the uncompressed images would save
    #[arg(long, help_heading = "What if")]
    compress: bool,
    /// Estimate what --drop saves inside a wheel or a compressed bundle too
    #[arg(long, requires = "drop", help_heading = "What if")]
    estimate: bool,
    /// List the cheapest ways to get down to this size, such as 400MB or -30%; a wheel counts as packed
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true, help_heading = "What if")]
    fit: Option<String>,
    /// Show only the largest rows and duplicates
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Output")]
    limit: Option<usize>,
    /// Print {total_bytes, rows} as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Print Markdown that fits a pull request comment
    #[arg(long, conflicts_with_all = ["json", "ledger", "duplicates"], help_heading = "Output")]
    markdown: bool,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments) -> Done {
    let Arguments { by, members, duplicates, ledger, drop, compress, estimate, fit, limit, json, markdown, reading } =
        arguments;
    let question =
        Size { by, members, duplicates, drop, compress, estimate, fit, ledger, window: Window { offset: 0, limit } };
    reading.ask(question, |answer| {
        Ok(match (json, markdown) {
            (true, _) => output::value(&answer),
            (_, true) => output::text([answer.markdown()]),
            _ => print(&answer),
        }?)
    })
}

fn print(answer: &SizeAnswer) -> io::Result<()> {
    let (mut screen, sheet) = (Screen::new(), answer.sheet());
    screen.paragraph(style::STRONG, "", answer.sentence())?;
    screen.end_line()?;
    paint::table(&mut screen, &sheet.columns, &sheet.rows)?;
    if answer.rows.len() < answer.row_count {
        let count = format!("The largest {} of {}.", answer.rows.len(), counted(answer.row_count as u64, "row"));
        screen.paragraph(style::QUIET, "", &count)?;
    }
    screen.paragraph(style::QUIET, "", &answer.explanation())?;
    answer.what_if.iter().try_for_each(|savings| print_savings(&mut screen, savings))?;
    answer.fit.iter().try_for_each(|fit| print_fit(&mut screen, fit))?;
    answer.duplicates.iter().try_for_each(|duplicates| print_duplicates(&mut screen, duplicates))?;
    answer.ledgers.iter().flatten().try_for_each(|ledger| print_ledger(&mut screen, ledger))?;
    screen.finish()?;
    paint::warn_of_gaps(answer.coverage)
}

fn heading(screen: &mut Screen, text: &str) -> io::Result<()> {
    screen.end_line()?;
    screen.paragraph(style::STRONG, "", text)
}

fn print_savings(screen: &mut Screen, savings: &Savings) -> io::Result<()> {
    heading(screen, &savings.title())?;
    let wheel = savings.wheel_sentence().unwrap_or_else(|| "In a wheel: add --estimate to find out.".into());
    let lines = [savings.installed_sentence(), wheel].into_iter().chain(savings.card_sentences());
    lines.into_iter().try_for_each(|line| screen.paragraph(style::PLAIN, "  ", &line))
}

fn print_fit(screen: &mut Screen, fit: &Fit) -> io::Result<()> {
    heading(screen, &fit.sentence)?;
    for (number, way) in (1..).zip(&fit.ways) {
        screen.paragraph(style::PLAIN, &format!("{number}. "), &way.sentence)?;
        way.details.iter().try_for_each(|detail| screen.paragraph(style::QUIET, "   ", detail))?;
    }
    Ok(())
}

fn print_duplicates(screen: &mut Screen, duplicates: &[Duplicate]) -> io::Result<()> {
    if duplicates.is_empty() {
        return heading(screen, "No identical images or kernels.");
    }
    heading(screen, "Identical images and kernels")?;
    let words = [("repeated", Measure::Word), ("first copy", Measure::Name), ("target", Measure::Word)];
    let columns = [words, ["copies", "each", "wasted"].map(|title| (title, Measure::Number))].concat();
    let cells = |one: &Duplicate| {
        let words = [Cell::word(one.repeated), Cell::shown(Some(&one.name)), Cell::shown(one.target.as_ref())];
        [words, [one.ids.len() as u64, one.decoded_bytes, one.wasted_bytes].map(Cell::Number)].concat()
    };
    paint::table(screen, &columns, &duplicates.iter().map(cells).collect::<Vec<_>>())?;
    screen.paragraph(style::QUIET, "", Duplicate::CAVEAT)
}

fn print_ledger(screen: &mut Screen, ledger: &Ledger) -> io::Result<()> {
    let place = ledger.container_id.as_ref().map_or_else(|| "The file".into(), |id| format!("Object {id}, decoded"));
    heading(screen, &format!("{place}: {} bytes", grouped(ledger.total_bytes)))?;
    let columns =
        [("offset", Measure::Number), ("size", Measure::Number), ("role", Measure::Word), ("object", Measure::Word)];
    let cells = |row: &LedgerRow| {
        vec![
            Cell::Number(row.offset),
            Cell::Number(row.size),
            Cell::word(row.role),
            Cell::shown(row.object_id.as_ref()),
        ]
    };
    paint::table(screen, &columns, &ledger.rows.iter().map(cells).collect::<Vec<_>>())
}
