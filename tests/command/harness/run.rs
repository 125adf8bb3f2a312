//! One run of the built command.

use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;

/// Cargo builds a binary only for the tests of its own package, so these ask for it.
static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let build = escargot::CargoBuild::new().package("fatlens").bin("fatlens");
    build.run().expect("the command builds").path().into()
});

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The command, free of whatever the person who runs the tests has set for their terminal.
pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(&*BINARY);
    for variable in ["COLUMNS", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
        command.env_remove(variable);
    }
    command.args(arguments);
    command
}

pub fn fatlens(arguments: &[&str]) -> Run {
    Run::of(&mut command(arguments))
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().expect("the command starts").into()
    }

    /// The output of a run that went well and had nothing else to say.
    #[track_caller]
    pub fn text(self) -> String {
        assert!(self.code == Some(0) && self.stderr.is_empty(), "{self:#?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.text()).expect("the output is JSON")
    }

    /// The JSON error of a run that must have failed in this way.
    #[track_caller]
    pub fn error(self, exit_code: i32, code: &str) -> Value {
        assert!(self.code == Some(exit_code) && self.stderr.is_empty(), "{self:#?}");
        let error: Value = serde_json::from_str(&self.stdout).expect("the error is JSON");
        assert!(error["code"] == code && error["message"].is_string() && error["details"].is_object(), "{error:#}");
        error
    }
}
