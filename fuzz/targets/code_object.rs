//! AMDGPU code objects, with their MessagePack and descriptors, and Ascend images.
#![no_main]

use fatlens_core::frontend::Format;
use fatlens_fuzz::{EM_AMDGPU, EM_ASCEND, check_file, elf_machine};
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    match elf_machine(bytes) {
        Some(EM_AMDGPU | EM_ASCEND) => check_file(bytes, &[Format::Elf]),
        _ => Corpus::Reject,
    }
});
