//! Decodes NVIDIA's machine code, SASS, from sm_70 on, and prints it as `cuobjdump -sass` does.
//!
//! The encoding is not published. The tables hold what was observed in listings of compiled code, and a word is decoded
//! only if they explain every one of its bits.
#![no_std]

extern crate alloc;

mod decoded;
mod decoder;
mod family;
mod float;
mod form;
mod hole;
#[doc(hidden)]
pub mod meaning;
mod script;
mod set;
mod table;
mod text;
mod value;
mod word;

pub use decoded::{Decoded, Guard, Piece};
pub use decoder::Decoder;
pub use set::{MachineCode, cubin};
pub use value::{File, Value};
pub use word::{Schedule, Word};

/// For the program that writes the tables. No part of the stable interface.
#[doc(hidden)]
pub mod fitting {
    pub use crate::family::{FAMILIES, Family};
    pub use crate::hole::{Bits, Hole};
    pub use crate::word::{GUARD, OPCODE};
}
