//! What a zip unpacks to. Its members without GPU code are no objects, so nothing else tells.

use schemars::JsonSchema;

use super::Report;
use crate::base::id::ObjectId;
use crate::base::prelude::*;

const LARGE: u64 = 1_000_000;
const MOST_NAMED: usize = 64;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ZipSize {
    /// Null for the file.
    pub container_id: Option<ObjectId>,
    /// Of all its members, as it states them.
    pub unpacked_bytes: u64,
    /// The 64 largest of those with 1 MB or more.
    pub large_members: Vec<LargeMember>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LargeMember {
    pub member: String,
    pub bytes: u64,
}

impl ZipSize {
    pub fn add(&mut self, member: Option<&str>, bytes: u64) {
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(bytes);
        if let Some(member) = member.filter(|_| bytes >= LARGE) {
            let at = self.large_members.partition_point(|other| other.bytes >= bytes);
            self.large_members.insert(at, LargeMember { member: member.into(), bytes });
            self.large_members.truncate(MOST_NAMED);
        }
    }
}

impl Report {
    /// Those of the file and of its objects, in their order.
    pub fn zip_sizes(&self) -> impl Iterator<Item = &ZipSize> {
        self.zips.values().filter(|zip| zip.container_id.as_ref().is_none_or(|id| self.entry(id).is_some()))
    }
}
