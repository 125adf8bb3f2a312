//! A kernel as it is kept. `rows.rs` projects it to the report's fields.

use schemars::JsonSchema;

use super::{CodeDigest, Findings, Name, Place, Uses};
use crate::base::budget::MemoryBudget;
use crate::base::fault::Fault;
use crate::base::prelude::*;

/// Every figure is `None` where the file does not state it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    pub name: Name,
    /// Shared between kernels whose lists are equal.
    pub parameters: Option<Arc<[Parameter]>>,
    pub parameter_bytes: Option<u32>,
    pub registers: Registers,
    pub shared_bytes: Option<u32>,
    pub reserved_shared_bytes: Option<u32>,
    /// `None` where each launch chooses.
    pub dynamic_shared_bytes: Option<u32>,
    pub private_bytes: Option<u32>,
    pub spills: Spills,
    pub constant_banks: Option<Box<[ConstantBank]>>,
    pub code_bytes: Option<u64>,
    pub max_threads: Option<u32>,
    pub barriers: Option<u8>,
    pub wavefront_size: Option<u8>,
    pub launch: Option<Box<Launch>>,
    pub descriptor: Option<Box<Descriptor>>,
    pub place: Place,
    pub sources: Sources<Place>,
    pub limitations: Vec<Cow<'static, str>>,
    pub findings: Option<Box<Findings>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parameter {
    pub name: ParameterName,
    pub offset: Option<u32>,
    pub size: Option<u32>,
    pub type_name: Option<Cow<'static, str>>,
    /// AMD's `.value_kind`.
    pub kind: Option<Cow<'static, str>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ParameterName {
    #[default]
    Unnamed,
    /// `KERNEL_param_ORDINAL`, as compilers name PTX parameters.
    Numbered,
    Other(Box<str>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Registers {
    /// NVIDIA registers per thread.
    pub physical: Option<u32>,
    /// AMD vector registers per lane. AGPRs are included.
    pub vgpr: Option<u32>,
    pub sgpr: Option<u32>,
    pub agpr: Option<u32>,
    /// What PTX declares. It says nothing about physical registers.
    #[serde(rename = "virtual")]
    pub declared: Option<Box<[VirtualRegisters]>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct VirtualRegisters {
    #[serde(rename = "type")]
    pub type_name: Cow<'static, str>,
    pub count: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Spills {
    /// NVIDIA spill and refill instructions.
    pub instructions: Option<u32>,
    /// AMD registers spilled.
    pub vgpr: Option<u32>,
    pub sgpr: Option<u32>,
}

/// One of a kernel's own constant banks. Bank 0 holds the driver's data and the parameters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ConstantBank {
    pub bank: u8,
    pub bytes: u32,
}

/// What the kernel asks of a launch, beyond `max_threads`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Launch {
    pub required_block: Option<[u32; 3]>,
    pub cluster: Option<[u32; 3]>,
    pub min_blocks: Option<u32>,
    /// The cap given to the compiler, not the use.
    pub max_registers: Option<u32>,
}

/// The 64 bytes of an AMDGPU kernel descriptor.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Descriptor {
    #[serde(with = "serde_bytes")]
    pub bytes: [u8; 64],
    pub place: Place,
}

/// The bytes that each figure came from.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Sources<At> {
    pub parameters: Option<At>,
    pub registers: Option<At>,
    pub shared: Option<At>,
    pub private: Option<At>,
}

impl<At> Sources<At> {
    pub fn map<To>(&self, convert: impl Fn(&At) -> To) -> Sources<To> {
        let [parameters, registers, shared, private] = self.each().map(|source| source.map(&convert));
        Sources { parameters, registers, shared, private }
    }

    pub fn each(&self) -> [Option<&At>; 4] {
        [&self.parameters, &self.registers, &self.shared, &self.private].map(Option::as_ref)
    }
}

impl Launch {
    pub fn boxed(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
    }
}

/// The number of threads in a block of these dimensions.
pub fn thread_count([x, y, z]: [u32; 3]) -> Option<u32> {
    x.checked_mul(y)?.checked_mul(z)
}

impl Parameter {
    /// Whether the runtime fills it in, and the source does not have it.
    pub fn is_hidden(&self) -> bool {
        self.kind.as_ref().is_some_and(|kind| kind.starts_with("hidden_"))
    }
}

impl ParameterName {
    pub fn new(name: &[u8], kernel: &str, ordinal: usize) -> Self {
        let digits = name.strip_prefix(kernel.as_bytes()).and_then(|rest| rest.strip_prefix(b"_param_"));
        if digits.is_some_and(|digits| digits == ordinal.to_string().as_bytes()) {
            return Self::Numbered;
        }
        Self::Other(String::from_utf8_lossy(name).into())
    }

    pub fn spell(&self, kernel: &str, ordinal: usize) -> Option<String> {
        match self {
            Self::Unnamed => None,
            Self::Numbered => Some(format!("{kernel}_param_{ordinal}")),
            Self::Other(name) => Some(name.to_string()),
        }
    }
}

impl Kernel {
    /// Counts one kernel with its `name` among the file's `things`.
    pub fn charge(memory: &MemoryBudget, name: &[u8], things: &str) -> Result<(), Fault> {
        memory.charge::<u8>(size_of::<Self>() + name.len(), things)
    }

    pub fn uses(&self) -> Option<&Uses> {
        self.findings.as_ref()?.uses.as_ref()
    }

    pub fn code_digest(&self) -> Option<CodeDigest> {
        self.findings.as_ref()?.digest
    }

    /// Keeps what it has where `new` has nothing.
    pub fn add_findings(&mut self, new: Findings) {
        if new != Findings::default() {
            let own = self.findings.get_or_insert_default();
            (own.digest, own.uses) = (new.digest.or(own.digest), new.uses.or(own.uses.take()));
        }
    }

    pub fn parameter_count(&self) -> Option<u32> {
        Some(self.parameters.as_ref()?.iter().filter(|parameter| !parameter.is_hidden()).count() as u32)
    }

    pub fn constant_bytes(&self) -> Option<u64> {
        Some(self.constant_banks.as_ref()?.iter().map(|bank| u64::from(bank.bytes)).sum())
    }

    /// Registers per thread, whichever the vendor.
    pub fn register_count(&self) -> Option<u32> {
        self.registers.physical.or(self.registers.vgpr)
    }

    /// NVIDIA's spill instructions, or AMD's spilled registers of both kinds.
    pub fn spill_count(&self) -> Option<u32> {
        self.spills.instructions.or_else(|| self.spills.vgpr?.checked_add(self.spills.sgpr?))
    }
}
