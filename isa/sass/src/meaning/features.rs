//! What an instruction uses of the hardware.

use fatlens_isa::{Element, Feature, MatrixUnit};

use super::modifiers::Modifiers;
use super::tokens::{Token, scan};
use crate::Decoded;

/// `decoded` is called only where `mnemonic` does not tell.
pub fn feature<'a>(mnemonic: &str, decoded: impl FnOnce() -> Option<Decoded<'a>>) -> Option<Feature> {
    use MatrixUnit::{Mma, Tcgen05, Wgmma};
    let modifiers = || {
        let mut modifiers = Modifiers::new();
        scan(&decoded()?, |token| {
            if let Token::Modifier(dotted) = token {
                modifiers.push(dotted);
            }
        });
        Some(modifiers)
    };
    Some(match mnemonic {
        "HMMA" | "IMMA" | "QMMA" | "OMMA" => Feature::Matrix(Mma, Element::of_modifiers(modifiers()?.iter())),
        "HGMMA" | "IGMMA" | "QGMMA" => Feature::Matrix(Wgmma, Element::of_modifiers(modifiers()?.iter())),
        "DMMA" => Feature::Matrix(Mma, Element::F64),
        "BMMA" => Feature::Matrix(Mma, Element::Bit),
        "BGMMA" => Feature::Matrix(Wgmma, Element::Bit),
        "UTCHMMA" => Feature::Matrix(Tcgen05, Element::AnyWide),
        "UTCQMMA" => Feature::Matrix(Tcgen05, Element::AnyNarrow),
        "UTCOMMA" => Feature::Matrix(Tcgen05, Element::Fp4),
        "UTCIMMA" => Feature::Matrix(Tcgen05, Element::Int8),
        "UTMALDG" | "UTMASTG" | "UTMAREDG" | "UBLKCP" | "UBLKRED" => Feature::BulkCopy,
        "LDGSTS" => Feature::AsyncCopy,
        "DADD" | "DMUL" | "DFMA" | "DSETP" => Feature::Double,
        "F2F" | "F2I" | "I2F" | "FRND" | "MUFU" => {
            modifiers()?.iter().any(|one| matches!(one, "F64" | "RCP64H" | "RSQ64H")).then_some(Feature::Double)?
        }
        _ => return None,
    })
}
