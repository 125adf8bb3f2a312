//! What the report says of inputs that differ from a valid one in one thing.

mod bombs;
mod containers;
mod cubins;
mod cut_short;
mod huge;
mod limits;
mod loose;
mod packages;
mod ptx;
mod saved;
mod saved_text;
mod targets;
