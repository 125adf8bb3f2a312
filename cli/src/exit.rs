//! How a run fails: what it says, where, and with which exit code.

use std::io::{self, Write};

use fatlens_core::frontend::words::inert;
use fatlens_core::frontend::{Error, ErrorCode};

use crate::arguments::{invalid_request, spelled};
use crate::paint::{output, style};

pub type Done = Result<(), Failure>;

pub enum Failure {
    Usage(clap::Error),
    Refused(Error),
    /// The answer was printed, and fails a gate that was asked for.
    Gate(String),
    Output(io::Error),
    /// The other end did not speak MCP.
    Protocol(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(spelled(error))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl Failure {
    pub fn partial_coverage() -> Self {
        let message = "Coverage is partial, and --strict was asked for. `fatlens objects` says what was not read.";
        Self::Gate(message.into())
    }

    /// Gives the exit code.
    pub fn announce(self, as_json: bool) -> u8 {
        // A failure to print a failure has nowhere to go, and the exit code still tells.
        let _ = match &self {
            Self::Usage(error) if as_json => print_json(&invalid_request(error)),
            Self::Usage(error) => {
                error.to_string().lines().try_for_each(|line| writeln!(io::stderr(), "{}", inert(line)))
            }
            Self::Refused(error) if as_json => print_json(error),
            Self::Refused(error) => print_message(&error.message),
            Self::Gate(message) => print_message(message),
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
            Self::Output(error) => print_message(&format!("The output cannot be written: {error}.")),
            Self::Protocol(error) => print_message(&format!("The MCP connection failed: {error}.")),
        };
        match self {
            Self::Gate(_) => 3,
            Self::Usage(_) | Self::Refused(Error { code: ErrorCode::InvalidRequest, .. }) => 2,
            Self::Refused(_) | Self::Output(_) | Self::Protocol(_) => 1,
        }
    }
}

fn print_json(error: &Error) -> io::Result<()> {
    output::value(error)
}

fn print_message(message: &str) -> io::Result<()> {
    writeln!(anstream::stderr(), "{0}error:{0:#} {1}", style::ERROR, inert(message))
}
