//! Decodes AMD GPU machine code and prints it as `llvm-objdump -d` 22 does.
//!
//! ```
//! use fatlens_amdgpu::{Decoder, Wave};
//!
//! let decoder = Decoder::new("gfx90a", Wave::Wave64).unwrap();
//! let mut text = String::new();
//! decoder.decode(&[0x02, 0x07, 0x02, 0x02]).unwrap().write_to(&mut text);
//! assert_eq!(text, "v_add_f32_e32 v1, v2, v3");
//! ```
#![no_std]
#![deny(missing_docs)]

extern crate alloc;

mod constant;
mod decoded;
mod decoder;
mod encoding;
mod field;
mod format;
mod item;
mod lanes;
mod line;
pub mod meaning;
mod operand;
mod packed;
mod register;
mod set;
mod shape;
mod wait;

pub use decoded::{Decoded, Piece};
pub use decoder::{Decoder, Wave};
pub use operand::{Float, Named, Operand, RegisterFile};
pub use set::{CodeObject, MachineCode, Processor, Stack};

/// What the program that writes the tables needs. Not a stable interface.
#[doc(hidden)]
pub mod tables {
    pub use crate::constant::Constants;
    pub use crate::encoding::{Encoding, Generation};
    pub use crate::field::Field;
    pub use crate::format::Format;
    pub use crate::shape::Shape;
}
