//! `fatlens schema`.

use fatlens_core::frontend::schema;

use crate::exit::Done;
use crate::paint::output;

pub const EXAMPLES: &str = "Example:
  fatlens schema > report.schema.json";

pub fn run() -> Done {
    Ok(output::json([schema(), "\n".into()])?)
}
