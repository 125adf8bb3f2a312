//! One read: an owner and its decoders, which end when this is dropped.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use fatlens_core::frontend::{Error, Options, Portable, Question};
use fatlens_worker::envelope::{Enclosed, Envelope, seal};
use fatlens_worker::protocol::{Ask, FromOwner, Request, Stage, Status, SurveyStage, Ticket, WorkerKind};
use futures_channel::mpsc::{self, UnboundedReceiver, UnboundedSender};
use futures_channel::oneshot;
use gloo_events::EventListener;
use js_sys::Array;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, ErrorEvent, Event, File, MessageChannel, Worker};
use yew::platform::{spawn_local, time::sleep};

use super::{Chosen, FileAt, Program};

pub struct Workers {
    pub program: Rc<Program>,
    pub chosen: Chosen,
    shared: Rc<Shared>,
    next_ticket: Cell<Ticket>,
    /// All that have been given.
    sources: RefCell<BTreeMap<String, File>>,
    _listeners: Vec<EventListener>,
}

/// The decoders of a survey, which end when this is dropped.
struct Surveyors {
    /// That of its request.
    ticket: Ticket,
    workers: Vec<(Worker, EventListener)>,
}

struct Shared {
    program: Rc<Program>,
    owner: Worker,
    decoders: Vec<Worker>,
    surveyors: RefCell<Option<Surveyors>>,
    waiting: RefCell<BTreeMap<Ticket, oneshot::Sender<Answer>>>,
    statuses: UnboundedSender<Status>,
}

type Answer = Envelope<Result<Enclosed, Error>>;

/// A question whose answer borrows nothing, and so can be made again on this side.
pub trait Askable: Portable + Clone + PartialEq + 'static {
    type Owned: DeserializeOwned;
}

impl<Q: Portable + Clone + PartialEq + 'static> Askable for Q
where
    <Q as Question>::Answer<'static>: DeserializeOwned,
{
    type Owned = Q::Answer<'static>;
}

pub struct Reply<A> {
    pub answer: Result<A, Error>,
    pub blob: Option<Blob>,
}

impl Workers {
    pub fn start(program: &Rc<Program>, chosen: Chosen, options: Options) -> (Self, UnboundedReceiver<Status>) {
        let attachments: Array = chosen.files.iter().collect();
        let assign = move |worker: &Worker, kind: WorkerKind, ports: Array| post(worker, &kind, &attachments, &ports);
        let channels = channels();
        let (statuses, receiver) = mpsc::unbounded();
        let shared = Rc::new(Shared {
            program: program.clone(),
            owner: program.worker(),
            decoders: channels.iter().map(|_| program.worker()).collect(),
            surveyors: RefCell::default(),
            waiting: RefCell::default(),
            statuses,
        });
        let ports = channels.iter().map(MessageChannel::port1).collect();
        assign(&shared.owner, WorkerKind::Owner(options.into(), chosen.names.clone()), ports);
        let decoders = shared.decoders.clone();
        spawn_local(async move {
            // This task goes on to draw the workspace, which takes three times as long beside busy decoders.
            sleep(Duration::ZERO).await;
            for (decoder, channel) in decoders.iter().zip(channels) {
                assign(decoder, WorkerKind::Decoder, Array::of1(&channel.port2()));
            }
        });

        let crashes = shared.all().map(|worker| shared.listen(worker, "error", Shared::crash));
        let _listeners = crashes.chain([shared.listen(&shared.owner, "message", Shared::receive)]).collect();
        let (next_ticket, sources) = Default::default();
        (Self { program: program.clone(), chosen, shared, next_ticket, sources, _listeners }, receiver)
    }

    /// Has the file read again with `options`, on new decoders. Its status tells how far that is.
    pub fn survey(&self, options: Options) {
        let (files, channels): (Array, _) = (self.chosen.files.iter().collect(), channels());
        let start = |channel: &MessageChannel| {
            let worker = self.program.worker();
            post(&worker, &WorkerKind::Decoder, &files, &Array::of1(&channel.port2()));
            let listener = self.shared.listen(&worker, "error", Shared::crash);
            (worker, listener)
        };
        let (workers, ports) =
            (channels.iter().map(start).collect(), channels.iter().map(MessageChannel::port1).collect());
        let ticket = self.send(Request::Survey(options.into()), &Array::new(), &ports);
        self.shared.surveyors.replace(Some(Surveyors { ticket, workers }));
    }

    pub fn stop_survey(&self) {
        self.send(Request::StopSurvey, &Array::new(), &Array::new());
    }

    /// For the code viewer to show.
    pub fn add_sources(&self, files: Vec<FileAt>) {
        let mut sources = self.sources.borrow_mut();
        sources.extend(files.into_iter().map(|FileAt { path, file }| (path, file)));
        self.send(Request::Sources(sources.keys().cloned().collect()), &sources.values().collect(), &Array::new());
    }

    fn send(&self, request: Request, attachments: &Array, ports: &Array) -> Ticket {
        let ticket = self.next_ticket.replace(Ticket(self.next_ticket.get().0.wrapping_add(1)));
        post(&self.shared.owner, &Ask { ticket, request }, attachments, ports);
        ticket
    }

    /// Gives `None` if the workers end first.
    pub fn ask<Q: Askable>(&self, question: Q) -> impl Future<Output = Option<Reply<Q::Owned>>> + use<Q> {
        self.request(Request::Question(Q::NAME.into(), Enclosed::of(&question)), &Array::new())
    }

    pub fn request<A: DeserializeOwned>(
        &self,
        request: Request,
        attachments: &Array,
    ) -> impl Future<Output = Option<Reply<A>>> + use<A> {
        let (sender, receiver) = oneshot::channel();
        self.shared.waiting.borrow_mut().insert(self.send(request, attachments, &Array::new()), sender);
        async move {
            let Envelope { message, attachments } = receiver.await.ok()?;
            Some(Reply { answer: message.map(Enclosed::open), blob: attachments.get(0).dyn_into().ok() })
        }
    }
}

fn channels() -> Vec<MessageChannel> {
    (0..Program::decoders_per_read()).map(|_| MessageChannel::new().unwrap_throw()).collect()
}

fn post(worker: &Worker, message: &impl Serialize, attachments: &Array, ports: &Array) {
    worker.post_message_with_transfer(&seal(message, attachments), ports).unwrap_throw();
}

impl Shared {
    fn listen(self: &Rc<Self>, worker: &Worker, event: &'static str, handle: fn(&Self, &Event)) -> EventListener {
        let shared = self.clone();
        EventListener::new(worker, event, move |event| handle(&shared, event))
    }

    fn all(&self) -> impl Iterator<Item = &Worker> {
        self.decoders.iter().chain([&self.owner])
    }

    fn receive(&self, event: &Event) {
        let Envelope { message, attachments } = Envelope::open(event.unchecked_ref());
        match message {
            FromOwner::Status(status) => {
                // Wasm memory never shrinks, so this is the only way to give the decoders' back.
                let ended =
                    status.survey.as_ref().filter(|survey| !matches!(survey.stage, SurveyStage::Running { .. }));
                self.surveyors.borrow_mut().take_if(|own| ended.is_some_and(|survey| survey.ticket == own.ticket));
                if matches!(status.stage, Stage::Done | Stage::Failed(_)) {
                    self.decoders.iter().for_each(Worker::terminate);
                    self.program.start_spares();
                }
                let _ = self.statuses.unbounded_send(*status);
            }
            FromOwner::Answer(ticket, message) => {
                let asker = self.waiting.borrow_mut().remove(&ticket);
                let _ = asker.map(|asker| asker.send(Envelope { message, attachments }));
            }
        }
    }

    fn crash(&self, event: &Event) {
        self.all().for_each(Worker::terminate);
        self.waiting.take();
        let reason = event.dyn_ref().map_or_else(|| "it could not be started".into(), ErrorEvent::message);
        let _ = self.statuses.unbounded_send(Status { stage: Stage::Crashed(reason), ..Status::default() });
        self.statuses.close_channel();
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.shared.all().for_each(Worker::terminate);
        self.shared.surveyors.take();
    }
}

impl Drop for Surveyors {
    fn drop(&mut self) {
        self.workers.iter().for_each(|(worker, _)| worker.terminate());
    }
}

impl PartialEq for Workers {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
