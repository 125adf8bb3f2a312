//! Compressed streams. They go by their magic, since a report gives the format of what they hold.
#![no_main]

use fatlens_fuzz::check_any_file;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let (gzip, zstd, skippable, xz, bzip2, lz4) = (b"\x1f\x8b", b"\x28\xb5", b"\x50\x2a", b"\xfd7", b"BZ", b"\x04\x22");
    if ![gzip, zstd, skippable, xz, bzip2, lz4].iter().any(|magic| bytes.starts_with(*magic)) {
        return Corpus::Reject;
    }
    check_any_file(bytes);
    Corpus::Keep
});
