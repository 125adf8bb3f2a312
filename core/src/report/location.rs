//! Where a fact is in the bytes.

use schemars::JsonSchema;

use super::Id;
use crate::prelude::*;
use crate::source::Span;

/// A range of the decoded bytes of the object `container_id`, or of the file where that is null.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    pub container_id: Option<Id>,
    pub offset: u64,
    pub size: u64,
    pub section_index: Option<u32>,
    pub section_name: Option<Arc<str>>,
}

impl Location {
    pub fn new(container_id: Option<Id>, span: Span) -> Self {
        Self { container_id, offset: span.offset, size: span.size, section_index: None, section_name: None }
    }

    pub fn span(&self) -> Span {
        Span::new(self.offset, self.size)
    }

    /// Another range of the same container and section.
    pub fn moved_to(&self, span: Span) -> Self {
        Self { offset: span.offset, size: span.size, ..self.clone() }
    }
}

impl core::fmt::Display for Location {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{} at {:#x} in ", crate::words::counted(self.size, "byte"), self.offset)?;
        match &self.container_id {
            Some(id) => write!(f, "object {id}")?,
            None => f.write_str("the file")?,
        }
        self.section_name.as_ref().map_or(Ok(()), |name| write!(f, ", {name}"))
    }
}

/// A kernel's [`Location`] as it is kept: the container is the kernel's image, and section names are not repeated.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub span: Span,
    pub section_index: Option<u32>,
    pub section_name: SectionName,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SectionName {
    #[default]
    Unnamed,
    /// One of `STEMS`.
    Stem(u8),
    /// One of `STEMS`, a dot, and the kernel's name.
    OfKernel(u8),
    Other(Arc<String>),
}

const STEMS: [&str; 5] = [".text", ".nv.info", ".nv.shared", ".note", ".rodata"];

impl SectionName {
    pub fn new(name: &[u8], kernel: &str) -> Self {
        let known = (0..).zip(STEMS).find_map(|(index, stem)| match name.strip_prefix(stem.as_bytes())? {
            [] => Some(Self::Stem(index)),
            [b'.', rest @ ..] if rest == kernel.as_bytes() => Some(Self::OfKernel(index)),
            _ => None,
        });
        match known {
            Some(known) => known,
            None if name.is_empty() => Self::Unnamed,
            None => Self::Other(Arc::new(String::from_utf8_lossy(name).into_owned())),
        }
    }

    fn spell(&self, kernel: &str) -> Option<Arc<str>> {
        let stem = |index: &u8| STEMS.get(usize::from(*index));
        match self {
            Self::Unnamed => None,
            Self::Stem(index) => Some((*stem(index)?).into()),
            Self::OfKernel(index) => Some([stem(index)?, ".", kernel].concat().into()),
            Self::Other(name) => Some(name.as_str().into()),
        }
    }
}

impl Place {
    pub fn outside_sections(span: Span) -> Self {
        Self { span, ..Self::default() }
    }

    pub fn of(location: &Location, kernel: &str) -> Self {
        let name = location.section_name.as_deref().unwrap_or_default();
        let section_name = SectionName::new(name.as_bytes(), kernel);
        Self { span: location.span(), section_index: location.section_index, section_name }
    }

    pub fn locate(&self, image: &Id, kernel: &str) -> Location {
        let (section_index, section_name) = (self.section_index, self.section_name.spell(kernel));
        Location { section_index, section_name, ..Location::new(Some(image.clone()), self.span) }
    }
}
