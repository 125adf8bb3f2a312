//! Unpacks the forms of one target, and finds the one that an instruction has.

use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::Range;

use crate::decoded::Decoded;
use crate::encoding::Generation;
use crate::field::Field;
use crate::item::Item;
use crate::packed::{END, LINES, MNEMONICS, TABLES, Table};
use crate::shape::{Mnemonics, Shape};

/// No encoding has a longer prefix.
const PREFIX: Field = Field::new(23, 9);

/// How many lanes a wave has. Before gfx10 it is always 64, whatever is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wave {
    /// 32 lanes, which is what llvm-objdump assumes from gfx10 on.
    Wave32,
    /// 64 lanes.
    Wave64,
}

/// The instructions of one processor.
pub struct Decoder {
    generation: Generation,
    read_as: Option<&'static str>,
    /// For each value of `PREFIX`.
    opcodes: Vec<Option<Opcodes>>,
    /// For each opcode of each encoding, its part of `forms`.
    slots: Vec<Range<u16>>,
    forms: Vec<Form>,
    shapes: Vec<Shape<'static>>,
}

/// The opcodes of one encoding.
#[derive(Clone, Copy)]
struct Opcodes {
    field: Field,
    first_slot: u16,
}

struct Form {
    mnemonics: Mnemonics<'static>,
    shape: usize,
}

impl Decoder {
    /// The decoder for a processor such as `gfx90a`, without feature suffixes. `None` if there are no tables for it.
    pub fn new(processor: &str, wave: Wave) -> Option<Self> {
        let read_as = stand_in(processor);
        let processor = read_as.unwrap_or(processor);
        Some(Self { read_as, ..Self::of_target(processor, wave).filter(|_| !processor.contains('/'))? })
    }

    /// For gfx12, a decoder that prints as llvm-objdump does with `--mattr=+real-true16`. `None` for other processors.
    ///
    /// Without that option LLVM 22 has no instruction for some 16-bit code from newer compilers, which use the halves
    /// of registers (`v1.h`). This decoder reads what the usual one leaves unknown there.
    pub fn true16(processor: &str, wave: Wave) -> Option<Self> {
        Self::of_target(&format!("{processor}/true16"), wave)
    }

    /// Whether there are tables for `processor`. It unpacks nothing.
    pub fn knows(processor: &str) -> bool {
        !processor.contains('/') && find_target(stand_in(processor).unwrap_or(processor)).is_some()
    }

    /// The processor whose tables stand in for one that LLVM no longer knows.
    pub fn read_as(&self) -> Option<&'static str> {
        self.read_as
    }

    /// The instruction at the start of `bytes`. `None` if it is cut short, or cannot be printed exactly as LLVM does.
    pub fn decode(&self, bytes: &[u8]) -> Option<Decoded<'_>> {
        let mut room = None;
        self.decode_in(bytes, &mut room);
        room
    }

    /// The same in the caller's `room`, as moving an instruction takes about as long as decoding it.
    pub(crate) fn decode_in<'a>(&'a self, bytes: &[u8], room: &mut Option<Decoded<'a>>) {
        let word = word(bytes);
        for form in self.forms_of(word) {
            let shape = &self.shapes[form.shape];
            if shape.has_fixed_bits(word) {
                let decoded = room.insert(Decoded::new(word, shape, &form.mnemonics));
                match decoded.read_operands() {
                    Some(()) if decoded.size() <= bytes.len() => return,
                    Some(()) => break,
                    None => {}
                }
            }
            if shape.is_pair_with_second_of(word) {
                break;
            }
        }
        *room = None;
    }

    /// Those with the opcode of `word`, in the order to try them.
    #[inline]
    fn forms_of(&self, word: u128) -> &[Form] {
        let Some(opcodes) = self.opcodes[PREFIX.of(word) as usize] else { return &[] };
        let slot = &self.slots[usize::from(opcodes.first_slot) + opcodes.field.of(word) as usize];
        &self.forms[slot.start.into()..slot.end.into()]
    }

    /// How far to step over an instruction that is not known: the length of its encoding, or else 4.
    /// It is never more than there is.
    pub fn unknown_size(&self, bytes: &[u8]) -> usize {
        let word = word(bytes);
        let encoding = self.generation.encoding_of(word);
        encoding.map_or(4, |encoding| encoding.extended_size(word, self.generation)).min(bytes.len())
    }

    fn of_target(name: &str, wave: Wave) -> Option<Self> {
        // A processor with only one wave size has no second target.
        let wide = if wave == Wave::Wave64 { find_target(&format!("{name}/64")) } else { None };
        let (table, target) = wide.or_else(|| find_target(name))?;
        Self::unpack(table, target)
    }

    fn unpack(table: &Table, target: usize) -> Option<Self> {
        let generation = table.generation;
        let (mut opcodes, mut slots) = (vec![None; 1 << PREFIX.width], Vec::new());
        for encoding in generation.encodings() {
            let spare = PREFIX.width - encoding.prefix.width;
            for entry in opcodes.iter_mut().skip(usize::from(encoding.prefix_value) << spare).take(1 << spare) {
                entry.get_or_insert(Opcodes { field: encoding.opcode, first_slot: slots.len() as u16 });
            }
            slots.resize(slots.len() + (1 << encoding.opcode.width), 0..0);
        }

        let mnemonics: Vec<&str> = MNEMONICS.split('\n').collect();
        let mut shapes = Shapes::new(table);
        let (mut forms, mut opcode, mut mnemonic) = (Vec::new(), 0u16, 0u16);
        for (index, &set) in table.set_of_form.iter().enumerate() {
            opcode = opcode.wrapping_add(table.opcode_steps[index]);
            mnemonic = mnemonic.wrapping_add(table.mnemonic_steps[index]);
            if table.sets[usize::from(set)] >> target & 1 == 0 {
                continue;
            }
            let shape = shapes.unpack(table.shape_of_form[index].into())?;
            let encoding = shapes.unpacked[shape].encoding;
            let word = encoding.opcode.put(encoding.prefix.put(0, encoding.prefix_value.into()), opcode.into());
            let slot = &mut slots[usize::from(opcodes[PREFIX.of(word) as usize]?.first_slot + opcode)];
            let next = forms.len() as u16;
            *slot = if slot.end == 0 { next } else { slot.start }..next + 1;
            forms.push(Form { mnemonics: Mnemonics::new(mnemonics[usize::from(mnemonic)]), shape });
        }
        Some(Self { generation, read_as: None, opcodes, slots, forms, shapes: shapes.unpacked })
    }
}

fn stand_in(processor: &str) -> Option<&'static str> {
    matches!(processor, "gfx940" | "gfx941").then_some("gfx942")
}

fn find_target(name: &str) -> Option<(&'static Table, usize)> {
    TABLES.iter().find_map(|table| Some((table, table.targets.split(' ').position(|target| target == name)?)))
}

/// The first 16 bytes, or all of them and then zeros.
#[inline]
fn word(bytes: &[u8]) -> u128 {
    match bytes.first_chunk() {
        Some(chunk) => u128::from_le_bytes(*chunk),
        None => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u128::from(byte)),
    }
}

/// Reads each shape and each line of a table once, when it is first needed.
struct Shapes {
    generation: Generation,
    lines: Vec<&'static str>,
    item_of_line: Vec<Option<usize>>,
    items: Vec<Item<'static>>,
    packed: Vec<&'static [u16]>,
    index_of_packed: Vec<Option<usize>>,
    unpacked: Vec<Shape<'static>>,
}

impl Shapes {
    fn new(table: &Table) -> Self {
        let lines: Vec<_> = LINES.split('\n').collect();
        let packed: Vec<_> = table.shapes.split(|&line| line == END).collect();
        Self {
            generation: table.generation,
            item_of_line: vec![None; lines.len()],
            index_of_packed: vec![None; packed.len()],
            lines,
            items: Vec::new(),
            packed,
            unpacked: Vec::new(),
        }
    }

    /// Its index in `unpacked`.
    fn unpack(&mut self, shape: usize) -> Option<usize> {
        if self.index_of_packed[shape].is_none() {
            let (&heading, lines) = self.packed[shape].split_first()?;
            let items = lines.iter().map(|&line| self.item(line.into())).collect::<Option<_>>()?;
            self.index_of_packed[shape] = Some(self.unpacked.len());
            self.unpacked.push(Shape::new(self.lines[usize::from(heading)], items, self.generation)?);
        }
        self.index_of_packed[shape]
    }

    fn item(&mut self, line: usize) -> Option<Item<'static>> {
        if self.item_of_line[line].is_none() {
            self.item_of_line[line] = Some(self.items.len());
            self.items.push(Item::parse(self.lines[line])?);
        }
        self.item_of_line[line].map(|index| self.items[index].clone())
    }
}
