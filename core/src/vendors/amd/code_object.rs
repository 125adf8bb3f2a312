//! An AMDGPU code object: its target by the header and by each note, and the kernels of every note.

use object::elf::SHT_NOTE;

use super::metadata::Reader;
use super::{processor, symbols};
use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, malformed, partial, unsupported};
use crate::base::kinds::{Consistency, ObjectKind};
use crate::base::location::Location;
use crate::base::prelude::*;
use crate::base::target::Target;
use crate::formats::elf::{self, Elf, Header, Note, Section};
use crate::formats::tree::{Item, Tree};
use crate::report::{AmdTargetMetadata, Completeness, Entry, Kernel, NoteTarget, Object, Place, TargetState};
use crate::source::{Fields, Space, until_nul};

const MESSAGE_PACK: u32 = 32;
const VERSION_2_ISA: u32 = 3;
const VERSION_2_YAML: u32 = 10;
const TARGET_TEXT: u32 = 11;
const OLD_PAL: u32 = 12;

#[derive(Default)]
struct Notes {
    targets: Vec<NoteTarget>,
    has_gap: bool,
    /// From a V2 object's ISA note, where the header may have none.
    processor: Option<String>,
}

#[inline(never)]
pub fn read(space: Space<'_>, entry: &mut Entry, memory: &MemoryBudget) -> Result<(), Fault> {
    let head = space.read_up_to(elf::HEADER)?;
    let header = Header::parse(&head)?;
    if elf::gpu_kind(&head) != Some(ObjectKind::Amdgpu) {
        return Err(malformed!(at = 0, "the ELF header {at} is for machine {}, not for an AMD GPU", header.machine));
    }
    entry.object.producer.code_object_version = processor::code_object_version(&header);
    entry.object.needs_linking = (header.is_relocatable && header.os_abi == processor::HSA).then(Vec::new);
    let mut notes = Notes::default();
    let outcome = Elf::read(space, header, &memory.limits).and_then(|elf| {
        for section in elf.sections.iter().filter(|section| section.kind == SHT_NOTE) {
            notes
                .read_section(&elf, section, entry, memory)
                .unwrap_or_else(|fault| notes.mark_gap(&mut entry.object, fault));
        }
        if elf.sections.is_empty() {
            return Err(partial!("it has no section table, so its kernels cannot be found"));
        }
        entry.object.producer.line_info = elf.has_line_table();
        symbols::add(&elf, entry, memory)
    });
    notes.has_gap |= outcome.is_err() && notes.targets.is_empty();
    notes.decide_target(&header, &mut entry.object);
    match header.os_abi {
        processor::HSA | processor::PAL => outcome,
        processor::MESA => {
            outcome.and(Err(unsupported!("it is a Mesa object, which is listed and has no kernel metadata")))
        }
        _ if entry.kernels.is_empty() => outcome.and(Err(unsupported!(
            at = 0x7,
            "its OS ABI {at} is {}, which fatlens does not read",
            header.os_abi
        ))),
        _ => outcome,
    }
}

pub(super) fn declared_target(value: Option<Item<'_>>) -> (Option<String>, TargetState) {
    value.map_or((None, TargetState::Absent), |value| spelled_target(value.text().unwrap_or_default()))
}

fn spelled_target(text: &[u8]) -> (Option<String>, TargetState) {
    match str::from_utf8(text).ok().filter(|text| matches!(Target::parse(text), Target::Amd(_))) {
        Some(text) => (Some(text.into()), TargetState::Declared),
        None => (None, TargetState::Invalid),
    }
}

impl Notes {
    fn mark_gap(&mut self, object: &mut Object, fault: Fault) {
        self.has_gap = true;
        object.mark(fault);
    }

    /// Linking objects that were compiled apart leaves a note for each, so all are read.
    fn read_section(
        &mut self,
        elf: &Elf<'_>,
        section: &Section,
        entry: &mut Entry,
        memory: &MemoryBudget,
    ) -> Result<(), Fault> {
        let bytes = elf.data(section, "a note section")?;
        for note in elf::notes(&bytes, section.span.offset) {
            // With its target and a message, a note takes about as much as a kernel.
            memory.charge::<Kernel>(1, "notes")?;
            self.read_note(elf, section, &note?, entry, memory)
                .unwrap_or_else(|fault| self.mark_gap(&mut entry.object, fault));
        }
        Ok(())
    }

    fn read_note(
        &mut self,
        elf: &Elf<'_>,
        section: &Section,
        note: &Note<'_>,
        entry: &mut Entry,
        memory: &MemoryBudget,
    ) -> Result<(), Fault> {
        let whole = Place::in_section(elf, section, note.span, "");
        let offset = note.span.offset;
        let mut read_kernels = |tree: &Tree<'_>| {
            let place = |span| Place { span, ..whole.clone() };
            let mut reader = Reader {
                place: &place,
                memory,
                kernels: &mut entry.kernels,
                object: &mut entry.object,
                argument_lists: Default::default(),
            };
            reader.read(tree.root()?);
            Ok(declared_target(tree.root()?.get("amdhsa.target")))
        };
        let (target, target_state) = match (note.owner, note.kind) {
            (b"AMDGPU", MESSAGE_PACK) => {
                read_kernels(&Tree::from_message_pack(note.content, note.content_offset, memory)?)?
            }
            (b"AMD", VERSION_2_YAML) => {
                let read = Tree::from_yaml(until_nul(note.content), note.content_offset, memory).and_then(|tree| {
                    tree.root()?.get("Version").ok_or_else(|| malformed!("it has no version"))?;
                    read_kernels(&tree)
                });
                return read
                    .map(drop)
                    .map_err(|fault| partial!(at = offset, "the V2 note {at} cannot be read: {}", fault.message));
            }
            (b"AMD", TARGET_TEXT) if !elf.header.is_64 => return Ok(()),
            (b"AMD", TARGET_TEXT) => spelled_target(until_nul(note.content)),
            (b"AMD", VERSION_2_ISA) => {
                let [major, minor, stepping] = [4, 8, 12].map(|at| note.content.u32_at(at));
                self.processor = (major > 0).then(|| format!("gfx{major}{minor:x}{stepping:x}"));
                return Ok(());
            }
            (b"AMD", OLD_PAL) => {
                return Err(unsupported!(
                    at = offset,
                    "the note {at} has PAL's old register list, which names no stages"
                ));
            }
            _ => return Ok(()),
        };
        self.targets.push(NoteTarget { target, target_state, location: whole.locate(&entry.object.id, "") });
        match target_state {
            TargetState::Invalid => Err(partial!(at = offset, "the note {at} has a target that names no processor")),
            _ => Ok(()),
        }
    }

    /// The image has a target of its own only if all that it says agrees.
    fn decide_target(self, header: &Header, object: &mut Object) {
        let processor = processor::processor(header).or(self.processor);
        let header_target = processor::header_target(header);
        let declared: Vec<&str> = self.targets.iter().filter_map(|note| note.target.as_deref()).collect();
        let first = declared.first().map(|spelling| Target::parse(spelling));
        let contradicts = |first: &Target| {
            declared.iter().any(|other| Target::parse(other) != *first)
                || processor.as_ref().is_some_and(|name| Target::parse(name).compare(first) == Consistency::Conflict)
        };
        if first.as_ref().is_some_and(contradicts) {
            let said = crate::base::words::listed(declared.iter().take(4));
            object.mark(partial!(
                at = 0,
                "its targets disagree: the header {at} says {}, and its notes say {said}",
                processor.as_deref().unwrap_or("nothing")
            ));
            object.target_consistency = Consistency::Conflict;
        } else if self.targets.iter().all(|note| note.target_state != TargetState::Invalid) {
            object.payload_target = declared.first().map(|&spelling| spelling.into()).or(processor.clone());
            if object.payload_target.is_none() {
                object.mark(partial!(
                    at = 0,
                    "its target is unknown: the flags {:#010x} in its header {at} name no processor",
                    header.flags
                ));
            }
        }
        object.amd_target_metadata = Some(Box::new(AmdTargetMetadata {
            flags: format!("{:#010x}", header.flags),
            processor,
            header_target,
            header_location: Location::new(Some(object.id.clone()), header.span),
            note_coverage: Completeness::unless(self.has_gap),
            notes: self.targets,
        }));
    }
}
