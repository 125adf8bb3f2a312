//! What an instruction uses of the hardware, where its kind of work does not say.

use crate::work::named_enum;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    /// It multiplies matrices of these elements.
    Matrix(MatrixUnit, Element),
    /// One thread moves a whole range or tile: NVIDIA's TMA, or AMD's tensor loads.
    BulkCopy,
    /// Each thread moves its own bytes between global and shared memory, past the registers.
    AsyncCopy,
    /// It computes with 64-bit floats, or converts them.
    Double,
    /// The file says that it spills or refills a register.
    Spill,
}

named_enum! {
    /// A generation of tensor cores, by the name of its instruction in PTX or on AMD.
    pub enum MatrixUnit { Mma, Wgmma, Tcgen05, Mfma, Wmma }
}

named_enum! {
    /// The type of the first matrix that is multiplied.
    pub enum Element {
        F64,
        F32,
        Tf32,
        F16,
        Bf16,
        Fp8,
        Fp6,
        Fp4,
        Int8,
        Int4,
        Bit,
        /// A register chooses among these.
        #[serde(rename = "f16/bf16/tf32")]
        #[strum(serialize = "f16/bf16/tf32")]
        AnyWide,
        #[serde(rename = "fp8/fp6/fp4")]
        #[strum(serialize = "fp8/fp6/fp4")]
        AnyNarrow,
    }
}

impl Element {
    /// As any vendor spells it, in either letter case.
    pub fn named(name: &str) -> Option<Self> {
        Some(match &*name.to_ascii_lowercase() {
            "f64" => Self::F64,
            "f32" => Self::F32,
            "tf32" | "xf32" => Self::Tf32,
            "f16" => Self::F16,
            "bf16" => Self::Bf16,
            "e4m3" | "e5m2" | "fp8" | "bf8" => Self::Fp8,
            "e3m2" | "e2m3" | "fp6" | "bf6" => Self::Fp6,
            "e2m1" | "fp4" | "f4" => Self::Fp4,
            "s8" | "u8" | "i8" | "iu8" => Self::Int8,
            "s4" | "u4" | "i4" | "iu4" => Self::Int4,
            "b1" => Self::Bit,
            "f8f6f4" => Self::AnyNarrow,
            _ => return None,
        })
    }

    /// From the modifiers of one of NVIDIA's matrix instructions. `f16` and `f32` there may be the accumulator's.
    pub fn of_modifiers<'a>(modifiers: impl Iterator<Item = &'a str>) -> Self {
        modifiers.filter_map(Self::named).find(|one| !matches!(one, Self::F16 | Self::F32)).unwrap_or(Self::F16)
    }
}
