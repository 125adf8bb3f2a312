//! A header, a list of functions and source files, in that order, with a NUL between one and the next.
#![no_main]

use fatlens_core::frontend::json::to_json;
use fatlens_core::frontend::query::api::Api;
use fatlens_core::frontend::{ApiTableKind, Input, Inspector, Session, SourceUse, TextFile, api_sheet};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let mut texts = bytes.split(|&byte| byte == 0);
    let headers = Vec::from_iter(texts.next().map(|text| TextFile::new("api.h", text)));
    let lists = Vec::from_iter(texts.next().and_then(|text| TextFile::new("list.txt", text).ok()));
    let sources: Vec<&[u8]> = texts.collect();
    let names =
        sources.iter().enumerate().map(|(index, text)| Input { path: format!("{index}.cc"), size: text.len() as u64 });
    let mut file = Inspector::new(Session::default(), Vec::new());
    file.set_sources(SourceUse::Calls, names.collect(), sources);

    let without_list = Api { headers: headers.clone(), ..Api::default() };
    let Ok(usage) = file.ask(Api { headers, lists, ..Api::default() }).or_else(|_| file.ask(without_list)) else {
        return;
    };
    assert!(!to_json(&usage).is_empty());
    usage.coverage_sentence();
    for kind in [ApiTableKind::Groups, ApiTableKind::Apis, ApiTableKind::CallSites, ApiTableKind::TestCases] {
        api_sheet(&usage, kind).csv().for_each(drop);
    }
});
