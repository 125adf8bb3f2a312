//! A line as typed segments, ready to paint.

use fatlens_isa::{Part, RegisterFile, RegisterUse, Remark, Value};

use super::body::{Body, Named};
use super::pieces::{Columns, Piece, Sense};
use super::search::touched;
use super::{Form, FunctionId, Highlight, Listing, RegisterRef, View, Work};
use crate::base::prelude::*;
use crate::vendors::text::tokens::TokenKind;

/// A row on a screen ends after this many bytes. An array's initial values can fill megabytes of one line.
pub const ROW_BYTES: usize = 2000;
const INDENT: usize = 2;

/// A screen has a thousand, so what one lacks is not sent to the page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Segment {
    pub text: String,
    pub kind: SyntaxKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<Link>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
    /// One line for a tooltip: what an opcode does, or a shortened name in full.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
}

/// What a segment is in the syntax, which decides its colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum SyntaxKind {
    Plain,
    Comment,
    Directive,
    Opcode(Work),
    Register,
    Special,
    Parameter,
    Label,
    Function,
    Number,
    Text,
}

impl SyntaxKind {
    /// `opcode` for every kind of work.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What a click on a segment leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Link {
    Register(RegisterRef),
    /// A label, a function or a parameter's declaration.
    Line(usize),
}

named_enum! {
    pub enum Mark { Write, Read, Match }
}

impl Segment {
    fn new(kind: SyntaxKind, text: impl Into<String>) -> Self {
        Self { text: text.into(), kind, link: None, mark: None, help: None }
    }

    fn spaces(count: usize) -> Self {
        Self::new(SyntaxKind::Plain, " ".repeat(count))
    }

    /// Shows `short` in place of its text, which becomes its tooltip.
    fn shorten(&mut self, short: String) {
        self.help = Some(core::mem::replace(&mut self.text, short));
    }
}

/// How the pieces of a line are spaced.
enum Spacing {
    AsWritten,
    Indented(usize),
    /// The line starts with its only instruction, whose first piece has this index.
    Aligned(Columns, usize),
}

impl Listing {
    /// One line without its line end, cut after about `most_bytes`.
    pub fn segments(&self, view: &View, line: usize, most_bytes: usize) -> Vec<Segment> {
        let (pieces, is_cut) = self.pieces(line, most_bytes);
        let spacing = view.is_aligned.then(|| self.spacing(line, &pieces)).flatten().unwrap_or(Spacing::AsWritten);
        let matches = touched(&view.search, pieces.iter().map(|piece| &*piece.text));
        let (mut segments, mut has_started, mut has_opcode) = (Vec::with_capacity(pieces.len() + 2), false, false);
        for (index, piece) in pieces.iter().enumerate() {
            let is_space = piece.kind == TokenKind::Space;
            let pad_to = |segments: &mut Vec<Segment>, column: usize| {
                let used: usize = segments.iter().map(|segment| segment.text.len()).sum();
                segments.push(Segment::spaces(column.saturating_sub(used).max(1)));
            };
            match spacing {
                Spacing::Indented(_) if is_space && !has_started => continue,
                Spacing::Indented(width) if !has_started => segments.push(Segment::spaces(width)),
                Spacing::Aligned(..) if is_space && !has_opcode => continue,
                Spacing::Aligned(columns, _) if piece.is_opcode() && !has_opcode => {
                    pad_to(&mut segments, INDENT + columns.before_opcode());
                }
                Spacing::Aligned(_, first) if index == first => pad_to(&mut segments, INDENT),
                Spacing::Aligned(columns, _) if is_space && matches!(piece.sense, Sense::Remark(..)) => {
                    pad_to(&mut segments, INDENT + columns.comment());
                    continue;
                }
                Spacing::Aligned(columns, _) if is_space && pieces[index - 1].is_opcode() => {
                    pad_to(&mut segments, INDENT + columns.before_opcode() + columns.opcode + 1);
                    continue;
                }
                _ => {}
            }
            (has_started, has_opcode) = (true, has_opcode || piece.is_opcode());
            let mut segment = self.paint(view, line, piece);
            if matches.contains(&index) {
                segment.mark = Some(Mark::Match);
            }
            segments.push(segment);
        }
        let has_comment = pieces.last().is_some_and(|last| matches!(last.sense, Sense::Remark(..)));
        self.name_targets(view, line, if has_comment { "; " } else { "  // " }, &mut segments);
        for index in touched(&view.search, segments.iter().map(|segment| &*segment.text)) {
            segments[index].mark = Some(Mark::Match);
        }
        segments.extend(is_cut.then(|| Segment::new(SyntaxKind::Comment, " … (the line goes on)")));
        segments
    }

    /// A line of a function that is no instruction is indented too, since PTX from a fatbin has no indents.
    fn spacing(&self, line: usize, pieces: &[Piece<'_>]) -> Option<Spacing> {
        let function = self.function_of_line(line)?;
        let (body, lines) = (self.body(function)?, self.function_lines(function));
        let (index, first) = pieces.iter().enumerate().find(|(_, piece)| piece.kind != TokenKind::Space)?;
        let is_before_code = || body.blocks.first().is_some_and(|entry| line < entry.lines.start);
        match first.sense {
            Sense::Instruction(instruction, _) if first.function == Some(function) => {
                let columns = self.columns(body);
                if body.place(instruction).line < line {
                    return Some(Spacing::Indented(2 * INDENT + columns.guard + columns.opcode));
                } else if body.on_line(line).len() == 1 {
                    return Some(Spacing::Aligned(columns, index));
                }
            }
            Sense::Named(Named::Label) => return None,
            _ => {}
        }
        let is_outermost =
            line == lines.start || line + 1 == lines.end || (first.kind == TokenKind::Punctuation && is_before_code());
        (!is_outermost).then_some(Spacing::Indented(INDENT))
    }

    fn paint(&self, view: &View, line: usize, piece: &Piece<'_>) -> Segment {
        let kind = match piece.kind {
            TokenKind::Comment => SyntaxKind::Comment,
            TokenKind::Directive => SyntaxKind::Directive,
            TokenKind::Number => SyntaxKind::Number,
            TokenKind::Text => SyntaxKind::Text,
            _ => SyntaxKind::Plain,
        };
        let mut segment = Segment::new(kind, &*piece.text);
        if let Some((function, body)) = piece.function.and_then(|function| Some((function, self.body(function)?))) {
            let value = match piece.sense {
                Sense::Instruction(index, part) if piece.is_opcode() => {
                    let instruction = body.instruction(index);
                    // A modifier that makes it a vector or packed operation gets that colour, whatever the rest does.
                    segment.kind =
                        SyntaxKind::Opcode(if part == Part::Opcode { instruction.work } else { Work::Packed });
                    return Segment { help: Some(self.set.explain(&instruction)), ..segment };
                }
                Sense::Instruction(index, part @ (Part::Guard | Part::Operand(_))) => {
                    body.instruction(index).operand(part).map(|operand| operand.value)
                }
                Sense::Remark(index, remark) => {
                    match remark {
                        Remark::Schedule => segment.help = Some(self.set.explain(&body.instruction(index))),
                        Remark::Parameter | Remark::Symbol => segment.kind = SyntaxKind::Parameter,
                        Remark::Spill => segment.kind = SyntaxKind::Opcode(Work::Local),
                        Remark::LaunchValue => segment.kind = SyntaxKind::Special,
                        _ => {}
                    }
                    None
                }
                Sense::Named(Named::Mention(value)) => Some(value),
                Sense::Named(Named::Label) => {
                    segment.kind = SyntaxKind::Label;
                    None
                }
                _ => None,
            };
            match value {
                Some(Value::Register(used)) => paint_register(&mut segment, view, function, used),
                Some(Value::Target(address)) => self.paint_target(&mut segment, view, body, address),
                Some(Value::Parameter { declared_at }) => {
                    let declared = declared_at.map(|address| self.lines.of_offset(body.offset(address)));
                    segment.kind = SyntaxKind::Parameter;
                    segment.link = declared.filter(|&declared| declared != line).map(Link::Line);
                }
                _ => {}
            }
        }
        if piece.kind == TokenKind::Word {
            self.paint_name(&mut segment, view, line, piece);
        }
        segment
    }

    /// Text has named its targets already. Machine code has addresses, and an aligned view names those.
    fn paint_target(&self, segment: &mut Segment, view: &View, body: &Body, address: u64) {
        let (kind, line, name) = match (body.blocks.at_address(address), &self.form) {
            (Some(block), _) => (SyntaxKind::Label, body.blocks[block].lines.start, self.label(body, block)),
            (None, Form::Machine(machine)) if let Some(callee) = machine.function_at(address) => {
                (SyntaxKind::Function, self.function_lines(callee).start, Some(self.function_name(callee).into()))
            }
            _ => return,
        };
        (segment.kind, segment.link) = (kind, Some(Link::Line(line)));
        if let Some(name) = name.filter(|_| view.is_aligned && matches!(self.form, Form::Machine(_))) {
            segment.shorten(name);
        }
    }

    /// Says in a comment where an instruction of machine code leads, if no operand has.
    fn name_targets(&self, view: &View, line: usize, mut separator: &str, segments: &mut Vec<Segment>) {
        let Some((function, body, instruction)) = self.machine_instruction(line) else { return };
        let is_operand = instruction.operands.iter().any(|operand| matches!(operand.value, Value::Target(_)));
        for &address in instruction.targets.iter().filter(|_| !(is_operand && view.is_aligned)) {
            let mut name = Segment::new(SyntaxKind::Comment, "");
            self.paint_target(&mut name, &View { is_aligned: true, ..View::default() }, body, address);
            if name.link.is_some() {
                name.help = None;
                if let (true, Cow::Owned(short)) = (view.is_aligned, self.short_word(function, &name.text)) {
                    name.shorten(short);
                }
                segments.extend([Segment::new(SyntaxKind::Comment, core::mem::replace(&mut separator, ", ")), name]);
            }
        }
    }

    /// Any word may be a function's name, or be too long to read.
    fn paint_name(&self, segment: &mut Segment, view: &View, line: usize, piece: &Piece<'_>) {
        if let Some(&named) = self.function_names.get(&*piece.text)
            && !matches!(segment.link, Some(Link::Register(_)))
        {
            let first_line = self.function_lines(named).start;
            (segment.kind, segment.link) =
                (SyntaxKind::Function, (first_line != line).then_some(Link::Line(first_line)));
        }
        if let Some(function) = piece.function.filter(|_| view.is_aligned)
            && let Cow::Owned(short) = self.short_word(function, &segment.text)
        {
            segment.shorten(short);
        }
    }
}

fn paint_register(segment: &mut Segment, view: &View, function: FunctionId, used: RegisterUse) {
    let register = used.register;
    let is_lit = |lit: RegisterRef| lit.function == function && lit.register.overlaps(register);
    segment.kind =
        if matches!(register.file, RegisterFile::Special(_)) { SyntaxKind::Special } else { SyntaxKind::Register };
    segment.link = Some(Link::Register(RegisterRef { function, register }));
    if matches!(view.highlight, Some(Highlight::Register(lit)) if is_lit(lit)) {
        segment.mark = Some(if used.writes() { Mark::Write } else { Mark::Read });
    }
}
