//! A query's rows as a table, with a footer that says what it leaves out.

use std::io::{self, Write};

use fatlens_core::frontend::words::{counted, grouped, inert, listed};
use fatlens_core::frontend::{Analysis, Cell, Collection, Coverage, Form, Heading, Listed, Measure, Query, Table};

use super::grid::{Column, Grid, Need};
use super::output::{self, Screen};
use super::pages::Pages;
use super::style;

const GAP_WARNING: &str = "Coverage is partial: some GPU code could not be read. `fatlens objects` says which and why.";

/// Rows are made twice, to measure and to print, so that few are in memory.
pub fn rows(list: &Listed<'_>, threads: usize) -> io::Result<()> {
    let (shown, query) = (list.shown(), list.query());
    let pages = Pages::new(shown.clone(), threads);

    let mut screen = Screen::new();
    let mut grid = Grid::new(list.headings().map(|heading| column(&heading, query)));
    if !shown.is_empty() {
        let narrowest = grid.clone();
        let measure = |page| {
            let mut grid = narrowest.clone();
            list.lines(page).for_each(|line| grid.make_room_for(&line.cells));
            grid
        };
        pages.make(measure).for_each(|measured| grid.widen_to(&measured));
        grid.fit(screen.width);
        grid.write_titles(&mut screen)?;
    }
    let blank = screen.canvas();
    let paint = |page| {
        let mut canvas = blank.clone();
        let (gaps, mut rows): (Vec<_>, Vec<_>) = list.lines(page).map(|line| (line.has_gap, line.cells)).unzip();
        grid.fit_names(&mut rows);
        for (has_gap, cells) in gaps.into_iter().zip(&rows) {
            grid.write_row(&mut canvas, cells, |_| if has_gap { style::CAUTION } else { style::PLAIN })?;
        }
        io::Result::Ok(canvas)
    };
    pages.make(paint).try_for_each(|canvas| screen.show(&canvas?))?;

    let (total, collection) = (grouped(list.total() as u64), query.collection);
    let count = match list.total() {
        0 if collection == Collection::Kernels && list.analysis() == Analysis::Inventory => {
            Some("No kernels: an inventory does not read them.".into())
        }
        0 => Some(format!("No {collection} match.")),
        all if shown.len() == all => None,
        _ if shown.is_empty() => Some(format!("No rows in this range, of {total}.")),
        _ => Some(format!("Rows {} to {} of {total}.", grouped(shown.start as u64 + 1), grouped(shown.end as u64))),
    };
    let dropped = Some(grid.dropped_titles()).filter(|titles| !titles.is_empty());
    let dropped = dropped.map(|titles| format!("No room for {}; choose with --fields.", listed(titles)));
    let undecided = Some(list.undecided() as u64).filter(|&count| count > 0);
    let undecided =
        undecided.map(|count| format!("The value to test is not known for {}.", counted(count, "other row")));
    let footer: Vec<String> = count.into_iter().chain(undecided).chain(dropped).collect();
    if !footer.is_empty() {
        screen.paragraph(style::QUIET, "", &footer.join(" "))?;
    }
    if list.coverage().is_partial() {
        screen.paragraph(style::CAUTION, "", GAP_WARNING)?;
    }
    screen.finish()
}

pub fn csv(list: &Listed<'_>, threads: usize) -> io::Result<()> {
    output::text(list.csv_header().chain(Pages::new(list.shown(), threads).make(|page| list.csv(page).collect())))?;
    warn_of_gaps(list.coverage())
}

pub fn groups(groups: &Table, form: Form) -> io::Result<()> {
    match form {
        Form::Json => return output::json(groups.page().json()),
        Form::Csv => output::text(groups.csv())?,
        Form::Table => {
            let mut screen = Screen::new();
            let columns = Vec::from_iter(groups.headings.iter().map(|heading| (&*heading.title, heading.measure)));
            table(&mut screen, &columns, &Vec::from_iter(groups.rows.iter().map(|row| row.cells.clone())))?;
            if groups.rows.len() < groups.total {
                let count = format!("{} of {}.", groups.rows.len(), counted(groups.total as u64, "group"));
                screen.paragraph(style::QUIET, "", &count)?;
            }
            screen.finish()?;
        }
    }
    warn_of_gaps(groups.coverage)
}

/// Whole, so that one can be pasted.
pub fn nearest(names: &[String]) -> io::Result<()> {
    let heading = (!names.is_empty()).then(|| "No kernel has that name. The nearest are:".into());
    heading.into_iter().chain(names.iter().map(|name| format!("  {name}"))).try_for_each(|line| note(&line))
}

/// A table that is whole in memory.
pub fn table(screen: &mut Screen, columns: &[(&str, Measure)], rows: &[Vec<Cell<'_>>]) -> io::Result<()> {
    let mut grid = Grid::new(columns.iter().map(|&(title, measure)| Column::new(title, measure, Need::Usual)));
    rows.iter().for_each(|cells| grid.make_room_for(cells));
    grid.fit(screen.width);
    grid.write_titles(screen)?;
    let mut rows = rows.to_vec();
    grid.fit_names(&mut rows);
    rows.iter().try_for_each(|cells| grid.write_row(screen, cells, |_| style::PLAIN))
}

/// Says something beside the output.
pub fn note(text: &str) -> io::Result<()> {
    writeln!(io::stderr(), "{}", inert(text))
}

/// For output that has no place for the coverage.
pub fn warn_of_gaps(coverage: Coverage) -> io::Result<()> {
    if coverage.is_partial() {
        writeln!(anstream::stderr(), "{0}warning:{0:#} {GAP_WARNING}", style::CAUTION)?;
    }
    Ok(())
}

fn column(heading: &Heading, query: &Query) -> Column {
    let need = match &*heading.field {
        field if query.sort.iter().any(|sort| sort.field == field) => Need::High,
        _ if !query.fields.is_empty() => Need::Usual,
        "uses.tensor" | "uses.instructions" | "uses.local_in_loops" | "uses.tma_copies" => Need::Usual,
        "id" | "demangled" | "target" | "inspection" => Need::High,
        "kind" | "registers" | "shared_bytes" | "private_bytes" | "spills" | "relocatable" => Need::Usual,
        "object_count" | "kernel_count" | "decoded_size" | "decoded_bytes" | "member" | "limitations" => Need::Usual,
        _ => Need::Low,
    };
    Column::new(&heading.title, heading.measure, need)
}
