//! The work that no reader of a file can avoid.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compression {
    None,
    Lz4,
    Zstd,
    /// A zip's member.
    Deflate,
}

#[derive(Serialize, Deserialize)]
pub struct Payload {
    pub file: PathBuf,
    pub offset: u64,
    pub size: u64,
    pub compression: Compression,
    pub decoded_size: usize,
}

pub fn plan(payloads: &[Payload]) -> anyhow::Result<Vec<u8>> {
    postcard::to_allocvec(payloads).map_err(anyhow::Error::msg)
}
