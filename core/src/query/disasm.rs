//! All the machine code that the filters select, as the vendor's disassembler prints it.

use core::ops::Range;

pub use fatlens_isa::Counts;
use fatlens_isa::Row;
use schemars::JsonSchema;

use super::code::Chosen;
use super::{Filters, Question, Subject};
use crate::base::error::Error;
use crate::base::id::ObjectId;
use crate::base::prelude::*;
use crate::base::words::inert;
use crate::code::{Decoders, MachineImage, unknown_note};
use crate::discover::Options;
use crate::report::{Coverage, Entry, Report};
use crate::source::Inputs;
use crate::view::json::to_json;
use crate::view::{Cell, CsvLines, Form, Measure, Sheet, Window};

/// Enough code that a thread's overhead does not count, and little enough that its text can be held.
const PART_BYTES: u64 = 128 << 10;

/// As a stream, in parts that threads can share.
pub struct Disasm(pub Filters);

/// The same, a page at a time.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Instructions {
    pub filters: Filters,
    /// Rows outside it are counted and never made.
    #[serde(skip)]
    pub window: Window,
}

pub struct Parts<'a> {
    pub coverage: Coverage,
    report: &'a Report,
    inputs: &'a dyn Inputs,
    chosen: Chosen<'a>,
}

/// Some functions of one image.
pub struct Part<'a> {
    image: Arc<OpenImage<'a>>,
    functions: Range<usize>,
}

struct OpenImage<'a> {
    entry: &'a Entry,
    bytes: Vec<u8>,
    code: MachineImage,
}

#[derive(Serialize)]
pub struct InstructionRow<'a> {
    object: Cow<'a, ObjectId>,
    function: Cow<'a, str>,
    address: Cow<'a, str>,
    bytes: Cow<'a, str>,
    text: Cow<'a, str>,
}

#[derive(Serialize)]
pub struct InstructionPage<Rows> {
    pub coverage: Coverage,
    #[serde(flatten)]
    pub counts: Counts,
    pub offset: usize,
    pub notes: Vec<String>,
    pub rows: Rows,
}

impl Question for Disasm {
    type Answer<'a> = Parts<'a>;

    fn needs(&self) -> Result<Options, Error> {
        Ok(self.0.needs())
    }

    fn answer(self, Subject { report, inputs, .. }: Subject<'_>) -> Result<Parts<'_>, Error> {
        report.require_binary()?;
        let chosen = Chosen::new(report, self.0.query(), true, Entry::is_machine_code);
        Ok(Parts { coverage: report.coverage(), report, inputs, chosen })
    }
}

impl<'a> Parts<'a> {
    /// Visits them in file order. Gives notes on what was left out or read in another way.
    pub fn each(&self, visit: &mut dyn FnMut(Part<'a>)) -> Result<Vec<String>, Error> {
        let (mut decoders, mut notes) = (Decoders::default(), Vec::new());
        self.report.each_kept(&self.chosen.images, self.inputs, &mut |entry, bytes| {
            let opened =
                bytes.and_then(|bytes| Ok((decoders.open(&self.report.limits, entry, &bytes)?, bytes.into_owned())));
            let (Some(entry), Ok((mut code, bytes))) =
                (self.report.entry(&entry.object.id), opened.map_err(|error| notes.push(error.message)))
            else {
                return;
            };
            code.functions.retain(|function| self.chosen.has(entry, &function.name));
            notes.extend(code.note.take().filter(|note| !notes.contains(note)));
            let (image, mut start, mut size) = (Arc::new(OpenImage { entry, bytes, code }), 0, 0);
            for (end, function) in (1..).zip(&image.code.functions) {
                size += function.span.size;
                if size >= PART_BYTES || end == image.code.functions.len() {
                    visit(Part { image: image.clone(), functions: start..end });
                    (start, size) = (end, 0);
                }
            }
        })?;
        notes.extend(self.chosen.left_out());
        Ok(notes)
    }
}

/// What to say of the words that are no known instruction.
pub fn note(counts: Counts) -> Option<String> {
    unknown_note(counts.unknown as u64)
}

impl InstructionRow<'_> {
    fn into_owned(self) -> InstructionRow<'static> {
        let [function, address, bytes, text] =
            [self.function, self.address, self.bytes, self.text].map(|cell| Cow::Owned(cell.into_owned()));
        InstructionRow { object: Cow::Owned(self.object.into_owned()), function, address, bytes, text }
    }
}

impl Part<'_> {
    pub const COLUMNS: [&'static str; 5] = ["object", "function", "address", "bytes", "text"];

    /// What is printed before the parts.
    pub fn csv_header() -> String {
        Sheet { columns: Self::COLUMNS.map(|name| (name, Measure::Word)).into(), rows: Vec::new() }.csv().collect()
    }

    /// Appends it in UTF-8: as text that is safe for a terminal, as CSV, or as rows of JSON that each follow a comma.
    pub fn write(&self, form: Form, text: &mut Vec<u8>) -> Counts {
        match form {
            Form::Table => self.write_listing(text),
            Form::Json => self.rows(0..usize::MAX, &mut |row| {
                text.extend_from_slice(b",\n");
                text.extend_from_slice(to_json(&row).as_bytes());
            }),
            Form::Csv => {
                let mut lines = CsvLines::default();
                self.rows(0..usize::MAX, &mut |InstructionRow { object, function, address, bytes, text: words }| {
                    let cells = [object.to_string().into(), function, address, bytes, words].map(Cell::Text);
                    text.extend_from_slice(lines.line(&cells));
                })
            }
        }
    }

    fn write_listing(&self, text: &mut Vec<u8>) -> Counts {
        let (OpenImage { entry, bytes, code }, mut counts) = (&*self.image, Counts::default());
        for function in &code.functions[self.functions.clone()] {
            let heading = entry.heading(function.name.stored(), format_args!("object {}", entry.object.id));
            ["// ", &inert(&heading), "\n"].into_iter().for_each(|piece| text.extend_from_slice(piece.as_bytes()));
            counts.add(code.set.write_listing(function.code(bytes), text));
            text.push(b'\n');
        }
        counts
    }

    /// Visits those whose index in this part is in `wanted`.
    fn rows(&self, wanted: Range<usize>, visit: &mut dyn FnMut(InstructionRow<'_>)) -> Counts {
        let (OpenImage { entry, bytes, code }, mut counts) = (&*self.image, Counts::default());
        for function in &code.functions[self.functions.clone()] {
            let mut visit = |Row { address, bytes, text }: Row<'_>| {
                let [function, address, bytes, text] = [function.name.stored(), address, bytes, text].map(Cow::from);
                visit(InstructionRow { object: Cow::Borrowed(&entry.object.id), function, address, bytes, text });
            };
            counts.add(code.set.rows(function.code(bytes), after(&wanted, counts), &mut visit));
        }
        counts
    }
}

/// `wanted`, as indexes of the instructions that follow those `counted`.
fn after(wanted: &Range<usize>, counted: Counts) -> Range<usize> {
    wanted.start.saturating_sub(counted.total)..wanted.end.saturating_sub(counted.total)
}

impl Question for Instructions {
    type Answer<'a> = InstructionPage<Vec<InstructionRow<'static>>>;

    fn needs(&self) -> Result<Options, Error> {
        Ok(self.filters.needs())
    }

    fn answer(self, file: Subject<'_>) -> Result<Self::Answer<'_>, Error> {
        let (parts, mut counts, mut rows) = (Disasm(self.filters).answer(file)?, Counts::default(), Vec::new());
        let wanted = self.window.within(usize::MAX);
        let notes = parts
            .each(&mut |part| counts.add(part.rows(after(&wanted, counts), &mut |row| rows.push(row.into_owned()))))?;
        Ok(InstructionPage { coverage: parts.coverage, counts, offset: self.window.offset, notes, rows })
    }
}
