//! The vendor's text, piece by piece.

use alloc::vec::Vec;

use fatlens_isa::Part;

use super::effects::is_packed;
use super::opcodes;
use super::syntax::Numbering;
use super::tokens::{Token, scan};
use crate::{Decoded, Guard, Value};

/// Holds a space back until more follows, since the text has none at its end.
struct Pen<'a> {
    write: &'a mut dyn FnMut(Part, &str),
    owes_space: bool,
    digits: Vec<u8>,
}

impl Pen<'_> {
    fn text(&mut self, part: Part, text: &str) {
        if self.owes_space {
            (self.write)(Part::Space, " ");
        }
        let bare = text.strip_suffix(' ');
        self.owes_space = bare.is_some();
        if bare != Some("") {
            (self.write)(part, bare.unwrap_or(text));
        }
    }

    fn value(&mut self, part: Part, value: Value) {
        let mut digits = core::mem::take(&mut self.digits);
        digits.clear();
        value.write(&mut digits);
        self.text(part, str::from_utf8(&digits).unwrap_or_default());
        self.digits = digits;
    }
}

/// Joined, the pieces are the text of [`Decoded::write`]. Operands have their numbers in [`super::Meaning::operands`].
pub fn spell(decoded: &Decoded<'_>, write: &mut dyn FnMut(Part, &str)) {
    let (mut pen, mut numbering) = (Pen { write, owes_space: false, digits: Vec::new() }, Numbering::default());
    if let Some(Guard { predicate, is_negated }) = decoded.guard() {
        pen.text(Part::Other, if is_negated { "@!" } else { "@" });
        pen.value(Part::Guard, predicate);
        pen.text(Part::Space, " ");
    }
    pen.text(Part::Opcode, decoded.mnemonic());
    // Other work is painted as packed as a whole.
    let is_access = opcodes::find(decoded.mnemonic()).is_some_and(|opcode| opcode.kind.is_access());
    scan(decoded, |token| match (numbering.part(token), token) {
        (_, Token::Modifier(text)) if is_access && (is_packed(&text[1..]) || matches!(text, ".128" | ".256")) => {
            pen.text(Part::PackedModifier, text);
        }
        (part, Token::Comma) => pen.text(part, ", "),
        (part, Token::Value(value, None)) => pen.value(part, value),
        (part, Token::Modifier(text) | Token::Suffix(text) | Token::Name(text) | Token::Prefix(text))
        | (part, Token::Mark(text) | Token::Value(_, Some(text))) => pen.text(part, text),
    });
}
