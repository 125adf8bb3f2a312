//! Live registers, beside `nvdisasm -plr` and AMD's descriptors.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::{Agreement, Said, Tools};

#[derive(Deserialize)]
pub struct Live {
    general: u32,
    accumulator: u32,
    uniform: u32,
}

pub fn of_cubin(tools: &Tools<'_>, cubin: &Path) -> Result<Agreement> {
    let mut theirs = Said::new();
    tools.nvdisasm(cubin, &["-plr", "-lrm", "count"], |line, function, address| {
        // General registers come first. Code that is never reached has no count.
        let count = line.split_once("// |").and_then(|(_, cells)| cells.split('|').next()?.trim().parse::<u32>().ok());
        theirs.extend(address.zip(count).map(|(address, count)| ((function.into(), address.into()), count)));
    })?;
    tools.compare(cubin, theirs, |row, _| Some(row.live?.general))
}

pub fn within_descriptors(tools: &Tools<'_>, library: &Path) -> Result<Agreement> {
    #[derive(Deserialize)]
    struct Kernel {
        object_id: String,
        name: String,
        target: String,
        registers: Registers,
    }
    /// `vgpr` counts the accumulators too. Only gfx908 has them in a file of their own.
    #[derive(Deserialize)]
    struct Registers {
        vgpr: u32,
        sgpr: u32,
    }
    #[derive(Deserialize)]
    struct Peak {
        object_id: String,
        name: String,
        live: Live,
    }
    let peaks = tools.rows::<Peak>("pressure", library, &["--name=*"])?.into_iter();
    let peaks: HashMap<_, _> = peaks.map(|peak| ((peak.object_id, peak.name), peak.live)).collect();
    let mut agreement = Agreement::default();
    for Kernel { object_id, name, target, registers: Registers { vgpr, sgpr } } in
        tools.rows("kernels", library, &[])?
    {
        let place = format!("{object_id}, {name:.60}");
        let needed = |live: &Live| {
            let join = if target.starts_with("gfx908") { u32::max } else { u32::saturating_add };
            (vgpr.max(join(live.general, live.accumulator)), sgpr.max(live.uniform))
        };
        agreement.judge(place, peaks.get(&(object_id, name)).map(needed), Some((vgpr, sgpr)));
    }
    Ok(agreement)
}
