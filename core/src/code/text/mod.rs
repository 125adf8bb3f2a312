//! A listing of PTX or AMDGPU assembly. Its lines are those of the text, and a line is lexed when it is asked for.

mod amdgpu;
mod inlining;
mod parts;
mod ptx;

use core::cell::OnceCell;
use core::ops::Range;

use fatlens_isa::InstructionSet;
use nom::{Offset, Parser};

pub use self::parts::columns;
use super::lines::Lines;
use super::pieces::{Piece, Sense};
use super::{Form, Function, Listing, by_name, index_of};
use crate::base::prelude::*;
use crate::report::Name;
use crate::report::rows::lossless_text;
use crate::vendors::text::lines::{long_comments, next_line};
use crate::vendors::text::tokens::{Token, TokenKind, rest_of_line, token, tokens};
use crate::vendors::text::{Dialect, Outline, OutlinedFunction};
use crate::vendors::{amd, nvidia};

pub struct Text {
    pub dialect: Dialect,
    long_comments: Vec<Range<usize>>,
}

impl Text {
    /// A section may quote another language, so what looks like a comment there ends with the section.
    fn new(bytes: &[u8], dialect: Dialect, sections: &[Range<usize>]) -> Self {
        let (mut found, mut start) = (Vec::new(), 0);
        for end in sections.iter().map(|section| section.end).chain([bytes.len()]) {
            found.extend(long_comments(&bytes[start..end], dialect).map(|at| start + at.start..start + at.end));
            start = end;
        }
        Self { dialect, long_comments: found }
    }

    pub fn word_at<'a>(&self, bytes: &'a [u8], offset: usize) -> Option<&'a str> {
        token(&bytes[offset..], self.dialect).ok().map(|(_, token)| token.word())
    }

    /// The tokens of the line at `extent`, without its end.
    fn tokens<'a>(&self, bytes: &'a [u8], extent: Range<usize>) -> impl Iterator<Item = Token<'a>> + use<'a> {
        let line = rest_of_line.parse(&bytes[extent.clone()]).map_or(&[][..], |(_, line)| line);
        let open = index_of(&self.long_comments, extent.start, |comment| comment).map(|at| &self.long_comments[at]);
        let (comment, rest) = line.split_at(open.map_or(0, |comment| (comment.end - extent.start).min(line.len())));
        let comment = (!comment.is_empty()).then_some(Token { kind: TokenKind::Comment, bytes: comment });
        comment.into_iter().chain(tokens(rest, self.dialect))
    }
}

pub fn open(bytes: &[u8], dialect: Dialect) -> (Box<dyn InstructionSet>, Outline<'_>) {
    match dialect {
        Dialect::Ptx => (Box::new(ptx::Ptx), nvidia::ptx::outline(bytes)),
        Dialect::Amdgpu => (Box::new(amdgpu::Assembly), amd::assembly::outline(bytes)),
    }
}

impl Listing {
    /// Text past 4 GiB is left out.
    pub fn new(mut bytes: Vec<u8>, dialect: Dialect) -> Self {
        bytes.truncate(u32::MAX as usize);
        let (set, outline) = open(&bytes, dialect);
        let starts = core::iter::successors(Some(0), |&start| Some(next_line(&bytes, start)));
        let starts = starts.take_while(|&start| start < bytes.len()).map(|start| start as u32);
        let lines = Lines::new(starts.collect(), bytes.len());
        let function = |OutlinedFunction { name, is_kernel, extent }| Function {
            name: Name::from_bytes(name),
            is_kernel,
            address: extent.start as u64,
            lines: lines.of_extent(&extent),
            extent,
            body: OnceCell::new(),
        };
        let functions: Vec<Function> = outline.functions.into_iter().map(function).collect();
        Self {
            set,
            form: Form::Text(Text::new(&bytes, dialect, &outline.sections)),
            function_names: by_name(&functions),
            functions,
            sections: outline.sections.iter().map(|extent| lines.of_extent(extent)).collect(),
            notes: Vec::new(),
            searchable: OnceCell::new(),
            debug: Default::default(),
            files: outline.files,
            lines,
            bytes,
        }
    }

    pub(super) fn text_line(&self, text: &Text, line: usize, most_bytes: usize) -> (Vec<Piece<'_>>, bool) {
        let (extent, mut pieces) = (self.lines.extent(line), Vec::with_capacity(16));
        // The tokens of a line mostly share one instruction, so it is looked up only when the last one has ended.
        let mut current = None;
        for token in text.tokens(&self.bytes, extent.clone()) {
            let offset = self.bytes.offset(token.bytes);
            if offset - extent.start >= most_bytes {
                return (pieces, true);
            }
            let function = self.function_of_offset(offset);
            let body = function.and_then(|function| self.body(function));
            let mut add = |bytes, sense| {
                pieces.push(Piece { text: lossless_text(bytes).0, kind: token.kind, function, sense });
            };
            current = current.filter(|(_, within, _): &(_, Range<usize>, _)| within.contains(&offset)).or_else(|| {
                let (body, index) = body.zip(body?.at_offset(offset))?;
                Some((index, body.place(index).extent.clone(), body.instruction(index)))
            });
            match &current {
                Some((index, within, instruction)) => {
                    let parts = parts::of_token(instruction, token, offset - within.start, text.dialect);
                    parts.for_each(|(part, bytes)| add(bytes, Sense::Instruction(*index, part)));
                }
                None => {
                    let named = body.and_then(|body| body.names.get(&offset));
                    add(token.bytes, named.map_or(Sense::None, |&named| Sense::Named(named)));
                }
            }
        }
        (pieces, false)
    }
}
