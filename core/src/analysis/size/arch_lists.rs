//! What to tell a build system, so that it leaves some targets out.

use alloc::collections::{BTreeMap, BTreeSet};

use super::what_if::{Dropped, Form};
use crate::base::prelude::*;
use crate::base::target::{Target, Vendor};
use crate::base::words::listed;
use crate::report::Entry;

/// Each is null where its vendor's targets do not change, or none of them is left.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ArchLists {
    /// Null too where a target has only PTX, which it cannot say.
    pub torch_cuda_arch_list: Option<String>,
    pub cmake_cuda_architectures: Option<String>,
    pub cmake_hip_architectures: Option<String>,
}

impl ArchLists {
    /// The lists for `images` without `dropped`, which are put into `sentences` too.
    pub(super) fn without<'a>(
        images: impl Iterator<Item = (Dropped<'a>, &'a Entry)>,
        dropped: &BTreeSet<Dropped<'a>>,
        sentences: &mut Vec<String>,
    ) -> Self {
        let listed_parts = in_most_units(images);
        let changes = |vendor| dropped.intersection(&listed_parts).any(|part| part.target.vendor() == vendor);
        let kept = Vec::from_iter(listed_parts.difference(dropped));
        let list = |vendor, name: fn(&Target, &[Option<Form>]) -> Option<String>| {
            let of_vendor =
                kept.chunk_by(|a, b| a.target == b.target).filter(|parts| parts[0].target.vendor() == vendor);
            let names =
                of_vendor.map(|parts| name(parts[0].target, &Vec::from_iter(parts.iter().map(|part| part.form))));
            Some(names.collect::<Option<Vec<_>>>()?.join(";")).filter(|list| changes(vendor) && !list.is_empty())
        };
        let lists = Self {
            torch_cuda_arch_list: list(Vendor::Nvidia, for_torch),
            cmake_cuda_architectures: list(Vendor::Nvidia, for_cmake),
            cmake_hip_architectures: list(Vendor::Amd, |target, _| Some(target.to_string())),
        };
        let named = [
            ("TORCH_CUDA_ARCH_LIST", &lists.torch_cuda_arch_list),
            ("CMAKE_CUDA_ARCHITECTURES", &lists.cmake_cuda_architectures),
            ("CMAKE_HIP_ARCHITECTURES", &lists.cmake_hip_architectures),
        ];
        // A target's name comes from the file, and these lines are for pasting into a shell.
        let is_plain = |list: &&String| list.chars().all(|c| c.is_ascii_alphanumeric() || ".;:+-".contains(c));
        sentences.extend(
            named.iter().filter_map(|(name, list)| Some(format!("{name}=\"{}\"", list.as_ref().filter(is_plain)?))),
        );
        let special = Vec::from_iter(dropped.difference(&listed_parts).map(Dropped::name));
        sentences
            .extend((!special.is_empty()).then(|| {
                format!("Only some source files are built for {}: look at their own flags.", listed(special))
            }));
        lists
    }
}

/// The parts that at least half the units of some sizeable library have. The others do not come from its list of targets.
fn in_most_units<'a>(images: impl Iterator<Item = (Dropped<'a>, &'a Entry)>) -> BTreeSet<Dropped<'a>> {
    let (mut libraries, mut with_part) = (BTreeMap::<_, (BTreeSet<_>, u64)>::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for (part, Entry { object, .. }) in images {
        let library = (part.target.vendor(), object.member.as_deref());
        let (units, bytes) = libraries.entry(library).or_default();
        units.insert(&object.unit_id);
        *bytes = bytes.saturating_add(object.decoded_size.unwrap_or(0));
        with_part.entry((library, part)).or_default().insert(&object.unit_id);
    }
    let mut largest = BTreeMap::new();
    libraries.iter().for_each(|((vendor, _), &(_, bytes))| {
        _ = largest.insert(*vendor, bytes.max(*largest.get(vendor).unwrap_or(&0)))
    });
    with_part.retain(|(library, _), some| {
        let (units, bytes) = &libraries[library];
        2 * some.len() >= units.len() && *bytes >= largest[&library.0] / 10
    });
    with_part.into_keys().map(|(_, part)| part).collect()
}

fn for_torch(target: &Target, forms: &[Option<Form>]) -> Option<String> {
    let Target::Nvidia(sm) = target else { return None };
    let suffix =
        target.to_string().trim_start_matches("sm_").trim_start_matches(|c: char| c.is_ascii_digit()).to_owned();
    let ptx = if forms.contains(&Some(Form::Ptx)) { "+PTX" } else { "" };
    forms.contains(&Some(Form::MachineCode)).then(|| format!("{}.{}{suffix}{ptx}", sm.number / 10, sm.number % 10))
}

fn for_cmake(target: &Target, forms: &[Option<Form>]) -> Option<String> {
    let only = match forms {
        [Some(Form::MachineCode)] => "-real",
        [Some(Form::Ptx)] => "-virtual",
        _ => "",
    };
    Some([target.to_string().strip_prefix("sm_")?, only].concat())
}
