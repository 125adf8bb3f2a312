//! Little-endian fields of a header.

/// Reads fields from a record whose length the caller has checked. Past the end they read as 0, so that no slip
/// here can panic.
pub trait Fields {
    fn array_at<const N: usize>(&self, offset: usize) -> [u8; N];

    fn u8_at(&self, offset: usize) -> u8 {
        u8::from_le_bytes(self.array_at(offset))
    }

    fn u16_at(&self, offset: usize) -> u16 {
        u16::from_le_bytes(self.array_at(offset))
    }

    fn u32_at(&self, offset: usize) -> u32 {
        u32::from_le_bytes(self.array_at(offset))
    }

    fn u64_at(&self, offset: usize) -> u64 {
        u64::from_le_bytes(self.array_at(offset))
    }
}

impl Fields for [u8] {
    fn array_at<const N: usize>(&self, offset: usize) -> [u8; N] {
        self.get(offset..).and_then(<[u8]>::first_chunk).copied().unwrap_or([0; N])
    }
}

/// The C string at the start of `bytes`, or all of them if there is no NUL.
pub fn until_nul(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}
