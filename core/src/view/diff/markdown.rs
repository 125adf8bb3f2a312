//! A comparison as Markdown for a pull request: the verdict, a row for each template, and the kernels folded away.

use hashbrown::HashMap;

use super::table::Content;
use super::{Comparison, DiffCell};
use crate::analysis::diff::{Change, Compared, Trend};
use crate::base::prelude::*;
use crate::base::words::counted;
use crate::report::short_names::template;
use crate::view::markdown::Comment;
use crate::view::{Cell, Measure, Sheet};

const CHANGES: [Change; 3] = [Change::Changed, Change::Added, Change::Removed];

impl Comparison<'_> {
    pub fn markdown(&self) -> String {
        let (summary, total) = (self.summary, self.diff.listed_count());
        let title = format!("GPU code: {} → {}", summary.files.before, summary.files.after);
        let mut comment = Comment::new(&title, &summary.verdict.sentence);
        let cautions = summary.cautions.iter().map(|caution| format!("⚠ {caution}"));
        comment.points([summary.headline.clone()].into_iter().chain(cautions).chain(summary.details.iter().cloned()));
        comment.table(self.by_template(), "template");

        let headings = self.columns();
        let columns = Vec::from_iter(headings.iter().map(|heading| (&*heading.title, heading.measure)));
        let cell = |DiffCell { text, trend }| {
            Cell::text(Some(if trend == Some(Trend::Worse) { format!("**{text}**") } else { text }))
        };
        let rows = (0..total).map(|row| self.cells(row).into_iter().map(cell).collect());
        comment.folded(&format!("{}, worst first", counted(total as u64, "kernel")), &columns, total, rows);
        comment.text
    }

    /// In the order of their worst rows.
    fn by_template(&self) -> Sheet<'static> {
        let (mut groups, mut places) = (Vec::new(), HashMap::new());
        for (number, row) in self.diff.rows[..self.diff.listed_count()].iter().enumerate() {
            let Some((found, _)) = row.newest(self.reports) else { continue };
            let place = *places.entry(template(found.kernel.name.demangled())).or_insert_with_key(|name| {
                groups.push((name.clone(), [0; CHANGES.len()], number));
                groups.len() - 1
            });
            CHANGES
                .iter()
                .zip(&mut groups[place].1)
                .for_each(|(&change, count)| *count += u64::from(row.change() == change));
        }
        let cells = |(name, counts, worst): (String, [u64; 3], usize)| {
            let counts = counts.map(|count| Cell::number((count > 0).then_some(count)));
            [Cell::text(Some(name))].into_iter().chain(counts).chain([Cell::text(self.worst_change(worst))]).collect()
        };
        let counts = ["Changed", "Added", "Removed"].map(|title| (title, Measure::Number));
        let columns = [&[("Template", Measure::Name)], &counts[..], &[("Worst", Measure::Word)]].concat();
        Sheet { columns, rows: groups.into_iter().map(cells).collect() }.without("")
    }

    fn worst_change(&self, row: usize) -> Option<String> {
        let kernels = self.diff.rows.get(row)?.kernels(self.reports);
        let figure = Compared::differing(kernels).find(|figure| figure.trend(kernels) == Some(Trend::Worse))?;
        let [change, target] = [Content::Figure(figure), Content::Target].map(|content| self.cell(content, row));
        Some(format!("{} {} on {}", figure.title(), change?.text, target?.text))
    }
}
