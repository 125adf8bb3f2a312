//! Register pressure: where a function needs most registers, and which values they hold.

use fatlens_isa::{Register, RegisterFile};

use super::body::Body;
use super::definitions::Definitions;
use super::liveness::{Live, Liveness};
use super::{Form, FunctionId, Listing, SourcePosition};
use crate::base::prelude::*;

/// The live registers at one instruction.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pressure {
    pub line: usize,
    pub address: Option<String>,
    pub text: String,
    pub source: Option<SourcePosition>,
    pub live: Live,
    /// What the registers of each thread hold.
    pub values: Vec<LiveValue>,
    /// False if the function has words that are not understood, which may use more.
    pub is_complete: bool,
}

/// Neighbouring registers that the same instructions wrote.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LiveValue {
    pub registers: String,
    pub count: u16,
    /// None, if the launch or a caller set it.
    pub written_on: Vec<usize>,
    /// The last of those instructions.
    pub text: Option<String>,
}

impl Pressure {
    pub const INCOMPLETE: &str = "Some instructions are not understood, so more registers may be live.";
}

impl Listing {
    /// `None` for text. PTX has no physical registers.
    pub(super) fn liveness<'b>(&self, body: &'b Body) -> Option<&'b Liveness> {
        let work_out = || Liveness::of(body, &*self.set);
        matches!(self.form, Form::Machine(_)).then(|| body.liveness.get_or_init(work_out))
    }

    /// At the instruction on `line`, or else where it is highest.
    pub fn pressure(&self, function: FunctionId, line: Option<usize>) -> Option<Pressure> {
        let body = self.body(function)?;
        let liveness = self.liveness(body)?;
        let index = line.map_or(liveness.peak, |line| body.on_line(line).next())?;
        let (instruction, definitions) = (body.instruction(index), Definitions::of(body, true));
        let is_per_thread = |one: &Register| matches!(one.file, RegisterFile::General | RegisterFile::Accumulator);
        let with_writers = |register: Register| {
            let is_result = instruction.registers().any(|(_, used)| used.writes() && used.register.overlaps(register));
            (register, if is_result { vec![index] } else { definitions.reaching(register, index).writers })
        };
        let held: Vec<_> = liveness.at(body, index).registers().filter(is_per_thread).map(with_writers).collect();
        let runs = held.chunk_by(|(one, writers), (next, others)| {
            one.file == next.file && one.first + 1 == next.first && writers == others
        });
        let value = |run: &[(Register, Vec<usize>)]| {
            let ((first, writers), count) = (&run[0], run.len() as u16);
            LiveValue {
                registers: self.set.register_name(Register { count, ..*first }),
                count,
                written_on: writers.iter().map(|&writer| body.place(writer).line).collect(),
                text: writers.last().map(|&writer| self.instruction_text(function, &body.instruction(writer))),
            }
        };
        Some(Pressure {
            line: body.place(index).line,
            address: self.set.address(instruction.address),
            text: self.instruction_text(function, &instruction),
            source: self.source_position(&instruction),
            live: liveness.counts[index],
            values: runs.map(value).collect(),
            is_complete: liveness.is_complete,
        })
    }
}
