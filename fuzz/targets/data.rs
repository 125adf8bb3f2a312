//! Files of no known format, with images, streams or a zip somewhere in them.
#![no_main]

use fatlens_core::frontend::Format;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus { fatlens_fuzz::check_file(bytes, &[Format::Data]) });
