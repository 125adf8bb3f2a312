//! ELF, PE and COFF hosts: their sections, their imports, and the scan of what lies between.
#![no_main]

use fatlens_core::frontend::Format;
use fatlens_fuzz::{EM_AMDGPU, EM_ASCEND, EM_CUDA, check_file, elf_machine};
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    match elf_machine(bytes) {
        Some(EM_AMDGPU | EM_ASCEND | EM_CUDA) => Corpus::Reject,
        _ => check_file(bytes, &[Format::Elf, Format::Pe, Format::Coff]),
    }
});
