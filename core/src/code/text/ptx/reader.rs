//! Turns the statements of a PTX function into instructions.

use fatlens_isa::{Access, Code, Flow, Guard, Instruction, Item, Operand, Value};
use hashbrown::HashMap;
use nom::Offset;

use super::effects::Meaning;
use super::labels::{Label, Labels, Nesting};
use super::opcodes::{self, Class};
use super::parts;
use super::scopes::{Declared, Scopes};
use crate::base::prelude::*;
use crate::code::text::inlining::Inlining;
use crate::vendors::nvidia::ptx::grammar::{self, Header, InstructionText, Space, Statement, Statements, Variable};
use crate::vendors::text::tokens::{self, Token, TokenKind};

struct Reader<'t, 'v> {
    function: Code<'t>,
    visit: &'v mut dyn FnMut(Item<'_>),
    labels: Labels<'t>,
    nesting: Nesting,
    scopes: Scopes<'t>,
    inlining: Inlining,
    /// A function has few opcodes, and each many times.
    meanings: HashMap<&'t [u8], Meaning<'t>>,
    /// Many branches may share one long table. Their targets together may not outnumber the function's bytes.
    targets_left: usize,
    operands: Vec<Operand>,
    targets: Vec<u64>,
}

pub fn read(function: Code<'_>, visit: &mut dyn FnMut(Item<'_>)) {
    let (nesting, scopes, inlining, meanings, operands, targets) = Default::default();
    let (labels, targets_left) = (Labels::of(function), function.bytes.len());
    let mut reader =
        Reader { function, visit, labels, nesting, scopes, inlining, meanings, targets_left, operands, targets };
    let mut tokens = Vec::new();
    for (statement, _) in Statements::all(function.bytes).flatten() {
        match statement {
            Statement::Instruction(text) if let Some(parsed) = grammar::instruction(text) => {
                tokens.clear();
                tokens.extend(parsed.operand_tokens());
                reader.instruction(text, &parsed, &tokens::operands(&tokens).collect::<Vec<_>>());
            }
            _ => reader.other(statement),
        }
    }
}

impl<'t> Reader<'t, '_> {
    fn address(&self, part: &[u8]) -> u64 {
        self.function.address + self.function.bytes.offset(part) as u64
    }

    fn other(&mut self, statement: Statement<'t>) {
        match statement {
            Statement::Function(header) if header.has_body => self.header(&header),
            Statement::Open => {
                self.nesting.enter();
                self.scopes.enter();
            }
            Statement::Close => {
                self.nesting.leave();
                self.scopes.leave();
            }
            Statement::Location(located) => self.inlining.enter(located),
            Statement::Variables(declaration) if declaration.space == Some(Space::Register) => {
                declaration.variables().flatten().for_each(|variable| self.declare(&variable, false));
            }
            Statement::Label(name) => {
                let address = self.address(name);
                (self.visit)(Item::Label { address });
            }
            Statement::JumpTable { entries, .. } => {
                for entry in entries.iter() {
                    let (address, target) =
                        (self.address(entry.bytes), self.labels.address(entry.bytes, &self.nesting));
                    (self.visit)(Item::Mention { address, value: target.map_or(Value::Symbol, Value::Target) });
                }
            }
            _ => {}
        }
    }

    fn header(&mut self, header: &Header<'t>) {
        self.scopes.enter();
        for variable in [header.results, header.parameters].into_iter().flatten().flat_map(|list| list.iter().flatten())
        {
            let (is_parameter, address) =
                (variable.qualifiers.space != Some(Space::Register), self.address(variable.name));
            self.declare(&variable, is_parameter);
            if is_parameter {
                (self.visit)(Item::Mention { address, value: Value::Parameter { declared_at: Some(address) } });
            }
        }
    }

    fn declare(&mut self, &Variable { name, count, .. }: &Variable<'t>, is_parameter: bool) {
        let declared = Declared { address: self.address(name), count, is_parameter };
        self.scopes.declare(name, declared);
    }

    fn meaning(&mut self, opcode: Token<'t>, operands: &[&[Token<'t>]]) -> Meaning<'t> {
        self.meanings.get(opcode.bytes).copied().unwrap_or_else(|| {
            let meaning = Meaning::of(opcode.word(), operands);
            self.meanings.extend(meaning.holds_for_any_operands().then_some((opcode.bytes, meaning)));
            meaning
        })
    }

    fn instruction(&mut self, text: &'t [u8], parsed: &InstructionText<'t>, operands: &[&[Token<'t>]]) {
        let Meaning { opcode, mnemonic, known, work, effect, carry } = self.meaning(parsed.opcode, operands);
        let guard = parsed.guard.map(|(is_negated, token)| Guard {
            predicate: parts::operand(text, &[token], 0, self.scopes.resolve(token.bytes, Access::Read)),
            is_negated,
        });
        let result = if mnemonic == "wgmma.mma_async" { Access::ReadWrite } else { Access::Write };
        let results = opcodes::results(opcode, known, operands);
        self.operands.clear();
        for (position, operand) in operands.iter().enumerate() {
            self.add_operand(text, operand, position, if position < results { result } else { Access::Read });
        }
        let (address, flow) = (self.address(text), self.flow(known.map(|known| known.class), operands, results));
        (self.visit)(Item::Instruction(&Instruction {
            guard,
            operands: &self.operands,
            implied: carry.as_slice(),
            flow,
            targets: &self.targets,
            effect,
            source: self.inlining.current(),
            ..Instruction::new(address, text, mnemonic, work)
        }));
    }

    fn add_operand(&mut self, text: &[u8], tokens: &[Token<'t>], position: usize, access: Access) {
        for (index, &token) in tokens.iter().enumerate() {
            let value = match token.kind {
                TokenKind::Word => self.scopes.resolve(token.bytes, access),
                TokenKind::Number => parts::number(tokens, index),
                _ => continue,
            };
            self.operands
                .push(Operand { is_address: tokens[0].is(b'['), ..parts::operand(text, &[token], position, value) });
        }
    }

    /// Finds the targets too. A branch names its label or its table last, and a call its callee after its results.
    fn flow(&mut self, class: Option<Class>, operands: &[&[Token<'t>]], results: usize) -> Flow {
        self.targets.clear();
        let Some(Class::Control(flow)) = class else { return Flow::Next };
        if flow == Flow::Call {
            let callee = self.operands.iter().find(|operand| usize::from(operand.position) == results);
            return if callee.and_then(Operand::register).is_some() { Flow::IndirectCall } else { Flow::Call };
        }
        let named = operands.last().filter(|_| matches!(flow, Flow::Jump | Flow::IndirectJump));
        match named.and_then(|operand| self.labels.find(operand[0].bytes, &self.nesting)) {
            Some(&Label::Address(address)) => {
                self.targets.push(address);
                self.operands.last_mut().into_iter().for_each(|operand| operand.value = Value::Target(address));
            }
            Some(Label::Table(entries)) => {
                let kept = entries.iter().take(self.targets_left);
                self.targets.extend(kept.filter_map(|entry| self.labels.address(entry, &self.nesting)));
                self.targets_left = self.targets_left.saturating_sub(entries.len());
            }
            None => {}
        }
        flow
    }
}
