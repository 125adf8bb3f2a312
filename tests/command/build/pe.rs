//! A 64-bit Windows DLL with one section.

use super::{padded, zeros};

const FILE_ALIGNMENT: usize = 512;

pub struct Pe {
    pub section_name: &'static str,
    pub section: Vec<u8>,
    /// Where the DOS header says that its one relocation is.
    pub dos_relocation_offset: u16,
}

impl Pe {
    pub fn new(section_name: &'static str, section: Vec<u8>) -> Self {
        Self { section_name, section, dos_relocation_offset: 64 }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let dos = bytes!["MZ", 144u16, 3u16, 1u16, 4u16, zeros(14), self.dos_relocation_offset, zeros(34), 128u32];
        let optional = bytes![0x20bu16, zeros(30), 4096u32, FILE_ALIGNMENT as u32, zeros(200)];
        let coff = bytes!["PE\0\0", 0x8664u16, 1u16, zeros(12), optional.len() as u16, 0x2022u16];
        let raw = padded(self.section.clone(), FILE_ALIGNMENT);
        let extent = bytes![self.section.len() as u32, 4096u32, raw.len() as u32, FILE_ALIGNMENT as u32];
        let section = bytes![padded(bytes![self.section_name], 8), extent, zeros(12), 0x4000_0040u32];
        bytes![padded(bytes![padded(dos, 128), coff, optional, section], FILE_ALIGNMENT), raw]
    }
}
