//! The command as people and scripts use it.

mod errors;
mod inputs;
mod terminal;
mod views;
