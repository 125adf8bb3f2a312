//! ROCm's kpack archives.
#![no_main]

use fatlens_core::frontend::Format;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus { fatlens_fuzz::check_file(bytes, &[Format::Kpack]) });
