//! Filters and sorts the rows of a comparison's table.

use super::Comparison;
use super::table::Content;
use crate::analysis::diff::{Change, Sides};
use crate::base::ordering::compare_text;
use crate::base::prelude::*;
use crate::view::Sort;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DiffQuery {
    /// Words that must each be in the kernel's name or in a cell, in either letter case.
    pub search: String,
    pub change: Option<Change>,
    pub target: Option<String>,
    /// A figure sorts by how much it grew. Without this, the worst come first.
    pub sort: Option<Sort>,
}

impl Comparison<'_> {
    fn text(&self, content: Content, row: usize) -> String {
        self.cell(content, row).map(|cell| cell.text).unwrap_or_default()
    }

    /// The numbers of the rows that pass.
    pub fn order(&self, query: &DiffQuery) -> Vec<usize> {
        let words: Vec<String> = query.search.split_whitespace().map(str::to_lowercase).collect();
        let has_words = |row: usize| {
            let name = self.diff.rows[row].newest(self.reports).map(|(found, _)| found.kernel.name.lower_case());
            let cells =
                [Content::Change, Content::Target, Content::Kind, Content::Member].map(|one| self.text(one, row));
            let text = [name.unwrap_or_default(), &cells.join("\n").to_lowercase()].join("\n");
            words.iter().all(|word| text.contains(word))
        };
        let passes = |&row: &usize| {
            query.change.is_none_or(|change| change == self.diff.rows[row].change())
                && query.target.as_ref().is_none_or(|target| *target == self.text(Content::Target, row))
                && (words.is_empty() || has_words(row))
        };
        let mut rows: Vec<usize> = (0..self.listed_count()).filter(passes).collect();
        let Some(Sort { field, descending }) = &query.sort else { return rows };
        match self.contents().find(|content| content.field() == field) {
            Some(Content::Figure(figure)) => rows.sort_by_cached_key(|&row| {
                let figures = figure.on_both(self.diff.rows[row].kernels(self.reports));
                let growth = figures.map(|Sides { before, after }| i128::from(after) - i128::from(before));
                (growth.is_none(), growth.map(|growth| if *descending { -growth } else { growth }))
            }),
            Some(content) => {
                let mut texts: Vec<_> = rows.iter().map(|&row| (self.text(content, row), row)).collect();
                texts.order_with(|(a, _), (b, _)| if *descending { compare_text(b, a) } else { compare_text(a, b) });
                rows = texts.into_iter().map(|(_, row)| row).collect();
            }
            None => {}
        }
        rows
    }

    /// Those that its table has, in their natural order.
    pub fn targets(&self) -> Vec<String> {
        let listed = self.diff.rows[..self.listed_count()].iter().filter_map(|row| row.newest(self.reports));
        let targets: alloc::collections::BTreeSet<_> =
            listed.filter_map(|(found, _)| found.entry.target.as_ref()).collect();
        targets.into_iter().map(ToString::to_string).collect()
    }
}
