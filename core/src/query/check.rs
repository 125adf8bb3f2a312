//! Does it run on these GPUs, and from which driver on?

use schemars::JsonSchema;

use super::{Question, Subject};
use crate::analysis::cards::Card;
use crate::analysis::compatibility::{Driver, Verdict, libraries};
use crate::base::error::Error;
use crate::base::prelude::*;
use crate::discover::Options;
use crate::report::{Coverage, Report, Selection};
use crate::view::json::{Chunks, NO_ROWS, with_rows};
use crate::view::markdown::Comment;
use crate::view::verdicts::{CAVEAT, Cause, CheckResult, summarise};
use crate::view::{Cell, Measure, Sheet, why_none_match};

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// Cards or targets, such as "RTX 5090", "h100", "MI300X", "8.6", "sm_90" or "gfx90a:xnack-".
    pub gpus: Vec<String>,
    /// The NVIDIA driver's version, such as "550". Code that needs a newer one does not count.
    pub driver: Option<String>,
    /// Only these paths in an archive or folder. `*` is a wildcard.
    #[serde(default)]
    pub members: Vec<String>,
}

#[derive(Serialize)]
pub struct Checked<'a> {
    pub cards: Vec<CardResults>,
    /// What there is instead, if no GPU code is in the members that were asked for.
    pub why_none_match: Option<String>,
    pub coverage: Coverage,
    #[serde(skip)]
    report: &'a Report,
}

#[derive(Serialize)]
pub struct CardResults {
    pub gpu: String,
    pub summary: String,
    /// One for each library of the card's vendor.
    pub results: Vec<CheckResult>,
}

impl CardResults {
    /// Of two with one verdict, a library that is partial by design comes later.
    pub fn worst_first(&self) -> Vec<&CheckResult> {
        let mut results = Vec::from_iter(&self.results);
        results.order_by(|result| core::cmp::Reverse((result.verdict, result.cause != Some(Cause::ByDesign))));
        results
    }
}

impl Check {
    fn cards(&self) -> Result<Vec<Card>, Error> {
        if self.gpus.is_empty() {
            return Err(Error::bad_option("gpus", "name at least one card or target"));
        }
        self.gpus.iter().map(|name| Card::parse(name).map_err(|unknown| unknown.into_error("gpus"))).collect()
    }

    fn driver(&self) -> Result<Option<Driver>, Error> {
        self.driver.as_deref().map(str::parse).transpose().map_err(|reason| Error::bad_option("driver", reason))
    }
}

impl Question for Check {
    type Answer<'a> = Checked<'a>;

    fn needs(&self) -> Result<Options, Error> {
        self.cards().and(self.driver())?;
        Ok(Options { selection: Selection::of_members(self.members.clone()), ..Options::default() })
    }

    fn answer(self, Subject { report, .. }: Subject<'_>) -> Result<Checked<'_>, Error> {
        let (cards, driver, scope) = (self.cards()?, self.driver()?, Selection::of_members(self.members));
        let libraries = libraries(report, &scope);
        let check = |card: Card| {
            let results = CheckResult::all(&libraries, &card, driver);
            let summary = summarise(&card, &results);
            CardResults { gpu: card.name, summary, results }
        };
        let cards = cards.into_iter().map(check).collect();
        Ok(Checked { cards, why_none_match: why_none_match(report, &scope), coverage: report.coverage(), report })
    }
}

impl Checked<'_> {
    pub fn json(&self) -> Chunks<'_> {
        #[derive(Serialize)]
        struct Head {
            results: [(); 0],
        }
        with_rows(&Head { results: NO_ROWS }, self.cards.iter().flat_map(|card| &card.results))
    }

    /// `failure` says how it fails what was required, if it does.
    pub fn markdown(&self, failure: Option<&str>) -> String {
        let mut comment = Comment::new(
            &format!("GPU compatibility: {}", self.report.artifact.name),
            failure.unwrap_or("It passes on every card that was named."),
        );
        comment.points(
            self.cards.iter().map(|card| &card.summary).chain(&self.why_none_match).map(String::as_str).chain([CAVEAT]),
        );
        let mut results =
            Vec::from_iter(self.cards.iter().flat_map(|card| card.results.iter().map(|result| (&card.gpu, result))));
        results.order_by(|(_, result)| core::cmp::Reverse(result.verdict));
        let rows = results.into_iter().map(|(gpu, result)| {
            let reason = result.reasons.first().filter(|_| result.verdict != Verdict::Native);
            vec![
                Cell::text(Some(gpu)),
                Cell::word(result.verdict),
                Cell::text(Some(self.library_name(result))),
                Cell::number(result.min_driver),
                Cell::text(reason.map(|reason| reason.replace('`', ""))),
            ]
        });
        let columns = vec![
            ("GPU", Measure::Word),
            ("Verdict", Measure::Word),
            ("Library", Measure::Name),
            ("Driver", Measure::Number),
            ("Why", Measure::Word),
        ];
        comment.table(Sheet { columns, rows: rows.collect() }.without(""), "row");
        comment.text
    }

    pub fn library_name<'r>(&'r self, result: &'r CheckResult) -> &'r str {
        result.member.as_deref().unwrap_or(&self.report.artifact.name)
    }

    /// The missing kernels of `result` by their short names.
    pub fn missing_names<'r>(&'r self, result: &'r CheckResult) -> impl Iterator<Item = &'r str> {
        result.missing_kernels.iter().map(|name| self.report.short_name(name))
    }
}

impl CardResults {
    pub fn verdicts(&self) -> Vec<Verdict> {
        self.results.iter().map(|result| result.verdict).collect()
    }
}
