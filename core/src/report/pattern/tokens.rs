//! A C++ name as tokens that are the same whichever demangler spelled it: ours, GNU's, LLVM's or NVIDIA's.

use crate::base::prelude::*;

const UNNAMED_SCOPES: [&str; 4] = ["(anonymous namespace)::", "`anonymous namespace'::", "<unnamed>::", "unnamed>::"];

pub type Token<'a> = Cow<'a, str>;

/// The inside of one pair of brackets. Its numbers count tokens.
#[derive(Default)]
struct List {
    opening: usize,
    argument: usize,
    /// Where the argument's latest qualified name starts.
    name: usize,
    /// NVIDIA puts `const` before a type, and the others after it.
    owes_const: bool,
    /// LLVM numbers a lambda before its parameters, and the others after them.
    owes_number: Option<u64>,
}

#[derive(Default)]
struct Spelling<'a> {
    tokens: Vec<Token<'a>>,
    list: List,
    outer: Vec<List>,
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(is_letter)
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn is_number(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit())
}

fn split(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(first) = text.chars().next() {
        let unnamed = UNNAMED_SCOPES.iter().find(|scope| text.starts_with(**scope));
        let (piece, rest) = text.split_at(match unnamed {
            Some(scope) => scope.len(),
            None if is_letter(first) => text.find(|c| !is_letter(c)).unwrap_or(text.len()),
            None if text.starts_with("::") => 2,
            None => first.len_utf8(),
        });
        // NVIDIA's demangler leaves out the namespace that nvcc makes up for a file.
        let made_up = rest.strip_prefix("::").filter(|_| piece.starts_with("_INTERNAL_"));
        pieces.extend((unnamed.or(made_up.as_ref()).is_none() && !first.is_whitespace()).then_some(piece));
        text = made_up.unwrap_or(rest);
    }
    pieces
}

/// With whether every bracket is closed.
pub fn tokens(name: &str) -> (Vec<Token<'_>>, bool) {
    let (pieces, mut spelling) = (split(name), Spelling::default());
    let mut rest = &pieces[..];
    while !rest.is_empty() {
        rest = spelling.take(rest);
    }
    (spelling.tokens, spelling.outer.is_empty())
}

impl<'a> Spelling<'a> {
    fn take<'p>(&mut self, pieces: &'p [&'a str]) -> &'p [&'a str] {
        let is_first = self.tokens.len() == self.list.argument;
        match pieces {
            ["(", "instance", number, ")", rest @ ..] => {
                self.push(number);
                return rest;
            }
            ["'", lambda, "'", rest @ ..] if lambda.starts_with("lambda") => {
                self.push("lambda");
                self.list.owes_number = Some(lambda[6..].parse().map_or(1, |number: u32| u64::from(number) + 2));
                return rest;
            }
            ["{" | "}" | "[" | "]" | "#", ..] | [] => {}
            ["void", next, ..] if is_word(next) && *next != "const" => {}
            ["const", ..] if is_first => self.list.owes_const = true,
            ["true", ..] => self.push("1"),
            ["false", ..] => self.push("0"),
            [number, ..] if is_number(number) => self.push(number.trim_end_matches(['u', 'l', 'U', 'L'])),
            [bracket @ ("(" | "<"), ..] => {
                let opening = self.tokens.len();
                let inner = List { opening, argument: opening + 1, name: opening + 1, ..List::default() };
                self.outer.push(core::mem::replace(&mut self.list, inner));
                self.push(bracket);
            }
            [bracket @ (")" | ">"), next @ ..] => self.close(bracket, next),
            // An empty pack leaves its comma.
            [",", ..] if is_first => {}
            [sign @ ("," | "*" | "&"), ..] => {
                self.pay_const();
                self.push(sign);
                if *sign == "," {
                    (self.list.argument, self.list.name) = (self.tokens.len(), self.tokens.len());
                }
            }
            [other, ..] => {
                if is_word(other) && *other != "const" && self.tokens.last().is_none_or(|last| last != "::") {
                    self.list.name = self.tokens.len();
                }
                self.push(other);
            }
        }
        &pieces[1..]
    }

    fn push(&mut self, token: &'a str) {
        self.tokens.push(token.into());
    }

    fn pay_const(&mut self) {
        if core::mem::take(&mut self.list.owes_const) {
            self.push("const");
        }
    }

    fn close(&mut self, bracket: &'a str, next: &[&str]) {
        self.pay_const();
        self.tokens.pop_if(|last| last == ",");
        self.push(bracket);
        let Some(outer) = self.outer.pop() else { return };
        let opening = core::mem::replace(&mut self.list, outer).opening;
        let List { argument, name, .. } = self.list;
        if bracket == ">" {
            return;
        }
        if let Some(number) = self.list.owes_number.take() {
            return self.tokens.push(number.to_string().into());
        }
        match next {
            // The cast of a number, and the parameters of a function whose address is taken.
            [first, ..] if opening == argument && (is_number(first) || *first == "-") => self.tokens.truncate(opening),
            ["," | ">", ..] if opening > argument + 1 && self.tokens[argument] == "&" => self.tokens.truncate(opening),
            // The return type of the function that a lambda is in.
            ["::", ..] | ["const", "::", ..] => {
                self.tokens.drain(argument..name);
                self.list.name = argument;
            }
            _ => {}
        }
    }
}
