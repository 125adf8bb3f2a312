//! The variables that an image has in the GPU's memory.

use schemars::JsonSchema;

use super::Object;
use crate::base::budget::MemoryBudget;
use crate::base::fault::Fault;
use crate::base::prelude::*;

/// How compilers start the names of strings and of their own marks.
const MADE_UP: [&[u8]; 5] = [b"$", b".", b"__unnamed_", b"__hip_cuid_", b"__oclc_"];

named_enum! {
    pub enum VariableSpace { Global, Constant }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DeviceVariable {
    /// The symbol as stored.
    pub name: String,
    pub space: VariableSpace,
    pub bytes: u64,
}

impl Object {
    /// Leaves out what no programmer declared, and the empty objects that C++ headers put in every module.
    pub fn add_variable(
        &mut self,
        name: &[u8],
        space: VariableSpace,
        bytes: u64,
        memory: &MemoryBudget,
    ) -> Result<(), Fault> {
        let is_empty = bytes == 0 || (bytes == 1 && memchr::memmem::find(name, b"_INTERNAL_").is_some());
        if !is_empty && !MADE_UP.iter().any(|start| name.starts_with(start)) {
            memory.charge::<u8>(size_of::<DeviceVariable>() + name.len(), "variables")?;
            self.variables.push(DeviceVariable { name: String::from_utf8_lossy(name).into(), space, bytes });
        }
        Ok(())
    }

    /// `None` without variables.
    pub fn variable_bytes(&self) -> Option<u64> {
        self.variables.iter().map(|variable| variable.bytes).reduce(u64::saturating_add)
    }
}
