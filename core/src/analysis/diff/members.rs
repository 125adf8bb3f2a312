//! Which library of one side is which of the other.

use alloc::collections::{BTreeMap, BTreeSet};

use super::Sides;
use crate::base::prelude::*;
use crate::report::{Entry, Report};

/// A bare library goes by its own name, so that it pairs with its copy in a package.
pub fn path_of<'a>(entry: &'a Entry, report: &'a Report) -> &'a str {
    entry.object.member.as_deref().unwrap_or(&report.artifact.name)
}

/// The newer path of each older one that has a partner. Each rule pairs only what it finds once on each side.
pub fn pair(mut left: Sides<BTreeSet<&str>>) -> BTreeMap<&str, &str> {
    if let ([1, 1], Some(before), Some(after)) =
        ([left.before.len(), left.after.len()], left.before.first(), left.after.first())
    {
        return BTreeMap::from([(*before, *after)]);
    }
    type Part = fn(&str) -> &str;
    let whole: Part = |path| path;
    let below_top: Part = |path| path.split_once('/').map_or(path, |(_, rest)| rest);
    let file_name: Part = |path| path.rsplit('/').next().unwrap_or(path);
    let rules =
        [(whole, whole), (below_top, below_top), (whole, below_top), (below_top, whole), (file_name, file_name)];
    let mut pairs = BTreeMap::new();
    let without_versions = |part: &str| part.replace(|c: char| c.is_ascii_digit() || c == '.', "");
    let keys: [&dyn Fn(&str) -> String; 6] = [
        &str::to_owned,
        &without_hash,
        &without_platform,
        &without_versions,
        &|part| without_versions(&without_hash(part)),
        &|part| without_versions(&without_platform(&without_hash(part))),
    ];
    for key in keys {
        for (of_before, of_after) in rules {
            let mut alike: BTreeMap<String, Sides<Vec<&str>>> = BTreeMap::new();
            left.before.iter().for_each(|path| alike.entry(key(of_before(path))).or_default().before.push(path));
            left.after.iter().for_each(|path| alike.entry(key(of_after(path))).or_default().after.push(path));
            for found in alike.values() {
                if let (&[before], &[after]) = (&found.before[..], &found.after[..]) {
                    left.before.remove(before);
                    left.after.remove(after);
                    pairs.insert(before, after);
                }
            }
        }
    }
    pairs
}

/// auditwheel and delvewheel put a digest of its content into the name of a library: `libk-1a2b3c4d.so.1`.
fn without_hash(path: &str) -> String {
    let is_hash = |text: &str| text.len() >= 8 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let kept = |part: &str| -> String {
        part.rsplit_once('-').filter(|(_, end)| is_hash(end)).map_or(part, |(stem, _)| stem).into()
    };
    Vec::from_iter(path.split('.').map(kept)).join(".")
}

/// `a/k` for `a/libk.so.12`, `a/k.dll`, `a/k64_12.dll` and `a/k.cp311-win_amd64.pyd`.
fn without_platform(path: &str) -> String {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let mut parts = name.split('.');
    let stem = parts.next().unwrap_or(name);
    if !parts.any(|part| ["so", "dll", "pyd"].iter().any(|known| part.eq_ignore_ascii_case(known))) {
        return path.into();
    }
    let is_version = |version: &str| version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let stem = stem.split_once("64_").filter(|(_, version)| is_version(version)).map_or(stem, |(stem, _)| stem);
    [folder, stem.strip_prefix("lib").unwrap_or(stem)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_pair_across_versions_and_top_folders() {
        let before = ["old/a/k.so", "old/b/k.so", "old/libx.so.11", "old/cuda118.so", "old/cuda126.so"].into();
        let after = ["a/k.so", "b/k.so", "libx.so.12.1", "cuda126.so", "liby.so"].into();
        let expected = [
            ("old/a/k.so", "a/k.so"),
            ("old/b/k.so", "b/k.so"),
            ("old/cuda126.so", "cuda126.so"),
            ("old/libx.so.11", "libx.so.12.1"),
        ];
        assert_eq!(pair(Sides { before, after }), expected.into());
    }

    #[test]
    fn a_library_pairs_whatever_digest_a_wheel_gave_it() {
        let expected = [
            ("p.libs/liba-1a2b3c4d.so.1", "p.libs/liba-fe99ab01.so.1"),
            ("p.libs/libb-8e20a9c9.so.4.9.5", "p.libs/libb-dddd0001.so.4.10.0"),
        ];
        let (before, after) = expected.into_iter().unzip();
        assert_eq!(pair(Sides { before, after }), expected.into());
    }

    #[test]
    fn a_windows_library_pairs_with_its_linux_one() {
        let expected = [
            ("p/libk_cuda126.so", "p/libk_cuda126.dll"),
            ("p/libk_cuda128.so", "p/libk_cuda128.dll"),
            ("p/lib/libnvjpeg.so.13", "p/bin/nvjpeg64_13.dll"),
            ("p/_C.cpython-311-x86_64-linux-gnu.so", "p/_C.cp311-win_amd64.pyd"),
        ];
        let (before, after) = expected.into_iter().unzip();
        assert_eq!(pair(Sides { before, after }), expected.into());
    }
}
