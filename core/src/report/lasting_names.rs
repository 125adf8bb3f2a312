//! A name without the parts that differ from one build to the next.

use super::Name;
use crate::base::prelude::*;

/// What HIP puts before the hash that it adds to a kernel of internal linkage.
const HIP_SUFFIXES: [&str; 4] = [".intern.", ".static.", "__intern__", "__static__"];
const HASHED_NAMESPACES: [&str; 2] = ["_GLOBAL__N_", "_INTERNAL_"];
/// A version follows each.
const VERSIONED_NAMESPACES: [&str; 4] = ["CUB_", "THRUST_", "_V_", "ROCPRIM_"];

/// It is demangled where possible: one more namespace renumbers the back references of a mangled name.
pub fn lasting_name(name: &Name) -> String {
    let symbol = without_affixes(name.stored());
    let bare = if symbol == name.stored() { name.clone() } else { Name::new(symbol) };
    if bare.demangled() == symbol {
        return lasting_symbol(symbol);
    }
    fn kept(piece: &str) -> &str {
        let Some(scope) = piece.strip_suffix("::") else { return piece };
        let head = scope.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        if is_build_specific(&scope[head.len()..]) { head } else { piece }
    }
    bare.demangled().split_inclusive("::").map(kept).collect()
}

/// The same for a symbol that stays mangled, where each namespace follows its length.
pub fn lasting_symbol(symbol: &str) -> String {
    let (mut kept, mut rest) = (String::new(), without_affixes(symbol));
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (length, after) = leading_number(&rest[start..]);
        let skipped = length.and_then(|length| after.get(length..)).filter(|_| is_build_specific(after));
        kept += &rest[..if skipped.is_some() { start } else { rest.len() - after.len() }];
        rest = skipped.unwrap_or(after);
    }
    kept + rest
}

fn without_affixes(symbol: &str) -> &str {
    // `__nv_static_LENGTH_MODULE_NAME`
    let unprefixed = symbol.strip_prefix("__nv_static_").and_then(|rest| {
        let (length, module) = leading_number(rest);
        module.get(length?.checked_add(2)?..)
    });
    let symbol = unprefixed.unwrap_or(symbol);
    let is_hash = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let stem = |suffix: &&str| symbol.rsplit_once(suffix).filter(|(_, hash)| is_hash(hash)).map(|(stem, _)| stem);
    HIP_SUFFIXES.iter().find_map(stem).unwrap_or(symbol)
}

fn leading_number(text: &str) -> (Option<usize>, &str) {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (text[..text.len() - rest.len()].parse().ok(), rest)
}

fn is_build_specific(namespace: &str) -> bool {
    let has_version = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    HASHED_NAMESPACES.iter().any(|start| namespace.starts_with(start))
        || VERSIONED_NAMESPACES.iter().any(|start| namespace.strip_prefix(start).is_some_and(has_version))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn build_specific_parts_go() {
        for (stored, lasting) in [
            ("_ZN3cub41CUB_200500_600_700_750_800_860_890_900_NS11EmptyKernelIvEEvv", "void cub::EmptyKernel<void>()"),
            ("_ZN6thrust20THRUST_200500_800_NS1kEv", "thrust::k()"),
            ("_ZN3cub16_V_300200_SM_7506detail1kEv", "cub::detail::k()"),
            ("_ZN39_INTERNAL_5fc0812b_9_curand_cu_bae5d1391kEv", "k()"),
            ("_ZN36_GLOBAL__N__5fc0812b_4_a_cu_bae5d1391kEv", "(anonymous namespace)::k()"),
            ("__nv_static_31__f8c82de5_6_ops_cu_cc7a13a0_484__Z1kv", "k()"),
            ("__nv_static_31__f8c82de5_6_ops_cu_cc7a13a0_484_plain", "plain"),
            ("_ZL1kv.intern.4f3a9c01d2e5b678", "k()"),
            ("_ZN8CUB_LIKE1kEv", "CUB_LIKE::k()"),
            ("gemm_128x64", "gemm_128x64"),
        ] {
            assert_eq!(lasting_name(&Name::new(stored)), lasting);
        }
    }

    #[test]
    fn a_mangled_namespace_goes_with_its_length() {
        assert_eq!(lasting_symbol("_ZN3cub16_V_300200_SM_7506detail1kEv"), "_ZN3cub6detail1kEv");
    }
}
