//! AMDGPU assembly, with its YAML metadata.
#![no_main]

use fatlens_core::frontend::Format;
use fatlens_fuzz::{check_file, mutate_text};
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus { check_file(bytes, &[Format::AmdgpuAssembly]) });

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate_text(data, size, max_size, seed) });
