//! What a read is asked to do.

use crate::base::digest::Digest;
use crate::base::limits::Limits;
use crate::base::prelude::*;
use crate::report::{Analysis, Selection, Survey};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub analysis: Analysis,
    pub selection: Selection,
    pub limits: Limits,
    /// SHA-256 doubles the time of a read, so each kind of digest is asked for.
    pub object_digests: bool,
    pub file_digest: bool,
    /// Leaves files of no known format unscanned.
    pub skips_data: bool,
    pub expected_digest: Option<Digest>,
    /// Keeps all PTX in memory, for a report that holds it.
    pub keep_ptx_text: bool,
    /// The read fails once it keeps more text than this.
    pub most_text_bytes: Option<u64>,
    pub survey: Survey,
}

impl Options {
    pub fn surveying(survey: Survey) -> Self {
        Self { survey, ..Self::default() }
    }

    /// What a saved report needs: every digest.
    pub fn for_report() -> Self {
        Self { object_digests: true, file_digest: true, ..Self::default() }
    }
}
