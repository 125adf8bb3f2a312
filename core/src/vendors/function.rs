//! A function in an image of any vendor.

use fatlens_isa::Code;

use crate::base::location::Span;
use crate::report::Name;

pub struct Function {
    pub name: Name,
    /// Of its first instruction, as its instruction set counts.
    pub address: u64,
    /// In the image. No two overlap, so that many symbols cannot multiply the work.
    pub span: Span,
    /// The constants that only it reads. They are as much a part of it as its literals.
    pub constants: Span,
}

impl Function {
    /// `image` is the one that it was found in.
    pub fn code<'a>(&self, image: &'a [u8]) -> Code<'a> {
        Code { address: self.address, bytes: self.span.of(image).unwrap_or_default() }
    }
}
