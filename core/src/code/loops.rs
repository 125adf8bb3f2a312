//! A function's loops, as a list.

use super::{FunctionId, Listing};
use crate::base::prelude::*;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loop {
    /// The first of its header.
    pub line: usize,
    pub label: Option<String>,
    /// 1 for one that is in no other.
    pub depth: u32,
}

impl Listing {
    /// In the order of their lines.
    pub fn loops(&self, function: FunctionId) -> Vec<Loop> {
        let Some(body) = self.body(function) else { return Vec::new() };
        let headers = body.blocks.ids().filter(|&id| body.blocks[id].is_loop_header);
        let of = |id| Loop {
            line: body.blocks[id].lines.start,
            label: self.label(body, id),
            depth: body.blocks[id].loop_depth,
        };
        headers.map(of).collect()
    }
}
