//! Turns the lines of an AMDGPU function into instructions.

use fatlens_amdgpu::meaning::{Meaning, RETURN_ADDRESS, Shape};
use fatlens_isa::{Access, Code, Flow, Instruction, Item, Operand, RegisterUse, Value};
use hashbrown::HashMap;
use nom::Offset;

use super::parts;
use super::registers::register;
use crate::base::prelude::*;
use crate::code::text::inlining::Inlining;
use crate::vendors::amd::assembly::Label;
use crate::vendors::text::lines::code_lines;
use crate::vendors::text::tokens::{self, Token, TokenKind};
use crate::vendors::text::{Dialect, source};

/// How a branch says where it leads. A dump has no labels, but the machine's addresses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Destination<'t> {
    Label(&'t [u8]),
    Dumped(u64),
}

struct Line<'l, 't> {
    text: &'t [u8],
    /// The function's own label is its header, and is not this.
    label: Option<Token<'t>>,
    /// The meaningful tokens after the label.
    statement: &'l [Token<'t>],
    /// The address in the comment that llvm-objdump puts after an instruction.
    dumped_at: Option<u64>,
    /// Clang's comment says that it spills or reloads.
    is_on_stack: bool,
}

impl<'l, 't> Line<'l, 't> {
    fn new(text: &'t [u8], tokens: &'l [Token<'t>], is_first: bool) -> Self {
        let (code, comments) = tokens.split_at(tokens.partition_point(|token| token.kind != TokenKind::Comment));
        let label = Label::of(code);
        let digits = comments.first().and_then(|comment| comment.word().strip_prefix("// ")?.split_once(':'));
        Self {
            text,
            statement: &code[label.as_ref().map_or(0, |label| label.length)..],
            label: label.map(|label| label.name).filter(|_| !is_first),
            dumped_at: digits.and_then(|(digits, _)| u64::from_str_radix(digits, 16).ok()),
            is_on_stack: comments.iter().any(|comment| comment.word().contains("-byte Folded ")),
        }
    }
}

struct Reader<'t, 'v> {
    function: Code<'t>,
    visit: &'v mut dyn FnMut(Item<'_>),
    addresses: HashMap<Destination<'t>, u64>,
    inlining: Inlining,
    operands: Vec<Operand>,
    implied: Vec<RegisterUse>,
}

pub fn read(function: Code<'_>, visit: &mut dyn FnMut(Item<'_>)) {
    let (addresses, inlining, operands, implied) = Default::default();
    let mut reader = Reader { function, visit, addresses, inlining, operands, implied };
    let (mut all, mut extents) = (Vec::new(), Vec::new());
    for text in code_lines(function.bytes, Dialect::Amdgpu) {
        let start = all.len();
        // Only a comment that ends its line is kept.
        let is_kept = |token: &Token<'_>| token.kind != TokenKind::Space && !token.bytes.starts_with(b"/*");
        all.extend(tokens::tokens(text, Dialect::Amdgpu).filter(is_kept));
        extents.extend((all.len() > start).then_some((text, start..all.len())));
    }
    let lines: Vec<Line<'_, '_>> =
        extents.into_iter().map(|(text, extent)| Line::new(text, &all[extent.clone()], extent.start == 0)).collect();
    // A branch may come before its target, so those are found first.
    lines.iter().for_each(|line| reader.add_addresses(line));
    lines.iter().for_each(|line| reader.line(line));
}

impl<'t> Reader<'t, '_> {
    fn address(&self, token: Token<'_>) -> u64 {
        self.function.address + self.function.bytes.offset(token.bytes) as u64
    }

    fn add_addresses(&mut self, line: &Line<'_, 't>) {
        let label = line.label.map(|name| (Destination::Label(name.bytes), self.address(name)));
        let dumped = line
            .dumped_at
            .zip(line.statement.first())
            .map(|(at, &first)| (Destination::Dumped(at), self.address(first)));
        self.addresses.extend(label.into_iter().chain(dumped));
    }

    fn line(&mut self, line: &Line<'_, 't>) {
        if let Some(address) = line.label.map(|name| self.address(name)) {
            (self.visit)(Item::Label { address });
        }
        match line.statement {
            [first, ..] if first.bytes == b".loc" => {
                let rest = &line.text[line.text.offset(first.bytes) + first.bytes.len()..];
                self.inlining.enter(source::location(rest).map(|(_, located)| located).unwrap_or_default());
            }
            whole @ [Token { kind: TokenKind::Word, .. }, ..] => {
                // `::` joins two instructions that are issued together.
                let pair = whole.windows(2).position(|two| two.iter().all(|token| token.is(b':')));
                let (one, other) = pair.map_or((whole, &[][..]), |at| (&whole[..at], &whole[at + 2..]));
                for statement in [one, other].into_iter().filter(|statement| !statement.is_empty()) {
                    self.instruction(line, statement);
                }
            }
            _ => {}
        }
    }

    fn instruction(&mut self, line: &Line<'_, 't>, statement: &[Token<'t>]) {
        let (opcode, rest, last) = (statement[0].word(), &statement[1..], statement[statement.len() - 1]);
        let text = &line.text[line.text.offset(statement[0].bytes)..line.text.offset(last.bytes) + last.bytes.len()];
        let has = |holds: fn(&[u8]) -> bool| rest.iter().any(|flag| holds(flag.bytes));
        let shape = Shape {
            operands: tokens::operands(rest).count(),
            has_lds_flag: has(|flag| flag == b"lds"),
            returns: has(|flag| matches!(flag, b"glc" | b"sc0") || flag.ends_with(b"RETURN")),
        };
        let meaning = Meaning::of(opcode, shape);
        self.operands.clear();
        for (position, operand) in tokens::operands(rest).enumerate() {
            self.add_operand(text, operand, position, meaning.access(position));
        }
        self.implied.clear();
        self.implied.extend(meaning.implied());

        let first_register = self.operands.first().and_then(Operand::register).map(|used| used.register);
        let flow = match meaning.flow {
            Flow::IndirectJump if first_register == Some(RETURN_ADDRESS) => Flow::Return,
            flow => flow,
        };
        let target = rest
            .last()
            .filter(|_| matches!(flow, Flow::Jump | Flow::Branch))
            .and_then(|&named| self.target(line, named));
        if let Some(address) = target {
            self.operands.last_mut().into_iter().for_each(|operand| operand.value = Value::Target(address));
        }
        let address = self.address(statement[0]);
        (self.visit)(Item::Instruction(&Instruction {
            operands: &self.operands,
            implied: &self.implied,
            flow,
            targets: target.as_slice(),
            effect: meaning.effect.map(|effect| if line.is_on_stack { effect.on_stack() } else { effect }),
            source: self.inlining.current(),
            ..Instruction::new(address, text, opcode, meaning.work)
        }));
    }

    fn add_operand(&mut self, text: &[u8], tokens: &[Token<'_>], position: usize, access: Access) {
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let (value, length) = match (register(&tokens[index..]), token.kind) {
                (Some((register, length)), _) => (Some(Value::Register(RegisterUse { register, access })), length),
                (None, TokenKind::Number) => (Some(parts::number(tokens, index)), 1),
                (None, kind) => (matches!(kind, TokenKind::Word | TokenKind::Directive).then_some(Value::Symbol), 1),
            };
            self.operands
                .extend(value.map(|value| parts::operand(text, &tokens[index..index + length], position, value)));
            index += length;
        }
    }

    /// The operand of a dumped branch counts words from the next instruction, in 16 signed bits.
    fn target(&self, line: &Line<'_, 't>, named: Token<'t>) -> Option<u64> {
        let words = named.integer().and_then(|words| u16::try_from(words).ok()).map(u16::cast_signed);
        let dumped = line.dumped_at.zip(words).and_then(|(at, words)| at.checked_add_signed(4 + 4 * i64::from(words)));
        self.addresses.get(&dumped.map_or(Destination::Label(named.bytes), Destination::Dumped)).copied()
    }
}
