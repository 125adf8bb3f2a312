//! Units and objects, with the fields that the report gives them.

use schemars::JsonSchema;

use super::DeviceVariable;
use crate::base::digest::Digest;
use crate::base::fault::Fault;
use crate::base::id::{ObjectId, UnitId};
use crate::base::kinds::{Compression, Consistency, Format, Inspection, ObjectKind, UnitKind};
use crate::base::location::Location;
use crate::base::prelude::*;
use crate::base::producer::Producer;

/// What a driver chooses one image from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unit {
    pub id: UnitId,
    pub kind: UnitKind,
    pub location: Location,
    /// Whether it is in `__nv_relfatbin`, where the inputs of a device link stay.
    pub relocatable: bool,
    pub member: Option<Arc<str>>,
    /// Whether it was found outside the sections that compilers put GPU code in.
    pub found_by_scanning: bool,
}

named_enum! {
    pub enum Completeness { NotRequested, Complete, Partial }
}

impl Completeness {
    pub fn unless(gap: bool) -> Self {
        if gap { Self::Partial } else { Self::Complete }
    }
}

/// An image, a container with decoded bytes of its own, or a GPU section that yields no image.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Object {
    pub id: ObjectId,
    pub parent_id: Option<ObjectId>,
    pub unit_id: Option<UnitId>,
    pub kind: ObjectKind,
    /// The path inside the archive or folder.
    pub member: Option<Arc<str>>,
    /// As the container spells it; for a bare image, as the image does.
    pub target: Option<String>,
    /// As the image itself spells it.
    pub payload_target: Option<String>,
    pub target_consistency: Consistency,
    /// Its name in a bundle or a kpack archive.
    pub bundle_id: Option<String>,
    pub compression: Compression,
    pub encoded_size: u64,
    pub decoded_size: Option<u64>,
    /// Of the decoded payload, less the NULs that a fatbin adds after PTX.
    pub sha256: Option<Digest>,
    /// The stored payload.
    pub location: Location,
    /// The header that announces the payload.
    pub metadata_location: Option<Location>,
    pub producer: Producer,
    pub cuda_target_header: Option<Box<CudaTargetHeader>>,
    pub amd_target_metadata: Option<Box<AmdTargetMetadata>>,
    /// What a member is, or that an `amdgpu` image is assembly text.
    pub format: Option<Format>,
    pub relocatable: bool,
    pub found_by_scanning: bool,
    /// For code that cannot be loaded until it is linked: the first functions that it calls and does not define.
    #[serde(default)]
    pub needs_linking: Option<Vec<String>>,
    /// `__device__` and `__constant__` variables.
    #[serde(default)]
    pub variables: Vec<DeviceVariable>,
    pub inspection: Inspection,
    pub limitations: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CudaTargetHeader {
    pub os_abi: u8,
    /// `e_flags`, as `0x` and eight hex digits.
    pub flags: String,
    pub location: Location,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AmdTargetMetadata {
    /// `e_flags`, as `0x` and eight hex digits.
    pub flags: String,
    pub processor: Option<String>,
    /// The processor with the features that the flags set.
    pub header_target: Option<String>,
    pub header_location: Location,
    pub note_coverage: Completeness,
    pub notes: Vec<NoteTarget>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NoteTarget {
    pub target: Option<String>,
    pub target_state: TargetState,
    pub location: Location,
}

named_enum! {
    pub enum TargetState { Declared, Absent, Invalid }
}

/// A damaged image can have a fault for each kernel. The first few say what is wrong.
const LIMITATIONS_KEPT: usize = 16;

impl Object {
    /// An object that is listed, and not yet read.
    pub fn new(id: ObjectId, kind: ObjectKind, location: Location) -> Self {
        Self {
            id,
            parent_id: location.container_id.clone(),
            unit_id: None,
            kind,
            member: None,
            target: None,
            payload_target: None,
            target_consistency: Consistency::Unexamined,
            bundle_id: None,
            compression: Compression::None,
            encoded_size: location.size,
            decoded_size: Some(location.size),
            sha256: None,
            location,
            metadata_location: None,
            producer: Producer::default(),
            cuda_target_header: None,
            amd_target_metadata: None,
            format: None,
            relocatable: false,
            found_by_scanning: false,
            needs_linking: None,
            variables: Vec::new(),
            inspection: Inspection::Inventory,
            limitations: Vec::new(),
        }
    }

    pub fn mark(&mut self, fault: Fault) {
        let is_worse = fault.state > self.inspection;
        self.inspection = self.inspection.max(fault.state);
        if self.limitations.contains(&fault.message) {
            return;
        }
        if self.limitations.len() == LIMITATIONS_KEPT {
            self.limitations.push(format!("more were found; the first {LIMITATIONS_KEPT} and the worst are kept"));
        }
        if self.limitations.len() < LIMITATIONS_KEPT || is_worse {
            self.limitations.push(fault.message);
        }
    }

    /// Cuts it to what its container has. In a stream it was listed with its stated size, before the end was known.
    pub fn end_by(&mut self, end: u64) {
        if self.location.span().end() > end {
            self.location.end_by(end);
            self.encoded_size = self.location.size;
            if self.compression == Compression::None {
                self.decoded_size = Some(self.encoded_size);
            }
        }
    }

    /// Records that reading has ended, well or not.
    pub fn conclude(&mut self, outcome: Result<(), Fault>) {
        self.inspection = self.inspection.max(Inspection::Complete);
        if let Err(fault) = outcome {
            self.mark(fault);
        }
    }

    /// Whether images, or the target of one, may be missing from the lists because of this object.
    pub fn hides_code(&self) -> bool {
        let unlisted = match self.kind {
            ObjectKind::Host | ObjectKind::Ascend => false,
            ObjectKind::Unknown => self.target.is_none() && self.bundle_id.is_none(),
            kind => !kind.is_gpu_image() || self.target.is_none(),
        };
        unlisted && self.inspection.is_gap()
    }
}
