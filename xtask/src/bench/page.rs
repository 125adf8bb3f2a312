//! The page in headless Chromium, which `tests/bench/time_page` drives.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use xshell::cmd;

use super::command::RESOURCE_USAGE;
use super::measure::{self, Cost, median};
use super::table::{Figure, MEGABYTE, Peer, Row, Target};
use super::{Bench, CUBLAS, CUBLASLT, Library, ROCSPARSE};
use crate::{corpus, inline, setup};

const LONGEST_ANSWER: Figure = Figure::Time(Duration::from_millis(100));
const LONGEST_TASK: Figure = Figure::Time(Duration::from_millis(50));

/// One visit. Times are in milliseconds, and zero for a step that was not asked for.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Visit {
    start_up: f64,
    first_rows: f64,
    done: f64,
    wasm_bytes: u64,
    /// Browsers report only tasks of 50 ms or more, so zero means that there was none.
    longest_task: f64,
    #[serde(default)]
    table: TableTimes,
    #[serde(default)]
    code: CodeTimes,
    #[serde(default)]
    search: f64,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct TableTimes {
    kernels: u64,
    sort_by_number: f64,
    sort_by_name: f64,
    filter: f64,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CodeTimes {
    first_screen: f64,
    slowest_scroll: f64,
}

/// A file, and all that has been measured on it.
struct Subject {
    title: &'static str,
    file: PathBuf,
    /// What to do once it is read, as arguments of `time-page`.
    steps: Vec<String>,
    peer: Vec<PathBuf>,
    visits: Vec<Visit>,
    peer_costs: Vec<Cost>,
}

impl Subject {
    fn new(title: &'static str, file: PathBuf, peer: Vec<PathBuf>) -> Self {
        Self { title, file, steps: Vec::new(), peer, visits: Vec::new(), peer_costs: Vec::new() }
    }

    fn library(bench: &Bench<'_>, library: Library) -> Result<Self> {
        let peer = vec![corpus::cuobjdump(bench.shell)?.current, "-all".into(), "-res-usage".into()];
        Ok(Self::new(library.title, bench.path(library)?, peer))
    }

    fn time(&self, milliseconds: impl Fn(&Visit) -> f64) -> Duration {
        median(self.visits.iter().map(|visit| Duration::from_secs_f64(milliseconds(visit) / 1000.0)))
    }

    fn done(&self) -> Duration {
        self.time(|visit| visit.done)
    }

    fn wasm_memory(&self, target: Target) -> Row {
        let bytes = median(self.visits.iter().map(|visit| visit.wasm_bytes));
        Row::new("… all wasm memories", Figure::Bytes(bytes), target)
    }

    fn longest_task(&self) -> Row {
        let time = self.time(|visit| visit.longest_task);
        Row::new("… longest UI task (0 if none reaches 50 ms)", time, Target::Under(LONGEST_TASK))
    }
}

pub fn libraries(bench: &Bench<'_>, page: &Path) -> Result<Vec<Row>> {
    let [mut cublas, mut cublaslt] = library_subjects(bench)?;
    take_turns(bench, page, &mut [&mut cublas, &mut cublaslt])?;
    Ok(library_rows(&cublas, &cublaslt))
}

pub fn libraries_and_wheel(bench: &Bench<'_>, page: &Path) -> Result<Vec<Row>> {
    let [mut cublas, mut cublaslt] = library_subjects(bench)?;
    let file = measure::cached(bench.fetch(CUBLAS)?.archive)?;
    let mut wheel = Subject::new("the cuBLAS wheel", file, vec!["unzip".into(), "-t".into()]);
    wheel.steps.push("table".into());
    take_turns(bench, page, &mut [&mut cublas, &mut cublaslt, &mut wheel])?;

    let parts = Cost::median(&wheel.peer_costs).time + cublas.done() + cublaslt.done();
    let target = Target::AtMostTimes(1.5, Peer::new("`unzip -t` and the page on its libraries", parts));
    let kernels = median(wheel.visits.iter().map(|visit| visit.table.kernels));
    let answer = |work: &str, time| Row::new(format!("… {work}"), time, Target::Under(LONGEST_ANSWER));
    let mut rows = library_rows(&cublas, &cublaslt);
    rows.extend([
        Row::new(format!("Page on {}, drop to `done`", wheel.title), wheel.done(), target),
        wheel.wasm_memory(Target::Under(Figure::Bytes(1000 * MEGABYTE))),
        answer(&format!("sort {kernels} kernels by registers"), wheel.time(|visit| visit.table.sort_by_number)),
        answer("sort them by name", wheel.time(|visit| visit.table.sort_by_name)),
        answer("filter them by name", wheel.time(|visit| visit.table.filter)),
        wheel.longest_task(),
    ]);
    Ok(rows)
}

pub fn machine_code(bench: &Bench<'_>, page: &Path) -> Result<Vec<Row>> {
    let (shell, fatlens, file) = (bench.shell, &bench.fatlens, bench.path(ROCSPARSE)?);
    let largest = cmd!(shell, "{fatlens} kernels {file} --sort -code_bytes --limit 1 --json").read()?;
    let kernel = &serde_json::from_str::<serde_json::Value>(&largest)?["rows"][0];
    let (id, object) = kernel["id"].as_str().zip(kernel["object_id"].as_str()).context("rocSPARSE has no kernel")?;
    let instructions = cmd!(shell, "{fatlens} disasm {file} --id {id} --csv").read()?.lines().skip(1).count();
    let mut rocsparse = Subject::new(ROCSPARSE.title, file.clone(), vec!["true".into()]);
    rocsparse.steps = vec!["code".into(), format!("{object}&offset={}", kernel["location"]["offset"])];
    take_turns(bench, page, &mut [&mut rocsparse])?;
    let work = format!("Page, first screen of a kernel of {instructions} AMD instructions");
    let target = Target::Under(Figure::Time(Duration::from_millis(200)));
    Ok(vec![Row::new(work, rocsparse.time(|visit| visit.code.first_screen), target)])
}

pub fn search(bench: &Bench<'_>, page: &Path, file: PathBuf, [regex, target]: [&str; 2]) -> Result<Duration> {
    let mut subject = Subject::new("the search", file, vec!["true".into()]);
    subject.steps = ["grep", regex, target].map(String::from).into();
    take_turns(bench, page, &mut [&mut subject])?;
    Ok(subject.time(|visit| visit.search))
}

pub fn download(page: &Path) -> Result<Vec<Row>> {
    let gzipped = Figure::Bytes(inline::gzip(&fs::read(page)?)?.len() as u64);
    Ok(vec![Row::new("`index.html`, gzipped", gzipped, Target::Under(Figure::Bytes(2 * MEGABYTE)))])
}

fn library_subjects(bench: &Bench<'_>) -> Result<[Subject; 2]> {
    let mut cublaslt = Subject::library(bench, CUBLASLT)?;
    let (fatlens, file) = (&bench.fatlens, &cublaslt.file);
    let modules = cmd!(bench.shell, "{fatlens} objects {file} --analysis inventory --kind ptx --sort -decoded_size");
    let largest = modules.args(["--limit", "1", "--fields", "id", "--csv"]).read()?;
    cublaslt.steps = vec!["code".into(), largest.lines().nth(1).context("cuBLASLt has no PTX")?.into()];
    Ok([Subject::library(bench, CUBLAS)?, cublaslt])
}

fn take_turns(bench: &Bench<'_>, page: &Path, subjects: &mut [&mut Subject]) -> Result<()> {
    let shell = bench.shell;
    let (browser, time_page) = (setup::browser(shell)?, bench.test_program("time-page")?);
    for _ in 0..bench.runs.get() {
        for Subject { file, steps, peer, visits, peer_costs, .. } in subjects.iter_mut().map(|subject| &mut **subject) {
            let visit = shell.cmd(&time_page).arg(page).arg(&file).args(&*steps).env("FATLENS_CHROMIUM", &browser);
            visits.push(serde_json::from_str(&visit.read()?)?);
            peer_costs.push(Cost::of(shell.cmd(&peer[0]).args(&peer[1..]).arg(&file))?);
        }
    }
    Ok(())
}

fn library_rows(cublas: &Subject, cublaslt: &Subject) -> Vec<Row> {
    let reading = |subject: &Subject| {
        let native = Peer::new(RESOURCE_USAGE, Cost::median(&subject.peer_costs).time);
        let first_rows = Target::AtMostTimes(1.0 / 3.0, Peer::new("its own time to `done`", subject.done()));
        [
            Row::new(
                format!("Page on {}, drop to `done`", subject.title),
                subject.done(),
                Target::AtMostTimes(1.25, native),
            ),
            Row::new("… to the first kernels on screen", subject.time(|visit| visit.first_rows), first_rows),
            subject.wasm_memory(Target::None),
            subject.longest_task(),
        ]
    };
    let code = [
        Row::new("… first screen of its largest module", cublaslt.time(|visit| visit.code.first_screen), Target::None),
        Row::new("… slowest jump while scrolling that", cublaslt.time(|visit| visit.code.slowest_scroll), Target::None),
    ];
    let start_up = Row::new(
        "Page, start-up",
        cublas.time(|visit| visit.start_up),
        Target::Under(Figure::Time(Duration::from_millis(300))),
    );
    [start_up].into_iter().chain(reading(cublas)).chain(reading(cublaslt)).chain(code).collect()
}
