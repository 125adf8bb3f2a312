//! The command as people and scripts use it.

mod api;
mod bytes_out;
mod check;
mod code;
mod completions;
mod diff;
mod diff_code;
mod disasm;
mod doctor;
mod errors;
mod facts;
mod gate;
mod grep;
mod inputs;
mod mcp;
mod names;
mod occupancy;
mod sass;
mod size;
mod terminal;
mod verdicts;
mod views;
mod whole_inputs;
