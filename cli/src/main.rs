//! The command as a program.

fn main() -> std::process::ExitCode {
    fatlens::run(std::env::args_os().collect()).into()
}
