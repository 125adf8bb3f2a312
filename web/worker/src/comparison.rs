//! The second file of the Diff tab, and its comparison with the open one.

use std::ops::Range;

use fatlens_core::frontend::{Chunks, Diff, DiffSummary, Error, Inputs, Report, SideBySide, Sides};
use fatlens_worker::diff_questions::{DiffExcerpt, DiffLines, DiffPage};
use fatlens_worker::envelope::decode;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::FileReaderSync;

use crate::answers::remember;
use crate::files::Files;

pub struct Comparison {
    other: Report,
    other_files: Files,
    is_swapped: bool,
    diff: Diff,
    summary: DiffSummary,
    texts: Option<(usize, SideBySide)>,
}

impl Comparison {
    pub fn receive(open: &Report, received: &Array) -> Result<Self, Error> {
        let bytes =
            FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(&received.shift().unchecked_into()));
        let bytes = bytes.map_err(|_| Error::unreadable("The second file", "its report does not fit in memory"))?;
        let mut other: Report = decode(&Uint8Array::new(&bytes).to_vec());
        other.share_names();
        Ok(Self::new(open, other, Files::new(received.iter().map(JsCast::unchecked_into).collect()), false))
    }

    fn new(open: &Report, other: Report, other_files: Files, is_swapped: bool) -> Self {
        let reports = sides(&other, open, is_swapped);
        let diff = Diff::new(reports);
        let summary = diff.summary(reports);
        Self { other, other_files, is_swapped, diff, summary, texts: None }
    }

    pub fn swapped(self, open: &Report) -> Self {
        Self::new(open, self.other, self.other_files, !self.is_swapped)
    }

    pub fn page(&self, open: &Report, rows: Range<usize>) -> DiffPage {
        let (reports, total) = (sides(&self.other, open, self.is_swapped), self.diff.listed_count());
        let rows = (rows.start..rows.end.min(total)).map(|row| self.diff.cells(reports, row)).collect();
        DiffPage { summary: self.summary.clone(), columns: self.diff.columns(), total, rows }
    }

    pub fn excerpt(&mut self, open: &Report, files: &dyn Inputs, asked: DiffLines) -> Result<DiffExcerpt, Error> {
        let reports = sides(&self.other, open, self.is_swapped);
        let inputs = sides::<&dyn Inputs>(&self.other_files, files, self.is_swapped);
        let all = remember(&mut self.texts, &asked.row, || self.diff.side_by_side(reports, inputs, asked.row))?;
        let rows = all.rows.iter().take(asked.lines.end).skip(asked.lines.start).cloned().collect();
        let texts = SideBySide { name: all.name.clone(), sentence: all.sentence.clone(), rows };
        Ok(DiffExcerpt { total: all.rows.len(), texts })
    }

    pub fn markdown(&self, open: &Report) -> String {
        self.diff.markdown(sides(&self.other, open, self.is_swapped))
    }

    pub fn json<'a>(&'a self, open: &'a Report) -> Chunks<'a> {
        self.diff.json(sides(&self.other, open, self.is_swapped))
    }
}

fn sides<T>(other: T, open: T, is_swapped: bool) -> Sides<T> {
    Sides { before: other, after: open }.swapped_if(is_swapped)
}
