//! Which kernels a question is about, and a row that names one.

use schemars::JsonSchema;

use crate::base::id::KernelId;
use crate::base::kinds::ObjectKind;
use crate::base::prelude::*;
use crate::discover::Options;
use crate::report::{KernelRef, Selection};
use crate::view::Query;

/// Several values of one filter mean any of them. Different filters must all hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Filters {
    /// Kernel names: stored, demangled, or as a profiler shows them. `*` is a wildcard.
    pub names: Vec<String>,
    /// Ids of kernels, such as "3.12.0".
    pub ids: Vec<String>,
    /// Such as "sm_90" or "gfx90a".
    pub targets: Vec<String>,
    /// Ids of objects or units, each with all that is inside it.
    pub objects: Vec<String>,
    /// Kinds of object.
    pub kinds: Vec<ObjectKind>,
    /// Paths in an archive or folder. `*` is a wildcard.
    pub members: Vec<String>,
}

#[derive(Serialize)]
pub struct AboutKernel<'a, T> {
    id: KernelId,
    name: &'a str,
    target: Option<&'a str>,
    member: Option<&'a str>,
    #[serde(flatten)]
    pub answer: T,
    #[serde(skip)]
    found: KernelRef<'a>,
}

impl Filters {
    pub fn query(self) -> Query {
        let Self { names, ids, targets, objects, kinds, members } = self;
        Query { selection: Selection { targets, objects, kinds, members }, names, ids, ..Query::default() }
    }

    /// Only images of `kinds`, unless it names some itself.
    pub(super) fn or_kinds(self, kinds: &[ObjectKind]) -> Self {
        if self.kinds.is_empty() { Self { kinds: kinds.into(), ..self } } else { self }
    }

    /// Reads only the images that can pass.
    pub(super) fn needs(&self) -> Options {
        Options { selection: self.clone().query().selection, ..Options::default() }
    }
}

impl<'a, T> AboutKernel<'a, T> {
    pub(super) fn new(found: KernelRef<'a>, answer: T) -> Self {
        let (target, member) = (found.entry.object.target.as_deref(), found.entry.object.member.as_deref());
        Self { id: found.id(), name: found.kernel.name.stored(), target, member, answer, found }
    }

    /// One line that tells it from the other rows.
    pub fn heading(&self) -> String {
        self.found.heading()
    }
}
