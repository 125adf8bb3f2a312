//! `fatlens grep`.

use std::io;

use clap::Args;
use fatlens_core::frontend::json::to_json;
use fatlens_core::frontend::query::grep::{Grep, GrepPage, GrepRow};
use fatlens_core::frontend::{Cell, Form, Measure, Question, Sheet, Window};

use crate::arguments::{Paging, Reading, RowFilters};
use crate::exit::{Done, Failure};
use crate::paint::output::{self, Screen};
use crate::paint::{self, style};

pub const EXAMPLES: &str = "Examples:
  fatlens grep libtorch_cuda.so HGMMA --target sm_90
  fatlens grep librocblas.so '^v_mfma_.*_bf16' --target gfx942 --csv
  fatlens grep libapp.so '^(@!?P. )?(LDL|STL)' --lines";

/// Matching instructions are made this many at a time, as there may be a hundred million.
const LINES_AT_ONCE: usize = 200_000;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    reading: Reading,
    /// A regular expression. It is matched with the text of each instruction, as `disasm` and `code` print it
    regex: String,
    /// Match in either letter case
    #[arg(long, short)]
    ignore_case: bool,
    /// List the matching instructions, and not the functions that have them
    #[arg(long)]
    lines: bool,
    #[command(flatten)]
    filters: RowFilters,
    #[command(flatten)]
    paging: Paging,
}

pub fn run(Arguments { reading, regex, ignore_case, lines, filters, paging }: Arguments) -> Done {
    let (form, window) = (paging.form(), paging.window());
    let question = Grep { regex, ignore_case, lines, filters: filters.filters(), window };
    let file = reading.open(question.needs()?)?;
    let part = |offset, limit| Grep { window: Window { offset, limit: Some(limit) }, ..question.clone() };
    let head = file.ask(part(window.offset, 0))?;
    let (shown, step) = (window.within(head.page.total), if lines { LINES_AT_ONCE } else { usize::MAX });
    let is_partial = head.is_partial || head.page.coverage.is_partial();

    let mut print = || -> Done {
        let mut printer = Printer { form, lines, heading: None, is_first: true };
        printer.start(&head)?;
        for start in shown.clone().step_by(step) {
            printer.rows(&file.ask(part(start, step.min(shown.end - start)))?.page.rows)?;
        }
        Ok(printer.end(&head)?)
    };
    match print() {
        Ok(()) | Err(Failure::Output(_)) if reading.strict && is_partial => Err(Failure::partial_coverage()),
        printed => printed,
    }
}

struct Printer {
    form: Form,
    lines: bool,
    /// Of the function whose lines came last.
    heading: Option<String>,
    is_first: bool,
}

fn cells<'a>(row: &'a GrepRow, name: &'a str) -> Vec<Cell<'a>> {
    let rest = match &row.text {
        Some(text) => vec![
            Cell::text(row.address.as_deref()),
            Cell::number(row.line.map(|line| line as u64)),
            Cell::text(Some(text)),
        ],
        None => vec![Cell::Number(row.count as u64)],
    };
    let (target, member) = (Cell::text(row.target.as_deref()), Cell::text(row.member.as_deref()));
    [vec![Cell::text(Some(name)), target], rest, vec![Cell::word(row.kind), Cell::shown(Some(&row.object_id)), member]]
        .concat()
}

impl Printer {
    fn sheet<'a>(&self, rows: &'a [GrepRow], name: fn(&GrepRow) -> &str) -> Sheet<'a> {
        use Measure::{Name, Number, Word};
        let own: &[_] =
            if self.lines { &[("address", Word), ("line", Number), ("text", Name)] } else { &[("count", Number)] };
        let columns =
            [&[("name", Name), ("target", Word)], own, &[("kind", Word), ("object_id", Word), ("member", Name)]];
        Sheet { columns: columns.concat(), rows: rows.iter().map(|row| cells(row, name(row))).collect() }
    }

    fn start(&self, head: &GrepPage) -> io::Result<()> {
        match self.form {
            Form::Json => output::json(to_json(head).strip_suffix("]}").map(String::from)),
            Form::Csv => output::text(self.sheet(&[], |row| &row.name).csv()),
            Form::Table => Ok(()),
        }
    }

    fn rows(&mut self, rows: &[GrepRow]) -> io::Result<()> {
        match self.form {
            Form::Json => {
                let mut separator = || if std::mem::take(&mut self.is_first) { "\n" } else { ",\n" };
                output::json(rows.iter().map(|row| [separator(), &to_json(row)].concat()))
            }
            Form::Csv => output::text(self.sheet(rows, |row| &row.name).csv().skip(1)),
            Form::Table if self.lines => self.lines_of_code(rows),
            Form::Table => {
                let (mut screen, sheet) = (Screen::new(), self.sheet(rows, |row| &row.short_name).without(""));
                paint::table(&mut screen, &sheet.columns, &sheet.rows).and_then(|()| screen.finish())
            }
        }
    }

    fn lines_of_code(&mut self, rows: &[GrepRow]) -> io::Result<()> {
        let mut screen = Screen::new();
        for GrepRow { short_name, target, kind, object_id, address, line, text, .. } in rows {
            let heading = format!(
                "// {short_name}  [{} {kind}, object {object_id}]",
                target.as_deref().unwrap_or("unknown target")
            );
            if self.heading.as_ref() != Some(&heading) {
                screen.write(style::STRONG, self.heading.insert(heading)).and_then(|()| screen.end_line())?;
            }
            let place = address.clone().or(line.map(|line| line.to_string())).unwrap_or_default();
            screen.write(style::QUIET, &format!("  {place}  "))?;
            screen.write(style::PLAIN, text.as_deref().unwrap_or_default()).and_then(|()| screen.end_line())?;
        }
        screen.finish()
    }

    fn end(&self, head: &GrepPage) -> io::Result<()> {
        if self.form == Form::Json {
            return output::json(["\n]}\n".into()]);
        }
        [&head.summary].into_iter().chain(&head.notes).try_for_each(|note| paint::note(note))?;
        paint::warn_of_gaps(head.page.coverage)
    }
}
