//! The questions that Python asks, each answered with what the command prints for `--json`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fatlens_core::frontend::json::to_json;
use fatlens_core::frontend::query::check::Check;
use fatlens_core::frontend::query::descriptors::Descriptors;
use fatlens_core::frontend::query::diff::Changes;
use fatlens_core::frontend::query::disasm::Instructions;
use fatlens_core::frontend::query::export::WholeReport;
use fatlens_core::frontend::query::functions::{Explained, Graphs, Peaks};
use fatlens_core::frontend::query::grep::Grep;
use fatlens_core::frontend::query::occupancy::Occupancies;
use fatlens_core::frontend::query::ops::Ops;
use fatlens_core::frontend::query::rows::{Groups, List};
use fatlens_core::frontend::query::size::Size;
use fatlens_core::frontend::query::summary::Summary;
use fatlens_core::frontend::{
    Collection, Condition, Error, Filters, Form, Grouped, Limit, Limits, Need, Options, Query, Question, Window,
};
use fatlens_native::Reader;
use serde::Deserialize;

use crate::Content;

#[derive(Deserialize)]
struct Request {
    question: Asked,
    offset: usize,
    limit: Option<usize>,
    jobs: Option<NonZeroUsize>,
    limits: BTreeMap<Limit, u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Asked {
    Summary {},
    Rows(Rows),
    Report { ptx_text: bool },
    Check(Check),
    Size(Size),
    Diff { filters: Filters },
    Gate { config: PathBuf },
    Disasm(Instructions),
    Grep(Grep),
    Code(Explained),
    Pressure(Peaks),
    Graph(Graphs),
    Ops(Ops),
    Occupancy(Occupancies),
    Descriptor(Descriptors),
}

#[derive(Deserialize)]
struct Rows {
    collection: Collection,
    filters: Filters,
    uses: bool,
    conditions: Vec<String>,
    sort: Vec<String>,
    fields: Vec<String>,
    #[serde(default)]
    group_by: Vec<String>,
}

impl Rows {
    fn query(self) -> Result<Query, Error> {
        Ok(Query {
            collection: self.collection,
            shows_uses: self.uses,
            conditions: Condition::all(&self.conditions)?,
            sort: self.sort.iter().flat_map(|field| field.parse()).collect(),
            fields: self.fields,
            ..self.filters.query()
        })
    }
}

pub fn answer(
    request: &str,
    content: &Content,
    other: Option<&Content>,
    stop: &Arc<AtomicBool>,
) -> Result<String, Error> {
    let request = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(request));
    let Request { question, offset, limit, jobs, limits: ceilings } = request.map_err(|error| {
        let (path, reason) = (error.path().to_string(), error.inner().to_string());
        Error::bad_option(
            path.rsplit('.').next().unwrap_or_default(),
            reason.split(" at line ").next().unwrap_or_default(),
        )
    })?;
    let (mut limits, window) = (Limits::default(), Window { offset, limit });
    ceilings.into_iter().for_each(|(limit, value)| *limit.slot(&mut limits) = value);
    let reader = Reader { threads: Reader::threads_for(jobs), limits, watch: || Box::new(|_| {}) };
    let open = |options: Options| match other {
        Some(new) => reader.open_files_of_pair(content.files(&limits, stop)?, new.files(&limits, stop)?, options),
        None => reader.open_files(content.files(&limits, stop)?, options),
    };
    macro_rules! ask {
        ($question:expr, |$answer:ident| $json:expr) => {{
            let question = $question;
            let mut file = open(question.needs()?)?;
            let $answer = file.ask(question)?;
            Ok($json)
        }};
    }
    let answered = || match question {
        Asked::Summary {} => ask!(Summary, |overview| to_json(&overview)),
        Asked::Rows(rows) if !rows.group_by.is_empty() => {
            let grouped = Grouped { by: rows.group_by.clone(), query: rows.query()? };
            ask!(Groups { grouped, window }, |table| to_json(&table.page()))
        }
        Asked::Rows(rows) => {
            ask!(List { query: rows.query()?, window, form: Form::Json }, |list| list.page().json().collect())
        }
        Asked::Report { ptx_text } => ask!(WholeReport { with_ptx_text: ptx_text }, |json| json.collect()),
        Asked::Check(check) => ask!(check, |checked| checked.json().collect()),
        Asked::Size(size) => ask!(Size { window, ..size }, |answer| to_json(&answer)),
        Asked::Diff { filters } => {
            let mut pair = open(Changes.needs()?)?;
            pair.compare_only(filters);
            Ok(pair.ask(Changes)?.json().collect())
        }
        Asked::Gate { config } => ask!(reader.read_gate(&config, true)?.gate, |answer| to_json(&answer)),
        Asked::Disasm(disasm) => ask!(Instructions { window, ..disasm }, |page| to_json(&page)),
        Asked::Grep(grep) => ask!(Grep { window, ..grep }, |page| to_json(&page)),
        Asked::Code(code) => ask!(Explained { window, ..code }, |page| page.json().collect()),
        Asked::Pressure(peaks) => ask!(Peaks { window, ..peaks }, |page| page.json().collect()),
        Asked::Graph(graphs) => ask!(Graphs { window, ..graphs }, |page| page.json().collect()),
        Asked::Ops(ops) => ask!(Ops { window, ..ops }, |answer| answer.json().collect()),
        Asked::Occupancy(occupancies) => ask!(occupancies, |page| page.within(window).json().collect()),
        Asked::Descriptor(descriptors) => ask!(descriptors, |page| page.json().collect()),
    };
    answered()
        .map_err(|error: Error| error.advise(|need| (need == Need::HigherLimit).then_some("Raise it with `limits`.")))
}
