//! A listing of machine code. It has a line for each function's name, for each instruction, and for a label before
//! each instruction that a jump leads to. The text of a line is made when it is asked for.

use core::cell::OnceCell;

use fatlens_isa::{Code, Instruction, InstructionSet, Part, Remark, Skimmed, Value};
use hashbrown::HashMap;

use super::body::{Body, Named};
use super::debug_info::DebugInfo;
use super::lines::Lines;
use super::pieces::{Columns, Piece, Sense};
use super::{Form, Function, FunctionId, Listing, by_name};
use crate::base::prelude::*;
use crate::report::Name;
use crate::vendors::text::tokens::TokenKind;

/// `@!UP0`.
const GUARD_COLUMN: usize = 5;

pub struct MachineFunction<'a> {
    pub name: Name,
    pub is_kernel: bool,
    /// Where it is in its image. Functions are given in this order.
    pub offset: u64,
    pub code: Code<'a>,
}

pub struct Machine {
    by_address: HashMap<u64, FunctionId>,
    offsets: Vec<u64>,
    /// How many words are no known instruction.
    pub unknown: u64,
}

impl Machine {
    /// The last that starts at or before `offset` in the image, and how far before.
    pub fn function_near(&self, offset: u64) -> Option<(FunctionId, u64)> {
        let index = self.offsets.partition_point(|&start| start <= offset).checked_sub(1)?;
        Some((FunctionId(index), offset - self.offsets[index]))
    }

    pub fn function_at(&self, address: u64) -> Option<FunctionId> {
        self.by_address.get(&address).copied()
    }
}

/// To measure them, every instruction would have to be spelled.
pub fn columns(set: &dyn InstructionSet, body: &Body) -> Columns {
    let has_guards = body.instructions().any(|(_, instruction)| instruction.guard.is_some());
    Columns { guard: if has_guards { GUARD_COLUMN } else { 0 }, opcode: set.opcode_width().unwrap_or(Columns::WIDEST) }
}

/// Adds the lines of the instructions and labels of `code`, whose bytes are at `start` in the listing. Gives the
/// count of unknown words.
fn add_lines(skimmed: Skimmed, code: Code<'_>, start: usize, starts: &mut Vec<u32>) -> u64 {
    let Skimmed { addresses, mut jump_targets, unknown } = skimmed;
    jump_targets.order();
    let mut targets = jump_targets.into_iter().peekable();
    for address in addresses {
        let offset = start + address.wrapping_sub(code.address).min(code.bytes.len() as u64) as usize;
        let has_label = core::iter::from_fn(|| targets.next_if(|&target| target <= address)).last() == Some(address);
        starts.extend(core::iter::repeat_n(offset as u32, 1 + usize::from(has_label)));
    }
    unknown
}

fn token_kind(instruction: &Instruction<'_>, part: Part) -> TokenKind {
    match (part, instruction.operand(part).map(|operand| operand.value)) {
        (Part::Space, _) => TokenKind::Space,
        (Part::Comment, _) => TokenKind::Comment,
        (Part::Other, _) => TokenKind::Punctuation,
        (_, Some(Value::Integer(_) | Value::Float(_))) => TokenKind::Number,
        _ => TokenKind::Word,
    }
}

impl Listing {
    /// Each function is decoded once to count its lines, so give only those that are to be shown. `files` has the paths
    /// of source files with their numbers. Functions past 4 GiB are left out.
    pub fn of_machine_code<'a>(
        set: Box<dyn InstructionSet>,
        given: impl IntoIterator<Item = MachineFunction<'a>>,
        files: impl IntoIterator<Item = (u32, String)>,
    ) -> Self {
        let (mut bytes, mut starts, mut functions) = (Vec::new(), Vec::new(), Vec::new());
        let (mut offsets, mut unknown) = (Vec::new(), 0);
        let given: Vec<_> = given.into_iter().collect();
        let skimmed = set.skim(&given.iter().map(|function| function.code).collect::<Vec<_>>());
        for (MachineFunction { name, is_kernel, offset, code }, skimmed) in given.into_iter().zip(skimmed) {
            let (start, first_line) = (bytes.len(), starts.len() + 1);
            if u32::try_from(start as u64 + code.bytes.len() as u64).is_err() {
                break;
            }
            bytes.extend_from_slice(code.bytes);
            starts.push(start as u32);
            offsets.push(offset);
            unknown += add_lines(skimmed, code, start, &mut starts);
            let (extent, lines) = (start..bytes.len(), first_line..starts.len() + 1);
            functions.push(Function { name, is_kernel, address: code.address, extent, lines, body: OnceCell::new() });
        }
        let by_address = functions.iter().map(|function| function.address).zip((0..).map(FunctionId)).collect();
        Self {
            set,
            form: Form::Machine(Box::new(Machine { by_address, offsets, unknown })),
            lines: Lines::new(starts, bytes.len()),
            bytes,
            function_names: by_name(&functions),
            functions,
            sections: Vec::new(),
            notes: Vec::new(),
            searchable: OnceCell::new(),
            debug: DebugInfo::default(),
            files: files.into_iter().collect(),
        }
    }

    pub(super) fn machine_instruction(&self, line: usize) -> Option<(FunctionId, &Body, Instruction<'_>)> {
        let function = self.function_of_line(line).filter(|_| matches!(self.form, Form::Machine(_)))?;
        let body = self.body(function)?;
        Some((function, body, body.instruction(body.on_line(line).next()?)))
    }

    /// The address and the bytes of the instruction on `line`, if that is machine code.
    pub fn encoding(&self, line: usize) -> Option<String> {
        self.machine_instruction(line).map(|(.., instruction)| self.set.encoding(&instruction))
    }

    pub(super) fn machine_line(&self, line: usize) -> Vec<Piece<'_>> {
        let function = self.function_of_line(line);
        let Some((id, body)) = function.and_then(|id| Some((id, self.body(id)?))) else { return Vec::new() };
        let piece = |text, kind, sense| Piece { text, kind, function, sense };
        let Some(index) = body.on_line(line).next() else {
            let name = match body.blocks.of_line(line).and_then(|block| self.label(body, block)) {
                Some(label) => piece(label.into(), TokenKind::Word, Sense::Named(Named::Label)),
                None => piece(self.function_name(id).into(), TokenKind::Word, Sense::None),
            };
            return vec![name, piece(":".into(), TokenKind::Punctuation, Sense::None)];
        };
        let (instruction, mut pieces) =
            (body.instruction(index), vec![piece("\t".into(), TokenKind::Space, Sense::None)]);
        self.set.spell(&instruction, &mut |part, text| {
            pieces.push(piece(text.to_owned().into(), token_kind(&instruction, part), Sense::Instruction(index, part)));
        });
        let spelled = pieces.len();
        self.set.remarks(&instruction, &mut |remark, text| {
            if pieces.len() == spelled {
                pieces.push(piece("  ".into(), TokenKind::Space, Sense::Remark(index, Remark::Punctuation)));
                pieces.push(piece("// ".into(), TokenKind::Comment, Sense::Remark(index, Remark::Punctuation)));
            }
            let kind = if remark == Remark::Symbol { TokenKind::Word } else { TokenKind::Comment };
            pieces.push(piece(text.to_owned().into(), kind, Sense::Remark(index, remark)));
        });
        pieces
    }
}
