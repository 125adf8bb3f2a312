//! Kernels that lie in a file for each target, as Tensile's do. Such files are one library, or part of the one that
//! loads them.

use alloc::collections::{BTreeMap, BTreeSet};

use super::library::{Library, Unit, UnitUse};
use super::variants::{Mark, Variant};
use crate::base::prelude::*;

struct KernelFile<'a> {
    pattern: String,
    library: Library<'a>,
}

pub fn gather(libraries: Vec<Library<'_>>) -> Vec<Library<'_>> {
    let (mut others, mut folders) = (Vec::new(), BTreeMap::<String, Vec<KernelFile<'_>>>::new());
    for library in libraries {
        let variant = library.member.as_deref().filter(|_| !library.is_host).map(Variant::of);
        match variant.filter(|variant| variant.mark == Some(Mark::Target)) {
            Some(Variant { pattern, .. }) => {
                let folder = folder_of(library.member.as_deref().unwrap_or_default(), &pattern).into();
                folders.entry(folder).or_default().push(KernelFile { pattern, library });
            }
            None => others.push(library),
        }
    }
    for (folder, files) in folders {
        let patterns: BTreeSet<&str> = files.iter().map(|file| file.pattern.as_str()).collect();
        let is_by_folder = |pattern: &&str| pattern[folder.len()..].split_once('/').is_some();
        let is_a_set = patterns.len() < files.len() || patterns.iter().any(is_by_folder);
        match loader(&others, &folder, &files[0].library, is_a_set) {
            Some(index) => merge(&mut others[index], &folder, files),
            None if is_a_set => {
                let mut library = Library { member: Some(format!("{folder}*").into()), ..Library::default() };
                merge(&mut library, &folder, files);
                others.push(library);
            }
            None => others.extend(files.into_iter().map(|file| file.library)),
        }
    }
    others.order_by(|library| library.units.first().map(|unit| &unit.images[0].entry.object.id));
    others
}

/// The deepest one above the name of a target, with its slash.
fn folder_of<'p>(path: &'p str, pattern: &str) -> &'p str {
    let shared = path.bytes().zip(pattern.bytes()).take_while(|(a, b)| a == b).count();
    &path[..path.as_bytes()[..shared].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1)]
}

/// The library above `folder` that has the name of a folder in between, as `librocblas.so` has of `rocblas/library/`.
/// Failing that, for files that are plainly a set, the only one at the nearest level that has any.
fn loader(libraries: &[Library<'_>], folder: &str, file: &Library<'_>, is_a_set: bool) -> Option<usize> {
    let above = libraries.iter().enumerate().filter_map(|(index, library)| {
        let path = library.member.as_deref().filter(|_| library.is_host && !library.is_static)?;
        let (place, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let between = folder.strip_prefix(place).filter(|between| !between.is_empty())?;
        let stem = name.strip_prefix("lib").unwrap_or(name).split(['.', '-']).next()?;
        let is_named = between.split('/').any(|step| step.eq_ignore_ascii_case(stem));
        (!library.vendors.is_disjoint(&file.vendors)).then_some((is_named, place.len(), index))
    });
    let mut above: Vec<_> = above.collect();
    above.order();
    match above[..] {
        [.., (true, _, index)] => Some(index),
        [.., (_, other, _), (_, nearest, _)] if other == nearest => None,
        [.., (_, _, index)] if is_a_set => Some(index),
        _ => None,
    }
}

/// The files of one pattern become one unit, since the program takes the one for its card.
fn merge<'a>(into: &mut Library<'a>, folder: &str, files: Vec<KernelFile<'a>>) {
    let mut units: BTreeMap<(String, usize), Unit<'a>> = BTreeMap::new();
    for KernelFile { pattern, library } in files {
        into.vendors.extend(library.vendors);
        into.gaps.extend(library.gaps);
        for (ordinal, unit) in library.units.into_iter().enumerate() {
            units.entry((pattern.clone(), ordinal)).or_insert_with(|| Unit::empty(UnitUse::KernelFile)).absorb(unit);
        }
    }
    into.units.extend(units.into_values());
    into.kernel_folder.get_or_insert_with(|| folder.into());
}
