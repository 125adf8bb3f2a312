//! Runs one job. The result depends on nothing but the job and the inputs' bytes.

use core::ops::ControlFlow;

use sha2::{Digest as _, Sha256};

use super::identify::{Content, UNKNOWN, identify};
use super::running::RunningJob;
use super::scope::Scope;
use super::walk::walk;
use super::{Fact, Job, Outcome, Task};
use crate::base::budget::DecodeBudget;
use crate::base::digest::Digest;
use crate::base::error::{Error, ErrorCode};
use crate::base::fault::{Fault, malformed};
use crate::base::id::InputId;
use crate::base::kinds::{Format, Inspection};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::code::Surveyor;
use crate::report::{Report, saved};
use crate::source::route::Route;
use crate::source::{Input, Inputs, Space};

/// What a thread keeps between jobs: its buffers, as fresh pages cost about what LZ4 does, and its decoders.
#[derive(Default)]
pub struct Scratch {
    pub(super) stored: Vec<u8>,
    pub(super) decoded: Vec<u8>,
    pub(super) surveyor: Surveyor,
}

/// Calls `emit` as results come. The last call is marked as such. Once `emit` breaks, the job ends soon.
pub fn run(job: Job, inputs: &dyn Inputs, scratch: &mut Scratch, emit: &mut dyn FnMut(Outcome) -> ControlFlow<()>) {
    let Job { options, route, task, depth, weight, allowance } = job;
    let decode_budget = DecodeBudget::new(allowance);
    let mut job = RunningJob::new(options, &decode_budget, weight, allowance, emit);
    job.scratch = core::mem::take(scratch);
    let ended = match task {
        Task::File => route
            .follow(inputs, &decode_budget, |space| file(&mut job, Scope::of_job(space, &route, depth, weight)))
            .flatten(),
        Task::Objects(batch) => route.follow(inputs, &decode_budget, |space| {
            let scope = Scope::of_job(space, &route, depth, weight);
            let scope = Scope {
                weight_per_byte: weight as f64
                    / batch.iter().map(|one| one.entry.object.encoded_size as f64).sum::<f64>(),
                ..scope
            };
            batch.into_iter().for_each(|pending| job.read(&scope, pending));
        }),
        Task::Input(mut entry) => {
            let read = |space: Space<'_>| {
                job.member(&Scope::of_job(space, &route, depth, weight), space.whole(), (*entry).clone());
            };
            // One file that cannot be read marks its own row, not the whole folder.
            if let Err(error) = route.follow(inputs, &decode_budget, read) {
                entry
                    .object
                    .mark(malformed!("it cannot be read: {}", error.details.get("reason").unwrap_or(&error.message)));
                job.add_row(*entry);
            }
            Ok(())
        }
        Task::Digest => digest(&route, inputs).map(|digest| job.add_fact(Fact::Digest(digest))),
        Task::Pair(files) => pair(&files, inputs).map(|fact| job.add_fact(fact)),
    };
    if let Err(error) = ended {
        job.add_fact(Fact::Failed(error));
    }
    *scratch = core::mem::take(&mut job.scratch);
    job.finish();
}

fn file(job: &mut RunningJob<'_>, scope: Scope<'_>) -> Result<(), Error> {
    let path = scope.route.as_ref().map(|route| route.input_path.clone()).unwrap_or_default();
    let content = identify(scope.space).map_err(|fault| Error::unreadable(&path, fault.message))?;
    let format = match (content, content.format()) {
        (_, Some(format)) => format,
        (Content::Unreadable(what) | Content::Other(what), _) => return Err(unsupported(&path, what)),
        _ => return open_saved(scope.space, &path).map(|report| job.add_fact(Fact::Saved(Box::new(report)))),
    };
    job.add_fact(Fact::Format(format));
    let summary = walk(job, &scope, content).map_err(|fault| match fault.state {
        Inspection::Capacity => Error::new(ErrorCode::Capacity, format!("{path} is too large: {}.", fault.message))
            .with("reason", fault.message),
        Inspection::Unsupported => unsupported(&path, &fault.message),
        _ => Error::not_as_claimed(&path, format, &fault.message),
    })?;
    if format == Format::Data && summary.is_empty {
        return Err(unsupported(&path, UNKNOWN));
    }
    summary.inner_format.into_iter().for_each(|format| job.add_fact(Fact::Format(format)));
    summary.gaps.into_iter().for_each(|gap| job.add_fact(Fact::Gap(gap)));
    Ok(())
}

fn unsupported(path: &str, what: &str) -> Error {
    let message = format!(
        "{path} is not in a format that fatlens reads: it is {what}. fatlens reads ELF, PE and COFF files, fatbins, \
         cubins, PTX, HIP bundles, AMDGPU code objects and SPIR-V, and archives and packages of them."
    );
    Error::new(ErrorCode::UnsupportedTarget, message).with("path", path).with("reason", what)
}

fn open_saved(space: Space<'_>, path: &str) -> Result<Report, Error> {
    let json = space.read(space.whole(), "the report");
    saved::open(
        &json.map_err(|fault| Error::new(ErrorCode::Capacity, format!("{path} is too large: {}.", fault.message)))?,
    )
}

fn digest(route: &Route, inputs: &dyn Inputs) -> Result<Digest, Error> {
    route
        .follow(inputs, &DecodeBudget::new(0), digest_of)?
        .map_err(|fault| Error::unreadable(&route.input_path, fault.message))
}

pub(super) fn digest_of(space: Space<'_>) -> Result<Digest, Fault> {
    const CHUNK: u64 = 1 << 20;
    let (mut hasher, mut buffer) = (Sha256::new(), Vec::new());
    for chunk in 0..space.size().div_ceil(CHUNK) {
        hasher.update(space.view(Span::new(chunk * CHUNK, CHUNK), &mut buffer)?);
    }
    Ok(Digest(hasher.finalize().into()))
}

/// A saved report beside a binary must be of that binary.
fn pair(files: &[Input; 2], inputs: &dyn Inputs) -> Result<Fact, Error> {
    let route = |index| Route::to_input(files, InputId(index));
    let decode_budget = DecodeBudget::new(u64::MAX);
    let is_report = |input| {
        route(input).follow(inputs, &decode_budget, identify).map(|content| content == Ok(Content::SavedReport))
    };
    let (report, binary) = match (is_report(0)?, is_report(1)?) {
        (true, false) => (0, 1),
        (false, true) => (1, 0),
        (false, false) => return Ok(Fact::Unpaired),
        (true, true) => return Err(Error::bad_option("inputs", "both files are saved reports; open one at a time")),
    };
    let stated =
        route(report).follow(inputs, &decode_budget, |space| open_saved(space, &files[report].path))??.artifact.sha256;
    let actual = digest(&route(binary), inputs)?;
    if stated != Some(actual) {
        return Err(saved::invalid(
            "artifact.sha256",
            format!("it is not the digest of {}, which is {actual}", files[binary].path),
        ));
    }
    Ok(Fact::Paired(InputId(binary)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::discover::{Options, Session};

    #[test]
    fn a_job_stops_once_it_hears_that_the_read_has_failed() {
        let empty_fatbin = [0x50, 0xed, 0x55, 0xba, 1, 0, 16, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        let bytes = empty_fatbin.repeat(10_000);
        let rows_made = |answer: ControlFlow<()>| {
            let input = Input { path: "units".into(), size: bytes.len() as u64 };
            let (job, mut rows) = (Session::new(vec![input], None, Options::default()).next_job().unwrap(), 0);
            run(job, &vec![&bytes[..]], &mut Scratch::default(), &mut |outcome| {
                rows += outcome.entries.len();
                answer
            });
            rows
        };
        assert_eq!(rows_made(ControlFlow::Continue(())), 10_000);
        assert!(rows_made(ControlFlow::Break(())) < 2_000);
    }
}
