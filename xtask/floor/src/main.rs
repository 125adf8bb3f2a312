//! Decodes the payloads of a plan on two threads, with the libraries that fatlens uses, and looks at none.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

use anyhow::{Context, Error, Result, ensure};
use flate2::read::DeflateDecoder;
use xtask_floor::{Compression, Payload};

fn main() -> Result<()> {
    let plan = fs::read(env::args_os().nth(1).context("name a plan")?)?;
    let (payloads, next): (Vec<Payload>, _) = (postcard::from_bytes(&plan).map_err(Error::msg)?, AtomicUsize::new(0));
    let work = || {
        let (mut stored, mut decoded) = (Vec::new(), Vec::new());
        while let Some(payload) = payloads.get(next.fetch_add(1, Ordering::Relaxed)) {
            let length = decode(payload, &mut stored, &mut decoded)?;
            ensure!(length == payload.decoded_size, "the payload at {} has {length} bytes", payload.offset);
        }
        Ok(())
    };
    thread::scope(|scope| {
        let other = scope.spawn(work);
        work().and(other.join().ok().context("a thread panicked")?)
    })
}

fn decode(payload: &Payload, stored: &mut Vec<u8>, decoded: &mut Vec<u8>) -> Result<usize> {
    let mut file = File::open(&payload.file)?;
    file.seek(SeekFrom::Start(payload.offset))?;
    let mut file = file.take(payload.size);
    if let Compression::Deflate = payload.compression {
        let mut inflated = io::BufReader::with_capacity(1 << 20, DeflateDecoder::new(file));
        return Ok(io::copy(&mut inflated, &mut io::sink())? as usize);
    }
    stored.clear();
    file.read_to_end(stored)?;
    decoded.resize(decoded.len().max(payload.decoded_size), 0);
    let output = &mut decoded[..payload.decoded_size];
    match payload.compression {
        Compression::Lz4 => lz4_flex::block::decompress_into(stored, output).map_err(Error::msg),
        Compression::Zstd => {
            let length = zrip::frame::find_frame_compressed_size(stored).map_err(Error::msg)?;
            zrip::decode::decompress_to_slice(&stored[..length], output).map_err(Error::msg)
        }
        Compression::None | Compression::Deflate => Ok(stored.len()),
    }
}
