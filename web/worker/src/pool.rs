//! The decoders of one read, as the owner sees them.

use fatlens_core::frontend::{Outcome, Session};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::MessagePort;

use crate::bulk::{pack, unpack};
use crate::handler;

/// One to run and one in hand, so that a decoder does not wait while the owner answers the page.
const JOBS_PER_DECODER: usize = 2;

pub struct Pool(Vec<Decoder>);

struct Decoder {
    port: MessagePort,
    jobs: usize,
}

/// An outcome, with the number of the decoder that sent it.
pub struct Delivery(usize, Outcome);

impl Pool {
    pub fn new(ports: Vec<MessagePort>, deliver: impl Fn(Delivery) + Clone + 'static) -> Self {
        let decoder = |(index, port): (usize, MessagePort)| {
            let deliver = deliver.clone();
            port.set_onmessage(Some(&handler(move |event| deliver(Delivery(index, unpack(event.data()))))));
            Decoder { port, jobs: 0 }
        };
        Self(ports.into_iter().enumerate().map(decoder).collect())
    }

    pub fn receive(&mut self, Delivery(decoder, outcome): Delivery) -> Outcome {
        self.0[decoder].jobs -= usize::from(outcome.is_last());
        outcome
    }

    pub fn hand_out_jobs(&mut self, session: &mut Session) {
        while let Some(decoder) = self.0.iter_mut().min_by_key(|decoder| decoder.jobs)
            && decoder.jobs < JOBS_PER_DECODER
            && let Some(job) = session.next_job()
        {
            decoder.jobs += 1;
            decoder.port.post_message(&pack(&job)).unwrap_throw();
        }
    }
}

/// What is still on its way is not delivered.
impl Drop for Pool {
    fn drop(&mut self) {
        self.0.iter().for_each(|decoder| decoder.port.set_onmessage(None));
    }
}
