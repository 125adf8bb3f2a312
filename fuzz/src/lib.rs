//! What must hold for any input. Each target chooses the inputs that reach its parsers.

mod file;
mod listing;
mod numbers;
mod views;

pub use file::{check_any_file, check_file, check_saved_report};
pub use listing::check_listing;
pub use numbers::mutate_text;

pub const EM_CUDA: u16 = 190;
pub const EM_AMDGPU: u16 = 224;
pub const EM_ASCEND: u16 = 0x1029;

/// `e_machine`, if these are a little-endian ELF file.
pub fn elf_machine(bytes: &[u8]) -> Option<u16> {
    match *bytes.first_chunk::<20>()? {
        [0x7f, b'E', b'L', b'F', _, 1, .., low, high] => Some(u16::from_le_bytes([low, high])),
        _ => None,
    }
}
