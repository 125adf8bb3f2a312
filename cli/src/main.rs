//! The command: `arguments` become a `read`, and each of the `commands` has the core's answer `paint`ed.

mod arguments;
mod commands;
mod exit;
mod mcp;
mod paint;
mod read;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::CommandLine;

fn main() -> ExitCode {
    let result = match CommandLine::try_parse() {
        Ok(line) => line.run(),
        Err(error) if error.use_stderr() => Err(exit::Failure::Usage(error)),
        Err(help) => help.print().map_err(Into::into),
    };
    result.map_or_else(|failure| failure.announce(arguments::wants_json()), |()| ExitCode::SUCCESS)
}
