//! Decodes the workers' wasm. LZMA makes it a quarter smaller than gzip, which is all that browsers have.

use lzma_rust2::{Action, LzmaStream};
use wasm_bindgen::prelude::*;

/// Called by `www/start-unpacker.js`.
#[wasm_bindgen]
pub fn unpack(mut packed: &[u8], size: usize) -> Vec<u8> {
    /// A call runs to its end in the browser's first, slow compilation; the next may get the optimised one.
    const STEP: usize = 16 << 10;
    let (mut stream, mut bytes, mut filled) = (LzmaStream::new_mem_limit(u32::MAX, None), vec![0; size], 0);
    while filled < size {
        let step = stream.process(packed, &mut bytes[filled..size.min(filled + STEP)], Action::Finish).ok();
        let step = step
            .filter(|step| step.bytes_consumed + step.bytes_produced > 0)
            .expect_throw("the page's file is damaged");
        (packed, filled) = (&packed[step.bytes_consumed..], filled + step.bytes_produced);
    }
    bytes
}

fn main() {}
