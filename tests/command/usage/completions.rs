//! `fatlens completions`.

use std::process::Command;

use crate::harness::{Run, assert_mentions, fatlens};

#[test]
fn each_shell_gets_the_commands_and_their_options() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert_mentions(fatlens(&["completions", shell]).text(), &["kernels", "expected-sha256"]);
    }
    let unknown = fatlens(&["completions", "dos"]);
    assert_eq!(unknown.code, Some(2));
    assert_mentions(unknown.stderr, &["bash"]);
}

#[cfg(unix)]
#[test]
fn bash_completes_a_command_and_a_value() {
    let script = crate::harness::Input::new(fatlens(&["completions", "bash"]).text());
    let complete = |words: &str| {
        let line = format!(
            "source \"$0\"; COMP_WORDS=(fatlens {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _fatlens fatlens \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD-1]}}\"; echo \"${{COMPREPLY[*]}}\""
        );
        Run::of(Command::new("bash").args(["-c", &line, &script.path])).text()
    };
    assert_eq!([complete("ker"), complete("objects --analysis inv")], ["kernels\n", "inventory\n"]);
}
