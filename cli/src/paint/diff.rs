//! A comparison: its sentences and table, or two texts side by side.

use std::io;

use anstyle::Style;
use fatlens_core::frontend::words::listed;
use fatlens_core::frontend::{Cell, Comparison, DiffCell, Measure, SideBySide, SideBySideRow, SideLine, Sides, Trend};

use super::grid::{Column, Grid, Need};
use super::output::Screen;
use super::style;

pub fn table(diff: Comparison<'_>) -> io::Result<()> {
    let (mut screen, summary) = (Screen::new(), diff.summary);
    screen.paragraph(style::QUIET, "", &format!("{} → {}", summary.files.before, summary.files.after))?;
    screen.paragraph(style::STRONG, "", &summary.verdict.sentence)?;
    screen.paragraph(style::PLAIN, "", &summary.headline)?;
    summary.cautions.iter().try_for_each(|caution| screen.paragraph(style::CAUTION, "! ", caution))?;
    summary.details.iter().try_for_each(|detail| screen.paragraph(style::PLAIN, "- ", detail))?;
    if diff.listed_count() == 0 {
        return screen.finish();
    }

    let need = |title: &str| if title == "Kind" { Need::Low } else { Need::Usual };
    let mut grid = Grid::new(diff.columns().iter().map(|of| Column::new(&of.title, of.measure, need(&of.title))));
    let rows = || (0..diff.listed_count()).map(|row| diff.cells(row));
    rows().for_each(|cells| grid.make_room_for(&texts(&cells)));
    grid.fit(screen.width);
    screen.end_line()?;
    grid.write_titles(&mut screen)?;
    rows().try_for_each(|cells| grid.write_row(&mut screen, &texts(&cells), |at| of_trend(cells[at].trend)))?;
    if let dropped @ [_, ..] = &grid.dropped_titles()[..] {
        screen.paragraph(style::QUIET, "", &format!("No room for {}; --json has all.", listed(dropped)))?;
    }
    screen.finish()
}

fn texts(cells: &[DiffCell]) -> Vec<Cell<'_>> {
    cells.iter().map(|cell| Cell::text(Some(&cell.text))).collect()
}

fn of_trend(trend: Option<Trend>) -> Style {
    match trend {
        Some(Trend::Worse) => style::WORSE,
        Some(Trend::Better) => style::BETTER,
        None => style::PLAIN,
    }
}

pub fn side_by_side(texts: &SideBySide) -> io::Result<()> {
    let mut screen = Screen::new();
    screen.paragraph(style::STRONG, "", &texts.name)?;
    screen.paragraph(style::QUIET, "", &texts.sentence)?;
    screen.paragraph(style::PLAIN, "", &texts.mix_sentence)?;
    let measures = [Measure::Number, Measure::Name, Measure::Word, Measure::Number, Measure::Name];
    let mut grid = Grid::new(measures.map(|measure| Column::new("", measure, Need::Usual)));
    texts.rows.iter().for_each(|row| grid.make_room_for(&line_cells(row)));
    grid.shorten_names(screen.width);
    for row in &texts.rows {
        grid.write_row(&mut screen, &line_cells(row), |column| match (row, column) {
            (SideBySideRow::Different(_), 1) => style::WORSE,
            (SideBySideRow::Different(_), 4) => style::BETTER,
            (SideBySideRow::Same(_), 1 | 4) => style::PLAIN,
            _ => style::QUIET,
        })?;
    }
    screen.end_line()?;
    screen.finish()
}

/// The marks in the middle are those of `diff --side-by-side`.
fn line_cells(row: &SideBySideRow) -> [Cell<'_>; 5] {
    fn side(line: Option<&SideLine>) -> [Cell<'_>; 2] {
        line.map_or([""; 2].map(Cell::word), |line| [Cell::shown(Some(line.number)), Cell::text(Some(&line.text))])
    }
    let (before, mark, after) = match row {
        SideBySideRow::Skipped(count) => return ["", count, "", "", ""].map(|text| Cell::text(Some(text))),
        SideBySideRow::Same(lines) => (Some(&lines.before), "", Some(&lines.after)),
        SideBySideRow::Different(Sides { before, after: None }) => (before.as_ref(), "<", None),
        SideBySideRow::Different(Sides { before: None, after }) => (None, ">", after.as_ref()),
        SideBySideRow::Different(Sides { before, after }) => (before.as_ref(), "|", after.as_ref()),
    };
    let ([old_number, old_text], [new_number, new_text]) = (side(before), side(after));
    [old_number, old_text, Cell::word(mark), new_number, new_text]
}
