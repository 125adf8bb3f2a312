//! Names for what the vendor prints as numbers: places in constant memory, and relocated operands.

use alloc::vec::Vec;

use fatlens_isa::{Code, Reference, Remark};

use super::cubin::{Half, Relocation, Section};
use super::{MachineCode, launch};
use crate::{Decoded, Word};

/// Of an operand in constant memory.
const CONSTANT_BANK: (u8, u8) = (54, 5);
const CONSTANT_OFFSET: u128 = 0x1_ffff << 37;

/// What an operand `c[BANK][OFFSET]` reads.
#[derive(Clone, Copy)]
pub struct ConstantRead {
    bank: u16,
    offset: u32,
    /// As far as it is known: only a load states more than one byte.
    size: u32,
}

/// Each but a relocation has the offset inside the thing that it names.
#[derive(Clone, Copy)]
pub enum Name<'a> {
    Parameter(u16, u32),
    Launch(&'static str, u32),
    Variable(&'a str, u32),
    /// The operand holds the symbol's address, or one half of it.
    AddressOf(&'a str, Option<Half>),
    Relocated(&'a Relocation),
}

/// The number at the start of `text`, and what follows its bracket.
fn bracketed(text: &[u8]) -> Option<(u32, &[u8])> {
    let (inside, rest) = text.split_at(text.iter().position(|&byte| byte == b']')?);
    let add = |high: u32, &digit: &u8| Some(high.checked_mul(16)? + char::from(digit).to_digit(16)?);
    let number = match inside {
        b"[RZ" | b"[URZ" => 0,
        _ => inside.strip_prefix(b"[0x")?.iter().try_fold(0, add)?,
    };
    Some((number, rest[1..].trim_ascii_start()))
}

impl ConstantRead {
    pub fn of(decoded: &Decoded<'_>) -> Option<Self> {
        let mut text = decoded.form.reads_constant.then(Vec::new)?;
        decoded.write(&mut text);
        Self::find(&text)
    }

    /// From an instruction's text, which is quicker than from its meaning. `None` if a register is added to the offset.
    #[inline]
    pub fn find(text: &[u8]) -> Option<Self> {
        let (before, operand) = text.split_at(text.windows(4).position(|window| window == b"c[0x")?);
        let (bank, rest) = bracketed(&operand[1..])?;
        let opcode = before.split(|&byte| byte == b' ').find(|word| !word.starts_with(b"@"))?;
        let size = match opcode {
            [b'L', b'D', b'C', .., b'6', b'4'] | b"ULDC.64" => 8,
            b"LDCU.128" => 16,
            _ => 1,
        };
        Some(Self { bank: bank.try_into().ok()?, offset: bracketed(rest)?.0, size })
    }
}

impl MachineCode {
    /// Visits the names for the instruction at `offset`, which makes this `read`.
    #[inline]
    pub(super) fn names<'a>(
        &'a self,
        section: &'a Section,
        offset: u32,
        read: Option<ConstantRead>,
        mut visit: impl FnMut(Name<'a>),
    ) {
        // Its numbers are not yet the true ones.
        if let Some(relocation) = section.relocation(offset) {
            return visit(Name::Relocated(relocation));
        }
        let Some(ConstantRead { bank, mut offset, size }) = read else { return };
        let end = offset.saturating_add(size);
        while let Some((name, next)) = (offset < end).then(|| self.name(section, bank, offset)).flatten() {
            visit(name);
            offset = next;
        }
    }

    pub(super) fn find_references(&self, function: Code<'_>, visit: &mut dyn FnMut(Reference<'_>)) {
        let (section, constants) = (self.section(function.address), &self.cubin.constants);
        let banks = constants.iter().fold(0u32, |banks, constant| banks | 1 << (constant.bank % 32));
        for (index, bytes) in function.bytes.as_chunks().0.iter().enumerate() {
            let address = function.address.wrapping_add((index * Word::SIZE) as u64);
            let may_read = banks >> Word::from_bytes(*bytes).field(CONSTANT_BANK.0, CONSTANT_BANK.1) & 1 == 1;
            let read = may_read.then(|| ConstantRead::of(&self.line(address, bytes).decoded?)).flatten();
            self.names(section, address as u32, read, |name| {
                let (mask, symbol, offset) = match name {
                    Name::Variable(symbol, offset) => (CONSTANT_OFFSET, symbol, offset.into()),
                    Name::AddressOf(symbol, half) => (CONSTANT_OFFSET, symbol, half.is_some().into()),
                    // Until it is filled in, the word holds nothing of the place.
                    Name::Relocated(relocation) => (0, &*relocation.symbol, relocation.addend),
                    Name::Parameter(..) | Name::Launch(..) => return,
                };
                visit(Reference { address, mask, symbol, offset });
            });
        }
    }

    /// With the offset at which the named thing ends.
    fn name<'a>(&'a self, section: &Section, bank: u16, offset: u32) -> Option<(Name<'a>, u32)> {
        if bank != 0 {
            let constant = self.cubin.constant(bank, offset)?;
            let (symbol, inside) = (&*constant.symbol, offset - constant.bytes.start);
            let name = match (constant.is_address, inside) {
                (false, _) => Name::Variable(symbol, inside),
                (true, 0) => Name::AddressOf(symbol, None),
                (true, _) => Name::AddressOf(symbol, Some(Half::High)),
            };
            return Some((name, constant.bytes.end));
        }
        if let Some(parameter) = section.parameter(offset) {
            return Some((Name::Parameter(parameter.ordinal, offset - parameter.bytes.start), parameter.bytes.end));
        }
        let (start, size, name) = launch::value(self.target, offset)?;
        Some((Name::Launch(name, offset - start), start + size))
    }
}

fn write_decimal(number: u64, text: &mut Vec<u8>) {
    if number >= 10 {
        write_decimal(number / 10, text);
    }
    text.push(b'0' + (number % 10) as u8);
}

impl Name<'_> {
    pub fn remark(self) -> Remark {
        match self {
            Self::Parameter(..) => Remark::Parameter,
            Self::Launch(..) => Remark::LaunchValue,
            _ => Remark::Symbol,
        }
    }

    /// Appends it. `cut` is called before and after a symbol, so that a viewer can shorten that.
    pub fn write(self, text: &mut Vec<u8>, mut cut: impl FnMut(&mut Vec<u8>)) {
        let (before, symbol, offset): (&str, &str, i64) = match self {
            Self::Parameter(_, offset) => ("param_", "", offset.into()),
            Self::Launch(name, offset) => (name, "", offset.into()),
            Self::Variable(symbol, offset) => ("", symbol, offset.into()),
            Self::AddressOf(symbol, None) => ("&", symbol, 0),
            Self::AddressOf(symbol, half) => (opening(half), symbol, 0),
            Self::Relocated(Relocation { half, symbol, addend, .. }) => (opening(*half), symbol, *addend),
        };
        text.extend_from_slice(before.as_bytes());
        if let Self::Parameter(ordinal, _) = self {
            write_decimal(ordinal.into(), text);
        } else if !symbol.is_empty() {
            cut(text);
            text.extend_from_slice(symbol.as_bytes());
            cut(text);
        }
        if offset != 0 {
            text.push(if offset < 0 { b'-' } else { b'+' });
            match self {
                // As PTX has them.
                Self::Parameter(..) | Self::Launch(..) => write_decimal(offset.unsigned_abs(), text),
                _ => crate::Value::Unsigned(offset.unsigned_abs()).write(text),
            }
        }
        text.extend(before.ends_with('(').then_some(b')'));
    }
}

/// As nvdisasm writes it.
fn opening(half: Option<Half>) -> &'static str {
    match half {
        None => "",
        Some(Half::Low) => "32@lo(",
        Some(Half::High) => "32@hi(",
    }
}
