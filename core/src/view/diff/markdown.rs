//! A comparison as Markdown for a pull request.

use super::{Comparison, DiffCell};
use crate::analysis::diff::{Sides, Trend};
use crate::base::prelude::*;
use crate::base::words::grouped;
use crate::view::Measure;
use crate::view::markdown::{clipped, prose};

/// GitHub refuses a comment over 65,536 characters. This leaves room for the last line, and for a script's own.
const COMMENT_BYTES: usize = 64_000;
const CELL_CHARACTERS: usize = 160;

impl Comparison<'_> {
    /// If rows are left out, `way_to_all` says how to get them.
    pub fn markdown(&self, way_to_all: &str) -> String {
        let summary = self.summary;
        let Sides { before, after } = summary.files.as_ref().map(|file| prose(file));
        let mut text = format!("### GPU code: {before} → {after}\n\n**{}**\n\n", prose(&summary.headline));
        summary.cautions.iter().for_each(|caution| text += &format!("- ⚠ {}\n", prose(caution)));
        summary.details.iter().for_each(|detail| text += &format!("- {}\n", prose(detail)));
        let (columns, total) = (self.columns(), self.diff.listed_count());
        if total == 0 {
            return text;
        }
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = |measure| if measure == Measure::Number { "--:" } else { "---" };
        text.push('\n');
        text += &line(columns.iter().map(|column| column.title.to_string()).collect());
        text += &line(columns.iter().map(|column| rule(column.measure).into()).collect());
        for kept in 0..total {
            let cells = self.cells(kept).into_iter().zip(&columns);
            let row = line(cells.map(|(cell, column)| markdown_cell(cell, column.measure)).collect());
            if text.len() + row.len() > COMMENT_BYTES {
                let (kept, total) = (grouped(kept as u64), grouped(total as u64));
                return text + &format!("\nThe worst {kept} of {total} rows. {way_to_all}\n");
            }
            text += &row;
        }
        text
    }
}

fn markdown_cell(DiffCell { text, trend }: DiffCell, measure: Measure) -> String {
    match measure {
        Measure::Number if trend == Some(Trend::Worse) => format!("**{text}**"),
        Measure::Number => text,
        Measure::Word => prose(&text),
        // Only a backtick ends a code span, and only a bar ends a cell.
        Measure::Name => format!("`{}`", clipped(&text, CELL_CHARACTERS).replace('`', "'").replace('|', "\\|")),
    }
}
