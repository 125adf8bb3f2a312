//! Declarations of parameters, registers and other variables.

use nom::Parser;
use nom::combinator::{cut, opt, recognize};
use nom::multi::fold_many0;
use nom::sequence::{delimited, preceded, terminated};

use super::skip::{past, rest_of_parentheses};
use crate::base::prelude::*;
use crate::vendors::text::parsing::{Flaw, Parsed, items, required, sign, spaced};
use crate::vendors::text::tokens::{directive, integer, name};

/// Types with their sizes in bytes. A predicate has no place in memory, and a reference is opaque.
#[rustfmt::skip]
const TYPES: &[(&str, Option<u64>)] = &[
    ("b32", Some(4)), ("b64", Some(8)), ("u64", Some(8)), ("u32", Some(4)), ("f32", Some(4)), ("pred", None),
    ("b8", Some(1)), ("b16", Some(2)), ("b128", Some(16)), ("u8", Some(1)), ("u16", Some(2)), ("s8", Some(1)),
    ("s16", Some(2)), ("s32", Some(4)), ("s64", Some(8)), ("f16", Some(2)), ("f16x2", Some(4)), ("bf16", Some(2)),
    ("bf16x2", Some(4)), ("tf32", Some(4)), ("f64", Some(8)), ("texref", None), ("samplerref", None), ("surfref", None),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Register,
    Parameter,
    Shared,
    Global,
    Constant,
    /// Local, texture or special.
    Other,
}

impl Space {
    pub fn named(directive: &[u8]) -> Option<Self> {
        match directive {
            b"reg" => Some(Self::Register),
            b"param" => Some(Self::Parameter),
            b"shared" => Some(Self::Shared),
            b"global" => Some(Self::Global),
            b"const" => Some(Self::Constant),
            b"local" | b"tex" | b"sreg" => Some(Self::Other),
            _ => None,
        }
    }
}

/// A statement that declares variables.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub is_extern: bool,
    pub space: Option<Space>,
    /// From its first qualifier to its semicolon.
    text: &'a [u8],
}

#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub qualifiers: Qualifiers<'a>,
    pub name: &'a [u8],
    /// `Some(9)` for `%r<9>`.
    pub count: Option<u64>,
    pub shape: Shape,
}

/// What stands before the name.
#[derive(Clone, Copy, Default)]
pub struct Qualifiers<'a> {
    pub space: Option<Space>,
    scalar: Option<&'static (&'static str, Option<u64>)>,
    lanes: Option<u8>,
    is_pointer: bool,
    align: u64,
    pub unknown: Option<&'a [u8]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Scalar,
    Array(u64),
    /// `[]`, or a size that is not a plain number.
    Unsized,
}

/// The state space comes first, unless an `.align` or an `.attribute` does.
pub fn declaration(input: &[u8], is_extern: bool) -> Parsed<'_, Declaration<'_>> {
    let (rest, text) = recognize(past(b';')).parse(input)?;
    let space = Space::named(directive(text)?.1).or_else(|| qualifiers(text).ok()?.1.space);
    Ok((rest, Declaration { is_extern, space, text }))
}

impl<'a> Declaration<'a> {
    pub fn variables(self) -> impl Iterator<Item = Result<Variable<'a>, Flaw<'a>>> {
        let mut shared = None;
        let next = move |input| {
            let (rest, found) = shared.map_or_else(|| variable(input), |qualifiers| declarator(input, qualifiers))?;
            shared = Some(found.qualifiers);
            opt(sign(b',')).map(|comma| (found, comma.is_some())).parse(rest)
        };
        items(Some(self.text), next)
    }
}

pub fn variable(input: &[u8]) -> Parsed<'_, Variable<'_>> {
    let (rest, qualifiers) = qualifiers(input)?;
    declarator(rest, qualifiers)
}

fn qualifiers(mut input: &[u8]) -> Parsed<'_, Qualifiers<'_>> {
    let mut found = Qualifiers::default();
    while let Ok((rest, word)) = spaced(directive).parse(input) {
        input = rest;
        match word {
            b"align" => {
                let align;
                (input, align) = opt(spaced(integer)).parse(rest)?;
                // After the type, ptxas takes an alignment as the pointee's, even without `.ptr`. It moves nothing.
                found.align = align.filter(|_| !found.is_pointer && found.scalar.is_none()).unwrap_or(found.align);
            }
            b"ptr" => found.is_pointer = true,
            b"v2" | b"v4" | b"v8" => found.lanes = Some(word[1] - b'0'),
            _ if found.is_pointer && Space::named(word).is_some() => {}
            _ if let (None, Some(space)) = (found.space, Space::named(word)) => found.space = Some(space),
            _ if let Some(scalar) = TYPES.iter().find(|(name, _)| name.as_bytes() == word) => {
                found.scalar = Some(scalar)
            }
            _ => {
                found.unknown = Some(word);
                (input, _) = (opt(spaced(integer)), opt((sign(b'('), rest_of_parentheses))).parse(rest)?;
            }
        }
    }
    Ok((input, found))
}

fn declarator<'a>(input: &'a [u8], qualifiers: Qualifiers<'a>) -> Parsed<'a, Variable<'a>> {
    let count = delimited(
        sign(b'<'),
        required(integer, "a count is not a number"),
        required(sign(b'>'), "a count is not closed"),
    );
    let expression = required(past(b']'), "the size of an array is not closed").map(|()| None);
    let dimension = preceded(sign(b'['), cut(terminated(spaced(integer), sign(b']')).map(Some).or(expression)));
    let multiply = |shape, size: Option<u64>| match shape {
        Shape::Scalar => size.map_or(Shape::Unsized, Shape::Array),
        Shape::Array(outer) => size.and_then(|size| size.checked_mul(outer)).map_or(Shape::Unsized, Shape::Array),
        Shape::Unsized => Shape::Unsized,
    };
    let parts =
        (required(name, "a declaration has no name"), opt(count), fold_many0(dimension, || Shape::Scalar, multiply));
    parts.map(|(name, count, shape)| Variable { qualifiers, name, count, shape }).parse(input)
}

impl Variable<'_> {
    pub fn is_opaque(&self) -> bool {
        self.qualifiers.scalar.is_some_and(|(name, _)| name.ends_with("ref"))
    }

    fn element_size(&self) -> Option<u64> {
        let Qualifiers { scalar, lanes, unknown, .. } = self.qualifiers;
        Some(scalar.filter(|_| unknown.is_none())?.1? * u64::from(lanes.unwrap_or(1)))
    }

    pub fn alignment(&self) -> Option<u64> {
        Some(self.element_size()?.max(self.qualifiers.align))
    }

    pub fn size(&self) -> Option<u64> {
        let elements = match self.shape {
            Shape::Scalar => 1,
            Shape::Array(elements) => elements,
            Shape::Unsized => return None,
        };
        self.element_size()?.checked_mul(elements)?.checked_mul(self.count.unwrap_or(1))
    }

    /// `u64`, `v4.f32`.
    pub fn element_type(&self) -> Option<Cow<'static, str>> {
        let &(scalar, _) = self.qualifiers.scalar?;
        Some(self.qualifiers.lanes.map_or(scalar.into(), |lanes| format!("v{lanes}.{scalar}").into()))
    }

    /// `u64`, `b8[16]`.
    pub fn type_name(&self) -> Option<Cow<'static, str>> {
        let element = self.element_type()?;
        Some(match self.shape {
            Shape::Scalar => element,
            Shape::Array(elements) => format!("{element}[{elements}]").into(),
            Shape::Unsized => format!("{element}[]").into(),
        })
    }
}
