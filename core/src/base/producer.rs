//! What made an image.

use schemars::JsonSchema;

use crate::base::prelude::*;

/// What made an image, as far as it or its container says.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Producer {
    pub toolkit: Option<String>,
    pub ptx_isa: Option<String>,
    pub code_object_version: Option<u8>,
    pub options: Option<String>,
    pub source_name: Option<String>,
    /// Whether it is a debug build (`-G`).
    pub debug: Option<bool>,
    /// Whether it says which source line its code comes from.
    #[serde(default)]
    pub line_info: Option<bool>,
}
