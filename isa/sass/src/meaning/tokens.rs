//! Cuts an instruction's text into tokens, which do not depend on how its form is divided into pieces.

use crate::{Decoded, Piece, Value};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Token<'a> {
    /// Of the mnemonic, with its dot.
    Modifier(&'a str),
    /// Of an operand, with its dot.
    Suffix(&'a str),
    /// Such as `SR_TID.X`, `PR` or `2D`.
    Name(&'a str),
    /// What stands before a bracket, such as `c` or `desc`.
    Prefix(&'a str),
    /// With its text, if the form holds it as text.
    Value(Value, Option<&'a str>),
    /// With the space after it, between two operands.
    Comma,
    /// Any other byte of punctuation, or a space.
    Mark(&'a str),
}

#[inline]
pub fn scan<'a>(decoded: &Decoded<'a>, mut visit: impl FnMut(Token<'a>)) {
    let mut is_in_opcode = true;
    for piece in decoded.pieces() {
        match piece {
            Piece::Text("") => {}
            Piece::Text(", ") => visit(Token::Comma),
            Piece::Text(mut rest) => {
                while let Some((token, after)) = first(rest, is_in_opcode) {
                    is_in_opcode &= matches!(token, Token::Modifier(_));
                    visit(token);
                    rest = after;
                }
            }
            Piece::Value(value) => visit(Token::Value(value, None)),
        }
    }
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Cuts `text` at the first byte after its first that does not belong.
#[inline]
fn cut(text: &str, belongs: impl Fn(u8) -> bool) -> (&str, &str) {
    let size = 1 + text.bytes().skip(1).take_while(|&byte| belongs(byte)).count();
    text.split_at_checked(size).unwrap_or((text, ""))
}

#[inline]
fn first(text: &str, is_in_opcode: bool) -> Option<(Token<'_>, &str)> {
    Some(match text.as_bytes() {
        [] => return None,
        [b',', b' ', ..] => (Token::Comma, text.get(2..)?),
        [b'.', ..] => {
            let (word, rest) = cut(text, is_letter);
            (if is_in_opcode { Token::Modifier(word) } else { Token::Suffix(word) }, rest)
        }
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] | [b'+' | b'-', b'I', b'N', b'F', ..] => number(text),
        [b'+' | b'-', b'Q' | b'S', b'N', b'A', b'N', ..] => number(text),
        [start, ..] if is_letter(*start) => match cut(text, |byte| is_letter(byte) || byte == b'.') {
            (word, rest) if rest.starts_with('[') => (Token::Prefix(word), rest),
            (word, rest) => (Token::Name(word), rest),
        },
        _ => {
            let (mark, rest) = cut(text, |_| false);
            (Token::Mark(mark), rest)
        }
    })
}

#[cold]
fn number(text: &str) -> (Token<'_>, &str) {
    let (word, rest) = cut(text, |byte| is_letter(byte) || matches!(byte, b'.' | b'+' | b'-'));
    let (is_negative, size) = (word.starts_with('-'), word.trim_start_matches(['+', '-']));
    let value = match size.strip_prefix("0x").map(|digits| u64::from_str_radix(digits, 16)) {
        Some(Ok(size)) if is_negative => Some(Value::Signed(size.cast_signed().wrapping_neg())),
        Some(size) => size.ok().map(Value::Unsigned),
        None if size.ends_with("NAN") => Some(Value::Float(if is_negative { -f64::NAN } else { f64::NAN })),
        None => word.parse().ok().map(Value::Float),
    };
    (value.map_or(Token::Name(word), |value| Token::Value(value, Some(word))), rest)
}
