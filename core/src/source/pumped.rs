//! xz, bzip2 and LZ4 streams, whose decoders are given their input a piece at a time.

use compcol::{Error, Status, bzip2, lz4, xz};

use super::Space;
use super::codec::Codec;
use super::stream::Decoder;
use crate::base::fault::{Fault, malformed, unsupported};
use crate::base::location::Span;
use crate::base::prelude::*;

const INPUT_STEP: u64 = 64 << 10;
const OUTPUT_STEP: usize = 256 << 10;
/// `xz -9` takes 64 MiB.
const LARGEST_DICTIONARY: u64 = 1 << 30;

pub struct Pumped<'a> {
    stored: Space<'a>,
    codec: Codec,
    decoder: Box<dyn compcol::Decoder>,
    position: u64,
    has_ended: bool,
    is_cut_short: bool,
    input: Vec<u8>,
}

impl<'a> Pumped<'a> {
    pub fn new(stored: Space<'a>, codec: Codec) -> Self {
        let decoder: Box<dyn compcol::Decoder> = match codec {
            Codec::XzStream => {
                Box::new(xz::Decoder::with_config(xz::DecoderConfig::with_max_dict_size(LARGEST_DICTIONARY)))
            }
            Codec::Bzip2Stream => Box::new(bzip2::Decoder::new()),
            _ => Box::new(lz4::frame::Decoder::new()),
        };
        Self { stored, codec, decoder, position: 0, has_ended: false, is_cut_short: false, input: Vec::new() }
    }

    fn fault(&mut self, error: Error) -> Fault {
        self.is_cut_short = matches!(error, Error::UnexpectedEnd);
        let (name, at) = (self.codec.compression(), self.position);
        match error {
            Error::UnexpectedEnd => malformed!(at = at, "the {name} stream is cut short {at}"),
            Error::Unsupported => unsupported!(
                at = at,
                "the {name} stream {at} needs a filter that fatlens lacks, or a dictionary past the limit of 1 GiB"
            ),
            error => malformed!(at = at, "the {name} stream is damaged after the byte {at}: {error}"),
        }
    }
}

impl Decoder for Pumped<'_> {
    fn decode_more(&mut self, output: &mut Vec<u8>) -> Result<bool, Fault> {
        if self.has_ended {
            return match self.stored.skip_zeros(self.position)? {
                rest if rest < self.stored.size() && !self.stored.read_up_to(Span::new(rest, 1))?.is_empty() => {
                    Err(malformed!(at = rest, "the bytes {at} are no part of the {} stream", self.codec.compression()))
                }
                _ => Ok(false),
            };
        }
        let (input, start) = (self.stored.view(Span::new(self.position, INPUT_STEP), &mut self.input)?, output.len());
        output.resize(start + OUTPUT_STEP, 0);
        let step = match input {
            [] => self.decoder.finish(&mut output[start..]),
            _ => self.decoder.decode(input, &mut output[start..]),
        };
        output.truncate(start + step.as_ref().map_or(0, |(progress, _)| progress.written));
        let (progress, status) = step.map_err(|error| self.fault(error))?;
        self.position += progress.consumed as u64;
        self.has_ended = status == Status::StreamEnd;
        match progress.consumed + progress.written {
            0 if !self.has_ended => Err(self.fault(Error::UnexpectedEnd)),
            _ => Ok(true),
        }
    }

    fn seek(&mut self, target: u64, current: Span) -> Option<u64> {
        (target < current.offset).then(|| {
            *self = Self::new(self.stored, self.codec);
            0
        })
    }

    fn whole_end(&self) -> Option<u64> {
        self.has_ended.then_some(self.position).or(self.is_cut_short.then(|| self.stored.size()))
    }
}
