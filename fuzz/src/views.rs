//! Asks a report what the page and the command can ask.

use fatlens_core::frontend::{
    Card, Collection, Diff, Grouping, KernelDetail, LaunchChoice, ObjectDetail, Overview, Query, Report, RowOrder,
    Selection, Sides, SizeScope, Sort, Span, WhatIf,
};

/// How many objects and kernels are looked at one by one, as a user would.
const DETAILS: usize = 16;

pub fn check_views(report: &Report, bytes: &[u8]) {
    assert!(!Overview::of(report).sentence.is_empty());
    report.ptx_modules();
    check_tables(report);
    check_details(report, bytes);
    check_size(report, bytes);
    report.compatibility("h100", "550");
    report.explain_verdict(None, &Card::parse("gfx942").unwrap(), None);
    let sides = Sides { before: report, after: report };
    assert_eq!(Diff::new(sides).listed_count(), 0, "a file differs from itself");
}

fn check_tables(report: &Report) {
    for collection in [Collection::Targets, Collection::Objects, Collection::Kernels] {
        let sort = vec![Sort { field: "target".into(), descending: true }];
        let query = Query { collection, sort, limit: Some(DETAILS), ..Query::default() };
        let order = RowOrder::new(report, &query).unwrap();
        let table = order.table(report, &query).unwrap();
        assert_eq!(table.rows.len(), table.total.min(DETAILS));
        order.csv(report, &query).unwrap().for_each(drop);
    }
}

fn check_details(report: &Report, bytes: &[u8]) {
    for entry in report.entries.iter().take(DETAILS) {
        assert!(ObjectDetail::of(report, &entry.object.id).is_some());
        _ = report.decoded(entry, &vec![bytes]);
        let window = report.hex_window(&entry.object.location, Span::new(0, 256));
        _ = window.map(|window| window.payload.fetch(&vec![bytes]).map(|fetched| window.lines(&fetched)));
    }
    for kernel in report.kernels().take(DETAILS) {
        assert!(KernelDetail::of(report, &kernel.id()).is_some());
        kernel.occupancy(LaunchChoice::default());
    }
}

fn check_size(report: &Report, bytes: &[u8]) {
    let (everything, inputs) = (Selection::default(), vec![bytes]);
    let scope = SizeScope::new(report, &everything);
    for grouping in [Grouping::Target, Grouping::Kind, Grouping::Member] {
        let tree = scope.tree(grouping, &inputs).unwrap();
        let stored: u128 = tree.rows().iter().filter_map(|row| row.stored_bytes).map(u128::from).sum();
        assert_eq!(stored, report.artifact.file_size.into(), "by {grouping}");
        tree.view(&[], None);
    }
    for grouping in [Grouping::Template, Grouping::Section] {
        _ = scope.tree(grouping, &inputs).map(|tree| tree.view(&[], None));
    }
    _ = scope.duplicates(&inputs);
    let drop = Vec::from_iter(report.entries.iter().find_map(|entry| entry.object.target.clone()));
    _ = scope.what_if(&WhatIf { drop, compress: false, estimate: false }, &inputs);
}
