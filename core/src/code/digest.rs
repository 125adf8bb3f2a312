//! A digest of a function's code, which leaves out what changes when code or data only moves.

use core::hash::Hasher;

use fatlens_isa::InstructionSet;
use hashbrown::HashMap;
use twox_hash::XxHash64;

use super::Dialect;
use super::comparable::{Word, lasting_reference, text_words};
use crate::base::prelude::*;
use crate::report::CodeDigest;
use crate::vendors::function::Function;

/// `dialect` is that of `image`, if it is text.
pub fn digest(set: &dyn InstructionSet, dialect: Option<Dialect>, function: &Function, image: &[u8]) -> CodeDigest {
    let (mut hasher, code) = (XxHash64::default(), function.code(image));
    if let Some(dialect) = dialect {
        let (text, mut numbers) = (String::from_utf8_lossy(code.bytes), HashMap::<String, u32>::new());
        for line in text.lines() {
            text_words(line, dialect, function.name.stored(), &mut |word| {
                match word {
                    Word::Plain(text) => hasher.write(text.as_bytes()),
                    Word::Register(name) | Word::Label(name) => {
                        let next = numbers.len() as u32;
                        hasher.write(&numbers.entry_ref(name).or_insert(next).to_le_bytes());
                    }
                }
                hasher.write(b" ");
            });
        }
    } else {
        let mut bytes = Cow::Borrowed(code.bytes);
        set.references(code, &mut |reference| {
            let masked = bytes.to_mut().iter_mut().skip(reference.address.wrapping_sub(code.address) as usize);
            masked.zip(reference.mask.to_le_bytes()).for_each(|(byte, mask)| *byte &= !mask);
            hasher.write(lasting_reference(&reference).as_bytes());
        });
        hasher.write(&bytes);
        hasher.write(function.constants.of(image).unwrap_or_default());
    }
    CodeDigest(hasher.finish().to_be_bytes())
}
