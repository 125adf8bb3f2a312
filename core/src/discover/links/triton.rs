//! A folder of Triton's cache has one kernel: compiled, as the text that it was compiled from, and its launch as JSON.

use hashbrown::{HashMap, HashSet};

use super::split;
use crate::base::kinds::Inspection;
use crate::base::prelude::*;
use crate::report::{Entry, Report};

const NVIDIA_LANES: u8 = 32;

#[derive(Serialize, Deserialize)]
pub struct Launch {
    #[serde(default)]
    folder: String,
    name: String,
    /// Bytes of dynamic shared memory.
    shared: u32,
    num_warps: u16,
}

impl Launch {
    pub fn of(path: &str, json: &[u8]) -> Option<Self> {
        Some(Self { folder: split(path).0.into(), ..serde_json::from_slice(json).ok()? })
    }
}

pub fn apply(launches: &[Launch], report: &mut Report) {
    let by_place: HashMap<_, _> = launches.iter().map(|one| ((&*one.folder, &*one.name), one)).collect();
    let launch_of = |entry: &Entry| {
        let [kernel] = &entry.kernels[..] else { return None };
        by_place.get(&(split(entry.object.member.as_deref()?).0, kernel.name.stored())).copied()
    };
    let mut compiled = HashSet::new();
    for entry in report.entries.iter_mut().filter(|entry| entry.is_machine_code()) {
        let Some(launch) = launch_of(entry) else { continue };
        let kernel = &mut entry.kernels[0];
        let threads = u32::from(launch.num_warps) * u32::from(kernel.wavefront_size.unwrap_or(NVIDIA_LANES));
        kernel.dynamic_shared_bytes = Some(launch.shared);
        kernel.launch.get_or_insert_default().required_block.get_or_insert([threads, 1, 1]);
        kernel.max_threads.get_or_insert(threads);
        compiled.insert((&launch.folder, &launch.name));
    }
    for entry in report.entries.iter_mut().filter(|entry| entry.dialect().is_some()) {
        if launch_of(entry).is_some_and(|launch| compiled.contains(&(&launch.folder, &launch.name))) {
            entry.kernels.clear();
            entry.object.inspection = Inspection::NotSelected;
            entry.object.limitations = vec!["Triton compiled it, and loads only the result that lies beside it".into()];
        }
    }
}
