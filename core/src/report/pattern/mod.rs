//! A name that someone typed, or pasted from a profiler, and how well it fits a kernel's.

mod tokens;

use core::cmp::Reverse;

use hashbrown::HashSet;

use self::tokens::{Token, is_word, tokens};
use super::short_names::{own_name, without_signature};
use super::{Name, matches_wildcard};
use crate::base::ordering::edit_distance;
use crate::base::prelude::*;

const NEAREST: usize = 5;

/// From the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// As stored or demangled, with or without its signature. `*` is a wildcard.
    Exact,
    /// As another demangler has it.
    Respelled,
    /// Cut short, or without some namespaces or the template arguments.
    Abridged,
}

pub struct NamePattern {
    text: String,
    /// For a name with ellipses, or open brackets.
    with_gaps: Option<String>,
    tokens: Vec<String>,
    is_cut: bool,
    /// The function's name without scope and arguments.
    own: String,
    loosest: Likeness,
}

impl NamePattern {
    pub fn new(text: &str) -> Self {
        let trimmed = text.trim();
        let uncut = trimmed.strip_suffix("...").or(trimmed.strip_suffix('…')).filter(|uncut| !uncut.is_empty());
        let (tokens, is_closed) = tokens(uncut.unwrap_or(trimmed));
        let tokens = Vec::from_iter(tokens.into_iter().map(Token::into_owned));
        let mut qualified = tokens.split(|token| token == "<" || token == "(");
        let own = qualified.next().and_then(|name| name.iter().rfind(|token| is_word(token))).cloned();
        // A return type comes with template arguments.
        let is_cut = uncut.is_some() || !is_closed || (trimmed.starts_with("void ") && qualified.next().is_none());
        let with_gaps = (is_cut || trimmed.contains('…'))
            .then(|| uncut.unwrap_or(trimmed).replace('…', "*") + if is_cut { "*" } else { "" });
        let own = own.unwrap_or_default();
        Self { text: text.into(), with_gaps, tokens, is_cut, own, loosest: Likeness::Abridged }
    }

    /// It then admits only those of `names` that fit best.
    pub fn among<'a>(mut self, names: impl Iterator<Item = &'a Name>) -> Self {
        for name in each_once(names) {
            self.loosest = self.likeness(name).unwrap_or(self.loosest);
            if self.loosest == Likeness::Exact {
                break;
            }
        }
        self
    }

    pub fn admits(&self, name: &Name) -> bool {
        self.likeness(name).is_some()
    }

    pub fn likeness(&self, name: &Name) -> Option<Likeness> {
        let fits = |pattern: &str| {
            matches_wildcard(pattern, name.stored())
                || matches_wildcard(pattern, name.demangled())
                || matches_wildcard(pattern, without_signature(name.demangled()))
        };
        if fits(&self.text) {
            return Some(Likeness::Exact);
        }
        if self.loosest == Likeness::Exact || self.own.is_empty() || !name.stored().contains(&self.own) {
            return None;
        }
        let likeness = self.follow(&tokens(name.demangled()).0);
        let likeness = likeness.or_else(|| self.with_gaps.as_deref().is_some_and(fits).then_some(Likeness::Abridged));
        likeness.filter(|&likeness| likeness <= self.loosest)
    }

    fn follow(&self, mut name: &[Token<'_>]) -> Option<Likeness> {
        let (mut typed, mut likeness) = (&self.tokens[..], Likeness::Respelled);
        let has_arguments = typed.iter().any(|token| token == "<");
        loop {
            let (next_typed, next) = (typed.first().map(String::as_str), name.first().map(|token| &**token));
            (typed, name) = match (next_typed, next) {
                (None, _) if self.is_cut => return Some(Likeness::Abridged),
                (None, None) => return Some(likeness),
                (None, Some("(")) if list_length(name) == Some(name.len()) => return Some(likeness),
                (Some(last), Some(next)) if self.is_cut && typed.len() == 1 && next.starts_with(last) => {
                    (&[][..], name)
                }
                // Cut inside what the tokens spell otherwise: a cast, an unnamed namespace or a truth value.
                (Some("("), _) if list_length(typed).is_none() => (&[][..], name),
                (Some(last), Some(bit @ ("0" | "1")))
                    if self.is_cut
                        && typed.len() == 1
                        && (if bit == "1" { "true" } else { "false" }).starts_with(last) =>
                {
                    (&[][..], name)
                }
                (Some("("), Some("(")) if is_vague(typed) || is_vague(name) => (after_list(typed), after_list(name)),
                _ if next_typed == next => (&typed[1..], &name[1..]),
                (_, Some("<")) if !has_arguments => {
                    likeness = Likeness::Abridged;
                    (typed, after_list(name))
                }
                (Some(_), Some(scope)) if is_word(scope) && name.get(1).is_some_and(|token| token == "::") => {
                    likeness = Likeness::Abridged;
                    (typed, &name[2..])
                }
                _ => return None,
            };
        }
    }

    /// Those of `names` that were most likely meant: by the function's own name, and then by how far they agree.
    pub fn nearest<'a>(&self, names: impl Iterator<Item = &'a Name>) -> Vec<&'a Name> {
        let own = self.own.to_lowercase();
        let distance = |name: &Name| {
            let other = name.demangled()[own_name(name.demangled())].to_lowercase();
            let is_near = other.len().abs_diff(own.len()) <= own.len() / 2;
            let edits = is_near.then(|| edit_distance(&own, &other)).filter(|&edits| edits <= own.len() / 3);
            edits.or((!own.is_empty() && other.contains(&own)).then_some(own.len()))
        };
        let mut near = Vec::from_iter(each_once(names).filter_map(|name| Some((distance(name)?, name))));
        let least = near.iter().map(|&(distance, _)| distance).min();
        near.retain(|&(distance, _)| Some(distance) == least);
        for (agreed, name) in &mut near {
            let (other, _) = tokens(name.demangled());
            let arguments = self.tokens.iter().skip_while(|token| *token != "<");
            *agreed = arguments
                .zip(other.iter().skip_while(|token| *token != "<"))
                .filter(|(a, b)| a.as_str() == b.as_ref())
                .count();
        }
        near.order_by(|&(agreed, _)| Reverse(agreed));
        near.into_iter().take(NEAREST).map(|(_, name)| name).collect()
    }
}

fn each_once<'a>(names: impl Iterator<Item = &'a Name>) -> impl Iterator<Item = &'a Name> {
    let mut seen = HashSet::new();
    names.filter(move |name| seen.insert(name.identity()))
}

/// Of the brackets that `tokens` start with, and all in them. `None` if they stay open.
fn list_length(tokens: &[impl AsRef<str>]) -> Option<usize> {
    let mut depth = 0;
    let closing = tokens.iter().map(AsRef::as_ref).position(|token| {
        depth += i32::from(matches!(token, "(" | "<")) - i32::from(matches!(token, ")" | ">"));
        depth == 0
    });
    closing.map(|closing| closing + 1)
}

fn after_list<T: AsRef<str>>(tokens: &[T]) -> &[T] {
    &tokens[list_length(tokens).unwrap_or(tokens.len())..]
}

/// Whether these parameters only repeat template arguments, which demanglers write out in different ways.
fn is_vague(parameters: &[impl AsRef<str>]) -> bool {
    let is_repeated =
        |token: &str| token == "lambda" || token.strip_prefix('T').is_some_and(|n| n.parse::<u8>().is_ok());
    list_length(parameters).is_none_or(|length| parameters[..length].iter().map(AsRef::as_ref).any(is_repeated))
}
