//! Keeps a reply to a size that an assistant can use.

use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

const USUAL_BYTES: usize = 48_000;
const LISTS: [&str; 2] = ["rows", "results"];

#[derive(Deserialize, JsonSchema)]
pub struct Budget {
    /// A page ends early to stay under this many bytes, and `next_offset` says where to go on. Without `limit`, it is 48,000.
    max_bytes: Option<usize>,
}

/// Whoever names a number of rows may count on getting them.
pub fn names_a_limit(given: &JsonObject) -> bool {
    given.get("limit").or_else(|| given.get("view")?.get("limit")).is_some_and(|limit| !limit.is_null())
}

impl Budget {
    /// One row always stays, so that paging gets on.
    pub fn applied(self, mut reply: Value, has_limit: bool) -> Value {
        let Some(most) = self.max_bytes.or((!has_limit).then_some(USUAL_BYTES)) else { return reply };
        let (Some(list), Some(offset)) =
            (LISTS.into_iter().find(|&list| reply[list].is_array()), reply["offset"].as_u64())
        else {
            return reply;
        };
        let size = |value: &Value| value.to_string().len();
        if size(&reply) <= most {
            return reply;
        }
        // The largest that it can be, so that it counts too.
        reply["next_offset"] = u64::MAX.into();
        let mut bytes = size(&reply);
        if let Value::Array(rows) = &mut reply[list] {
            while bytes > most && rows.len() > 1 {
                bytes -= rows.pop().as_ref().map_or(0, size) + 1;
            }
            reply["next_offset"] = (offset + rows.len() as u64).into();
        }
        reply
    }
}
