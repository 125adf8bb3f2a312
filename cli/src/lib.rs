//! The command: each of the `commands` turns its `arguments` into a question to `ask`, and `paint`s the answer.
//!
//! It is a library only so that the Python package can hold it, and is no part of the public interface.
#![doc(hidden)]

mod arguments;
mod ask;
mod commands;
mod exit;
mod mcp;
mod paint;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::Parser;

use crate::commands::CommandLine;

/// Gives the exit code. The first of `line` is the program's name.
pub fn run(line: Vec<OsString>) -> u8 {
    let result = match CommandLine::try_parse_from(&line) {
        Ok(line) => line.run(),
        Err(error) if error.use_stderr() => Err(exit::Failure::Usage(error)),
        Err(help) => help.print().map_err(Into::into),
    };
    let code = result.map_or_else(|failure| failure.announce(arguments::wants_json(&line)), |()| 0);
    // Nothing else does this where Python ends the process.
    _ = io::stdout().flush();
    code
}
