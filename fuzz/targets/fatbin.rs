//! CUDA fatbins, with their LZ4 and zstd payloads and their groups.
#![no_main]

use fatlens_core::frontend::Format;
use fatlens_fuzz::check_file;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus { check_file(bytes, &[Format::CudaFatbin]) });
