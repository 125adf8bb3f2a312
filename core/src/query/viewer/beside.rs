//! The source and the PTX that stand beside a function's code.

use core::ops::Range;

use super::{Function, open};
use crate::base::error::Error;
use crate::base::prelude::*;
use crate::code::{Highlight, Related, SourceLine};
use crate::query::sources::SourceTexts;
use crate::query::{Question, Subject};

/// A line of a source file can be a megabyte of generated data.
const LINE_CHARACTERS: usize = 400;
/// Without its file, a text has as many lines as the code names, and a damaged table can name billions.
const MOST_BLANK_LINES: usize = 1 << 20;

/// The lines of the other texts that go with what the reader points at.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RelatedTo {
    pub function: Function,
    pub pointed: Pointed,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Pointed {
    /// A line of the listing.
    Line(usize),
    Lit(Highlight),
    Everything,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SideLines {
    pub function: Function,
    pub side: Side,
    pub file: u32,
    pub rows: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Side {
    Source,
    Ptx,
}

#[derive(Serialize, Deserialize)]
pub struct SideExcerpt {
    /// The files of this side that the function has code from, each with its number.
    pub files: Vec<(u32, String)>,
    /// Why the rows have no text.
    pub absence: Option<String>,
    pub total: usize,
    pub rows: Vec<SideRow>,
}

#[derive(Serialize, Deserialize)]
pub struct SideRow {
    pub text: String,
    /// Whether an instruction of the function comes from it.
    pub has_code: bool,
}

impl Side {
    pub fn of(self, related: &Related) -> &[SourceLine] {
        if self == Self::Source { &related.source } else { &related.ptx }
    }
}

impl Question for RelatedTo {
    type Answer<'a> = Related;

    fn answer(self, mut file: Subject<'_>) -> Result<Related, Error> {
        let (Function { module, function }, file) = (self.function, &mut file);
        let listing = &open(file.again(), &module)?.listing;
        let lines = match self.pointed {
            Pointed::Line(line) => Some(vec![line]),
            Pointed::Lit(lit) => Some(listing.lines_from(function, lit)),
            Pointed::Everything => None,
        };
        Ok(listing.related(function, lines.as_deref()))
    }
}

impl Question for SideLines {
    type Answer<'a> = SideExcerpt;

    fn answer(self, mut file: Subject<'_>) -> Result<SideExcerpt, Error> {
        let (Self { function: Function { module, function }, side, file: number, rows }, sources) =
            (self, file.source_files);
        let listing = &open(file.again(), &module)?.listing;
        let related = listing.related(function, None);
        let used = side.of(&related);
        let name = |file| if side == Side::Source { listing.source_file(file).unwrap_or_default() } else { "PTX" };
        let files =
            used.chunk_by(|a, b| a.file == b.file).map(|lines| (lines[0].file, name(lines[0].file).into())).collect();
        let excerpt = |total: usize, absence, texts: &mut dyn Iterator<Item = Cow<'_, str>>| {
            let row = |(index, text): (usize, Cow<'_, str>)| SideRow {
                text: text.chars().take(LINE_CHARACTERS).collect(),
                has_code: used.binary_search(&SourceLine { file: number, line: index as u32 + 1 }).is_ok(),
            };
            let rows = texts.enumerate().take(rows.end.min(total)).skip(rows.start).map(row).collect();
            Ok(SideExcerpt { files, absence, total, rows })
        };
        if side == Side::Ptx {
            return excerpt(
                listing.ptx_lines(number).count(),
                None,
                &mut listing.ptx_lines(number).map(String::from_utf8_lossy),
            );
        }
        let path = name(number).to_owned();
        let last = used.iter().rfind(|at| at.file == number).map_or(0, |at| at.line as usize);
        let absence = match file.of_sources.of::<SourceTexts>().lines(sources, &path) {
            Ok(Some(lines)) if lines.len() >= last => {
                return excerpt(lines.len(), None, &mut lines.iter().map(Cow::from));
            }
            Ok(Some(_)) => format!("The given {path} is shorter than the one that was compiled."),
            Ok(None) => format!("The binary has no text of {path}."),
            Err(error) => error.message,
        };
        excerpt(last.min(MOST_BLANK_LINES), Some(absence), &mut core::iter::repeat(Cow::default()))
    }
}
