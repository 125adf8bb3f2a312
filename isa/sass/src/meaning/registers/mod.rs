//! Which registers an instruction writes, and how wide each is. A rule gives `None` for what it does not understand.

mod images;
mod matrices;
mod memory;

use fatlens_isa::{Access, Operand, Register, RegisterFile, RegisterUse, Value};

use super::list::List;
use super::modifiers::{Modifiers, Type};
use super::opcodes::{Conversion, Rule};
use super::syntax::{Brackets, Written};
use crate::{Decoded, File};

pub type Implied = List<RegisterUse, 8>;

/// An instruction whose registers start as read and one wide.
pub struct Uses<'a> {
    pub decoded: &'a Decoded<'a>,
    pub target: u16,
    pub modifiers: &'a Modifiers<'a>,
    pub operands: &'a mut [Operand],
    pub written: &'a [Written],
    pub implied: &'a mut Implied,
    /// What it moves for each thread, once a rule has found that out.
    pub bytes: Option<u16>,
}

impl Rule {
    /// Whether there are modifiers that it gives up on.
    pub fn may_fail(self) -> bool {
        matches!(
            self,
            Self::Matrix
                | Self::GroupMatrix
                | Self::Fragments
                | Self::Columns
                | Self::Compress
                | Self::Expand
                | Self::Texture
                | Self::Surface
                | Self::Tile
        )
    }
}

impl Uses<'_> {
    pub fn apply(&mut self, rule: Rule) -> Option<()> {
        self.widen_as_written();
        self.write_first(self.results(rule));
        match rule {
            Rule::Plain | Rule::Test => self.widen_by_type(),
            Rule::Reads | Rule::Vote => {}
            Rule::Double | Rule::Jump => self.widen_data(2),
            Rule::Pair => self.widen(0, if self.modifiers.has("32") { 1 } else { 2 }),
            Rule::Typed => self.widen(0, self.first_type_width()),
            Rule::Product => self.product(),
            Rule::Convert(conversion) => self.convert(conversion),
            Rule::Match => self.widen(self.operands.len().saturating_sub(1), self.first_type_width()),
            Rule::PackPredicates => self.imply_predicates(Access::Read),
            Rule::UnpackPredicates => self.imply_predicates(Access::Write),
            Rule::Memory | Rule::UniformLoad => self.memory(rule),
            Rule::AsyncCopy => self.async_copy(),
            Rule::Barrier => self.barrier(),
            Rule::Bulk => self.bulk(),
            Rule::Tile => self.tile()?,
            Rule::Matrix => self.matrix()?,
            Rule::GroupMatrix => self.group_matrix()?,
            Rule::MemoryMatrix => self.memory_matrix(),
            Rule::Fragments => self.fragments()?,
            Rule::Columns => self.columns()?,
            Rule::Transpose => self.widen(0, if self.modifiers.has("U4TO8") { 2 } else { 1 }),
            Rule::Compress => self.compress()?,
            Rule::Expand => self.expand()?,
            Rule::Texture => self.texture()?,
            Rule::Surface => self.surface()?,
        }
        self.update_convergence();
        Some(())
    }

    /// How many operands, from the first on, are written.
    fn results(&self, rule: Rule) -> usize {
        let predicates = |from| self.written.iter().skip(from).take_while(|one| one.is_predicate()).count();
        let before_address = || self.written.iter().take_while(|one| one.brackets == Brackets::None).count();
        match rule {
            Rule::Reads | Rule::Jump | Rule::UnpackPredicates => 0,
            Rule::Test => predicates(0).min(2),
            Rule::Double if predicates(0) > 0 => 2,
            Rule::Vote => self.written.len().saturating_sub(1),
            Rule::Memory | Rule::UniformLoad | Rule::AsyncCopy | Rule::Barrier | Rule::Bulk | Rule::Tile => {
                before_address()
            }
            Rule::MemoryMatrix | Rule::Fragments | Rule::Columns | Rule::Surface => before_address(),
            Rule::Compress => 2,
            Rule::Texture => predicates(0) + 2,
            _ if predicates(0) > 0 => predicates(0) + 1,
            _ => 1 + predicates(1),
        }
    }

    #[inline]
    fn register(&mut self, index: usize) -> Option<&mut RegisterUse> {
        if let Value::Register(used) = &mut self.operands.get_mut(index)?.value { Some(used) } else { None }
    }

    fn write_first(&mut self, count: usize) {
        for index in 0..count {
            if let Some(used) = self.register(index) {
                used.access = Access::Write;
            }
        }
    }

    #[inline]
    fn widen(&mut self, index: usize, count: u16) {
        if let Some(used) = self.register(index) {
            used.register.count = count.max(1);
        }
    }

    #[inline]
    fn widen_those(&mut self, count: u16, test: impl Fn(Written) -> bool) {
        for (index, _) in self.written.iter().enumerate().filter(|(_, one)| test(**one)) {
            self.widen(index, count);
        }
    }

    fn widen_data(&mut self, count: u16) {
        self.widen_those(count, Written::is_data);
    }

    /// Gives its widths to the registers that hold values, in order.
    fn widen_each(&mut self, counts: impl IntoIterator<Item = u16>) {
        for ((index, _), count) in self.written.iter().enumerate().filter(|(_, one)| one.is_data()).zip(counts) {
            self.widen(index, count);
        }
    }

    /// By suffixes and brackets, which mean the same in every instruction.
    fn widen_as_written(&mut self) {
        for (index, written) in self.written.iter().enumerate() {
            let count = match written.brackets {
                _ if let Some(width) = written.width => width,
                Brackets::Address if self.modifiers.has("E") => 2,
                // An odd one is the high half alone. The register before it is then an address.
                Brackets::Descriptor => self.register(index).map_or(1, |used| 2 - used.register.first % 2),
                Brackets::Matrices | Brackets::Bindless => 2,
                _ => continue,
            };
            self.widen(index, count);
        }
    }

    fn first_type_width(&self) -> u16 {
        self.modifiers.types().next().map_or(1, Type::registers)
    }

    fn widen_by_type(&mut self) {
        let is_wide = self.modifiers.iter().any(|modifier| matches!(modifier, "64" | "U64" | "S64" | "F64"));
        // A shift names the halves of its 64 bits one by one.
        if is_wide && !self.decoded.mnemonic().ends_with("SHF") {
            self.widen_data(2);
        }
    }

    fn product(&mut self) {
        let is_wide = self.modifiers.has("WIDE");
        if is_wide {
            self.widen(0, 2);
        }
        if is_wide || self.modifiers.has("HI") {
            let addend = self.written.iter().rposition(|one| !one.is_predicate());
            if let Some(index) = addend.filter(|&index| self.written[index].is_data()) {
                self.widen(index, 2);
            }
        }
    }

    fn convert(&mut self, conversion: Conversion) {
        let of = |is_float| self.modifiers.types().find(|one| one.is_float == is_float);
        let types = match conversion {
            Conversion::InOrder => [self.modifiers.types().next(), self.modifiers.types().last()],
            Conversion::ToInteger => [of(false), of(true)],
            Conversion::ToFloat => [of(true), of(false)],
        };
        self.widen_each(types.map(|named| named.map_or(1, Type::registers)));
    }

    /// `PR` stands for those that the mask picks, which is the last operand, or is left out if it picks all.
    fn imply_predicates(&mut self, access: Access) {
        let is_uniform = self.decoded.mnemonic().starts_with('U');
        let file = if is_uniform { RegisterFile::UniformPredicate } else { RegisterFile::Predicate };
        let mask_position = if access == Access::Read { 3 } else { 2 };
        let (mask, access) = match self.operands.iter().find(|operand| operand.position == mask_position) {
            Some(Operand { value: Value::Integer(mask), .. }) => (*mask, access),
            // Which of them keep their values is known only when it runs.
            Some(_) if access == Access::Write => (-1, Access::ReadWrite),
            _ => (-1, access),
        };
        for number in (0..7).filter(|number| mask >> number & 1 == 1) {
            self.implied.push(RegisterUse { register: Register::new(file, number, 1), access });
        }
    }

    /// `BREAK` takes a thread out of a barrier, and `BMOV.CLEAR` empties the one that it reads.
    fn update_convergence(&mut self) {
        let last = self.written.len().wrapping_sub(1);
        if self.written.last().is_some_and(|last| last.file == Some(File::Convergence))
            && (self.decoded.mnemonic() == "BREAK" || self.modifiers.has("CLEAR"))
            && let Some(used) = self.register(last)
        {
            used.access = Access::ReadWrite;
        }
    }
}
