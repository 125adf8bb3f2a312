//! The order of a table's rows.

use fatlens_core::frontend::Query;
use fatlens_core::frontend::query::rows::Rows;

use crate::support::{Opened, inspector, read, sample};

fn keys(file: &mut Opened, sort: &str) -> Vec<String> {
    let query = Query { sort: vec![sort.parse().unwrap()], ..Query::default() };
    file.ask(Rows { query, rows: 0..usize::MAX }).unwrap().rows.into_iter().map(|row| row.key).collect()
}

#[test]
fn names_sort_the_same_once_they_are_prepared() {
    let bytes = sample("nvidia/libdemo.so");
    let mut file = inspector(read(&bytes), &bytes);
    let orders = |file: &mut Opened| ["demangled", "-demangled"].map(|sort| keys(file, sort));
    let unprepared = orders(&mut file);
    assert_ne!(unprepared[0], keys(&mut file, "id"));
    assert!((0..).take_while(|&step| file.prepare(step)).count() >= read(&bytes).entries.len());
    assert_eq!(orders(&mut file), unprepared);
}
