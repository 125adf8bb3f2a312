//! Where a register is written and read, and where its value came from.

use alloc::collections::VecDeque;

use fatlens_isa::{Instruction, Part, Register, RegisterFile, RegisterUse, Remark, Value};
use hashbrown::{HashMap, HashSet};

use super::body::Body;
use super::definitions::Definitions;
use super::paint::ROW_BYTES;
use super::{Form, FunctionId, Listing};
use crate::base::prelude::*;

/// A value that depends on more instructions than this is past reading as a list.
const TRACE_STEPS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct RegisterRef {
    pub function: FunctionId,
    pub register: Register,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RegisterUses {
    pub name: String,
    /// Lines that write it or a part of it.
    pub writes: Vec<usize>,
    pub reads: Vec<usize>,
    /// Both, in order, to step through.
    pub lines: Vec<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    /// The instructions that the value depends on, nearest first.
    pub steps: Vec<TraceStep>,
    pub origins: Vec<Origin>,
    /// Whether there are more steps than were kept.
    pub is_cut: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TraceStep {
    pub line: usize,
    /// How many instructions lie between it and the value.
    pub distance: usize,
    pub text: String,
}

/// Where a chain of definitions starts, with the line that reads it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Parameter {
        name: String,
        line: usize,
    },
    Special {
        name: String,
        line: usize,
    },
    /// Such as `blockDim.x`, which SASS reads from constant memory.
    LaunchValue {
        name: String,
        line: usize,
    },
    /// A register that nothing has written: in machine code, one that the launch or the caller sets.
    Entry {
        name: String,
        line: usize,
    },
    /// A word that is not understood lies on the way, so the trace may be incomplete.
    Unknown {
        line: usize,
    },
    /// A call lies on the way, and the callee may write the register.
    Call {
        line: usize,
    },
}

impl Origin {
    pub fn line(&self) -> usize {
        let (Self::Parameter { line, .. }
        | Self::Special { line, .. }
        | Self::LaunchValue { line, .. }
        | Self::Entry { line, .. }
        | Self::Call { line }
        | Self::Unknown { line }) = self;
        *line
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Parameter { name, .. } => format!("parameter {name}"),
            Self::Special { name, .. } => format!("special register {name}"),
            Self::LaunchValue { name, .. } => format!("launch value {name}"),
            Self::Call { line } => format!("perhaps the call on line {line}"),
            Self::Entry { name, .. } => format!("{name}, as set on entry"),
            Self::Unknown { line } => format!("perhaps the unknown instruction on line {line}"),
        }
    }
}

/// One place where an instruction uses a register.
#[derive(Clone, Copy)]
struct Site {
    instruction: usize,
    part: Part,
    used: RegisterUse,
    line: usize,
}

impl Listing {
    /// An instruction of text may go on over several lines.
    fn line_of_part(&self, body: &Body, instruction: &Instruction<'_>, part: Part) -> usize {
        let within = instruction.operand(part).map_or(0, |operand| operand.offset as usize);
        self.lines.of_offset(body.offset(instruction.address) + within)
    }

    fn sites<'l>(
        &'l self,
        body: &'l Body,
        index: usize,
        is_wanted: impl Fn(RegisterUse) -> bool,
    ) -> impl Iterator<Item = Site> {
        let instruction = body.instruction(index);
        instruction.registers().filter(move |&(_, used)| is_wanted(used)).map(move |(part, used)| Site {
            instruction: index,
            part,
            used,
            line: self.line_of_part(body, &instruction, part),
        })
    }

    /// Where all or a part of `register` is used, in order.
    fn sites_of<'l>(&'l self, body: &'l Body, register: Register) -> impl Iterator<Item = Site> {
        (0..body.count()).flat_map(move |index| self.sites(body, index, move |used| used.register.overlaps(register)))
    }

    /// The text of each operand, and of the guard.
    fn operand_names(&self, instruction: &Instruction<'_>) -> HashMap<Part, String> {
        let mut names: HashMap<Part, String> = HashMap::new();
        self.set.spell(instruction, &mut |part, text| {
            if instruction.operand(part).is_some() {
                names.entry(part).or_default().push_str(text);
            }
        });
        names
    }

    pub fn register_uses(&self, RegisterRef { function, register }: RegisterRef) -> RegisterUses {
        let Some(body) = self.body(function) else { return RegisterUses::default() };
        let sites: Vec<Site> = self.sites_of(body, register).collect();
        let lines = |is_wanted: fn(RegisterUse) -> bool| {
            let mut lines: Vec<usize> =
                sites.iter().filter(|site| is_wanted(site.used)).map(|site| site.line).collect();
            lines.dedup();
            lines
        };
        let named = sites.iter().find(|site| site.used.register == register && site.part != Part::Opcode);
        let name = named.and_then(|site| self.operand_names(&body.instruction(site.instruction)).remove(&site.part));
        RegisterUses {
            name: name.unwrap_or_default(),
            writes: lines(RegisterUse::writes),
            reads: lines(RegisterUse::reads),
            lines: lines(|_| true),
        }
    }

    /// Follows the value that a register has on `line` back through the definitions that can reach it.
    pub fn trace(&self, RegisterRef { function, register }: RegisterRef, line: usize) -> Trace {
        let Some(body) = self.body(function) else { return Trace::default() };
        let here = self.sites_of(body, register).filter(|site| site.line == line);
        let Some(start) = here.max_by_key(|site| site.used.writes()) else { return Trace::default() };
        let mut tracer = Tracer {
            listing: self,
            function,
            body,
            definitions: Definitions::of(body, matches!(self.form, Form::Machine(_))),
            waiting: VecDeque::new(),
            seen: HashSet::new(),
            described: HashSet::new(),
            trace: Trace::default(),
        };
        if start.used.writes() {
            tracer.reach(start.instruction, 0);
        } else {
            tracer.follow(start, &self.operand_names(&body.instruction(start.instruction)), 0);
        }
        while let Some((index, distance)) = tracer.waiting.pop_front() {
            if tracer.trace.steps.len() == TRACE_STEPS {
                return Trace { is_cut: true, ..tracer.trace };
            }
            tracer.step(index, distance);
        }
        tracer.trace
    }

    /// The instruction on one line, with long names short.
    pub(super) fn instruction_text(&self, function: FunctionId, instruction: &Instruction<'_>) -> String {
        let mut whole = String::new();
        self.set.spell(instruction, &mut |part, text| match part {
            _ if whole.len() > 4 * ROW_BYTES => {}
            Part::Space | Part::Comment => whole.push(' '),
            _ => whole.push_str(&self.short_word(function, text)),
        });
        whole.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

struct Tracer<'l> {
    listing: &'l Listing,
    function: FunctionId,
    body: &'l Body,
    definitions: Definitions<'l>,
    /// Instructions, each with its distance from the value.
    waiting: VecDeque<(usize, usize)>,
    seen: HashSet<usize>,
    described: HashSet<String>,
    trace: Trace,
}

impl Tracer<'_> {
    fn reach(&mut self, instruction: usize, distance: usize) {
        self.waiting.extend(self.seen.insert(instruction).then_some((instruction, distance)));
    }

    fn add_origin(&mut self, origin: Origin) {
        self.trace.origins.extend(self.described.insert(origin.describe()).then_some(origin));
    }

    fn step(&mut self, index: usize, distance: usize) {
        let (listing, instruction, line) = (self.listing, self.body.instruction(index), self.body.place(index).line);
        self.trace.steps.push(TraceStep {
            line,
            distance,
            text: listing.instruction_text(self.function, &instruction),
        });
        let names = listing.operand_names(&instruction);
        for (index, operand) in instruction.operands.iter().enumerate() {
            if let (Value::Parameter { .. }, Some(name)) = (operand.value, names.get(&Part::Operand(index))) {
                self.add_origin(Origin::Parameter { name: listing.short_word(self.function, name).into_owned(), line });
            }
        }
        listing.set.remarks(&instruction, &mut |remark, name| match remark {
            Remark::Parameter => self.add_origin(Origin::Parameter { name: name.into(), line }),
            Remark::LaunchValue => self.add_origin(Origin::LaunchValue { name: name.into(), line }),
            _ => {}
        });
        // A guard decides whether the value is written, and is no part of it.
        for site in listing.sites(self.body, index, RegisterUse::reads).filter(|site| site.part != Part::Guard) {
            self.follow(site, &names, distance + 1);
        }
    }

    fn follow(&mut self, Site { instruction, part, used, line }: Site, names: &HashMap<Part, String>, distance: usize) {
        let reaching = self.definitions.reaching(used.register, instruction);
        if let Some(name) = names.get(&part).filter(|_| reaching.has_entry).cloned() {
            match used.register.file {
                RegisterFile::Special(_) => self.add_origin(Origin::Special { name, line }),
                // On a path that skips its write, a virtual register has no value at all.
                RegisterFile::Virtual(_) if !reaching.writers.is_empty() => {}
                _ => self.add_origin(Origin::Entry { name, line }),
            }
        }
        if let Some(unknown) = reaching.unknown {
            self.add_origin(Origin::Unknown { line: self.body.place(unknown).line });
        }
        if let Some(call) = reaching.call {
            self.add_origin(Origin::Call { line: self.body.place(call).line });
        }
        reaching.writers.into_iter().for_each(|writer| self.reach(writer, distance));
    }
}
