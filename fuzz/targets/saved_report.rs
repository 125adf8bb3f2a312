//! Saved reports, whose figures no parser has checked.
#![no_main]

use fatlens_fuzz::{check_saved_report, mutate_text};
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus { check_saved_report(bytes) });

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate_text(data, size, max_size, seed) });
