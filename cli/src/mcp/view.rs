//! A page of a report.

use fatlens_core::frontend::query::ptx_text::PtxText;
use fatlens_core::frontend::query::rows::{Groups, List};
use fatlens_core::frontend::query::summary::{Caveats, Extent, Summary};
use fatlens_core::frontend::{
    Analysis, Collection, Condition, Error, Form, Grouped, ObjectKind, Overview, Query, Question, Selection, Sort,
    Window,
};
use fatlens_native::Opened;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::kept::ReportId;
use super::paging::{ROWS, TEXT_BYTES};
use super::{Reply, reply};

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Subject {
    #[default]
    Summary,
    Targets,
    Objects,
    Kernels,
    Ptx,
}

/// Several values of one filter mean any of them. Different filters must all hold.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    /// What to page. For `ptx`, the filters must select one module, or one kernel by its id or name.
    collection: Subject,
    /// Ids of rows, such as "3.12".
    ids: Vec<String>,
    /// Such as "sm_90" or "gfx90a".
    targets: Vec<String>,
    /// Ids of objects or units, each with all that is inside it.
    objects: Vec<String>,
    /// Kinds of object.
    kinds: Vec<ObjectKind>,
    /// Paths in an archive or folder. `*` is a wildcard.
    members: Vec<String>,
    /// Kernel names: stored, demangled, or as a profiler shows them. `*` is a wildcard.
    names: Vec<String>,
    /// Leave out the relocatable copies that a library built with -rdc has of its linked code, as the summary does.
    linked_only: bool,
    /// Only rows for which all these hold, such as "spills>0" or "demangled~gemm".
    r#where: Vec<String>,
    /// A row for each value of these fields, such as "template" or "origin", with a count and the extremes of `fields`.
    group_by: Vec<String>,
    /// Fields to sort by: "registers" upwards, "-registers" downwards.
    sort: Vec<String>,
    /// Only these fields, such as "demangled" and "registers", besides the ids and locations. Without them a kernel takes 2 kB.
    fields: Vec<String>,
    /// Rows to skip; for `ptx`, bytes.
    offset: usize,
    /// 32 rows unless given, and at most 1,000. For `ptx`, 16,384 bytes, and at most 1,048,576.
    limit: Option<usize>,
}

/// A view whose options have been checked.
pub struct Page {
    subject: Subject,
    query: Query,
    group_by: Vec<String>,
    window: Window,
}

#[derive(Serialize)]
struct Painted<'a, T> {
    report_id: &'a ReportId,
    analysis: Analysis,
    notes: Vec<String>,
    #[serde(flatten)]
    page: T,
}

#[derive(Serialize)]
struct SummaryPage {
    /// An overview with a page of its members.
    summary: Value,
    member_count: usize,
}

impl View {
    pub fn check(self) -> Result<Page, Error> {
        let Self {
            collection: subject,
            ids,
            targets,
            objects,
            kinds,
            members,
            names,
            linked_only,
            r#where,
            group_by,
            sort,
            fields,
            offset,
            limit,
        } = self;
        let (collection, size) = match subject {
            Subject::Targets => (Collection::Targets, ROWS),
            Subject::Objects => (Collection::Objects, ROWS),
            Subject::Summary | Subject::Kernels => (Collection::Kernels, ROWS),
            Subject::Ptx => (Collection::Objects, TEXT_BYTES),
        };
        let query = Query {
            collection,
            selection: Selection { targets, objects, kinds, members },
            ids,
            names,
            linked_only,
            sort: sort.iter().flat_map(|field| field.parse::<Sort>()).collect(),
            fields,
            conditions: Condition::all(&r#where)?,
            ..Query::default()
        };
        if matches!(subject, Subject::Summary) && (query != Query::default() || !group_by.is_empty()) {
            return Err(Error::bad_option("view.collection", "the summary has no filters. Choose a collection"));
        }
        let page = Page { subject, query, group_by, window: size.window(offset, limit)? };
        page.groups().map_or_else(|| page.query.check(), |groups| groups.needs().map(drop))?;
        Ok(page)
    }
}

impl Page {
    fn groups(&self) -> Option<Groups> {
        let grouped = Grouped { query: self.query.clone(), by: self.group_by.clone() };
        (!grouped.by.is_empty()).then_some(Groups { grouped, window: self.window })
    }

    pub fn of(&self, file: &mut Opened, report_id: &ReportId) -> Reply {
        let (query, window) = (self.query.clone(), self.window);
        let extent = file.ask(Caveats((!matches!(self.subject, Subject::Summary)).then(|| query.selection.clone())))?;
        let (analysis, notes) = (extent.analysis, self.notes(extent));
        let page = match self.subject {
            Subject::Summary => reply(self.summary(file.ask(Summary)?, analysis)?),
            Subject::Ptx => reply(file.ask(PtxText { query, window })?),
            _ if let Some(groups) = self.groups() => reply(file.ask(groups)?.page()),
            _ => reply(file.ask(List { query, window, form: Form::Json })?),
        }?;
        reply(Painted { report_id, analysis, notes, page })
    }

    fn summary(&self, overview: Overview, analysis: Analysis) -> Result<SummaryPage, Error> {
        let member_count = overview.members.len();
        let mut summary = reply(Overview { members: self.window.cut(overview.members), ..overview })?;
        if analysis == Analysis::Inventory {
            (summary["kernel_names"], summary["compiled_kernels"]) = (Value::Null, Value::Null);
        }
        Ok(SummaryPage { summary, member_count })
    }

    /// What keeps an assistant from taking a page for more than it is.
    fn notes(&self, extent: Extent) -> Vec<String> {
        let (is_summary, is_of_kernels) =
            (matches!(self.subject, Subject::Summary), matches!(self.subject, Subject::Kernels));
        let mut notes = Vec::from_iter(extent.why_none_match);
        if extent.analysis == Analysis::Inventory && (is_summary || is_of_kernels) {
            notes.push("An inventory reads no kernels. For them, inspect the file with analysis `kernels`.".into());
        }
        if is_of_kernels && !self.query.linked_only && extent.has_copies {
            notes.push("Kernels are here twice, linked and relocatable. `linked_only` leaves out the copies.".into());
        }
        notes
    }
}
