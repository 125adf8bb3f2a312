//! A header, a list of functions and source files, in that order, with a NUL between one and the next.
#![no_main]

use fatlens_core::frontend::{ApiTableKind, ApiUsage, Catalog, Suite, TextFile, to_json};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let files = bytes.split(|&byte| byte == 0).enumerate();
    let mut files = files.filter_map(|(index, text)| TextFile::new(&format!("{index}.cc"), text).ok());
    let mut catalog = Catalog::default();
    _ = files.next().map(|header| catalog.add_header(&header));
    _ = files.next().map(|list| catalog.add_list(&list));
    let mut suite = Suite::new(&catalog);
    files.for_each(|source| suite.search(&source));

    let usage = ApiUsage::new(Vec::new(), &suite, Vec::new());
    assert!(!to_json(&usage).is_empty());
    usage.coverage_sentence();
    for kind in [ApiTableKind::Groups, ApiTableKind::Apis, ApiTableKind::CallSites, ApiTableKind::TestCases] {
        usage.table(kind).csv().for_each(drop);
    }
});
