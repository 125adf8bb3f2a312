//! The worker that owns the report: it keeps the decoders busy, and answers the page.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use fatlens_core::frontend::{Inspector, Options, Session};
use fatlens_worker::envelope::{Envelope, seal};
use fatlens_worker::protocol::{
    Ask, FromOwner, Names, Request, Stage, Status, Subject, SurveyStage, SurveyStatus, Ticket,
};
use js_sys::{Array, Date};
use wasm_bindgen::prelude::*;
use web_sys::MessagePort;

use crate::answers::answer;
use crate::files::Files;
use crate::pool::{Delivery, Pool};
use crate::{handler, ports_of, scope};

const STATUS_INTERVAL_MS: f64 = 200.0;
/// Showing new rows means sorting again. Reading gets this many times as long as that last took.
const READING_PER_ANSWERING: f64 = 16.0;

const PREPARING_SLICE_MS: f64 = 10.0;
/// After an answer or the end of a read, the page needs a core to paint it.
const PAINTING_MS: f64 = 50.0;

struct Owner {
    this: Weak<RefCell<Self>>,
    file: Inspector<Files>,
    pool: Pool,
    survey: Option<(Session, Pool)>,
    status: Status,
    next_status_at: f64,
    next_revision_at: f64,
    told_at: f64,
}

pub fn start(files: Files, names: Names, options: Options, ports: Vec<MessagePort>) {
    let owner = Rc::new_cyclic(|this| {
        RefCell::new(Owner {
            this: this.clone(),
            file: Inspector::new(Session::new(files.list(names.paths), names.folder, options), files),
            pool: pool(this, ports, Owner::accept),
            survey: None,
            status: Status::default(),
            next_status_at: 0.0,
            next_revision_at: 0.0,
            told_at: 0.0,
        })
    });
    owner.borrow_mut().advance();
    scope().set_onmessage(Some(&handler(move |event| {
        owner.borrow_mut().answer(Envelope::open(&event), ports_of(&event))
    })));
}

fn pool(owner: &Weak<RefCell<Owner>>, ports: Vec<MessagePort>, accept: fn(&mut Owner, Delivery)) -> Pool {
    let owner = owner.clone();
    Pool::new(ports, move |delivery| accept(&mut owner.upgrade().unwrap_throw().borrow_mut(), delivery))
}

fn kernels_at(stage: &Stage) -> u64 {
    if let Stage::Reading(progress) = stage { progress.kernels } else { 0 }
}

/// Has the file hashed, and works ahead in slices, between which questions are answered.
fn prepare(owner: Rc<RefCell<Owner>>, first: usize) {
    let slice = Closure::once_into_js(move || {
        if Date::now() < owner.borrow().told_at + PAINTING_MS {
            return prepare(owner, first);
        }
        owner.borrow_mut().hand_out_jobs();
        let (end, mut next) = (Date::now() + PREPARING_SLICE_MS, first);
        while owner.borrow_mut().file.prepare(next) {
            next += 1;
            if Date::now() >= end {
                return prepare(owner, next);
            }
        }
    });
    scope().set_timeout_with_callback(slice.unchecked_ref()).unwrap_throw();
}

impl Owner {
    fn accept(&mut self, delivery: Delivery) {
        let was_reading = self.status.stage.is_reading();
        _ = self.file.session().accept(self.pool.receive(delivery));
        self.advance();
        if was_reading && !self.status.stage.is_reading() {
            self.told_at = Date::now();
            prepare(self.this.upgrade().unwrap_throw(), 0);
        }
    }

    fn hand_out_jobs(&mut self) {
        self.pool.hand_out_jobs(self.file.session());
    }

    fn advance(&mut self) {
        let stage = self.next_stage();
        if stage.is_reading() {
            self.hand_out_jobs();
        }
        let now = Date::now();
        // The first kernels are shown at once.
        if kernels_at(&self.status.stage) == 0 && kernels_at(&stage) > 0 {
            (self.next_status_at, self.next_revision_at) = (now, now);
        }
        let is_news = if stage.is_reading() { now >= self.next_status_at } else { stage != self.status.stage };
        if !is_news {
            return;
        }
        if !stage.is_reading() {
            let report = self.file.session().report();
            self.status.subject = Some(Subject {
                name: report.artifact.name.clone(),
                is_saved: report.is_saved(),
                sha256: report.artifact.sha256,
            });
        }
        self.status.stage = stage;
        self.tell(!self.status.stage.is_reading());
    }

    /// Unless the rows `are_final`, the page is told to ask again only now and then.
    fn tell(&mut self, are_final: bool) {
        let now = Date::now();
        if are_final || now >= self.next_revision_at {
            (self.status.revision, self.next_revision_at) = (self.status.revision + 1, now);
        }
        self.next_status_at = now + STATUS_INTERVAL_MS;
        scope().post_message(&seal(&FromOwner::Status(self.status.clone().into()), &Array::new())).unwrap_throw();
    }

    /// The file's digest is left until the rows are all there.
    fn next_stage(&mut self) -> Stage {
        if let Some(error) = self.file.session().error() {
            return Stage::Failed(error.clone());
        }
        if self.status.stage.is_reading() && !self.file.session().is_done() {
            return Stage::Reading(self.file.session().progress());
        }
        self.file.session().request_file_digest();
        if self.file.session().is_done() { Stage::Done } else { Stage::Hashing }
    }

    fn start_survey(&mut self, ticket: Ticket, options: Options, ports: Vec<MessagePort>) {
        // The report holds the matches of one search.
        self.status.surveyed.retain(|done| done.survey.search.is_none() || options.survey.search.is_none());
        let (mut session, mut pool) =
            (self.file.session().start_survey(options.clone()), pool(&self.this, ports, Self::accept_survey));
        pool.hand_out_jobs(&mut session);
        self.survey = Some((session, pool));
        self.status.survey = Some(SurveyStatus { ticket, options, stage: SurveyStage::Running { percent: 0 } });
        self.tell(true);
    }

    fn accept_survey(&mut self, delivery: Delivery) {
        let Some((session, pool)) = &mut self.survey else { return };
        self.file.session().accept_survey(session, pool.receive(delivery));
        pool.hand_out_jobs(session);
        let stage = match session.error() {
            Some(error) => SurveyStage::Failed(error.clone()),
            None if session.is_done() => SurveyStage::Done,
            None if Date::now() < self.next_status_at => return,
            None => SurveyStage::Running { percent: session.progress().percent() },
        };
        self.set_survey_stage(stage);
    }

    fn set_survey_stage(&mut self, stage: SurveyStage) {
        let is_over = !matches!(stage, SurveyStage::Running { .. });
        self.survey.take_if(|_| is_over);
        if let Some(survey) = &mut self.status.survey {
            self.status.surveyed.extend((stage == SurveyStage::Done).then(|| survey.options.clone()));
            survey.stage = stage;
        }
        self.tell(is_over);
    }

    fn answer(&mut self, envelope: Envelope<Ask>, ports: Vec<MessagePort>) {
        let Envelope { message: Ask { ticket, request }, attachments: received } = envelope;
        let brings_files = matches!(request, Request::Sources(_) | Request::CompareWith);
        self.status.is_compared |= matches!(request, Request::CompareWith);
        match &request {
            Request::Survey(options) => self.start_survey(ticket, (**options).clone(), ports),
            Request::StopSurvey if self.survey.is_some() => self.set_survey_stage(SurveyStage::Cancelled),
            _ => {}
        }
        let started = Date::now();
        let attachments = Array::new();
        let answer = answer(&mut self.file, request, &received, &attachments);
        scope().post_message(&seal(&FromOwner::Answer(ticket, answer), &attachments)).unwrap_throw();
        self.told_at = Date::now();
        self.next_revision_at += (self.told_at - started) * READING_PER_ANSWERING;
        if brings_files {
            self.tell(true);
        }
    }
}
