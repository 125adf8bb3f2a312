//! Whose code a kernel is, told from the namespace in its symbol.

use super::KernelRef;
use crate::base::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::VariantArray)]
pub enum KernelOrigin {
    #[strum(serialize = "CUB")]
    Cub,
    Thrust,
    #[strum(serialize = "CUTLASS")]
    Cutlass,
    #[strum(serialize = "rocPRIM")]
    Rocprim,
    #[strum(serialize = "Composable Kernel")]
    ComposableKernel,
    #[strum(serialize = "ggml")]
    Ggml,
    #[strum(serialize = "its own")]
    Own,
}

impl KernelOrigin {
    pub fn of(found: KernelRef<'_>) -> Self {
        let (symbol, object) = (found.kernel.name.stored(), &found.entry.object);
        let of_scope = |scope: &str| match scope {
            "cub" => Some(Self::Cub),
            "thrust" => Some(Self::Thrust),
            "cutlass" | "cute" => Some(Self::Cutlass),
            "rocprim" | "hipcub" => Some(Self::Rocprim),
            "ck" | "ck_tile" => Some(Self::ComposableKernel),
            _ => None,
        };
        // ggml has no namespace. Its files and its types give it away.
        let is_ggml = || {
            let places = [Some(symbol), object.producer.source_name.as_deref(), object.member.as_deref()];
            places.into_iter().flatten().any(|text| text.contains("ggml"))
                || ["block_q", "block_iq"].iter().any(|block| symbol.split(block).skip(1).any(starts_with_digit))
        };
        // A project may wrap CUB in a namespace of its own, and have a `cub` there for its own kernels.
        let is_wrapped_own = |scopes: &[&str]| matches!(scopes, ["at", "cuda", "cub", ..]);
        let scopes = Vec::from_iter(super::short_names::mangled_scopes(symbol));
        let by_scope = scopes
            .split_last()
            .filter(|_| !is_wrapped_own(&scopes))
            .and_then(|(_, outer)| outer.iter().find_map(|scope| of_scope(scope)));
        by_scope.unwrap_or_else(|| if is_ggml() { Self::Ggml } else { Self::Own })
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}
