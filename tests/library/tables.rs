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

#[test]
fn a_search_finds_the_same_once_names_are_prepared() {
    let bytes = sample("nvidia/libdemo.so");
    let mut file = inspector(read(&bytes), &bytes);
    let kernel = read(&bytes).kernels().find(|one| one.kernel.name.stored().starts_with("_Z")).unwrap().kernel.clone();
    let (stored, demangled) = (kernel.name.stored(), kernel.name.demangled());
    let searches = [stored.to_uppercase(), format!("{stored} ptx"), "float*".into(), demangled.into()];
    let found = |file: &mut Opened| {
        searches.clone().map(|search| {
            let rows =
                file.ask(Rows { query: Query { search, ..Query::default() }, rows: 0..usize::MAX }).unwrap().rows;
            Vec::from_iter(rows.into_iter().map(|row| row.key))
        })
    };
    let (unprepared, all) = (found(&mut file), keys(&mut file, "id").len());
    assert!(unprepared.iter().all(|keys| (1..all).contains(&keys.len())), "{unprepared:?}");
    (0..).take_while(|&step| file.prepare(step)).for_each(drop);
    assert_eq!(found(&mut file), unprepared);
}
