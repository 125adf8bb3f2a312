//! Seeded damage to every sample: nothing panics, the report holds together, and sound units keep their rows.

use std::io::Write;

use fastrand::Rng;
use fatlens_core::frontend::query::api::Api;
use fatlens_core::frontend::query::check::Check;
use fatlens_core::frontend::query::compatibility::Compatibility;
use fatlens_core::frontend::query::detail::Kernel;
use fatlens_core::frontend::query::diff::{Changes, DiffLines, Pair};
use fatlens_core::frontend::query::disasm::Instructions;
use fatlens_core::frontend::query::export::WholeReport;
use fatlens_core::frontend::query::functions::{Explained, Graphs, Peaks};
use fatlens_core::frontend::query::ops::Ops;
use fatlens_core::frontend::query::size::Size;
use fatlens_core::frontend::query::summary::Summary;
use fatlens_core::frontend::{
    Grouping, Link, Listing, Numbering, OperationFilter, Options, Report, Span, Survey, UnitId, View, Window,
};

use crate::damaged;
use crate::pack::{tar, zstd};
use crate::packages::{gzip, zip};
use crate::support::{Opened, figures, inspector, limitations, read, sample, try_read};

/// More can be asked for with `FATLENS_DAMAGE_ROUNDS`.
fn rounds() -> usize {
    std::env::var("FATLENS_DAMAGE_ROUNDS").map_or(12, |rounds| rounds.parse().unwrap())
}

fn inputs() -> Vec<(String, Vec<u8>)> {
    let mut inputs = damaged::samples();
    let (archive, bundle) = (sample("nvidia/libdemo.a"), sample("amd/ccob3.hipfb"));
    let files: &[(&str, &[u8])] = &[("a/libdemo.a", &archive), ("b.hipfb", &bundle)];
    inputs.extend(
        [("zip", zip(files)), ("tar", tar(files)), ("tar.gz", gzip(&tar(files))), ("tar.zst", zstd(&tar(files)))]
            .map(|(name, bytes)| (name.into(), bytes)),
    );
    inputs
}

/// Asks the report everything that a front end can.
fn examine(report: Report, bytes: &[u8], sound: &[u8]) {
    examine_code(&report, bytes);
    let kernels: Vec<_> = report.kernels().map(|kernel| kernel.id()).collect();
    let target = report.entries.iter().find_map(|entry| entry.object.target.clone());
    let file = &mut inspector(report, bytes);
    let saved = |file: &mut Opened| file.ask(WholeReport { with_ptx_text: true }).unwrap().collect::<String>();
    let json = saved(file);
    let reopened = try_read(json.as_bytes(), Options::for_report()).unwrap_or_else(|error| panic!("{error}"));
    assert!(saved(&mut inspector(reopened, &[])) == json, "saving and opening changes the report");
    assert!(!file.ask(Summary).unwrap().sentence.is_empty());
    file.ask(Compatibility { card: "h100".into(), driver: "550".into(), limit: usize::MAX }).unwrap();
    file.ask(Check { gpus: vec!["gfx942".into()], ..Check::default() }).unwrap();
    kernels.into_iter().for_each(|id| assert!(file.ask(Kernel(id)).unwrap().is_some()));
    file.ask(Api::default()).unwrap();
    file.ask(Instructions { window: Window { offset: 0, limit: Some(1) }, ..Instructions::default() }).unwrap();
    _ = file.ask(Ops::default());
    _ = (
        file.ask(Explained::default()).is_ok(),
        file.ask(Peaks::default()).is_ok(),
        file.ask(Graphs::default()).is_ok(),
    );
    examine_size(file, bytes.len() as u64, target);
    examine_diff(file, bytes, sound);
}

fn examine_size(file: &mut Opened, file_size: u64, target: Option<String>) {
    let ledgers = file.ask(Size { ledger: true, ..Size::default() }).unwrap().ledgers.unwrap();
    assert_eq!(ledgers[0].total_bytes, file_size);
    for ledger in ledgers {
        let end = ledger.rows.iter().try_fold(0, |end, row| (row.offset == end).then(|| end + row.size));
        assert_eq!(end, Some(ledger.total_bytes), "the rows of a ledger leave a gap or overlap");
    }
    for by in [Grouping::Target, Grouping::Kind, Grouping::Member] {
        let rows = file.ask(Size { by, ..Size::default() }).unwrap().rows;
        assert_eq!(rows.iter().filter_map(|row| row.stored_bytes).sum::<u64>(), file_size, "by {by}");
    }
    // These decode again, and may find that they cannot.
    _ = file.ask(Size { by: Grouping::Template, duplicates: true, ..Size::default() });
    _ = file.ask(Size { by: Grouping::Inlined, ..Size::default() });
    _ = file.ask(Size { by: Grouping::Section, drop: Vec::from_iter(target), ..Size::default() });
}

fn examine_diff<'a>(file: &mut Opened<'a>, bytes: &'a [u8], sound: &'a [u8]) {
    file.compare_with(try_read(bytes, Options::default()).unwrap(), vec![bytes]);
    assert_eq!(file.ask(Changes).unwrap().listed_count(), 0, "a file differs from itself");
    file.compare_with(try_read(sound, Options::default()).unwrap(), vec![sound]);
    let changes = file.ask(Changes).unwrap();
    let json: serde_json::Value = serde_json::from_str(&changes.json().collect::<String>()).unwrap();
    assert_eq!(json["total"], json["rows"].as_array().unwrap().len());
    assert!(changes.markdown().starts_with("### "));
    _ = file.ask(DiffLines { pair: Pair::Row(0), numbering: Numbering::Ignored, lines: 0..10 });
}

fn examine_code(report: &Report, bytes: &[u8]) {
    for entry in &report.entries {
        let (Ok(text), Some(dialect)) = (report.decoded(entry, &vec![bytes]), entry.dialect()) else { continue };
        let listing = Listing::new(text, dialect);
        let rows = listing.rows(&listing.first_view(), 0..400);
        for (row, segment) in
            rows.iter().flat_map(|row| row.segments.iter().map(move |segment| (row, segment))).step_by(23)
        {
            if let Some(Link::Register(register)) = segment.link {
                assert!(listing.register_uses(register).lines.contains(&row.line));
                listing.trace(register, row.line);
            }
        }
        listing.functions().for_each(|(function, ..)| _ = listing.operations(function, &OperationFilter::default()));
        assert_eq!(listing.row_count(&View::default()), listing.line_count());
    }
}

#[test]
fn damaged_files_give_a_valid_report_or_an_error() {
    let survey = || Survey { digests: true, uses: true, ..Survey::default() };
    let options = || Options { keep_ptx_text: true, survey: survey(), ..Options::for_report() };
    let mut failures = Vec::new();
    for (name, sound) in inputs() {
        for seed in 0..rounds() as u64 {
            let bytes = damaged::copy(&sound, seed);
            let survives =
                std::panic::catch_unwind(|| try_read(&bytes, options()).map(|report| examine(report, &bytes, &sound)));
            failures.extend(survives.is_err().then(|| format!("{name}, seed {seed}")));
        }
    }
    assert_eq!(failures, [""; 0]);
}

/// A file is read by ranges. The same bytes in a gzip stream are decoded into memory, and read there.
#[test]
fn damaged_files_read_the_same_by_ranges_and_in_memory() {
    let described = |report: Report| {
        let objects = report.entries.iter().map(|entry| &entry.object).filter(|object| !object.kind.is_container());
        let objects =
            objects.map(|object| (object.kind, object.location.span(), object.inspection, object.limitations.clone()));
        (objects.collect::<Vec<_>>(), figures(&report), report.coverage())
    };
    let mut compared = 0;
    for (name, sound) in damaged::samples() {
        for seed in 0..rounds() as u64 / 2 {
            let bytes = damaged::copy(&sound, seed << 8);
            let Ok(ranged) = try_read(&bytes, Options::default()) else { continue };
            let mut stream = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
            stream.write_all(&bytes).unwrap();
            let in_memory = try_read(&stream.finish().unwrap(), Options::default()).unwrap();
            assert_eq!(described(ranged), described(in_memory), "{name}, seed {seed}");
            compared += 1;
        }
    }
    assert!(compared > 200);
}

#[test]
fn a_cut_library_keeps_the_kernels_before_the_cut_and_says_that_it_is_cut() {
    for name in ["nvidia/libdemo.so", "nvidia/libdemo.a", "nvidia/windows.dll", "amd/libtwo.so", "amd/libtwo-zstd.so"] {
        let sound = sample(name);
        let whole = read(&sound);
        let last = &whole.units.last().unwrap().location;
        let member = last.container_id.as_ref().map_or(0, |id| whole.entry(id).unwrap().object.location.offset);
        let cut = read(&sound[..(member + last.offset + last.size / 2) as usize]);
        let before = whole.kernels().take_while(|found| !whole.units.last().unwrap().id.covers(&found.id())).count();
        assert!(before > 0 && figures(&cut).starts_with(&figures(&whole)[..before]), "{name}");
        assert!(
            cut.coverage().is_partial() && limitations(&cut).contains("cut short"),
            "{name}: {}",
            limitations(&cut)
        );
    }
}

#[test]
fn damage_inside_one_unit_leaves_the_others_their_rows() {
    for name in ["nvidia/libdemo.so", "nvidia/windows.dll", "amd/libtwo.so", "amd/libtwo-zstd.so"] {
        let sound = sample(name);
        let report = read(&sound);
        let kernels_in = |report: &Report, span: Span| -> Vec<String> {
            let units: Vec<&UnitId> =
                report.units.iter().filter(|unit| unit.location.offset == span.offset).map(|unit| &unit.id).collect();
            report
                .kernels()
                .filter(|found| units.iter().any(|unit| unit.covers(&found.id())))
                .map(|found| format!("{:?}", found.kernel))
                .collect()
        };
        for (hit, spared) in [(0, 1), (1, 0)]
            .map(|(hit, spared)| (report.units[hit].location.span(), report.units[spared].location.span()))
        {
            for seed in 0..8 * rounds() as u64 {
                let (mut bytes, mut random) = (sound.clone(), Rng::with_seed(seed));
                let at = hit.offset + random.u64(..if seed % 2 == 0 { hit.size } else { 200 });
                bytes[at as usize] = random.u8(..);
                assert!(
                    kernels_in(&read(&bytes), spared) == kernels_in(&report, spared),
                    "{name}, byte {} of its unit",
                    at - hit.offset
                );
            }
        }
    }
}
