//! A HIP offload bundle, plain or compressed.

pub const MAGIC: &str = "__CLANG_OFFLOAD_BUNDLE__";
pub const GFX900: &str = "hipv4-amdgcn-amd-amdhsa--gfx900";

pub struct Entry {
    id: String,
    payload: Vec<u8>,
}

#[derive(Clone, Copy)]
pub enum Version {
    One,
    Two,
}

impl Entry {
    pub fn new(id: &str, payload: impl Into<Vec<u8>>) -> Self {
        Self { id: id.into(), payload: payload.into() }
    }

    pub fn host() -> Self {
        Self::new("host-x86_64-unknown-linux-gnu-", [])
    }
}

impl Version {
    pub fn header_bytes(self) -> usize {
        match self {
            Self::One => 20,
            Self::Two => 24,
        }
    }
}

pub fn bundle(entries: &[Entry]) -> Vec<u8> {
    let mut table = bytes![MAGIC, entries.len() as u64];
    let mut offset = table.len() + entries.iter().map(|entry| 24 + entry.id.len()).sum::<usize>();
    for Entry { id, payload } in entries {
        table.extend(bytes![offset as u64, payload.len() as u64, id.len() as u64, *id]);
        offset += payload.len();
    }
    table.into_iter().chain(entries.iter().flat_map(|entry| entry.payload.clone())).collect()
}

/// The zlib stream has stored blocks, so the bundle's bytes can be seen in it.
pub fn compressed(version: Version, bundle: &[u8]) -> Vec<u8> {
    let stream = miniz_oxide::deflate::compress_to_vec_zlib(bundle, 0);
    let start = match version {
        Version::One => bytes!["CCOB", 1u16, 0u16],
        Version::Two => bytes!["CCOB", 2u16, 0u16, (version.header_bytes() + stream.len()) as u32],
    };
    bytes![start, bundle.len() as u32, md5::compute(bundle)[..8].to_vec(), stream]
}
