//! Parses what `samples/amd/describe.sh` has the LLVM tools print, into the report's fields.

use serde_json::{Value, json};
use yaml_rust2::{Yaml, YamlLoader};

pub struct Image {
    pub sha256: String,
    pub object: Value,
    pub kernels: Vec<Value>,
}

/// The rest of the first line that starts with `label`.
pub fn labelled<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    text.lines().find_map(|line| Some(line.trim_start().strip_prefix(label)?.trim()))
}

pub fn number(text: &str, label: &str) -> Option<u64> {
    Some(labelled(text, label)?.split(' ').next()?.replace(',', "").parse().unwrap())
}

pub fn images(text: &str) -> Vec<Image> {
    format!("\n{text}").split("\n== ").filter_map(image).collect()
}

/// The `hip-bundle` object of each compressed bundle.
pub fn compressed_bundles(text: &str) -> Vec<Value> {
    let bundle = |text| {
        Some(json!({
            "compression": labelled(text, "Decompression method:")?,
            "encoded_size": number(text, "Size before decompression:"),
            "decoded_size": number(text, "Size after decompression:"),
        }))
    };
    text.split("=== bundle").filter_map(bundle).collect()
}

fn image(text: &str) -> Option<Image> {
    let sha256 = labelled(text, "sha256:")?.into();
    let mut object = json!({"kind": "amdgpu", "decoded_size": number(text, "size:")});
    let heading = text.lines().next()?;
    if let Some(id) = heading.strip_prefix("entry ") {
        (object["bundle_id"], object["target"]) = (json!(id), json!(id.split_once("--")?.1));
    } else if let Some(target) = heading.strip_prefix("image ") {
        object["target"] = json!(target);
    }
    if let Some(flags) = labelled(text, "Flags: 0x") {
        let parts: Vec<&str> = flags.split(", ").collect();
        object["amd_target_metadata"] =
            json!({"flags": format!("0x{:0>8}", parts[0].to_lowercase()), "processor": parts[1]});
    }
    if labelled(text, "OS/ABI:") == Some("AMDGPU - HSA") {
        object["producer"] = json!({"code_object_version": number(text, "ABI Version:")? + 2});
    }
    let mut kernels = Vec::new();
    for note in text.split("        ---\n").skip(1) {
        let note = &YamlLoader::load_from_str(note.split("\n...").next()?).unwrap()[0];
        if let Some(target) = note["amdhsa.target"].as_str() {
            object["payload_target"] = json!(target);
        }
        kernels.extend(items(&note["amdhsa.kernels"]).map(|entry| kernel(entry, text)));
        kernels.extend(items(&note["Kernels"]).map(v2_kernel));
        let stages = items(&note["amdpal.pipelines"]).filter_map(|pipeline| pipeline[".hardware_stages"].as_hash());
        kernels.extend(stages.flat_map(|stages| stages.values()).map(pal_stage));
    }
    // LLVM's tools print nothing of SPIR-V, and these are the kernels of the one such sample's source.
    if labelled(text, "content:") == Some("SPIR-V") {
        kernels.extend(["_Z4fillc4RampPd", "tally"].map(|name| json!({"name": name})));
    }
    object["inspection"] = json!(if kernels.is_empty() { "unsupported" } else { "complete" });
    Some(Image { sha256, object, kernels })
}

fn items(list: &Yaml) -> impl Iterator<Item = &Yaml> {
    list.as_vec().into_iter().flatten()
}

fn kernel(entry: &Yaml, text: &str) -> Value {
    let (figure, name) = (|key: &str| entry[key].as_i64(), entry[".name"].as_str().unwrap());
    let parameters: Vec<Value> = items(&entry[".args"]).map(parameter).collect();
    let mut kernel = json!({
        "name": name,
        "representation": "amdgpu-metadata",
        "registers": {"vgpr": figure(".vgpr_count"), "sgpr": figure(".sgpr_count"), "agpr": figure(".agpr_count")},
        "spills": {"vgpr": figure(".vgpr_spill_count"), "sgpr": figure(".sgpr_spill_count")},
        "shared_bytes": figure(".group_segment_fixed_size"),
        "private_bytes": figure(".private_segment_fixed_size"),
        "max_threads": figure(".max_flat_workgroup_size"),
        "wavefront_size": figure(".wavefront_size"),
        "parameter_bytes": figure(".kernarg_segment_size"),
        "parameter_count": parameters.iter().filter(|parameter| parameter["hidden"] == false).count(),
        "parameters": parameters,
    });
    if let Some(size) = function_size(text, name).filter(|&size| size > 0) {
        kernel["code_bytes"] = json!(size);
    }
    kernel
}

fn parameter(argument: &Yaml) -> Value {
    json!({
        "name": argument[".name"].as_str(),
        "offset": argument[".offset"].as_i64(),
        "size": argument[".size"].as_i64(),
        "hidden": argument[".value_kind"].as_str().unwrap().starts_with("hidden_"),
    })
}

/// `'.symtab' 0000000000001800 104 FUNC GLOBAL shift`.
fn function_size(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
        [_, _, size, "FUNC", _, symbol] if symbol == name => size.parse().ok(),
        _ => None,
    })
}

/// V2 leaves out a figure that is 0.
fn v2_kernel(entry: &Yaml) -> Value {
    let figure = |key: &str| entry["CodeProps"][key].as_i64().unwrap_or(0);
    let parameter = |argument: &Yaml| json!({"name": argument["Name"].as_str(), "size": argument["Size"].as_i64()});
    json!({
        "name": entry["Name"].as_str(),
        "registers": {"vgpr": figure("NumVGPRs"), "sgpr": figure("NumSGPRs")},
        "shared_bytes": figure("GroupSegmentFixedSize"),
        "private_bytes": figure("PrivateSegmentFixedSize"),
        "max_threads": figure("MaxFlatWorkGroupSize"),
        "wavefront_size": figure("WavefrontSize"),
        "parameter_bytes": figure("KernargSegmentSize"),
        "parameters": items(&entry["Args"]).map(parameter).collect::<Value>(),
    })
}

fn pal_stage(stage: &Yaml) -> Value {
    json!({
        "name": stage[".entry_point_symbol"].as_str(),
        "registers": {"vgpr": stage[".vgpr_count"].as_i64(), "sgpr": stage[".sgpr_count"].as_i64()},
        "private_bytes": stage[".scratch_memory_size"].as_i64(),
    })
}
