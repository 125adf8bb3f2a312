//! A command line that does not parse, for a program that reads JSON.

use clap::error::ContextKind;
use fatlens_core::frontend::Error;

/// Whether errors are to be JSON. It reads the raw words, because it must work when they do not parse.
pub fn wants_json(line: &[std::ffi::OsString]) -> bool {
    let words: Vec<_> = line.iter().skip(1).take_while(|word| *word != "--").collect();
    words.first().is_some_and(|word| *word == "report") || words.iter().any(|word| *word == "--json")
}

pub fn invalid_request(error: &clap::Error) -> Error {
    // clap spells an option with its placeholder: `--limit <N>`, `<FILE>...`.
    let spelled = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let option = spelled.split([' ', '=']).next().unwrap_or_default().trim_matches(['<', '>', '[', ']', '.']);
    let text = error.to_string();
    let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    let reason = cause.split_whitespace().collect::<Vec<_>>().join(" ");
    Error::bad_option(if option.is_empty() { "arguments" } else { option }, format!("{reason}. See --help."))
}
