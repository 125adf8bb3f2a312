//! The functions whose instructions match a regular expression, and those instructions.

use core::ops::Range;

use schemars::JsonSchema;

use super::code::Chosen;
use super::{Filters, Question, Subject};
use crate::base::error::Error;
use crate::base::id::{KernelId, ObjectId};
use crate::base::kinds::ObjectKind;
use crate::base::prelude::*;
use crate::base::words::counted;
use crate::code::{Decoders, Matcher, OpenImage};
use crate::discover::Options;
use crate::report::{Entry, FunctionMatches, Pattern, Report, Survey};
use crate::source::Inputs;
use crate::view::{Page, Query, Window};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grep {
    /// It is matched with the text of each instruction, such as `@P0 LDG.E.128 R4, desc[UR4][R2.64]`.
    pub regex: String,
    #[serde(default)]
    pub ignore_case: bool,
    /// List the matching instructions, and not the functions that have them.
    #[serde(default)]
    pub lines: bool,
    #[serde(default)]
    pub filters: Filters,
    /// Rows outside it are counted and never made.
    #[serde(skip)]
    pub window: Window,
}

/// The same for a screen. The rows are the instructions of the function with the number `inside`, if that is given.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GrepRows {
    pub grep: Grep,
    pub inside: Option<usize>,
    pub rows: Range<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct GrepPage {
    pub summary: String,
    pub matching_functions: usize,
    pub matching_instructions: usize,
    pub searched_instructions: u64,
    /// What was not searched or not understood.
    pub notes: Vec<String>,
    /// Whether some code that was asked for was not searched.
    pub is_partial: bool,
    #[serde(flatten)]
    pub page: Page<Vec<GrepRow>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GrepRow {
    /// Null for a device function.
    pub id: Option<KernelId>,
    pub object_id: ObjectId,
    pub name: String,
    pub short_name: String,
    pub target: Option<String>,
    pub kind: ObjectKind,
    pub member: Option<String>,
    /// Of the function's matching instructions.
    pub count: usize,
    /// In the image: where the function starts, or a byte of the instruction.
    pub offset: u64,
    /// These are only in the row of an instruction. Machine code has an address, and text a line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

type Hit<'a> = (&'a Entry, &'a FunctionMatches);

impl Grep {
    fn pattern(&self) -> Pattern {
        Pattern { regex: self.regex.clone(), ignore_case: self.ignore_case }
    }

    /// With no rows yet.
    fn find<'a>(&self, report: &'a Report) -> Result<(GrepPage, Vec<Hit<'a>>), Error> {
        report.require_binary()?;
        let linked_only = self.filters.ids.is_empty() && self.filters.objects.is_empty();
        let query = Query { linked_only, ..self.filters.clone().query() };
        let chosen =
            Chosen::new(report, query, true, |entry| entry.object.kind.is_gpu_image() && !entry.is_set_aside());
        let searched = || chosen.images.iter().filter_map(|&entry| Some((entry, entry.matches.as_deref()?)));
        let hits = searched().flat_map(|(entry, matches)| matches.functions.iter().map(move |found| (entry, found)));
        let hits: Vec<Hit<'_>> = hits.filter(|(entry, found)| chosen.has(entry, &found.name)).collect();

        let (unknown, missed) =
            (searched().map(|(_, all)| all.unknown).sum(), chosen.images.len() - searched().count());
        let gaps =
            [chosen.left_out(), (missed > 0).then(|| format!("Not searched: {}.", counted(missed as u64, "image")))];
        let remarks = [
            (unknown > 0)
                .then(|| format!("Not known, and so matched only as .unknown: {}.", counted(unknown, "instruction"))),
            (linked_only && report.entries.iter().any(|entry| entry.is_relocatable_copy && entry.matches.is_some()))
                .then(|| "Relocatable copies of linked code are left out.".into()),
        ];
        let searched_instructions = searched().map(|(_, all)| all.searched).sum();
        let matching_instructions = hits.iter().map(|(_, found)| found.count).sum();
        let all = counted(searched_instructions, "instruction");
        let summary = match hits.len() as u64 {
            0 => format!("No match in {all}."),
            count => format!(
                "Found {} in {}, of {all} searched.",
                crate::base::words::grouped(matching_instructions as u64),
                counted(count, "function")
            ),
        };
        let page = GrepPage {
            summary,
            matching_functions: hits.len(),
            matching_instructions,
            searched_instructions,
            is_partial: gaps.iter().any(Option::is_some),
            notes: gaps.into_iter().chain(remarks).flatten().collect(),
            page: Page::new(hits.len(), self.window.offset, report.coverage(), Vec::new()),
        };
        Ok((page, hits))
    }

    /// Only the images with lines in the window are decoded again.
    fn lines_of(&self, hits: &[Hit<'_>], report: &Report, inputs: &dyn Inputs) -> Result<Vec<GrepRow>, Error> {
        let (window, mut end) = (self.window.within(usize::MAX), 0);
        let wanted = hits.iter().filter_map(|&(entry, found)| {
            let start = end;
            end += found.count;
            let own = window.start.saturating_sub(start)..window.end.saturating_sub(start).min(found.count);
            (!own.is_empty()).then_some((entry, found, own))
        });
        let wanted: Vec<_> = wanted.collect();
        let mut by_image = wanted.chunk_by(|a, b| a.0.object.id == b.0.object.id);
        let images: Vec<&Entry> = by_image.clone().map(|group| group[0].0).collect();
        let (mut decoders, mut matcher) = (Decoders::default(), Matcher::new(&self.pattern())?);
        let (mut rows, mut outcome) = (Vec::new(), Ok(()));
        let mut add_image = |entry: &Entry, bytes: &[u8], group: &[(_, &FunctionMatches, Range<usize>)]| {
            let OpenImage { set, functions, .. } = decoders.open_any(&report.limits, entry, bytes)?;
            let (mut counted_to, mut line) = (0, 1);
            for (_, found, own) in group {
                let Ok(index) = functions.binary_search_by_key(&found.offset, |one| one.span.offset) else { continue };
                let (code, template, mut number) = (functions[index].code(bytes), row(report, (entry, found)), 0);
                set.texts(code, &mut |address, text| {
                    if number < own.end && matcher.is_match(text) {
                        number += 1;
                        let (offset, address) =
                            (found.offset + address.wrapping_sub(code.address), set.address(address));
                        let line = address.is_none().then(|| {
                            line += memchr::memchr_iter(b'\n', &bytes[counted_to..offset as usize]).count();
                            counted_to = offset as usize;
                            line
                        });
                        let text = Some(String::from_utf8_lossy(text).into());
                        // The first byte of a function stands for its heading.
                        rows.extend((number > own.start).then(|| GrepRow {
                            offset: offset + 1,
                            address,
                            line,
                            text,
                            ..template.clone()
                        }));
                    }
                });
            }
            Ok(())
        };
        report.each_decoded(&images, inputs, &mut |entry, bytes| {
            let group = by_image.next().unwrap_or_default();
            outcome = outcome.clone().and_then(|()| add_image(entry, bytes?, group));
        })?;
        outcome.map(|()| rows)
    }

    fn page(self, inside: Option<usize>, Subject { report, inputs, .. }: Subject<'_>) -> Result<GrepPage, Error> {
        let (mut answer, hits) = self.find(report)?;
        let hits = inside.map_or(&hits[..], |number| hits.get(number..=number).unwrap_or_default());
        if self.lines || inside.is_some() {
            answer.page.total = hits.iter().map(|(_, found)| found.count).sum();
            answer.page.rows = self.lines_of(hits, report, inputs)?;
        } else {
            answer.page.rows = hits[self.window.within(hits.len())].iter().map(|&hit| row(report, hit)).collect();
        }
        Ok(answer)
    }
}

fn row(report: &Report, (Entry { object, kernels, .. }, found): Hit<'_>) -> GrepRow {
    let kernel = found.kernel.and_then(|ordinal| kernels.get(ordinal as usize));
    GrepRow {
        id: found.kernel.map(|ordinal| object.id.kernel(ordinal)),
        object_id: object.id.clone(),
        name: found.name.stored().into(),
        short_name: kernel.map_or_else(|| found.name.demangled(), |kernel| report.short_name(&kernel.name)).into(),
        target: object.target.clone(),
        kind: object.kind,
        member: object.member.as_deref().map(String::from),
        count: found.count,
        offset: found.offset,
        address: None,
        line: None,
        text: None,
    }
}

impl Question for Grep {
    type Answer<'a> = GrepPage;

    fn needs(&self) -> Result<Options, Error> {
        Matcher::new(&self.pattern())?;
        let survey = Survey { search: Some(self.pattern()), names: self.filters.names.clone(), ..Survey::default() };
        Ok(Options { survey, ..self.filters.needs() })
    }

    fn answer(self, file: Subject<'_>) -> Result<GrepPage, Error> {
        self.page(None, file)
    }
}

impl Question for GrepRows {
    /// What has to be surveyed for it, and what has been found so far.
    type Answer<'a> = (Options, GrepPage);

    fn answer(self, file: Subject<'_>) -> Result<(Options, GrepPage), Error> {
        let window = Window { offset: self.rows.start, limit: Some(self.rows.len()) };
        Ok((self.grep.needs()?, Grep { window, ..self.grep }.page(self.inside, file)?))
    }
}
