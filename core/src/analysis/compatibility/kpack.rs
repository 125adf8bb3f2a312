//! A library whose code objects lie in kpack archives is judged by what all those archives hold for it.

use alloc::collections::BTreeMap;

use super::library::{Library, Unit, UnitUse};
use crate::base::prelude::*;
use crate::base::target::Vendor;
use crate::formats::kpack::library_of;
use crate::report::{Report, Selection};

/// Code whose library is not among the files becomes one of that name, if `scope` has its archive.
pub fn join<'a>(report: &'a Report, scope: &Selection, libraries: &mut Vec<Library<'a>>) {
    let mut served = BTreeMap::<&str, (bool, BTreeMap<&str, Unit<'a>>)>::new();
    for archive in libraries.iter_mut() {
        let is_in_scope = scope.admits_member(archive.member.as_deref());
        for unit in archive.units.extract_if(.., |unit| report.kpack_key(unit.images[0].entry).is_some()) {
            let key = report.kpack_key(unit.images[0].entry).unwrap_or_default();
            let (is_wanted, units) = served.entry(library_of(key)).or_default();
            *is_wanted |= is_in_scope;
            units.entry(key).or_insert_with(|| Unit::empty(UnitUse::Loaded)).absorb(unit);
        }
    }
    for library in libraries.iter_mut() {
        if let Some((is_wanted, units)) = library.kpack_name.and_then(|name| served.get_mut(name)) {
            library.units.extend(units.values().cloned());
            *is_wanted = false;
        }
    }
    libraries.extend(served.into_iter().filter(|(_, (is_wanted, _))| *is_wanted).map(|(name, (_, units))| Library {
        member: Some(name.into()),
        vendors: [Vendor::Amd].into(),
        units: units.into_values().collect(),
        is_host: true,
        ..Library::default()
    }));
}
