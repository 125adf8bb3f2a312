//! Answers as files to save.

use core::iter::once;

use super::api::Api;
use super::diff::Changes;
use super::ops::{self, Content};
use super::rows::List;
use super::viewer::{Function, OperationsOf, Text, open};
use super::{Question, Subject};
use crate::base::error::Error;
use crate::base::id::ObjectId;
use crate::base::prelude::*;
use crate::discover::Options;
use crate::view::api::{ApiTableKind, api_sheet};
use crate::view::json::{Chunks, to_json};
use crate::view::{Form, Query, Window, file_name, report_json};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Export {
    Csv(Query),
    Json(Query),
    /// A saved report keeps whatever text it came with.
    Report,
    ReportWithPtx,
    Text(Text),
    Dot(Function),
    /// As CSV.
    Operations(OperationsOf),
    Decoded(ObjectId),
    DiffMarkdown,
    DiffJson,
    ApiCsv(Api, ApiTableKind),
    ApiJson(Api),
}

pub struct Download<'a> {
    /// For an image. Anything else is named after the file.
    pub name: Option<String>,
    pub pieces: Box<dyn Iterator<Item = Vec<u8>> + 'a>,
}

/// The whole report as JSON.
pub struct WholeReport {
    pub with_ptx_text: bool,
}

impl Question for WholeReport {
    type Answer<'a> = Chunks<'a>;

    fn needs(&self) -> Result<Options, Error> {
        Ok(Options { keep_ptx_text: self.with_ptx_text, ..Options::for_report() })
    }

    fn answer(self, file: Subject<'_>) -> Result<Chunks<'_>, Error> {
        Ok(report_json(file.report, self.with_ptx_text))
    }
}

impl Question for Export {
    type Answer<'a> = Download<'a>;

    fn needs(&self) -> Result<Options, Error> {
        match self {
            Self::Csv(query) | Self::Json(query) if query.needs_digests(true) => Ok(Options::for_report()),
            Self::Report | Self::ReportWithPtx => WholeReport { with_ptx_text: *self != Self::Report }.needs(),
            _ => Ok(Options::default()),
        }
    }

    fn answer(self, file: Subject<'_>) -> Result<Download<'_>, Error> {
        let list = |query, form| List { query, window: Window::default(), form };
        let whole = |text: String| -> Chunks<'_> { Box::new(once(text)) };
        let bytes = |name, bytes| Ok(Download { name, pieces: Box::new(once(bytes)) });
        let text = match self {
            Self::Csv(query) => {
                let rows = list(query, Form::Csv).answer(file)?;
                Box::new(rows.csv_header().chain(rows.csv(rows.shown())))
            }
            Self::Json(query) => list(query, Form::Json).answer(file)?.page().json(),
            Self::Report => WholeReport { with_ptx_text: file.report.is_saved() }.answer(file)?,
            Self::ReportWithPtx => WholeReport { with_ptx_text: true }.answer(file)?,
            Self::DiffMarkdown => whole(Changes.answer(file)?.markdown()),
            Self::DiffJson => Changes.answer(file)?.json(),
            Self::ApiCsv(asked, kind) => whole(api_sheet(&asked.answer(file)?, kind).csv().collect()),
            Self::ApiJson(asked) => whole(to_json(&asked.answer(file)?)),
            Self::Text(asked) => {
                return bytes(None, open(file, &asked.module)?.listing.text(asked.function).into_owned());
            }
            Self::Dot(Function { module, function }) => {
                let listing = &open(file, &module)?.listing;
                whole(listing.dot(function, listing.function_name(function)))
            }
            Self::Operations(OperationsOf { function: Function { module, function }, filter }) => {
                let target = file.report.entry(&module).and_then(|entry| entry.object.target.as_deref());
                let listing = &open(file, &module)?.listing;
                let rows: Vec<_> =
                    listing.operations(function, &filter).rows.into_iter().map(Content::Operation).collect();
                whole(ops::csv(rows.iter().map(|row| (listing.function_name(function), target, row)), false).collect())
            }
            Self::Decoded(id) => {
                let missing = || Error::bad_option("object", format!("this file has no object {id}"));
                let entry = file.report.entry(&id).ok_or_else(missing)?;
                let decoded = file.report.decoded(entry, file.inputs)?;
                return bytes(Some(file_name(entry, &decoded)), decoded);
            }
        };
        Ok(Download { name: None, pieces: Box::new(text.map(String::into_bytes)) })
    }
}
