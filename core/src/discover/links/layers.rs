//! Container images, from `docker save` or in the OCI layout. A file that a later layer hides is no part of one.

use alloc::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};

use super::split;
use crate::base::prelude::*;
use crate::base::words::{counted, listed};
use crate::report::Report;

const WHITEOUT: &str = ".wh.";
/// Hides all that the layers below have in its folder.
const OPAQUE: &str = ".wh..wh..opq";
const NAMED: usize = 3;

#[derive(Serialize, Deserialize)]
pub struct Layer {
    pub path: Arc<str>,
    pub files: Vec<LayerFile>,
}

/// A file or a link.
#[derive(Serialize, Deserialize)]
pub struct LayerFile {
    pub path: String,
    /// For a hard link, the file of this layer that has its bytes.
    pub same_as: Option<String>,
}

/// Every form names a layer, or its folder, after a SHA-256.
pub fn is_layer(path: &str) -> bool {
    let is_digest = |word: &str| word.len() == 64 && word.bytes().all(|digit| digit.is_ascii_hexdigit());
    path.rsplit('/').take(2).flat_map(|step| step.split('.')).any(is_digest)
}

/// The layers of each image that the manifest at `path` lists.
pub fn images(path: &str, json: &[u8]) -> Vec<Vec<String>> {
    #[derive(Deserialize)]
    struct Docker {
        #[serde(rename = "Layers")]
        layers: Vec<String>,
    }
    #[derive(Deserialize)]
    struct Oci {
        layers: Vec<Blob>,
    }
    #[derive(Deserialize)]
    struct Blob {
        digest: String,
    }
    let folder = split(path).0;
    let beside = |name: &str| format!("{folder}{name}");
    let of_docker = |image: Docker| image.layers.iter().map(|layer| beside(layer)).collect();
    let of_oci = |image: Oci| {
        image.layers.iter().map(|blob| beside(blob.digest.rsplit(':').next().unwrap_or_default())).collect()
    };
    let docker = serde_json::from_slice::<Vec<Docker>>(json).into_iter().flatten().map(of_docker);
    docker.chain(serde_json::from_slice(json).ok().map(of_oci)).collect()
}

/// `path`, and each folder above it.
fn upwards(path: &str) -> impl Iterator<Item = &str> {
    core::iter::successors(Some(path), |path| path.rsplit_once('/').map(|(folder, _)| folder))
}

/// The files that an image shows: each as its layer, and the path there that has its bytes.
fn visible<'a>(top_down: impl Iterator<Item = &'a Layer>) -> Vec<(&'a str, &'a str)> {
    let (mut covered, mut opaque, mut shown) = (HashSet::<String>::new(), HashSet::<&str>::new(), Vec::new());
    for layer in top_down {
        let is_hidden = |path| {
            upwards(path).any(|one| covered.contains(one)) || upwards(path).any(|one| opaque.contains(split(one).0))
        };
        let own = layer.files.iter().filter(|file| !is_hidden(&file.path));
        shown.extend(own.map(|file| (&*layer.path, &**file.same_as.as_ref().unwrap_or(&file.path))));
        for (folder, name) in layer.files.iter().map(|file| split(&file.path)) {
            match name {
                OPAQUE => _ = opaque.insert(folder),
                _ => _ = covered.insert([folder, name.strip_prefix(WHITEOUT).unwrap_or(name)].concat()),
            }
        }
    }
    shown
}

/// Drops the rows of hidden files. With one image, the others get the paths that they have in it.
pub fn apply(images: Vec<Vec<String>>, layers: &[Layer], report: &mut Report) {
    let by_path: HashMap<&str, &Layer> = layers.iter().map(|layer| (&*layer.path, layer)).collect();
    let known = |image: &[String]| Vec::from_iter(image.iter().filter_map(|path| Some(&*by_path.get(&**path)?.path)));
    // `docker save` describes an image in both forms, and adds attestations, whose layers are no archives.
    let images: BTreeSet<Vec<&str>> = images.iter().map(|image| known(image)).filter(|one| !one.is_empty()).collect();
    let used: HashSet<&str> = images.iter().flatten().copied().collect();
    let shown: HashSet<_> =
        images.iter().flat_map(|image| visible(image.iter().rev().map(|path| by_path[path]))).collect();
    // A member's layer, and its path in that. It may lie inside an archive there.
    let place = |member: &str| {
        let layer = *upwards(member).skip(1).find_map(|path| used.get(path))?;
        Some((layer, member[layer.len() + 1..].to_owned()))
    };
    let hidden_path = |member: &Option<Arc<str>>| {
        let (layer, path) = place(member.as_deref()?)?;
        let is_shown = upwards(&path).any(|path| shown.contains(&(layer, path)));
        (!is_shown).then_some(path)
    };
    let images_left_out = report.entries.iter().filter(|entry| entry.object.kind.is_gpu_image());
    let left_out: BTreeSet<String> = images_left_out.filter_map(|entry| hidden_path(&entry.object.member)).collect();
    if !left_out.is_empty() {
        let (count, more) =
            (counted(left_out.len() as u64, "file"), if left_out.len() > NAMED { ", among others" } else { "" });
        let names = listed(left_out.iter().take(NAMED));
        report
            .limitations
            .push(format!("Left out: {count} with GPU code that a later layer deletes or replaces: {names}{more}."));
    }
    report.units.retain(|unit| hidden_path(&unit.member).is_none());
    for entries in [&mut report.entries, &mut report.members_without_code] {
        entries.retain(|entry| hidden_path(&entry.object.member).is_none());
    }
    let entries = report.entries.iter_mut().chain(&mut report.members_without_code);
    let members =
        entries.map(|entry| &mut entry.object.member).chain(report.units.iter_mut().map(|unit| &mut unit.member));
    for member in members.flatten().filter(|_| images.len() == 1) {
        place(member).into_iter().for_each(|(_, path)| *member = path.into());
    }
}
