//! A 6 GiB library that takes a few kilobytes of disk, with a fatbin at an offset that no 32 bits can hold.
//!
//! It has the same fatbin twice. The holes are the padding of their last images, as scanning them would be slow.

use std::io::{Seek, SeekFrom, Write};

use anyhow::Result;
use object::write::Object;
use object::{Architecture, BinaryFormat, Endianness, SectionKind};
use tempfile::NamedTempFile;

pub const FATBIN: &[u8] = include_bytes!("../../samples/nvidia/features_zstd.fatbin");
pub const FATBIN_OFFSETS: [u64; 2] = [4096, 5 << 30];
const FILE_BYTES: u64 = 6 << 30;

pub fn library() -> Result<NamedTempFile> {
    let mut object = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
    object.add_section(Vec::new(), ".nv_fatbin".into(), SectionKind::ReadOnlyData);
    let mut elf = object.write()?;
    let [near, far] = FATBIN_OFFSETS;
    let section_header = u64_at(&elf, 0x28) as usize + 64;
    put(&mut elf, section_header + 0x18, near);
    put(&mut elf, section_header + 0x20, FILE_BYTES - near);

    let mut file = NamedTempFile::new()?;
    file.as_file().set_len(FILE_BYTES)?;
    for (offset, bytes) in [(0, elf), (near, padded_to(far - near)), (far, padded_to(FILE_BYTES - far))] {
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(&bytes)?;
    }
    Ok(file)
}

/// The fatbin, claiming to be this long.
fn padded_to(length: u64) -> Vec<u8> {
    // A fatbin's header and an entry's both give the size of what follows them here.
    const SIZE: usize = 8;
    const FIRST_ENTRY: usize = 16;
    let next = |&entry: &usize| {
        let header_bytes = u64_at(FATBIN, entry) >> 32;
        Some(entry + (header_bytes + u64_at(FATBIN, entry + SIZE)) as usize).filter(|&next| next < FATBIN.len())
    };
    let last_entry = std::iter::successors(Some(FIRST_ENTRY), next).last().unwrap();
    let mut fatbin = FATBIN.to_vec();
    for field in [SIZE, last_entry + SIZE] {
        put(&mut fatbin, field, u64_at(FATBIN, field) + length - FATBIN.len() as u64);
    }
    fatbin
}

fn u64_at(bytes: &[u8], offset: usize) -> u64 {
    u64::from_le_bytes(*bytes[offset..].first_chunk().unwrap())
}

fn put(bytes: &mut [u8], offset: usize, value: u64) {
    bytes[offset..][..8].copy_from_slice(&value.to_le_bytes());
}
