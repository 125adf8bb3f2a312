//! `fatlens completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::CommandLine;
use crate::exit::Done;
use crate::paint::output;

pub const EXAMPLES: &str = "Examples:
  fatlens completions bash > ~/.local/share/bash-completion/completions/fatlens
  fatlens completions fish > ~/.config/fish/completions/fatlens.fish";

#[derive(Args)]
pub struct Arguments {
    /// The shell that the script is for
    shell: Shell,
}

pub fn run(Arguments { shell }: Arguments) -> Done {
    // Into memory first, because the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), env!("CARGO_PKG_NAME"), &mut script);
    Ok(output::text([String::from_utf8_lossy(&script).into_owned()])?)
}
