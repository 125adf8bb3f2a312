//! Asks a report what the front ends can ask.

use fatlens_core::frontend::query::check::Check;
use fatlens_core::frontend::query::compatibility::Compatibility;
use fatlens_core::frontend::query::detail::{Kernel, Object};
use fatlens_core::frontend::query::diff::Changes;
use fatlens_core::frontend::query::export::Export;
use fatlens_core::frontend::query::hex::Hex;
use fatlens_core::frontend::query::occupancy::OccupancyOf;
use fatlens_core::frontend::query::rows::Rows;
use fatlens_core::frontend::query::size::{Size, SizeLevel};
use fatlens_core::frontend::query::summary::Summary;
use fatlens_core::frontend::query::viewer::{Lines, Modules};
use fatlens_core::frontend::{Collection, Grouping, LaunchChoice, Query, Sort, View};

use crate::file::Opened;

/// How many objects and kernels are looked at one by one, as a user would.
const DETAILS: usize = 16;

/// `file` is compared with itself.
pub fn check_views(file: &mut Opened) {
    assert!(!file.ask(Summary).unwrap().sentence.is_empty());
    for module in file.ask(Modules).unwrap().into_iter().take(2) {
        let view = View { is_aligned: true, ..View::default() };
        _ = file.ask(Lines { module: module.object, view, rows: 0..4 * DETAILS });
    }
    check_tables(file);
    check_details(file);
    check_size(file);
    file.ask(Compatibility { card: "h100".into(), driver: "550".into(), limit: DETAILS }).unwrap();
    file.ask(Check { gpus: vec!["gfx942".into()], ..Check::default() }).unwrap();
    assert_eq!(file.ask(Changes).unwrap().listed_count(), 0, "a file differs from itself");
}

fn check_tables(file: &mut Opened) {
    for collection in [Collection::Targets, Collection::Objects, Collection::Kernels] {
        let sort = vec![Sort { field: "target".into(), descending: true }];
        let query = Query { collection, sort, ..Query::default() };
        let table = file.ask(Rows { query: query.clone(), rows: 0..DETAILS }).unwrap();
        assert_eq!(table.rows.len(), table.total.min(DETAILS));
        file.ask(Export::Csv(query)).unwrap().pieces.take(DETAILS).for_each(drop);
    }
}

fn check_details(file: &mut Opened) {
    let report = file.session().report();
    let objects: Vec<_> = report.entries.iter().take(DETAILS).map(|entry| entry.object.clone()).collect();
    let kernels: Vec<_> = report.kernels().take(DETAILS).map(|kernel| kernel.id()).collect();
    for object in objects {
        assert!(file.ask(Object(object.id.clone())).unwrap().is_some());
        _ = file.ask(Export::Decoded(object.id));
        _ = file.ask(Hex { location: object.location, lines: 0..16 });
    }
    for kernel in kernels {
        assert!(file.ask(Kernel(kernel.clone())).unwrap().is_some());
        file.ask(OccupancyOf { kernel, choice: LaunchChoice::default() }).unwrap();
    }
}

fn check_size(file: &mut Opened) {
    let report = file.session().report();
    let file_size = report.artifact.file_size;
    let drop = Vec::from_iter(report.entries.iter().find_map(|entry| entry.object.target.clone()));
    for by in [Grouping::Target, Grouping::Kind, Grouping::Member] {
        let rows = file.ask(Size { by, ..Size::default() }).unwrap().rows;
        let stored: u128 = rows.iter().filter_map(|row| row.stored_bytes).map(u128::from).sum();
        assert_eq!(stored, file_size.into(), "by {by}");
    }
    for by in [Grouping::Target, Grouping::Kind, Grouping::Member, Grouping::Template, Grouping::Section] {
        _ = file.ask(SizeLevel { member: None, by, zoom: Vec::new(), measure: None });
    }
    _ = file.ask(Size { duplicates: true, ..Size::default() });
    _ = file.ask(Size { drop, ..Size::default() });
}
