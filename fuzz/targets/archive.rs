//! The member lists of zip, ar and tar files.
#![no_main]

use fatlens_core::frontend::Format;
use fatlens_fuzz::check_file;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let mut bytes = bytes.to_vec();
    bytes.chunks_exact_mut(512).filter(|block| block[257..].starts_with(b"ustar")).for_each(mend_checksum);
    check_file(&bytes, &[Format::Zip, Format::Ar, Format::Tar])
});

/// Or else every change to a tar header would end at its checksum.
fn mend_checksum(header: &mut [u8]) {
    header[148..156].fill(b' ');
    let sum: u32 = header.iter().copied().map(u32::from).sum();
    header[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
}
