//! Opens a saved report, after checking that it holds together.

use core::fmt::{self, Display};

use hashbrown::{HashMap, HashSet};
use schemars::JsonSchema;
use serde::de::{Deserializer, Error as _, SeqAccess, Visitor};

use super::rows::{KernelRow, PtxArtifact};
use super::*;
use crate::base::error::{Error, ErrorCode};
use crate::base::id::{Id, UnitId};
use crate::base::kinds::Compression;
use crate::base::location::Span;

pub const FORMAT_VERSION: u32 = 1;

/// The GPU code in a file, as fatlens reads it. A figure that the file does not state is null.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "fatlens report")]
struct Document {
    format_version: u32,
    artifact: Artifact,
    format: Format,
    analysis: Analysis,
    selection: Selection,
    coverage: Coverage,
    /// Sentences about the whole file.
    limitations: Vec<String>,
    targets: Vec<TargetRow>,
    #[serde(default)]
    zips: Vec<ZipSize>,
    units: Vec<Unit>,
    objects: Vec<Object>,
    #[serde(deserialize_with = "compact_kernels")]
    #[schemars(with = "Vec<KernelRow<'static>>")]
    kernels: Vec<SavedKernel>,
    ptx_artifacts: Vec<PtxArtifact<'static>>,
}

struct SavedKernel {
    id: KernelId,
    object_id: ObjectId,
    kernel: Kernel,
}

/// The JSON Schema of a report.
pub fn schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft2020_12().for_serialize().into_generator();
    serde_json::to_string_pretty(&generator.into_root_schema_for::<Document>()).unwrap_or_default()
}

/// Rows are made compact as they are parsed. Kept as rows, a large report would take several times its size.
fn compact_kernels<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<SavedKernel>, D::Error> {
    struct Rows;
    impl<'de> Visitor<'de> for Rows {
        type Value = Vec<SavedKernel>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list of kernels")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<Self::Value, A::Error> {
            let (mut kernels, mut store) = (Vec::new(), Store::default());
            while let Some(row) = rows.next_element::<KernelRow<'static>>()? {
                let named = ["sources.parameters", "sources.registers", "sources.shared", "sources.private"];
                let others = [
                    ("location", Some(&row.location)),
                    ("descriptor.location", row.descriptor.as_ref().map(|d| &d.location)),
                ];
                for (field, location) in named.into_iter().zip(row.sources.each()).chain(others) {
                    if location.is_some_and(|location| location.container_id.as_ref() != Some(&row.object_id)) {
                        let index = kernels.len();
                        return Err(A::Error::custom(format!(
                            "`kernels[{index}].{field}.container_id` is not the kernel's object_id"
                        )));
                    }
                }
                let (id, object_id, mut kernel) = (row.id.clone(), row.object_id.clone(), row.into_kernel());
                store.share(&mut kernel);
                kernels.push(SavedKernel { id, object_id, kernel });
            }
            Ok(kernels)
        }
    }
    deserializer.deserialize_seq(Rows)
}

pub fn invalid(field: impl Display, reason: impl Display) -> Error {
    let message = format!("The saved report is not valid: {field}: {reason}. Save it again from the binary.");
    Error::new(ErrorCode::InvalidRequest, message).with("field", field).with("reason", reason)
}

pub fn open(json: &[u8]) -> Result<Report, Error> {
    let document = parse(json.strip_prefix(crate::base::text::BYTE_ORDER_MARK).unwrap_or(json))?;
    check_ids(&document)?;
    check_objects(&document)?;
    let mut entries: Vec<Entry> = document.objects.into_iter().map(|object| Entry::new(object, Codec::Plain)).collect();
    entries.order_with(|a, b| a.object.id.cmp(&b.object.id));
    add_kernels(&mut entries, document.kernels)?;
    add_texts(&mut entries, document.ptx_artifacts)?;
    let mut report = Report {
        artifact: document.artifact,
        format: Some(document.format),
        analysis: document.analysis,
        selection: document.selection,
        zips: document.zips.into_iter().map(|zip| (zip.container_id.clone(), zip)).collect(),
        units: document.units,
        entries,
        limitations: document.limitations,
        ..Report::default()
    };
    report.has_file_gap =
        document.coverage.discovery == Completeness::Partial && report.coverage() != document.coverage;
    let report = Store::new(report).into_report();
    if target_rows(&report.entries, report.analysis) != document.targets {
        return Err(invalid("targets", "they are not the totals of the objects and kernels"));
    }
    Ok(report)
}

fn parse(json: &[u8]) -> Result<Document, Error> {
    #[derive(Deserialize)]
    struct Version {
        format_version: u32,
    }
    let parsed = serde_json::from_slice::<Document>(json);
    let version = match &parsed {
        Ok(document) => document.format_version,
        Err(_) => serde_json::from_slice::<Version>(json).map_or(FORMAT_VERSION, |found| found.format_version),
    };
    if version != FORMAT_VERSION {
        return Err(invalid("format_version", format!("it is {version}, and this fatlens reads {FORMAT_VERSION}")));
    }
    parsed.map_err(|error| {
        let reason = error.to_string();
        // serde names a field between backticks, and a bad value too.
        let mut parts = reason.split('`');
        let names_field = parts.next().is_some_and(|before| before.is_empty() || before.ends_with("field "));
        invalid(parts.next().filter(|_| names_field).unwrap_or("JSON"), &reason)
    })
}

fn check_ids(document: &Document) -> Result<(), Error> {
    let lists: [(&str, Vec<&Id>); 3] = [
        ("units", document.units.iter().map(|unit| &*unit.id).collect()),
        ("objects", document.objects.iter().map(|object| &*object.id).collect()),
        ("kernels", document.kernels.iter().map(|kernel| &*kernel.id).collect()),
    ];
    let mut seen = HashSet::new();
    for (list, ids) in lists {
        if let Some(index) = ids.iter().position(|&id| !seen.insert(id)) {
            return Err(invalid(format!("{list}[{index}].id"), format!("{} is a duplicate id", ids[index])));
        }
    }
    Ok(())
}

fn check_objects(document: &Document) -> Result<(), Error> {
    let objects: HashMap<&ObjectId, &Object> = document.objects.iter().map(|object| (&object.id, object)).collect();
    let units: HashSet<&UnitId> = document.units.iter().map(|unit| &unit.id).collect();
    let check = |field: fmt::Arguments<'_>, location: &Location, owner: &Id| {
        let size = match &location.container_id {
            None => Some(document.artifact.file_size),
            Some(id) if id.covers(owner) && objects.contains_key(id) => {
                // Early reports have stated sizes in a compressed member, even past its end. The store cuts them.
                let Object { kind, compression, decoded_size, .. } = *objects[id];
                decoded_size.filter(|_| kind != ObjectKind::Member || compression == Compression::None)
            }
            Some(id) => return Err(invalid(format!("{field}.container_id"), format!("{id} does not hold {owner}"))),
        };
        check_inside(field, location.span(), size)
    };
    for (index, unit) in document.units.iter().enumerate() {
        check(format_args!("units[{index}].location"), &unit.location, &unit.id)?;
    }
    for (index, object) in document.objects.iter().enumerate() {
        if object.location.container_id != object.parent_id || object.parent_id.as_ref() == Some(&object.id) {
            return Err(invalid(format!("objects[{index}].location.container_id"), "it is not the object's parent_id"));
        }
        if object.unit_id.as_ref().is_some_and(|unit| !units.contains(unit) || !unit.covers(&object.id)) {
            return Err(invalid(format!("objects[{index}].unit_id"), "it is not the object's unit"));
        }
        let amd = object.amd_target_metadata.as_ref();
        let notes =
            amd.into_iter().flat_map(|amd| &amd.notes).map(|note| ("amd_target_metadata.notes", Some(&note.location)));
        let locations = [
            ("location", Some(&object.location)),
            ("metadata_location", object.metadata_location.as_ref()),
            ("cuda_target_header.location", object.cuda_target_header.as_ref().map(|header| &header.location)),
            ("amd_target_metadata.header_location", amd.map(|amd| &amd.header_location)),
        ];
        for (field, location) in locations.into_iter().chain(notes) {
            location
                .map_or(Ok(()), |location| check(format_args!("objects[{index}].{field}"), location, &object.id))?;
        }
    }
    Ok(())
}

fn check_inside(field: impl Display, span: Span, size: Option<u64>) -> Result<(), Error> {
    match size {
        Some(size) if span.end() > size => {
            Err(invalid(field, format!("it ends at {}, past its container's {size} bytes", span.end())))
        }
        _ => Ok(()),
    }
}

fn owner<'a>(entries: &'a mut [Entry], id: &ObjectId, field: impl Display) -> Result<&'a mut Entry, Error> {
    let index = entries.binary_search_by(|entry| entry.object.id.cmp(id));
    index.map(|index| &mut entries[index]).map_err(|_| invalid(field, format!("there is no object {id}")))
}

fn add_kernels(entries: &mut [Entry], kernels: Vec<SavedKernel>) -> Result<(), Error> {
    for (index, SavedKernel { id, object_id, kernel }) in kernels.into_iter().enumerate() {
        let entry = owner(entries, &object_id, format_args!("kernels[{index}].object_id"))?;
        if id != object_id.kernel(entry.kernels.len() as u32) {
            return Err(invalid(
                format!("kernels[{index}].id"),
                format!("{id} is not the next kernel of object {object_id}"),
            ));
        }
        let size = entry.object.decoded_size;
        check_inside(format_args!("kernels[{index}].location"), kernel.place.span, size)?;
        for place in kernel.sources.each().into_iter().flatten() {
            check_inside(format_args!("kernels[{index}].sources"), place.span, size)?;
        }
        entry.kernels.push(kernel);
    }
    Ok(())
}

fn add_texts(entries: &mut [Entry], artifacts: Vec<PtxArtifact<'_>>) -> Result<(), Error> {
    for (index, artifact) in artifacts.into_iter().enumerate() {
        let field = |name: &str| format!("ptx_artifacts[{index}].{name}");
        let entry = owner(entries, &artifact.object_id, field("object_id"))?;
        if entry.text_length.replace(artifact.byte_length).is_some() {
            return Err(invalid(field("object_id"), "it is a duplicate id"));
        }
        let (digest, length) = (artifact.sha256, artifact.byte_length);
        entry.text = artifact.into_bytes().map(Into::into);
        if entry.text.as_ref().is_some_and(|text| digest != Some(Digest::of(text))) {
            return Err(invalid(field("text"), "it does not hash to its sha256"));
        }
        if digest != entry.object.sha256 {
            return Err(invalid(field("sha256"), "it is not that of its object"));
        }
        if entry.text.as_ref().is_some_and(|text| text.len() as u64 != length) {
            return Err(invalid(field("byte_length"), "it is not the length of the text"));
        }
    }
    Ok(())
}
