//! Why is it so big, and what would a change save?

use schemars::JsonSchema;

use super::{Question, Subject};
use crate::analysis::size::{
    Duplicate, Fit, Goal, Grouping, Ledger, Savings, SizeMeasure, SizeRow, SizeScope, SizeTree, SizeView, WhatIf,
    ledgers,
};
use crate::base::error::Error;
use crate::base::prelude::*;
use crate::base::words::percent;
use crate::discover::Options;
use crate::report::{Analysis, Coverage, Selection};
use crate::view::markdown::Comment;
use crate::view::{Cell, Measure, Sheet, Window};

const DUPLICATES_SHOWN: usize = 50;

/// All that can be asked about size at once, as a script or an assistant does.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Size {
    /// What the rows are.
    pub by: Grouping,
    /// Only these paths in an archive or folder. `*` is a wildcard.
    pub members: Vec<String>,
    /// Also list identical images and kernels.
    pub duplicates: bool,
    /// Say what leaving these targets out would save, and which cards would lose native code.
    pub drop: Vec<String>,
    /// Estimate what compressing the uncompressed images would save.
    pub compress: bool,
    /// Estimate what `drop` saves inside a wheel or a compressed bundle too.
    pub estimate: bool,
    /// A size to get down to, such as "400MB" or "-30%": lists the ways that cost least. A wheel counts as packed.
    pub fit: Option<String>,
    /// Also list every range of bytes, in the file and in each container.
    #[serde(skip)]
    pub ledger: bool,
    /// Of the rows and of the duplicates, which are largest first.
    #[serde(skip)]
    pub window: Window,
}

#[derive(Serialize)]
pub struct SizeAnswer {
    pub total_bytes: Option<u64>,
    pub by: Grouping,
    pub coverage: Coverage,
    /// Also those outside the window.
    pub row_count: usize,
    pub rows: Vec<SizeRow>,
    pub what_if: Option<Savings>,
    pub fit: Option<Fit>,
    pub duplicate_count: Option<usize>,
    pub duplicates: Option<Vec<Duplicate>>,
    pub ledgers: Option<Vec<Ledger>>,
    #[serde(skip)]
    tree: SizeTree,
}

/// The level of the tree below the names in `zoom`. This and the next two are about one member, if one is given.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SizeLevel {
    pub member: Option<String>,
    pub by: Grouping,
    pub zoom: Vec<String>,
    pub measure: Option<SizeMeasure>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SizeChange {
    pub member: Option<String>,
    pub change: WhatIf,
}

/// There is no answer without a goal.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SizeFit {
    pub member: Option<String>,
    pub goal: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Duplicates(pub Option<String>);

#[derive(Serialize, Deserialize)]
pub struct WorstDuplicates {
    pub rows: Vec<Duplicate>,
    /// Of all, not only of `rows`.
    pub count: usize,
    pub wasted_bytes: u64,
}

impl Question for Size {
    type Answer<'a> = SizeAnswer;

    fn needs(&self) -> Result<Options, Error> {
        self.fit.as_deref().map(Goal::parse).transpose()?;
        // A verdict depends on which units have kernels.
        let analysis = if self.duplicates || !self.drop.is_empty() || self.fit.is_some() {
            Analysis::Kernels
        } else {
            self.by.analysis()
        };
        Ok(Options { analysis, selection: Selection::of_members(self.members.clone()), ..Options::default() })
    }

    fn answer(self, Subject { report, inputs, .. }: Subject<'_>) -> Result<SizeAnswer, Error> {
        let Self { by, members, duplicates, drop, compress, estimate, fit, ledger, window } = self;
        let selection = Selection::of_members(members);
        let scope = SizeScope::new(report, &selection);
        let tree = scope.tree(by, inputs)?;
        let rows = tree.rows();
        let duplicates = duplicates.then(|| scope.duplicates(inputs)).transpose()?;
        let change = (compress || !drop.is_empty()).then_some(WhatIf { drop, compress, estimate });
        Ok(SizeAnswer {
            total_bytes: tree.total_bytes,
            by,
            coverage: report.coverage(),
            row_count: rows.len(),
            rows: window.cut(rows),
            what_if: change.map(|change| scope.what_if(&change, inputs)).transpose()?,
            fit: fit.map(|goal| scope.fit(&goal, inputs)).transpose()?,
            duplicate_count: duplicates.as_ref().map(Vec::len),
            duplicates: duplicates.map(|all| window.cut(all)),
            ledgers: ledger.then(|| ledgers(report)),
            tree,
        })
    }
}

impl SizeAnswer {
    /// What the real cost is.
    pub fn sentence(&self) -> &str {
        &self.tree.sentence
    }

    pub fn explanation(&self) -> String {
        self.tree.explanation()
    }

    pub fn markdown(&self) -> String {
        let mut comment = Comment::new("GPU code size", self.sentence());
        let gap = self.coverage.is_partial().then(|| "⚠ Some GPU code could not be read.".to_owned());
        let savings = self.what_if.iter().flat_map(|savings| {
            [savings.title(), savings.installed_sentence()]
                .into_iter()
                .chain(savings.wheel_sentence())
                .chain(savings.card_sentences())
        });
        comment.points(gap.into_iter().chain(savings).chain(self.fit.iter().map(|fit| fit.sentence.clone())));
        let ways = self
            .fit
            .iter()
            .flat_map(|fit| &fit.ways)
            .map(|way| vec![Cell::text(Some(&way.sentence)), Cell::text(Some(way.details.join(" ")))]);
        comment.table(
            Sheet { columns: vec![("Way", Measure::Word), ("Cost, and how", Measure::Word)], rows: ways.collect() },
            "way",
        );
        comment.table(self.sheet(), "row");
        comment.points([self.explanation()]);
        comment.text
    }

    pub fn sheet(&self) -> Sheet<'_> {
        let measures = self.tree.measures();
        let instances = self.by.is_of_kernels().then_some("instances");
        let wheel = self.total_bytes.filter(|_| measures.contains(&SizeMeasure::Packed));
        let numbers =
            measures.iter().map(Into::into).chain(wheel.map(|_| "of wheel")).chain(instances).chain(["share"]);
        let columns =
            [(self.by.into(), Measure::Name)].into_iter().chain(numbers.map(|title| (title, Measure::Number)));
        let rows = self.rows.iter().map(|row| {
            let sizes = measures.iter().map(|&measure| Cell::number(row.sizes().get(measure)));
            let rest = row.instances.map(Cell::Number).into_iter().chain([Cell::text(self.tree.share(row))]);
            let of_wheel = wheel.map(|all| Cell::text(row.packed_bytes.map(|bytes| percent(bytes, all))));
            [Cell::text(Some(&row.name))].into_iter().chain(sizes).chain(of_wheel).chain(rest).collect()
        });
        Sheet { columns: columns.collect(), rows: rows.collect() }
    }
}

impl Question for SizeLevel {
    type Answer<'a> = SizeView;

    /// The tree is kept, so that zooming decodes nothing again.
    fn answer(self, Subject { report, inputs, of_rows, .. }: Subject<'_>) -> Result<SizeView, Error> {
        let key = (Selection::of_members(self.member), self.by);
        let tree = of_rows.latest(&key, || SizeScope::new(report, &key.0).tree(self.by, inputs))?;
        Ok(tree.view(&self.zoom, self.measure))
    }
}

impl Question for SizeChange {
    type Answer<'a> = Savings;

    fn answer(self, file: Subject<'_>) -> Result<Savings, Error> {
        SizeScope::new(file.report, &Selection::of_members(self.member)).what_if(&self.change, file.inputs)
    }
}

impl Question for SizeFit {
    type Answer<'a> = Option<Fit>;

    fn answer(self, file: Subject<'_>) -> Result<Option<Fit>, Error> {
        let selection = Selection::of_members(self.member);
        (!self.goal.trim().is_empty())
            .then(|| SizeScope::new(file.report, &selection).fit(&self.goal, file.inputs))
            .transpose()
    }
}

impl Question for Duplicates {
    type Answer<'a> = WorstDuplicates;

    fn answer(self, file: Subject<'_>) -> Result<WorstDuplicates, Error> {
        let mut rows = SizeScope::new(file.report, &Selection::of_members(self.0)).duplicates(file.inputs)?;
        let (count, wasted_bytes) = (rows.len(), rows.iter().map(|row| row.wasted_bytes).sum());
        rows.truncate(DUPLICATES_SHOWN);
        Ok(WorstDuplicates { rows, count, wasted_bytes })
    }
}
