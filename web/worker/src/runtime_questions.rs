//! What the Runtime tab asks.

use std::sync::Arc;

use fatlens_core::frontend::ApiTableKind;
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Runtime {
    /// Those added on the tab. Headers that were dropped beside the binary count too.
    pub headers: Vec<AddedHeader>,
    pub member: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct AddedHeader {
    pub name: String,
    /// `None` if the browser could not read it, or it is far too large.
    pub bytes: Option<Arc<[u8]>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum RuntimeExport {
    Csv(Runtime, ApiTableKind),
    Json(Runtime),
}
