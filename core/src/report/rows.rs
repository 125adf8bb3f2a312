//! Kernels and PTX as the report's JSON has them, and back.

use schemars::JsonSchema;

use super::*;

named_enum! {
    /// What a kernel's figures were read from.
    pub enum Representation { PtxDeclarations, CudaElfMetadata, AmdgpuMetadata, AscendSymbols, SpirvDeclarations }
}

/// An entry point. Device functions are not kernels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Kernel")]
pub struct KernelRow<'a> {
    pub id: KernelId,
    pub object_id: ObjectId,
    /// The symbol as stored.
    pub name: Cow<'a, str>,
    /// The same as `name` where that is not mangled.
    pub demangled: Cow<'a, str>,
    pub target: Option<Cow<'a, str>>,
    pub kind: ObjectKind,
    pub member: Option<Cow<'a, str>>,
    pub relocatable: bool,
    /// That of its object.
    pub inspection: Inspection,
    pub representation: Representation,
    pub parameters: Option<Vec<ParameterRow<'a>>>,
    /// Without AMD's hidden arguments.
    pub parameter_count: Option<u32>,
    /// The whole parameter block.
    pub parameter_bytes: Option<u32>,
    pub registers: Cow<'a, Registers>,
    /// Static shared memory or LDS, as the file states it.
    pub shared_bytes: Option<u32>,
    /// The part of `shared_bytes` that the system reserves.
    pub reserved_shared_bytes: Option<u32>,
    /// Null where each launch chooses; 0 if the kernel has none; or what Triton launches it with.
    #[serde(default)]
    pub dynamic_shared_bytes: Option<u32>,
    /// Stack or scratch per thread.
    pub private_bytes: Option<u32>,
    pub spills: Spills,
    /// The sum of `constant_banks`.
    pub constant_bytes: Option<u64>,
    pub constant_banks: Option<Cow<'a, [ConstantBank]>>,
    pub code_bytes: Option<u64>,
    pub max_threads: Option<u32>,
    /// In percent, at `max_threads` or else 256 threads, with `dynamic_shared_bytes` or else none.
    #[serde(default)]
    pub occupancy: Option<u32>,
    pub barriers: Option<u8>,
    pub wavefront_size: Option<u8>,
    pub launch: Option<Cow<'a, Launch>>,
    pub descriptor: Option<DescriptorRow>,
    pub location: Location,
    pub sources: Sources<Location>,
    pub limitations: Cow<'a, [Cow<'static, str>]>,
    /// These two are absent unless the code was decoded for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code_digest: Option<CodeDigest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uses: Option<Cow<'a, Uses>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Parameter")]
pub struct ParameterRow<'a> {
    pub ordinal: u32,
    pub name: Option<String>,
    pub offset: Option<u32>,
    pub size: Option<u32>,
    #[serde(rename = "type")]
    pub type_name: Option<Cow<'a, str>>,
    /// AMD's `.value_kind`.
    pub kind: Option<Cow<'a, str>>,
    pub hidden: bool,
}

/// An AMDGPU kernel descriptor.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Descriptor")]
pub struct DescriptorRow {
    /// Its 64 bytes, in hex.
    #[serde(with = "hex")]
    #[schemars(with = "String")]
    pub bytes: [u8; 64],
    pub location: Location,
}

impl<'a> KernelRef<'a> {
    pub fn parameter_rows(&self) -> Option<Vec<ParameterRow<'a>>> {
        let row = |(ordinal, parameter): (usize, &'a Parameter)| ParameterRow {
            ordinal: ordinal as u32,
            name: parameter.name.spell(self.kernel.name.stored(), ordinal),
            offset: parameter.offset,
            size: parameter.size,
            type_name: parameter.type_name.as_deref().map(Cow::Borrowed),
            kind: parameter.kind.as_deref().map(Cow::Borrowed),
            hidden: parameter.is_hidden(),
        };
        Some(self.kernel.parameters.as_ref()?.iter().enumerate().map(row).collect())
    }

    pub fn representation(&self) -> Representation {
        match self.entry.object.kind {
            _ if self.entry.object.format == Some(Format::Spirv) => Representation::SpirvDeclarations,
            ObjectKind::Ptx => Representation::PtxDeclarations,
            ObjectKind::Amdgpu => Representation::AmdgpuMetadata,
            ObjectKind::Ascend => Representation::AscendSymbols,
            _ => Representation::CudaElfMetadata,
        }
    }

    /// Without `demangled` and `occupancy`, which a view works out.
    pub fn stated_row(&self) -> KernelRow<'a> {
        let (object, kernel) = (&self.entry.object, self.kernel);
        let descriptor = kernel.descriptor.as_ref();
        KernelRow {
            id: self.id(),
            object_id: object.id.clone(),
            name: kernel.name.stored().into(),
            demangled: "".into(),
            target: object.target.as_deref().map(Cow::Borrowed),
            kind: object.kind,
            member: object.member.as_deref().map(Cow::Borrowed),
            relocatable: object.relocatable,
            inspection: object.inspection,
            representation: self.representation(),
            parameters: self.parameter_rows(),
            parameter_count: kernel.parameter_count(),
            parameter_bytes: kernel.parameter_bytes,
            registers: Cow::Borrowed(&kernel.registers),
            shared_bytes: kernel.shared_bytes,
            reserved_shared_bytes: kernel.reserved_shared_bytes,
            dynamic_shared_bytes: kernel.dynamic_shared_bytes,
            private_bytes: kernel.private_bytes,
            spills: kernel.spills,
            constant_bytes: kernel.constant_bytes(),
            constant_banks: kernel.constant_banks.as_deref().map(Cow::Borrowed),
            code_bytes: kernel.code_bytes,
            max_threads: kernel.max_threads,
            occupancy: None,
            barriers: kernel.barriers,
            wavefront_size: kernel.wavefront_size,
            launch: kernel.launch.as_deref().map(Cow::Borrowed),
            descriptor: descriptor
                .map(|found| DescriptorRow { bytes: found.bytes, location: self.locate(&found.place) }),
            location: self.locate(&kernel.place),
            sources: kernel.sources.map(|place| self.locate(place)),
            limitations: Cow::Borrowed(&kernel.limitations),
            code_digest: kernel.code_digest(),
            uses: kernel.uses().map(Cow::Borrowed),
        }
    }
}

impl KernelRow<'_> {
    pub fn into_kernel(self) -> Kernel {
        let place = |location: &Location| Place::of(location, &self.name);
        let owned = |text: Option<Cow<'_, str>>| text.map(|text| Cow::Owned(text.into_owned()));
        let parameter = |(ordinal, row): (usize, ParameterRow<'_>)| Parameter {
            name: row.name.map(|name| ParameterName::new(name.as_bytes(), &self.name, ordinal)).unwrap_or_default(),
            offset: row.offset,
            size: row.size,
            type_name: owned(row.type_name),
            kind: owned(row.kind),
        };
        let findings = Findings { digest: self.code_digest, uses: self.uses.map(Cow::into_owned) };
        Kernel {
            findings: (findings != Findings::default()).then(|| Box::new(findings)),
            name: Name::new(&self.name),
            parameters: self.parameters.map(|rows| rows.into_iter().enumerate().map(parameter).collect()),
            parameter_bytes: self.parameter_bytes,
            registers: self.registers.into_owned(),
            shared_bytes: self.shared_bytes,
            reserved_shared_bytes: self.reserved_shared_bytes,
            dynamic_shared_bytes: self.dynamic_shared_bytes,
            private_bytes: self.private_bytes,
            spills: self.spills,
            constant_banks: self.constant_banks.map(Box::from),
            code_bytes: self.code_bytes,
            max_threads: self.max_threads,
            barriers: self.barriers,
            wavefront_size: self.wavefront_size,
            launch: self.launch.map(|launch| Box::new(launch.into_owned())),
            descriptor: self
                .descriptor
                .map(|row| Box::new(Descriptor { bytes: row.bytes, place: place(&row.location) })),
            place: place(&self.location),
            sources: self.sources.map(place),
            limitations: self.limitations.into_owned(),
        }
    }
}

/// The text of a PTX object.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PtxArtifact<'a> {
    pub object_id: ObjectId,
    pub sha256: Option<Digest>,
    pub byte_length: u64,
    /// Present when asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Cow<'a, str>>,
    /// Present, as `latin1`, when the bytes are not UTF-8. Each character of `text` is then one byte.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<Encoding>,
}

named_enum! {
    pub enum Encoding { Latin1 }
}

/// `bytes` as text from which they can be had back, and the encoding if that is not UTF-8.
pub fn lossless_text(bytes: &[u8]) -> (Cow<'_, str>, Option<Encoding>) {
    match str::from_utf8(bytes) {
        Ok(text) => (text.into(), None),
        Err(_) => (bytes.iter().copied().map(char::from).collect(), Some(Encoding::Latin1)),
    }
}

impl<'a> PtxArtifact<'a> {
    pub fn of(entry: &'a Entry, with_text: bool) -> Option<Self> {
        let (text, encoding) = entry.text.as_ref().filter(|_| with_text).map(|bytes| lossless_text(bytes)).unzip();
        let (object_id, sha256) = (entry.object.id.clone(), entry.object.sha256);
        Some(Self { object_id, sha256, byte_length: entry.text_length?, text, encoding: encoding.flatten() })
    }

    pub fn into_bytes(self) -> Option<Vec<u8>> {
        let text = self.text?;
        Some(match self.encoding {
            Some(Encoding::Latin1) => text.chars().map(|character| character as u8).collect(),
            None => text.into_owned().into_bytes(),
        })
    }
}
