//! What to tell a build system, so that it leaves some targets out.

use super::total;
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
        dropped: &[Dropped<'a>],
        sentences: &mut Vec<String>,
    ) -> Self {
        let mut kept = in_most_units(images);
        let (from_lists, special): (Vec<&Dropped<'_>>, Vec<_>) = dropped.iter().partition(|part| kept.contains(part));
        kept.retain(|part| !dropped.contains(part));
        let changes = |vendor| from_lists.iter().any(|part| part.target.vendor() == vendor);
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
        let special = Vec::from_iter(special.into_iter().map(Dropped::name));
        sentences
            .extend((!special.is_empty()).then(|| {
                format!("Only some source files are built for {}: look at their own flags.", listed(special))
            }));
        lists
    }
}

/// The parts that at least half the units of some sizeable library have. The others do not come from its list of targets.
fn in_most_units<'a>(images: impl Iterator<Item = (Dropped<'a>, &'a Entry)>) -> Vec<Dropped<'a>> {
    let library_of = |(part, image): &(Dropped<'a>, &'a Entry)| (part.target.vendor(), image.object.member.as_deref());
    let bytes =
        |images: &[(Dropped<'a>, &'a Entry)]| total(images.iter().filter_map(|(_, image)| image.object.decoded_size));
    let units =
        |images: &[(Dropped<'a>, &'a Entry)]| distinct(images.iter().map(|(_, image)| &image.object.unit_id)).len();
    let mut images = Vec::from_iter(images);
    images.order_by(|image| (library_of(image), image.0));
    let mut parts = Vec::new();
    for of_vendor in images.chunk_by(|a, b| library_of(a).0 == library_of(b).0) {
        let libraries = || of_vendor.chunk_by(|a, b| library_of(a) == library_of(b));
        let largest = libraries().map(bytes).max().unwrap_or(0);
        for library in libraries().filter(|library| bytes(library) >= largest / 10) {
            let all = units(library);
            parts.extend(
                library.chunk_by(|a, b| a.0 == b.0).filter(|same| 2 * units(same) >= all).map(|same| same[0].0),
            );
        }
    }
    distinct(parts)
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
