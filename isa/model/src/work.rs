//! What an instruction does, in terms that all instruction sets share.

/// Declares an enum whose variants have one kebab-case spelling in JSON, in options and in tables.
macro_rules! named_enum {
    ($declaration:item) => {
        #[derive(
            Debug,
            Clone,
            Copy,
            PartialEq,
            Eq,
            PartialOrd,
            Ord,
            Hash,
            serde::Serialize,
            serde::Deserialize,
            schemars::JsonSchema,
            strum::Display,
            strum::EnumString,
            strum::IntoStaticStr,
            strum::VariantNames,
        )]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        $declaration
    };
}
pub(crate) use named_enum;

named_enum! {
    /// The kind of work, which decides an opcode's colour. Memory is told apart by state space.
    pub enum Work {
        Scalar, Packed, Tensor, Global, Shared, Local, Constant, OtherMemory, Sync, Exchange, Control, Unknown
    }
}

named_enum! {
    pub enum StateSpace { Register, Global, Shared, Local, Const, Param, Generic, Texture, Surface, Tensor }
}

named_enum! {
    /// An exchange passes values between the threads of a warp, as shuffles and votes do.
    pub enum OperationKind { Load, Store, Copy, Atomic, Sync, Exchange }
}

/// A memory move, an atomic, a synchronisation or an exchange.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Effect {
    pub kind: OperationKind,
    pub from: Option<StateSpace>,
    pub to: Option<StateSpace>,
    /// For each thread that runs it.
    pub bytes: Option<u32>,
}

impl Effect {
    pub const SYNC: Self = Self { kind: OperationKind::Sync, from: None, to: None, bytes: None };
    pub const EXCHANGE: Self = Self { kind: OperationKind::Exchange, ..Self::SYNC };

    pub fn load(from: StateSpace, bytes: Option<u32>) -> Self {
        Self { kind: OperationKind::Load, ..Self::copy(from, StateSpace::Register, bytes) }
    }

    pub fn store(to: StateSpace, bytes: Option<u32>) -> Self {
        Self { kind: OperationKind::Store, ..Self::copy(StateSpace::Register, to, bytes) }
    }

    /// It reads and writes the same place.
    pub fn atomic(space: StateSpace, bytes: Option<u32>) -> Self {
        Self { kind: OperationKind::Atomic, ..Self::copy(space, space, bytes) }
    }

    pub fn copy(from: StateSpace, to: StateSpace, bytes: Option<u32>) -> Self {
        Self { kind: OperationKind::Copy, from: Some(from), to: Some(to), bytes }
    }

    /// The same, for an access whose global address turned out to be the stack's.
    pub fn on_stack(self) -> Self {
        let local = |space| if space == StateSpace::Global { StateSpace::Local } else { space };
        Self { from: self.from.map(local), to: self.to.map(local), ..self }
    }

    pub fn touches(self, space: StateSpace) -> bool {
        self.from == Some(space) || self.to == Some(space)
    }

    /// A copy takes the colour of its slower side.
    pub fn work(self) -> Work {
        match [self.from, self.to].into_iter().flatten().filter(|&space| space != StateSpace::Register).min() {
            Some(StateSpace::Global) => Work::Global,
            Some(StateSpace::Shared) => Work::Shared,
            Some(StateSpace::Local) => Work::Local,
            Some(StateSpace::Const | StateSpace::Param) => Work::Constant,
            Some(_) => Work::OtherMemory,
            None if self.kind == OperationKind::Exchange => Work::Exchange,
            None => Work::Sync,
        }
    }
}

impl Work {
    pub fn label(self) -> &'static str {
        match self {
            Self::Scalar => "Plain arithmetic",
            Self::Packed => "Packed",
            Self::Tensor => "Tensor",
            Self::Global => "Global memory",
            Self::Shared => "Shared memory",
            Self::Local => "Local memory",
            Self::Constant => "Constants and parameters",
            Self::OtherMemory => "Other memory",
            Self::Sync => "Synchronisation",
            Self::Exchange => "Exchange between threads",
            Self::Control => "Control",
            Self::Unknown => "Unknown",
        }
    }
}
