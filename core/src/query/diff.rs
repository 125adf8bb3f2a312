//! What changed between this file and the one that the inspector compares it with.

use core::ops::Range;

use super::memo::Latest;
use super::{Filters, Question, Subject};
use crate::analysis::diff::{Diff, DiffScope, DiffSummary, KernelIn, Regression, SideBySide, Sides};
use crate::base::error::{Error, ErrorCode};
use crate::base::id::KernelId;
use crate::base::prelude::*;
use crate::code::Numbering;
use crate::discover::Options;
use crate::report::{KernelRef, Report, Survey};
use crate::source::Inputs;
use crate::view::diff::{Comparison, DiffCell, DiffQuery};
use crate::view::{Heading, Query};

/// The whole comparison, to be written out.
pub struct Changes;

/// What each of these gates finds, in words. It is empty if all pass.
pub struct Regressions(pub Vec<Regression>);

/// There is no answer until there is a second file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffRows {
    pub query: DiffQuery,
    pub rows: Range<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct DiffPage {
    pub summary: DiffSummary,
    pub columns: Vec<Heading>,
    pub targets: Vec<String>,
    /// Before the filters, and after them.
    pub listed: usize,
    pub total: usize,
    /// Each with its number in the comparison.
    pub rows: Vec<(usize, Vec<DiffCell>)>,
}

/// The kernels of this name that there are for two targets. With a second file, the first target is the old side's.
pub struct AcrossTargets {
    pub name: String,
    pub targets: Sides<String>,
}

/// Two kernels side by side.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffLines {
    pub pair: Pair,
    pub numbering: Numbering,
    pub lines: Range<usize>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Pair {
    /// The two kernels of the row with this number.
    Row(usize),
    /// Their PTX, which may be for other targets.
    PtxOfRow(usize),
    /// Both of this file.
    Here(Sides<KernelId>),
    /// One of each side.
    Across(Sides<KernelId>),
}

#[derive(Serialize, Deserialize)]
pub struct DiffExcerpt {
    pub total: usize,
    /// With only the rows that were asked for.
    #[serde(flatten)]
    pub texts: SideBySide,
}

#[derive(Default)]
struct Memo {
    compared: Option<(Diff, DiffSummary)>,
    order: Latest<DiffQuery, (Vec<usize>, Vec<String>)>,
}

type Files<'a> = Sides<(&'a Report, &'a dyn Inputs)>;

fn both_files<'a>(file: &Subject<'a>) -> Result<Files<'a>, Error> {
    file.sides.ok_or_else(|| Error::bad_option("diff", "there is no second file"))
}

fn only_file<'a>(file: &Subject<'a>) -> Files<'a> {
    Sides { before: (file.report, file.inputs), after: (file.report, file.inputs) }
}

fn compare<'a>(files: Files<'a>, scope: &DiffScope, kept: &'a mut Option<(Diff, DiffSummary)>) -> Comparison<'a> {
    let reports = files.map(|(report, _)| report);
    let (diff, summary) = kept.get_or_insert_with(|| {
        let diff = Diff::new(reports, scope);
        let summary = diff.summary(reports);
        (diff, summary)
    });
    Comparison { diff, summary, reports }
}

impl Question for Changes {
    type Answer<'a> = Comparison<'a>;

    fn needs(&self) -> Result<Options, Error> {
        Ok(Options { file_digest: true, ..Options::surveying(Survey { digests: true, ..Survey::default() }) })
    }

    fn answer(self, file: Subject<'_>) -> Result<Comparison<'_>, Error> {
        Ok(compare(both_files(&file)?, file.diff_scope, &mut file.of_rows.of::<Memo>().compared))
    }
}

impl Question for Regressions {
    type Answer<'a> = Vec<String>;

    fn needs(&self) -> Result<Options, Error> {
        let (digests, uses) = (self.0.contains(&Regression::Code), self.0.iter().any(|gate| gate.needs_uses()));
        Ok(Options::surveying(Survey { digests, uses, ..Survey::default() }))
    }

    fn answer(self, file: Subject<'_>) -> Result<Vec<String>, Error> {
        let Comparison { diff, reports, .. } = Changes.answer(file)?;
        self.0.into_iter().filter_map(|gate| diff.regression(reports, gate).transpose()).collect()
    }
}

/// Why one of these gates would judge nothing, if that is so.
pub struct NothingCompared(pub Vec<Regression>);

impl Question for NothingCompared {
    type Answer<'a> = Option<String>;

    fn answer(self, file: Subject<'_>) -> Result<Option<String>, Error> {
        let Comparison { diff, reports: Sides { before, after }, .. } = Changes.answer(file)?;
        let empty =
            [before, after].into_iter().find(|side| !side.entries.iter().any(|entry| entry.object.kind.is_gpu_image()));
        let is_filtered_out = diff.is_narrowed
            && if self.0.iter().any(|gate| gate.needs_compiled_pairs()) {
                diff.compiled_pairs == 0
            } else {
                diff.rows.is_empty() && diff.unchanged == 0
            };
        let empty = empty.map(|side| format!("{} has no GPU code", side.artifact.name));
        Ok(empty.or(is_filtered_out.then(|| "the filters leave no kernel to compare".into())))
    }
}

impl Question for DiffRows {
    type Answer<'a> = Option<DiffPage>;

    fn answer(self, file: Subject<'_>) -> Result<Option<DiffPage>, Error> {
        let Some(files) = file.sides else { return Ok(None) };
        let Memo { compared, order } = file.of_rows.of();
        let comparison = compare(files, file.diff_scope, compared);
        let (order, targets) = order.get(&self.query, || Ok((comparison.order(&self.query), comparison.targets())))?;
        let rows = order.iter().take(self.rows.end).skip(self.rows.start).map(|&row| (row, comparison.cells(row)));
        Ok(Some(DiffPage {
            summary: comparison.summary.clone(),
            columns: comparison.columns(),
            targets: targets.clone(),
            listed: comparison.listed_count(),
            total: order.len(),
            rows: rows.collect(),
        }))
    }
}

impl Question for AcrossTargets {
    type Answer<'a> = Vec<Pair>;

    fn needs(&self) -> Result<Options, Error> {
        let Sides { before, after } = self.targets.clone();
        Ok(Filters { targets: vec![before, after], ..Filters::default() }.needs())
    }

    /// Machine code goes before text, and each name is taken once.
    fn answer(self, file: Subject<'_>) -> Result<Vec<Pair>, Error> {
        let found = file.sides.unwrap_or(only_file(&file)).zip(self.targets).map(|((report, _), target)| {
            let filters = Filters { names: vec![self.name.clone()], targets: vec![target], ..Filters::default() };
            let mut kernels = Query { linked_only: true, ..filters.query() }.kernels(report);
            kernels.order_by(|found| found.entry.dialect().is_some());
            kernels
        });
        let key = |found: &KernelRef<'_>| (found.kernel.name.clone(), found.entry.dialect());
        let partners: hashbrown::HashMap<_, _> = found.after.iter().rev().map(|found| (key(found), found)).collect();
        let mut taken = hashbrown::HashSet::new();
        let pair = |old: &KernelRef<'_>| {
            let ids = Sides { before: old.id(), after: partners.get(&key(old))?.id() };
            taken
                .insert(old.kernel.name.clone())
                .then(|| if file.sides.is_some() { Pair::Across(ids) } else { Pair::Here(ids) })
        };
        Ok(found.before.iter().filter_map(pair).collect())
    }
}

impl Pair {
    fn side_by_side(&self, numbering: Numbering, file: Subject<'_>) -> Result<SideBySide, Error> {
        let files = if let Self::Here(_) = self { only_file(&file) } else { both_files(&file)? };
        let kernels = match self {
            Self::Row(row) | Self::PtxOfRow(row) => {
                let Comparison { diff, reports, .. } = Changes.answer(file)?;
                diff.rows.get(*row).map(|row| row.kernels(reports)).unwrap_or_default()
            }
            Self::Here(ids) | Self::Across(ids) => files.zip(ids.as_ref()).map(|((report, _), id)| report.kernel(id)),
        };
        let kernels =
            kernels.both().ok_or_else(|| Error::new(ErrorCode::InvalidRequest, "Only one side has this kernel."))?;
        let kernels = files.zip(kernels).map(|((report, inputs), kernel)| KernelIn { report, inputs, kernel });
        SideBySide::of(
            if let Self::PtxOfRow(_) = self { kernels.map(KernelIn::ptx).transpose()? } else { kernels },
            numbering,
        )
    }
}

impl Question for DiffLines {
    type Answer<'a> = DiffExcerpt;

    fn answer(self, mut file: Subject<'_>) -> Result<DiffExcerpt, Error> {
        let (Self { pair, numbering, lines }, mut kept) = (self, core::mem::take(file.of_rows.of::<Latest<_, _>>()));
        let all = kept.get(&(pair.clone(), numbering), || pair.side_by_side(numbering, file.again()))?;
        let rows = all.rows.iter().take(lines.end).skip(lines.start).cloned().collect();
        let [name, sentence, mix_sentence] = [&all.name, &all.sentence, &all.mix_sentence].map(String::clone);
        let excerpt = DiffExcerpt {
            total: all.rows.len(),
            texts: SideBySide { name, sentence, mix: all.mix.clone(), mix_sentence, rows },
        };
        *file.of_rows.of::<Latest<_, _>>() = kept;
        Ok(excerpt)
    }
}
