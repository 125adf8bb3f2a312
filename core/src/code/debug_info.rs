//! The line tables of machine code. They take many times as long as the code to read, so that waits for their first use.

use core::cell::OnceCell;

use crate::base::fault::Fault;
use crate::base::kinds::ObjectKind;
use crate::base::limits::Limits;
use crate::base::prelude::*;
use crate::report::Object;
use crate::vendors::nvidia::cubin::lines::{self, PtxMap};
use crate::vendors::source_map::SourceMap;

#[derive(Default)]
pub struct DebugInfo {
    /// `None` without line tables.
    image: Option<(ObjectKind, Vec<u8>, Limits)>,
    maps: OnceCell<Maps>,
}

#[derive(Default)]
pub struct Maps {
    pub sources: SourceMap,
    pub ptx: PtxMap,
    notes: Vec<String>,
}

/// It is empty for an image that was built without line information.
pub fn source_map(kind: ObjectKind, bytes: &[u8], limits: &Limits) -> Result<SourceMap, Fault> {
    match kind {
        ObjectKind::Cubin => lines::source_map(bytes, limits),
        ObjectKind::Amdgpu => crate::vendors::amd::lines::source_map(bytes, limits),
        _ => Ok(SourceMap::default()),
    }
}

impl DebugInfo {
    pub fn of(object: &Object, bytes: Cow<'_, [u8]>, limits: &Limits) -> Self {
        let (kind, has_lines) = (object.kind, object.producer.line_info == Some(true));
        Self { image: has_lines.then(|| (kind, bytes.into_owned(), *limits)), maps: OnceCell::new() }
    }

    pub fn has_lines(&self) -> bool {
        self.image.is_some()
    }

    pub fn maps(&self) -> &Maps {
        self.maps.get_or_init(|| {
            let (Some((kind, bytes, limits)), mut notes) = (&self.image, Vec::new()) else { return Maps::default() };
            let mut unread =
                |what: &str, fault: Fault| notes.push(format!("Its {what} are left out: {}.", fault.message));
            let sources = source_map(*kind, bytes, limits).map_err(|fault| unread("source lines", fault));
            let ptx = (*kind == ObjectKind::Cubin).then(|| lines::ptx_map(bytes, limits));
            let ptx = ptx.and_then(|ptx| ptx.map_err(|fault| unread("PTX lines", fault)).ok());
            Maps { sources: sources.unwrap_or_default(), ptx: ptx.unwrap_or_default(), notes }
        })
    }

    /// On what could not be read, once that has been tried.
    pub fn notes(&self) -> &[String] {
        self.maps.get().map_or(&[], |maps| &maps.notes)
    }
}
