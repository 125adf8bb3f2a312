//! The lines of a function as they are compared: without what only tells where things lie.

use fatlens_isa::{Instruction, Part, Reference, RegisterFile, Remark, Value};
use hashbrown::HashMap;

use super::{Dialect, Form, FunctionId, Listing};
use crate::base::prelude::*;
use crate::report::lasting_names::lasting_symbol;
use crate::vendors::text::tokens::meaningful;

/// A compiler numbers the names that start so through a whole module.
const LABELS: [&str; 10] =
    ["$L", "BB", "LBB", "Ltmp", "Lfunc_", "Lpost_getpc", "__local_depot", "prototype_", "$str", "__unnamed_"];
const SPECIAL_REGISTERS: [&str; 4] = ["%clock", "%envreg", "%pm", "%reserved_smem"];
/// Stands for a function's own name, which would fill the line of every parameter.
const OWN_NAME: &str = "…";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Numbering {
    /// Physical registers must be the same. Virtual ones may be renamed, if that is done throughout.
    #[default]
    Counts,
    Ignored,
}

pub enum Word<'a> {
    Plain(&'a str),
    Register(&'a str),
    Label(&'a str),
}

#[derive(Default)]
pub struct ComparableLine {
    /// In its listing.
    pub number: usize,
    /// For a person.
    pub text: String,
    /// What must be equal.
    pub shape: String,
    /// The names that may change, if they do so throughout.
    pub renamable: Vec<String>,
}

impl ComparableLine {
    fn add(&mut self, word: Word<'_>, numbering: Numbering) {
        let (shape, name) = match word {
            Word::Plain(text) => (text, None),
            // Newer compilers keep floats in the registers of integers. The opcode has the type.
            Word::Register(name) => ("%", (numbering == Numbering::Counts).then_some(name)),
            Word::Label(name) => ("$", Some(name)),
        };
        self.shape.extend([shape, " "]);
        self.renamable.extend(name.map(String::from));
    }

    /// `None` for a line that says nothing of what the code does.
    pub fn of_text(number: usize, line: &str, dialect: Dialect, function: &str, numbering: Numbering) -> Option<Self> {
        let text = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = if function.len() > 8 { text.replace(function, OWN_NAME) } else { text };
        let mut compared = Self { number, text, ..Self::default() };
        text_words(line, dialect, function, &mut |word| compared.add(word, numbering));
        (!compared.shape.is_empty()).then_some(compared)
    }
}

fn starts(word: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| word.starts_with(start))
}

pub fn lasting_reference(&Reference { symbol, offset, .. }: &Reference<'_>) -> String {
    format!("{}+{offset}", if starts(symbol, &LABELS) { String::new() } else { lasting_symbol(symbol) })
}

/// Visits the words of a line of `function`. Comments, source positions and the count of declared registers are left out.
pub fn text_words(line: &str, dialect: Dialect, function: &str, visit: &mut dyn FnMut(Word<'_>)) {
    let mut tokens = meaningful(line.as_bytes(), dialect).peekable();
    let declares_registers = match tokens.peek().map(|first| first.bytes) {
        Some(b".loc" | b".file") => return,
        first => first == Some(b".reg"),
    };
    for token in tokens.take_while(|token| !(declares_registers && token.is(b'<'))) {
        // A name can have a dot before it, as `.LBB0_1` has, or more after it, as `%v1.x` has.
        for (place, word) in token.word().split('.').enumerate() {
            if place > 0 {
                visit(Word::Plain("."));
            }
            if !word.is_empty() {
                visit_name(word, function, visit);
            }
        }
    }
}

fn visit_name(word: &str, function: &str, visit: &mut dyn FnMut(Word<'_>)) {
    let is_numbered = word.ends_with(|c: char| c.is_ascii_digit());
    match word.strip_prefix(function) {
        Some(own) if own.starts_with("_param_") || (own.is_empty() && word.starts_with('_')) => visit(Word::Plain(own)),
        _ if is_numbered && word.starts_with('%') && !starts(word, &SPECIAL_REGISTERS) => visit(Word::Register(word)),
        _ if (is_numbered || word.starts_with('$')) && starts(word, &LABELS) => visit(Word::Label(word)),
        _ if word.starts_with('_') => visit(Word::Plain(&lasting_symbol(word))),
        _ => visit(Word::Plain(word)),
    }
}

impl Listing {
    pub fn comparable_lines(&self, function: FunctionId, numbering: Numbering) -> Vec<ComparableLine> {
        if let Form::Text(text) = &self.form {
            let (name, bytes) = (self.function_name(function), self.text(Some(function)));
            let line = |(number, line)| ComparableLine::of_text(number, line, text.dialect, name, numbering);
            return self
                .function_lines(function)
                .zip(String::from_utf8_lossy(&bytes).lines())
                .filter_map(line)
                .collect();
        }
        let (Some(body), mut references) = (self.body(function), HashMap::new()) else { return Vec::new() };
        self.set
            .references(self.code(function), &mut |one| _ = references.insert(one.address, lasting_reference(&one)));
        let line = |(place, instruction): (&super::body::Place, Instruction<'_>)| ComparableLine {
            number: place.line,
            ..self.comparable_instruction(&instruction, references.get(&instruction.address), numbering)
        };
        body.instructions().map(line).collect()
    }

    fn comparable_instruction(
        &self,
        instruction: &Instruction<'_>,
        reference: Option<&String>,
        numbering: Numbering,
    ) -> ComparableLine {
        let (mut line, mut name) = (ComparableLine::default(), reference.cloned().unwrap_or_default());
        // Parameters lie elsewhere on another target.
        self.set.remarks(instruction, &mut |remark, text| {
            name.extend(matches!(remark, Remark::Parameter | Remark::LaunchValue).then_some(text));
        });
        let holds_place = |value: Value| matches!(value, Value::Constant { .. } | Value::Integer(_));
        let named = instruction.operands.iter().position(|operand| matches!(operand.value, Value::Constant { .. }));
        let named = named.or_else(|| instruction.operands.iter().rposition(|operand| holds_place(operand.value)));
        let (named, mut last) = (named.filter(|_| !name.is_empty()).map(Part::Operand), None);
        self.set.spell(instruction, &mut |part, text| {
            line.text.push_str(text);
            let is_first_piece = last.replace(part) != Some(part);
            match instruction.operand(part).map(|operand| operand.value) {
                _ if Some(part) == named => {}
                Some(Value::Target(address)) => line.add(Word::Label(&address.to_string()), numbering),
                Some(Value::Register(used))
                    if numbering == Numbering::Ignored && !matches!(used.register.file, RegisterFile::Special(_)) =>
                {
                    let sign = text.trim_matches(|letter| !matches!(letter, '-' | '|' | '!' | '~'));
                    line.shape.extend(sign.chars().filter(|letter| !letter.is_ascii_alphanumeric()));
                    if is_first_piece {
                        line.shape += &format!("{:?}×{}", used.register.file, used.register.count);
                    }
                }
                _ if numbering == Numbering::Ignored && text == ".reuse" => {}
                _ => line.shape.push_str(text),
            }
        });
        line.shape += &name;
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_spacing_are_no_part_of_a_lines_shape() {
        let compared = |line, dialect| {
            ComparableLine::of_text(0, line, dialect, "k", Numbering::Counts).map(|line| (line.shape, line.renamable))
        };
        let plain = compared("mov.f32 %v1.x, %f2;", Dialect::Ptx);
        assert_eq!(plain.as_ref().unwrap().1, ["%v1", "%f2"]);
        assert_eq!(compared("\tmov.f32\t%v1.x,/* was %f3 */%f2 ; // moved", Dialect::Ptx), plain);
        assert_ne!(compared(r#".pragma "a//b";"#, Dialect::Ptx), compared(r#".pragma "a//c";"#, Dialect::Ptx));
        assert_eq!(compared("s_branch .LBB0_2 ; %bb.1", Dialect::Amdgpu).unwrap().1, ["LBB0_2"]);
        assert_eq!(compared("// s_nop 0", Dialect::Amdgpu), None);
    }
}
