//! One read of some inputs: hands out jobs, takes their outcomes in any order, and owns the report.

use alloc::collections::VecDeque;
use core::ops::ControlFlow;

use super::links::{self, Link};
use super::{Fact, Job, Options, Outcome, Task};
use crate::base::digest::Digest;
use crate::base::error::{Error, ErrorCode, Need};
use crate::base::fault::Fault;
use crate::base::id::{Id, InputId, ObjectId};
use crate::base::kinds::{Format, Inspection, ObjectKind};
use crate::base::limits::Limit;
use crate::base::location::{Location, Span};
use crate::base::prelude::*;
use crate::base::words::file_name;
use crate::report::{Analysis, Artifact, Entry, Object, Report, Store};
use crate::source::codec::Codec;
use crate::source::route::Route;
use crate::source::{Input, Inputs};

#[derive(Default)]
pub struct Session {
    store: Store,
    options: Arc<Options>,
    waiting: VecDeque<Job>,
    running: usize,
    /// The input to hash, until that is under way.
    unhashed: Option<InputId>,
    total_bytes: u64,
    done_bytes: u64,
    decoded_bytes: u64,
    text_bytes: u64,
    /// `None` once they have been applied.
    links: Option<Vec<Link>>,
    /// The saved report among the members. It stands for an input that has nothing else.
    enclosed: Option<Result<Box<Report>, Error>>,
    error: Option<Error>,
}

named_enum! {
    pub enum Phase { Finding, Reading, Hashing, Done }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub phase: Phase,
    pub done_bytes: u64,
    pub total_bytes: u64,
    pub kernels: u64,
}

impl Phase {
    pub fn label(self) -> &'static str {
        match self {
            Self::Finding => "Looking for GPU code",
            Self::Reading => "Reading kernels",
            Self::Hashing => "Computing the digest",
            Self::Done => "Done",
        }
    }
}

impl Progress {
    pub fn percent(&self) -> u8 {
        (u128::from(self.done_bytes) * 100 / u128::from(self.total_bytes.max(1))).min(100) as u8
    }
}

impl Session {
    /// `folder` is the name of the folder that `inputs` came from, if they did. Several inputs, or those of a folder,
    /// are each a member.
    pub fn new(inputs: Vec<Input>, folder: Option<String>, options: Options) -> Self {
        let total_bytes = inputs.iter().map(|input| input.size).sum();
        let name = folder.clone().unwrap_or_else(|| crate::base::words::counted(inputs.len() as u64, "file"));
        let artifact = Artifact { name, file_size: total_bytes, sha256: None };
        let (analysis, selection, limits) = (options.analysis, options.selection.clone(), options.limits);
        let report = Report { artifact, analysis, selection, limits, inputs: inputs.clone(), ..Report::default() };
        let mut session = Self { options: Arc::new(options), total_bytes, links: Some(Vec::new()), ..Self::of(report) };
        match (inputs.as_slice(), folder) {
            ([], _) => session.fail(Error::new(
                ErrorCode::UnsupportedTarget,
                "There is no file here. Choose a binary, a package or a folder that has some.",
            )),
            ([_], None) => session.start_file(InputId(0)),
            ([first, second], None) => session.queue(InputId(0), Task::Pair([first.clone(), second.clone()]), 0),
            _ => session.start_folder(),
        }
        session
    }

    /// One with nothing left to read.
    pub fn of(report: Report) -> Self {
        Self { store: Store::new(report), ..Self::default() }
    }

    /// A second read of the same inputs, to survey their code. Its outcomes go to [`Self::accept_survey`].
    pub fn start_survey(&mut self, options: Options) -> Self {
        if options.survey.search.is_some() {
            self.store.forget_matches();
        }
        let report = self.store.report();
        let folder = (report.format == Some(Format::Folder)).then(String::new);
        Self::new(report.inputs.clone(), folder, Options { limits: report.limits, ..options })
    }

    /// Keeps the findings of `outcome`, and leaves the rest to `survey`, which so holds no second report.
    pub fn accept_survey(&mut self, survey: &mut Self, mut outcome: Outcome) {
        outcome.entries.drain(..).for_each(|entry| self.store.add_findings(entry));
        _ = survey.accept(outcome);
    }

    fn queue(&mut self, input: InputId, task: Task, weight: u64) {
        let route = Route::to_input(&self.store.edit().inputs, input);
        let allowance = self.options.limits.decoded_allowance(self.total_bytes);
        self.waiting.push_back(Job { options: self.options.clone(), route, task, depth: 0, weight, allowance });
    }

    fn start_file(&mut self, input: InputId) {
        let report = self.store.edit();
        let Input { path, size } = report.inputs[input.0].clone();
        let name = file_name(&path).to_owned();
        (report.artifact, report.only_input) = (Artifact { name, file_size: size, sha256: None }, input);
        (self.total_bytes, self.unhashed) = (size, Some(input));
        self.queue(input, Task::File, size);
    }

    fn start_folder(&mut self) {
        if self.options.expected_digest.is_some() {
            return self.fail(Error::bad_option("expected_digest", "several inputs have no one digest"));
        }
        let report = self.store.edit();
        report.format = Some(Format::Folder);
        let mut offset = 0;
        for (index, Input { path, size }) in report.inputs.clone().into_iter().enumerate() {
            let location = Location::new(None, Span::new(offset, size));
            let object = Object::new(ObjectId(Id::under(None, index as u32)), ObjectKind::Member, location);
            let entry = Entry::new(Object { member: Some(path.into()), ..object }, Codec::Plain);
            self.queue(InputId(index), Task::Input(Box::new(entry)), size);
            offset += size;
        }
    }

    /// The next job, if one is ready. More may come while others run.
    pub fn next_job(&mut self) -> Option<Job> {
        let job = self.waiting.pop_front()?;
        self.running += 1;
        Some(job)
    }

    /// Runs every job on this thread.
    pub fn run_here(&mut self, inputs: &dyn Inputs) {
        let mut scratch = super::Scratch::default();
        while let Some(job) = self.next_job() {
            super::run(job, inputs, &mut scratch, &mut |outcome| self.accept(outcome));
        }
    }

    /// Breaks if the read has failed, so that jobs which still run can stop.
    pub fn accept(&mut self, outcome: Outcome) -> ControlFlow<()> {
        self.running = self.running.saturating_sub(usize::from(outcome.is_last));
        if self.error.is_none() {
            self.take_in(outcome);
        }
        if self.error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn take_in(&mut self, outcome: Outcome) {
        self.done_bytes += outcome.progress;
        self.decoded_bytes = self.decoded_bytes.saturating_add(outcome.decoded_bytes);
        self.text_bytes +=
            outcome.entries.iter().flat_map(|entry| &entry.text).map(|text| text.len() as u64).sum::<u64>();
        self.waiting.extend(outcome.jobs);
        outcome.units.into_iter().for_each(|unit| self.store.add_unit(unit));
        outcome.entries.into_iter().for_each(|entry| self.store.add_entry(entry));
        outcome.facts.into_iter().for_each(|fact| self.learn(fact));
        if self.is_complete()
            && let Some(links) = self.links.take().filter(|links| links::are_any(links, self.store.report()))
        {
            links::apply(links, self.store.edit());
        }
        if self.is_done()
            && let Some(enclosed) = self.enclosed.take()
            && !self
                .store
                .report()
                .entries
                .iter()
                .any(|entry| entry.object.kind.is_gpu_image() || entry.object.inspection.is_gap())
        {
            self.learn(enclosed.map_or_else(Fact::Failed, Fact::Saved));
        }
        if let Err(fault) = self.check_totals() {
            let message = format!("This is too large: {}.", fault.message);
            self.fail(
                Error::new(ErrorCode::Capacity, message).with("reason", fault.message).needing(Need::HigherLimit),
            );
        }
        if let Some(most) = self.options.most_text_bytes.filter(|&most| self.text_bytes > most) {
            let reason = format!("its PTX is past the limit of {most}");
            let error = Error::new(ErrorCode::Capacity, format!("The report cannot be kept: {reason}."));
            self.fail(error.with("reason", reason).needing(Need::RoomForText));
        }
    }

    fn learn(&mut self, fact: Fact) {
        match fact {
            Fact::Format(format) => {
                self.store.edit().format = Some(format);
                if self.options.file_digest || self.options.expected_digest.is_some() {
                    self.request_file_digest();
                }
            }
            Fact::Digest(digest) => {
                self.store.set_digest(digest);
                self.compare_digest(Some(digest));
            }
            Fact::Gap(fault) => {
                let report = self.store.edit();
                report.has_file_gap = true;
                report.limitations.push(format!("The file is not read completely: {}.", fault.message));
            }
            Fact::Saved(report) => {
                self.compare_digest(report.artifact.sha256);
                self.store.replace(narrow(*report, &self.options));
                (self.unhashed, self.links) = (None, None);
            }
            Fact::Enclosed(_) if self.enclosed.is_some() => {
                self.enclosed =
                    Some(Err(Error::bad_option("inputs", "it holds several saved reports; open one at a time")));
            }
            Fact::Enclosed(report) => self.enclosed = Some(report),
            Fact::Zip(zip) => _ = self.store.edit().zips.insert(zip.container_id.clone(), zip),
            Fact::Paired(input) => self.start_file(input),
            Fact::Link(link) => self.links.get_or_insert_default().push(link),
            Fact::Unpaired => self.start_folder(),
            Fact::Failed(error) => self.fail(error),
        }
    }

    fn compare_digest(&mut self, actual: Option<Digest>) {
        let Some(expected) = self.options.expected_digest.filter(|expected| Some(*expected) != actual) else { return };
        let actual = actual.map_or_else(|| "unknown".into(), |digest| digest.to_string());
        let message = format!(
            "The file's SHA-256 is {actual}, not the expected {expected}. Check that it is the file you meant."
        );
        self.fail(Error::new(ErrorCode::DigestMismatch, message).with("expected", expected).with("actual", actual));
    }

    /// These totals are the same in whatever order jobs end, so passing one fails the read as a whole.
    fn check_totals(&self) -> Result<(), Fault> {
        let limits = &self.options.limits;
        let allowance = limits.decoded_allowance(self.total_bytes);
        if self.decoded_bytes > allowance {
            return Err(crate::base::fault::capacity!(
                "it decodes to over {allowance} bytes, past the `{}` limit",
                Limit::TotalBytes
            ));
        }
        limits.check(Limit::ReportBytes, self.store.row_bytes, "the memory of its rows so far")?;
        limits.check(Limit::Objects, self.store.object_count, "the count of objects so far")?;
        limits.check(Limit::Kernels, self.store.kernel_count, "the count of kernels so far")
    }

    /// Ends the read. For a front end whose worker died, too.
    pub fn fail(&mut self, error: Error) {
        self.waiting.clear();
        self.error.get_or_insert(error);
    }

    /// Queues the job that computes the file's SHA-256, if there is one file and that has not been done.
    pub fn request_file_digest(&mut self) {
        if let Some(input) = self.unhashed.take() {
            self.queue(input, Task::Digest, 0);
        }
    }

    /// Whether the read has failed, or no job waits or runs.
    pub fn is_done(&self) -> bool {
        self.error.is_some() || (self.waiting.is_empty() && self.running == 0)
    }

    /// Whether all rows are there, and within the limits.
    fn is_complete(&self) -> bool {
        self.is_done() && self.error.is_none() && self.check_totals().is_ok()
    }

    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    pub fn progress(&self) -> Progress {
        let phase = match self.store.object_count {
            _ if self.is_done() => Phase::Done,
            _ if self.done_bytes >= self.total_bytes && self.unhashed.is_none() => Phase::Hashing,
            0 => Phase::Finding,
            _ => Phase::Reading,
        };
        Progress { phase, done_bytes: self.done_bytes, total_bytes: self.total_bytes, kernels: self.store.kernel_count }
    }

    /// Rises whenever the rows of the report change.
    pub fn revision(&self) -> u64 {
        self.store.revision
    }

    /// What has been read so far.
    pub fn report(&mut self) -> &Report {
        self.store.report()
    }

    pub fn finish(self) -> Result<Report, Error> {
        self.error.map_or_else(|| Ok(self.store.into_report()), Err)
    }
}

/// Leaves of a saved report what a read of the binary with `options` would have given.
fn narrow(mut report: Report, options: &Options) -> Report {
    report.analysis = report.analysis.min(options.analysis);
    if options.selection != Default::default() {
        report.selection = options.selection.clone();
    }
    for entry in report.entries.iter_mut().filter(|entry| entry.object.kind.is_gpu_image()) {
        let is_selected = options.selection.admits(&entry.object);
        if !is_selected || (options.analysis == Analysis::Inventory && entry.object.inspection == Inspection::Complete)
        {
            let inspection = if is_selected { Inspection::Inventory } else { Inspection::NotSelected };
            *entry = Entry::new(Object { inspection, limitations: Vec::new(), ..entry.object.clone() }, entry.codec);
        } else if options.analysis == Analysis::Inventory {
            entry.kernels.clear();
        }
    }
    report
}
