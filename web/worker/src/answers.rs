//! Carries the page's requests to the inspector.

use fatlens_core::frontend::{Carrier, Error, Inspector, Portable, Report, Session, SourceUse, dispatch};
use fatlens_worker::envelope::Enclosed;
use fatlens_worker::protocol::Request;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::bulk::{pack, unpack};
use crate::files::Files;

/// An export leaves wasm memory in parts of about this size.
const BLOB_PART_BYTES: usize = 4 << 20;

struct Asking<'a>(&'a mut Inspector<Files>, Enclosed);

impl Carrier for Asking<'_> {
    type Output = Result<Enclosed, Error>;

    // As part of one function with all the others, a browser would stall a core to optimise it.
    #[inline(never)]
    fn carry<Q: Portable>(self) -> Self::Output {
        self.0.ask(self.1.open::<Q>()).map(|answer| Enclosed::of(&answer))
    }
}

/// `received` came with the request, and `attachments` go with the answer.
pub fn answer(
    file: &mut Inspector<Files>,
    request: Request,
    received: &Array,
    attachments: &Array,
) -> Result<Enclosed, Error> {
    match request {
        Request::Question(name, question) => return dispatch(&name, Asking(file, question)).unwrap_throw(),
        Request::Export(export) => {
            let download = file.ask(*export)?;
            attachments.push(&long_blob(download.pieces));
            return Ok(Enclosed::of(&download.name));
        }
        Request::HandOver => _ = attachments.push(&blob(&pack(file.session().report()))),
        Request::CompareWith => {
            let report = receive_report(&received.shift())?;
            file.compare_with(report, Files::new(received));
        }
        Request::SwapSides => file.swap_sides(),
        Request::Sources(paths) => {
            let sources = Files::new(received);
            file.set_sources(SourceUse::Lines, sources.list(paths), sources);
        }
        // They are the owner's business.
        Request::Survey(_) | Request::StopSurvey => {}
    }
    Ok(Enclosed::of(&()))
}

fn receive_report(attached: &JsValue) -> Result<Report, Error> {
    let bytes = Files::new(&Array::of1(attached)).first();
    let bytes = bytes.ok_or_else(|| Error::unreadable("The second file", "its report does not fit in memory"))?;
    // A session makes equal names share their text again.
    Session::of(unpack(bytes.into())).finish()
}

fn long_blob(pieces: impl Iterator<Item = Vec<u8>>) -> Blob {
    let (parts, mut pending, mut pieces) = (Array::new(), Vec::new(), pieces.peekable());
    while let Some(piece) = pieces.next() {
        if pending.is_empty() {
            pending = piece
        } else {
            pending.extend(piece)
        }
        if pending.len() >= BLOB_PART_BYTES || pieces.peek().is_none() {
            parts.push(&blob(&Uint8Array::from(&pending[..])));
            pending.clear();
        }
    }
    Blob::new_with_blob_sequence(&parts).unwrap_throw()
}

fn blob(bytes: &JsValue) -> Blob {
    Blob::new_with_u8_array_sequence(&Array::of1(bytes)).unwrap_throw()
}
