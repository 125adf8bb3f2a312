//! A comment for a pull request, with text from a file made safe for Markdown.

use super::{Cell, Measure, Sheet};
use crate::base::prelude::*;
use crate::base::words::{counted, grouped, inert};

/// GitHub refuses a comment over 65,536 characters. Three of these fit into one.
const COMMENT_BYTES: usize = 20_000;
const SENTENCE_CHARACTERS: usize = 600;
const CELL_CHARACTERS: usize = 120;
/// A table shows this many rows, and folds the rest.
const OPEN_ROWS: usize = 10;

pub struct Comment {
    pub text: String,
}

impl Comment {
    pub fn new(title: &str, verdict: &str) -> Self {
        Self { text: format!("### {}\n\n**{}**\n", prose(title), prose(verdict)) }
    }

    /// As many as take half the room.
    pub fn points(&mut self, points: impl IntoIterator<Item = impl AsRef<str>>) {
        for (index, point) in points.into_iter().enumerate() {
            if self.text.len() > COMMENT_BYTES / 2 {
                return self.text += "- …\n";
            }
            self.text += &format!("{}- {}\n", if index == 0 { "\n" } else { "" }, prose(point.as_ref()));
        }
    }

    /// Each row is a `noun`.
    pub fn table(&mut self, Sheet { columns, mut rows }: Sheet<'_>, noun: &str) {
        let rest = rows.split_off(OPEN_ROWS.min(rows.len()));
        self.rows(&columns, rows.len(), rows.into_iter(), COMMENT_BYTES);
        let title = counted(rest.len() as u64, &format!("more {noun}"));
        self.folded(&title, &columns, rest.len(), rest.into_iter());
    }

    /// It takes half the room that is left, so that another can follow.
    pub fn folded<'c>(
        &mut self,
        title: &str,
        columns: &[(&str, Measure)],
        total: usize,
        rows: impl Iterator<Item = Vec<Cell<'c>>>,
    ) {
        if total > 0 {
            self.text += &format!("\n<details><summary>{title}</summary>\n");
            self.rows(columns, total, rows, self.text.len().midpoint(COMMENT_BYTES));
            self.text += "\n</details>\n";
        }
    }

    fn rows<'c>(
        &mut self,
        columns: &[(&str, Measure)],
        total: usize,
        rows: impl Iterator<Item = Vec<Cell<'c>>>,
        end: usize,
    ) {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        for (kept, cells) in rows.enumerate() {
            if kept == 0 {
                self.text += "\n";
                self.text += &line(columns.iter().map(|&(title, _)| title.into()).collect());
                self.text += &line(
                    columns
                        .iter()
                        .map(|&(_, measure)| if measure == Measure::Number { "--:" } else { "---" }.into())
                        .collect(),
                );
            }
            let row = line(cells.iter().zip(columns).map(|(cell, &(_, measure))| of_cell(cell, measure)).collect());
            if self.text.len() + row.len() > end {
                return self.text += &format!(
                    "\nThe first {} of {} rows. The JSON has all.\n",
                    grouped(kept as u64),
                    grouped(total as u64)
                );
            }
            self.text += &row;
        }
    }
}

fn of_cell(cell: &Cell<'_>, measure: Measure) -> String {
    match (cell, measure) {
        // Only a backtick ends a code span, and only a bar ends a cell.
        (Cell::Text(text), Measure::Name) => {
            format!("`{}`", clipped(text, CELL_CHARACTERS).replace('`', "'").replace('|', "\\|"))
        }
        (_, Measure::Number) => cell.display().into(),
        _ => prose(&cell.display()),
    }
}

/// Text that makes no markup, link or mention.
pub fn prose(text: &str) -> String {
    let (mut escaped, mut previous) = (String::new(), ' ');
    let text = clipped(text, SENTENCE_CHARACTERS);
    for (at, c) in text.char_indices() {
        // Within a word, as in sm_90, an underscore marks nothing.
        let is_within = c == '_' && previous.is_alphanumeric() && text[at + 1..].starts_with(char::is_alphanumeric);
        escaped.extend(("\\`*_[]<>|&~$!#@".contains(c) && !is_within).then_some('\\'));
        escaped.push(c);
        // GitHub finds mentions after it has undone escapes.
        escaped += if matches!(c, '@' | '#') { "&#8203;" } else { "" };
        previous = c;
    }
    escaped.replace("://", ":&#8203;//").replace("www.", "www&#8203;.")
}

fn clipped(text: &str, characters: usize) -> String {
    let text = inert(text);
    text.char_indices().nth(characters).map_or_else(|| text.to_string(), |(end, _)| format!("{}…", &text[..end]))
}
