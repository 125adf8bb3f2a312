//! Does this build keep to a team's rules?

use super::{Question, Subject};
use crate::analysis::gate::{Baseline, Breach, Rule, Rules, is_foreign, judge};
use crate::base::error::Error;
use crate::base::prelude::*;
use crate::base::words::{counted, grouped, listed};
use crate::report::Coverage;
use crate::view::markdown::Comment;
use crate::view::{Cell, Measure, Sheet};

pub struct Gate {
    pub rules: Rules,
    /// Without one, the build is held to the cards and the budgets alone, and becomes the baseline.
    pub baseline: Option<Baseline>,
}

#[derive(Serialize)]
pub struct GateAnswer {
    pub passed: bool,
    /// The verdict and its causes.
    pub summary: String,
    pub notes: Vec<String>,
    pub coverage: Coverage,
    pub total: usize,
    pub rows: Vec<Breach>,
    /// The text of the new one, if none was given and all of the build was read.
    #[serde(skip)]
    pub baseline: Option<String>,
}

impl Question for Gate {
    type Answer<'a> = GateAnswer;

    fn answer(self, Subject { report, .. }: Subject<'_>) -> Result<GateAnswer, Error> {
        let now = Baseline::of(report);
        let judged = judge(report, &self.rules, self.baseline.as_ref().unwrap_or(&now), &now)?;
        let rows = judged.breaches;
        let cause = |same: &[Breach]| match same {
            [Breach { kernel: None, rule, message, .. }] => format!("{} ({message})", <&str>::from(rule)),
            _ => format!(
                "{} ({})",
                <&str>::from(same[0].rule),
                counted(same.len() as u64, if same[0].kernel.is_some() { "kernel" } else { "time" })
            ),
        };
        let summary = match rows.is_empty() {
            true => format!("The gate passes, with {} checked.", counted(now.kernel_count() as u64, "kernel")),
            false => format!("The gate fails on {}.", listed(rows.chunk_by(|a, b| a.rule == b.rule).map(cause))),
        };
        let excepted =
            (judged.excepted > 0).then(|| format!("Exceptions allowed {} more.", grouped(judged.excepted as u64)));
        let unused = judged.unused_exceptions.iter().map(|name| format!("The exception for {name} was not needed."));
        let foreign = report.entries.iter().filter(|entry| is_foreign(entry)).count() as u64;
        let foreign = (foreign > 0)
            .then(|| format!("Not read, and not judged: {} of Intel's machine code.", counted(foreign, "image")));
        let is_whole = rows.iter().all(|breach| breach.rule != Rule::Coverage);
        Ok(GateAnswer {
            passed: rows.is_empty(),
            summary,
            notes: foreign.into_iter().chain(excepted).chain(unused).collect(),
            coverage: report.coverage(),
            total: rows.len(),
            rows,
            baseline: (self.baseline.is_none() && is_whole).then(|| now.text()),
        })
    }
}

impl GateAnswer {
    pub fn sheet(&self) -> Sheet<'_> {
        let columns = vec![
            ("rule", Measure::Word),
            ("what", Measure::Word),
            ("kernel", Measure::Name),
            ("library", Measure::Name),
        ];
        let cells = self.rows.iter().map(|Breach { rule, member, kernel, message }| {
            vec![Cell::word(rule), Cell::text(Some(message)), Cell::text(kernel.as_ref()), Cell::text(member.as_ref())]
        });
        Sheet { columns, rows: cells.collect() }.without("")
    }

    pub fn markdown(&self) -> String {
        let mut comment = Comment::new("GPU code gate", &self.summary);
        comment.points(&self.notes);
        comment.table(self.sheet(), "row");
        comment.text
    }
}
