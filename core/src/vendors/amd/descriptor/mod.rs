//! Decodes an AMDGPU kernel descriptor, also one that LLVM refuses.

mod fields;

use self::fields::{FIELDS, Field, Generations, Print, Value, WORDS, Word};
use crate::base::location::Location;
use crate::base::prelude::*;
use crate::base::target::Target;
use crate::report::KernelRef;
use crate::source::Fields;

/// A descriptor as a table, and as the block that llvm-objdump prints.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DecodedDescriptor {
    pub location: Location,
    /// In the order of their bits.
    pub fields: Vec<DescriptorField>,
    /// From `.amdhsa_kernel` to `.end_amdhsa_kernel`. Bits that should be zero and are not come first, as comments.
    pub block: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DescriptorField {
    /// Such as `RSRC1 6-9`.
    pub bits: String,
    pub name: String,
    pub raw: u64,
    pub meaning: String,
    /// Whether it must be zero and is not. LLVM refuses such a descriptor.
    pub is_odd: bool,
}

struct Decoder<'a> {
    bytes: &'a [u8; 64],
    generation: Generations,
    version: u8,
}

impl DecodedDescriptor {
    /// `None` if it has no descriptor, or one of a generation whose fields are not known.
    pub fn of(found: KernelRef<'_>) -> Option<Self> {
        let (descriptor, object) = (found.kernel.descriptor.as_ref()?, &found.entry.object);
        // The header says how the hardware reads it, whatever the container claims.
        let Target::Amd(gfx) = Target::parse(object.amd_target_metadata.as_ref()?.processor.as_ref()?) else {
            return None;
        };
        let decoder = Decoder {
            bytes: &descriptor.bytes,
            generation: fields::generation(&gfx)?,
            version: object.producer.code_object_version?,
        };
        let fields = decoder.table();
        Some(Self {
            location: found.locate(&descriptor.place),
            block: decoder.block(found.kernel.name.stored(), &fields),
            fields,
        })
    }
}

/// Whether a workgroup spans a WGP, and not one CU. From GFX10 on.
pub fn spans_workgroup_processor(descriptor: &crate::report::Descriptor) -> bool {
    descriptor.bytes.u32_at(fields::RSRC1.offset) >> fields::WGP_MODE_BIT & 1 == 1
}

/// Whether a wave starts with the buffer descriptor of its stack in `s[0:3]`.
pub fn has_stack_descriptor(descriptor: &crate::report::Descriptor) -> bool {
    const CODE_PROPERTIES: usize = 56;
    descriptor.bytes[CODE_PROPERTIES] & 1 == 1
}

fn mask(width: u32) -> u64 {
    u64::MAX.checked_shr(64 - width).unwrap_or(0)
}

fn label(word: Word, low: u32, width: u32) -> String {
    let separator = if word.name.starts_with("bytes") { ", bit " } else { " " };
    match width {
        1 => format!("{}{separator}{low}", word.name),
        _ if width as usize == 8 * word.bytes => word.name.into(),
        _ => format!("{}{separator}{low}-{}", word.name, low + width - 1),
    }
}

impl Decoder<'_> {
    fn fields(&self) -> impl Iterator<Item = &'static Field> {
        FIELDS.iter().filter(|field| field.generations & self.generation != 0)
    }

    fn bits(&self, word: Word, low: u32, width: u32) -> u64 {
        // Padding lets the last word be read as wide as the others.
        let padded = [self.bytes.as_slice(), &[0; 8]].concat();
        padded.u64_at(word.offset) >> low & mask(width)
    }

    fn is_wave32(&self) -> bool {
        self.fields().any(|field| field.name == "wavefront_size32")
            && self.bits(fields::PROPERTIES, fields::WAVE32_BIT, 1) == 1
    }

    /// The granule that encodes VGPRs. It is not always the step that allocates them.
    fn vgpr_granule(&self) -> u64 {
        match self.generation {
            generation if generation & fields::UNIFIED != 0 => 8,
            fields::GFX125X => {
                if self.is_wave32() {
                    16
                } else {
                    8
                }
            }
            _ => {
                if self.is_wave32() {
                    8
                } else {
                    4
                }
            }
        }
    }

    fn value(&self, field: &Field) -> u64 {
        let raw = self.bits(field.word, field.low, field.width);
        match field.value {
            Value::Blocks(step) => (raw + 1) * step,
            Value::VgprBlocks => (raw + 1) * self.vgpr_granule(),
            Value::Fixed(value) => value,
            _ => raw,
        }
    }

    fn row(&self, field: &Field) -> DescriptorField {
        let (raw, value) = (self.bits(field.word, field.low, field.width), self.value(field));
        let meaning = match field.value {
            Value::Flag if raw == 1 => format!("on: {}", field.meaning),
            Value::Flag => format!("off (if on, {})", field.meaning),
            Value::OneOf(choices) => format!("{}: {}", field.meaning, choices[raw as usize % 4]),
            Value::Signed => format!("{} {}", raw.cast_signed(), field.meaning),
            _ => format!("{value} {}", field.meaning),
        };
        let (bits, is_odd) = (label(field.word, field.low, field.width), field.print == Print::MustBeZero && raw != 0);
        DescriptorField { bits, name: field.name.into(), raw, meaning, is_odd }
    }

    fn table(&self) -> Vec<DescriptorField> {
        let mut rows = Vec::new();
        for word in WORDS {
            let at = |bit: u32| self.fields().find(|field| field.word == word && field.low == bit && field.width > 0);
            let (mut bit, end) = (0, 8 * word.bytes as u32);
            while bit < end {
                let width = at(bit).map_or_else(
                    || (bit..end).take_while(|&next| at(next).is_none()).count() as u32,
                    |field| field.width,
                );
                let raw = self.bits(word, bit, width);
                let reserved = || DescriptorField {
                    bits: label(word, bit, width),
                    name: "reserved".into(),
                    raw,
                    meaning: "must be zero".into(),
                    is_odd: raw != 0,
                };
                rows.push(at(bit).map_or_else(reserved, |field| self.row(field)));
                bit += width;
            }
        }
        rows
    }

    fn line(&self, field: &Field) -> Option<String> {
        let value = self.value(field);
        let is_comment = match field.print {
            Print::Never | Print::MustBeZero => return None,
            Print::DirectiveFromV5 if self.version < 5 && self.version != 3 => return None,
            Print::DirectiveUnlessZero if value == 0 => return None,
            Print::Comment => true,
            Print::DirectiveForWave64 => self.is_wave32(),
            _ => false,
        };
        Some(if is_comment {
            format!("\t; {} {value}", field.name.to_ascii_uppercase())
        } else {
            format!("\t.amdhsa_{} {value}", field.name)
        })
    }

    fn block(&self, kernel: &str, table: &[DescriptorField]) -> Vec<String> {
        let odd = table.iter().filter(|field| field.is_odd);
        let warnings = odd
            .map(|field| format!("; odd bits: {} ({}) must be zero, and is {:#x}", field.bits, field.name, field.raw));
        let lines = self.fields().filter_map(|field| self.line(field));
        warnings
            .chain([format!(".amdhsa_kernel {}", crate::base::words::inert(kernel))])
            .chain(lines)
            .chain([".end_amdhsa_kernel".into()])
            .collect()
    }
}
