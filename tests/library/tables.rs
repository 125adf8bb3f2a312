//! The order of a table's rows.

use fatlens_core::frontend::{Query, Report, RowOrder};

use crate::support::{read, sample};

fn keys(report: &Report, sort: &str) -> Vec<String> {
    let query = Query { sort: vec![sort.parse().unwrap()], ..Query::default() };
    let table = RowOrder::new(report, &query).unwrap().table(report, &query).unwrap();
    table.rows.into_iter().map(|row| row.key).collect()
}

#[test]
fn names_sort_the_same_once_they_are_prepared() {
    let report = read(&sample("nvidia/libdemo.so"));
    let orders = || ["demangled", "-demangled"].map(|sort| keys(&report, sort));
    let unprepared = orders();
    assert_ne!(unprepared[0], keys(&report, "id"));
    assert_eq!((0..).take_while(|&index| report.prepare_names(index)).count(), report.entries.len());
    assert_eq!(orders(), unprepared);
}
