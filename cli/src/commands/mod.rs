//! The subcommands, a file each.

mod api;
mod check;
mod code;
mod completions;
mod descriptor;
mod diff;
mod disasm;
mod doctor;
mod extract;
mod gate;
mod grep;
mod list;
mod mcp;
mod occupancy;
mod open;
mod ops;
mod overview;
mod pressure;
mod report;
mod schema;
mod size;

use clap::{Parser, Subcommand};
use fatlens_core::frontend::Collection;

use crate::exit::Done;

/// Shows the GPU code in a binary: its targets, its kernels and what each of them needs.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(arg_required_else_help = true, max_term_width = 120, after_help = overview::EXAMPLES)]
pub struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    overview: overview::Arguments,
}

// Only the chosen command's options are built, which shows in a run on a small file. They come last, so a doc comment on
// a struct of them would replace the command's description.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Say which packages of this machine's Python environment run on its GPUs, and what to do
    #[command(after_help = doctor::EXAMPLES)]
    Doctor(doctor::Arguments),
    /// Show a file in the page, in your browser
    #[command(after_help = open::EXAMPLES)]
    Open(open::Arguments),
    /// List the GPUs that there is code for
    #[command(after_help = list::TARGET_EXAMPLES)]
    Targets(list::Arguments),
    /// List the images, and the containers that hold them
    #[command(after_help = list::OBJECT_EXAMPLES)]
    Objects(list::Arguments),
    /// List the kernels with their registers, memory and parameters, or with what their code uses
    #[command(after_help = list::KERNEL_EXAMPLES)]
    Kernels(list::KernelArguments),
    /// Say whether it runs on these GPUs, and from which driver on
    #[command(after_help = check::EXAMPLES)]
    Check(check::Arguments),
    /// Say why the file is so big, and what dropping targets or compressing would save
    #[command(after_help = size::EXAMPLES)]
    Size(size::Arguments),
    /// Compare two builds: targets gained and lost, and kernels that changed
    #[command(after_help = diff::EXAMPLES)]
    Diff(diff::Arguments),
    /// Hold a build against the cards, budgets and baseline of fatlens.toml
    #[command(after_help = gate::EXAMPLES)]
    Gate(gate::Arguments),
    /// Print a kernel's PTX, assembly or machine code, with labels
    #[command(after_help = code::EXAMPLES)]
    Code(code::Arguments),
    /// Disassemble machine code, as cuobjdump and llvm-objdump do
    #[command(after_help = disasm::EXAMPLES)]
    Disasm(disasm::Arguments),
    /// List the kernels whose instructions match a regular expression
    #[command(after_help = grep::EXAMPLES)]
    Grep(grep::Arguments),
    /// Find where a kernel needs most registers, and what they hold
    #[command(after_help = pressure::EXAMPLES)]
    Pressure(pressure::Arguments),
    /// List a kernel's memory moves, atomics, synchronisations and shuffles
    #[command(after_help = ops::EXAMPLES)]
    Ops(ops::Arguments),
    /// Say how many warps of a kernel fit at once, and what limits that
    #[command(after_help = occupancy::EXAMPLES)]
    Occupancy(occupancy::Arguments),
    /// Print the descriptors of AMDGPU kernels, as llvm-objdump does
    #[command(after_help = descriptor::EXAMPLES)]
    Descriptor(descriptor::Arguments),
    /// List what the host code asks of CUDA and HIP, and how much of an API header that covers
    #[command(after_help = api::EXAMPLES)]
    Api(api::Arguments),
    /// Write the decoded images to a folder
    #[command(after_help = extract::EXAMPLES)]
    Extract(extract::Arguments),
    /// Print everything as JSON, which fatlens can open again
    #[command(after_help = report::EXAMPLES)]
    Report(report::Arguments),
    /// Print the JSON Schema of a report
    #[command(after_help = schema::EXAMPLES)]
    Schema,
    /// Serve an assistant over the Model Context Protocol, on standard input and output
    #[command(after_help = mcp::EXAMPLES)]
    Mcp(mcp::Arguments),
    /// Print the script that completes commands and options in a shell
    #[command(after_help = completions::EXAMPLES)]
    Completions(completions::Arguments),
}

impl CommandLine {
    pub fn run(self) -> Done {
        match self.command {
            None => overview::run(self.overview),
            Some(Command::Targets(arguments)) => list::run(Collection::Targets, false, arguments),
            Some(Command::Objects(arguments)) => list::run(Collection::Objects, false, arguments),
            Some(Command::Kernels(arguments)) => list::run_kernels(arguments),
            Some(Command::Doctor(arguments)) => doctor::run(arguments),
            Some(Command::Open(arguments)) => open::run(arguments),
            Some(Command::Check(arguments)) => check::run(arguments),
            Some(Command::Size(arguments)) => size::run(arguments),
            Some(Command::Diff(arguments)) => diff::run(arguments),
            Some(Command::Gate(arguments)) => gate::run(arguments),
            Some(Command::Code(arguments)) => code::run(arguments),
            Some(Command::Disasm(arguments)) => disasm::run(arguments),
            Some(Command::Grep(arguments)) => grep::run(arguments),
            Some(Command::Pressure(arguments)) => pressure::run(arguments),
            Some(Command::Ops(arguments)) => ops::run(arguments),
            Some(Command::Occupancy(arguments)) => occupancy::run(arguments),
            Some(Command::Descriptor(arguments)) => descriptor::run(arguments),
            Some(Command::Api(arguments)) => api::run(arguments),
            Some(Command::Extract(arguments)) => extract::run(arguments),
            Some(Command::Report(arguments)) => report::run(arguments),
            Some(Command::Schema) => schema::run(),
            Some(Command::Mcp(arguments)) => mcp::run(arguments),
            Some(Command::Completions(arguments)) => completions::run(arguments),
        }
    }
}
