//! A line as pieces that say what they stand for. From here on, text and machine code are painted alike.

use fatlens_isa::{Part, Remark};

use super::body::{Body, Named};
use super::{BlockId, Form, FunctionId, Listing, machine, text};
use crate::base::prelude::*;
use crate::report::Name;
use crate::report::short_names::without_signature;
use crate::vendors::text::tokens::TokenKind;

/// Mangled names longer than this are shown short.
pub const LONG_NAME: usize = 24;

pub struct Piece<'a> {
    pub text: Cow<'a, str>,
    pub kind: TokenKind,
    pub function: Option<FunctionId>,
    pub sense: Sense,
}

#[derive(Clone, Copy)]
pub enum Sense {
    None,
    Named(Named),
    /// A part of the function's instruction with this index.
    Instruction(usize, Part),
    /// A part of the comment on it.
    Remark(usize, Remark),
}

impl Piece<'_> {
    pub fn is_opcode(&self) -> bool {
        matches!(self.sense, Sense::Instruction(_, Part::Opcode | Part::PackedModifier))
    }
}

/// How wide the guards and the opcodes of a function are when aligned.
#[derive(Clone, Copy, Default)]
pub struct Columns {
    pub guard: usize,
    pub opcode: usize,
}

impl Columns {
    /// What is longer pushes its own operands to the right, and not everyone's.
    pub const WIDEST: usize = 24;

    /// Where most instructions have ended, and a comment starts.
    pub fn comment(self) -> usize {
        self.before_opcode() + self.opcode + 30
    }

    pub fn before_opcode(self) -> usize {
        self.guard + usize::from(self.guard > 0)
    }
}

impl Listing {
    /// The pieces that start in the first `most_bytes` of a line, and whether there are more.
    pub(super) fn pieces(&self, line: usize, most_bytes: usize) -> (Vec<Piece<'_>>, bool) {
        match &self.form {
            Form::Text(text) => self.text_line(text, line, most_bytes),
            Form::Machine(_) => (self.machine_line(line), false),
        }
    }

    pub(super) fn columns(&self, body: &Body) -> Columns {
        *body.columns.get_or_init(|| match self.form {
            Form::Text(_) => text::columns(body),
            Form::Machine(_) => machine::columns(&*self.set, body),
        })
    }

    pub(super) fn label(&self, body: &Body, block: BlockId) -> Option<String> {
        match &self.form {
            Form::Text(text) => text.word_at(&self.bytes, body.offset(body.blocks[block].label?)).map(String::from),
            Form::Machine(_) => match body.blocks[block].label.map(|address| self.set.label(address)) {
                Some(Some(name)) => Some(name.into()),
                unnamed => (unnamed.is_some() || body.blocks[block].is_target).then(|| format!("L{block}")),
            },
        }
    }

    /// A parameter or a subroutine without its kernel's name, and a long mangled name as in the source. Any other word is borrowed.
    pub(super) fn short_word<'w>(&self, function: FunctionId, word: &'w str) -> Cow<'w, str> {
        if let (Form::Machine(_), Some((_, own))) =
            (&self.form, word.strip_prefix('$').and_then(|rest| rest.rsplit_once('$')))
        {
            return self.short_word(function, own).into_owned().into();
        }
        match word.strip_prefix(self.function_name(function)).and_then(|rest| rest.strip_prefix('_')) {
            _ if word.len() <= LONG_NAME => word.into(),
            Some(parameter) if parameter.starts_with("param_") => parameter.to_owned().into(),
            _ if word.starts_with("_Z") => {
                let name = Name::new(word);
                let source_name = without_signature(name.demangled());
                // A function's own variable is mangled with the whole function in front.
                let own = source_name.rsplit_once(")::").filter(|_| word.starts_with("_ZZ"));
                own.map_or(source_name, |(_, own)| own).to_owned().into()
            }
            _ => word.into(),
        }
    }
}
