//! What the release command says, asked as a user's script would ask.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::model::{Digest, Kernel, Kind};
use super::process::output_of;

const OBJECT_FIELDS: &str = "id,unit_id,kind,target,sha256,inspection,limitations";
const KERNEL_FIELDS: &str = "id,object_id,name,registers,shared_bytes,private_bytes,spills,constant_banks,\
                             parameters,parameter_bytes,code_bytes,max_threads,wavefront_size";

#[derive(Debug, Deserialize)]
pub struct Object {
    pub id: String,
    pub unit_id: Option<String>,
    pub kind: ObjectKind,
    pub target: Option<String>,
    pub sha256: Option<Digest>,
    pub inspection: String,
    pub limitations: Vec<String>,
    #[serde(skip)]
    pub kernels: Vec<Kernel>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum ObjectKind {
    Image(Kind),
    Other(String),
}

#[derive(Deserialize)]
struct Page<Row> {
    total: usize,
    rows: Vec<Row>,
}

pub fn read(fatlens: &Path, inputs: &[PathBuf]) -> Result<Vec<Object>> {
    let mut objects: Vec<Object> = rows(fatlens, "objects", inputs, OBJECT_FIELDS)?;
    let has_descriptors = objects.iter().any(|object| object.kind == ObjectKind::Image(Kind::Amdgpu));
    let blocks = match has_descriptors {
        true => output_of(Command::new(fatlens).arg("descriptor").args(inputs).args(["--name", "*"]))?,
        false => String::new(),
    };
    let blocks = blocks_by_kernel_id(&blocks);
    let positions: HashMap<String, usize> = objects.iter().map(|object| object.id.clone()).zip(0..).collect();
    for mut kernel in rows::<Kernel>(fatlens, "kernels", inputs, KERNEL_FIELDS)? {
        if let Some(printed) = blocks.get(kernel.id.as_str()) {
            (kernel.descriptor, kernel.has_odd_bits) = (Some(printed.block.into()), printed.names_odd_bits);
        }
        let position = positions.get(&kernel.object_id).with_context(|| format!("{} has no object", kernel.id))?;
        objects[*position].kernels.push(kernel);
    }
    Ok(objects)
}

fn rows<Row: DeserializeOwned>(fatlens: &Path, view: &str, inputs: &[PathBuf], fields: &str) -> Result<Vec<Row>> {
    let json = output_of(Command::new(fatlens).arg(view).args(inputs).args(["--json", "--fields", fields]))?;
    let page: Page<Row> = serde_json::from_str(&json).with_context(|| format!("read `fatlens {view}`"))?;
    ensure!(page.rows.len() == page.total, "`fatlens {view}` gave {} of {} rows", page.rows.len(), page.total);
    Ok(page.rows)
}

struct Printed<'a> {
    block: &'a str,
    names_odd_bits: bool,
}

/// Each block follows a heading that has its kernel's id, and a comment for each odd field.
fn blocks_by_kernel_id(text: &str) -> HashMap<&str, Printed<'_>> {
    let blocks = text.split_inclusive(".end_amdhsa_kernel\n").filter_map(|piece| {
        let (comments, block) = piece.split_at(piece.find(".amdhsa_kernel ")?);
        let id = comments.rsplit_once(", kernel ")?.1.split([',', ']']).next()?;
        Some((id, Printed { block, names_odd_bits: comments.contains("\n; odd bits") }))
    });
    blocks.collect()
}
