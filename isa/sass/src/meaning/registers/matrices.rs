//! Matrices, whose elements are spread evenly over the registers of the threads that work on them.

use super::super::syntax::Brackets;
use super::Uses;

/// Of one register in all threads of a warp.
const WARP_BITS: u32 = 32 * 32;

/// An `m` by `k` matrix times a `k` by `n` one.
#[derive(Clone, Copy)]
struct Shape {
    m: u32,
    n: u32,
    k: u32,
}

impl Shape {
    /// From `64x128x16`, or from `16816`, which has no letters between its numbers.
    fn parse(modifier: &str) -> Option<Self> {
        let number = |digits: &str| digits.parse::<u16>().ok().filter(|&number| number <= 512).map(u32::from);
        if let Some((m, rest)) = modifier.split_once('x') {
            let (n, k) = rest.split_once('x')?;
            return Some(Self { m: number(m)?, n: number(n)?, k: number(k)? });
        }
        let (m, k) = modifier.strip_prefix("168").map(|k| (16, k)).or(modifier.strip_prefix("88").map(|k| (8, k)))?;
        Some(Self { m, n: 8, k: number(k)? })
    }
}

fn registers(bits: u32, warps: u32) -> u16 {
    bits.div_ceil(WARP_BITS * warps) as u16
}

impl Uses<'_> {
    fn accumulator_bits(&self) -> u32 {
        match self.modifiers.types().next() {
            _ if self.decoded.mnemonic() == "DMMA" => 64,
            Some(first) if first.is_float => first.bits.into(),
            _ => 32,
        }
    }

    /// The operands are D, A, B and C of `D = A * B + C`, and then what tells of sparsity and scales.
    pub(super) fn matrix(&mut self) -> Option<()> {
        let Shape { m, n, k } = self.modifiers.iter().find_map(Shape::parse)?;
        let (has, mnemonic) = (|modifier| self.modifiers.has(modifier), self.decoded.mnemonic());
        if mnemonic == "HMMA" && m == 8 {
            // Volta's is cut into steps, each of which has a pair of the accumulators.
            self.widen_data(2);
            return Some(());
        }
        let bits = match mnemonic {
            "DMMA" => 64,
            "HMMA" if has("TF32") => 32,
            "HMMA" => 16,
            "IMMA" => self.modifiers.types().next()?.bits.into(),
            "QMMA" => 8,
            "OMMA" => 4,
            _ => 1,
        };
        let sum = registers(m * n * self.accumulator_bits(), 1);
        let stored = if has("SP") { k / 2 } else { k };
        // One operand names the pair of the sparsity's indexes and A's scales.
        let fifth = if has("SP") && has("SF") { 2 } else { 1 };
        self.widen_each([sum, registers(m * stored * bits, 1), registers(k * n * bits, 1), sum, fifth]);
        Some(())
    }

    /// A stands before `gdesc[]` if it is in registers, and always has four. `gdesc[]` names the descriptors of A and B.
    pub(super) fn group_matrix(&mut self) -> Option<()> {
        let Shape { m, n, .. } = self.modifiers.iter().find_map(Shape::parse)?;
        let sum = registers(m * n * self.accumulator_bits(), 4);
        let descriptors = self.written.iter().position(|one| one.brackets == Brackets::Matrices)?;
        self.widen(0, sum);
        (1..=descriptors).for_each(|index| self.widen(index, 4));
        self.widen(descriptors + 1, sum);
        Some(())
    }

    /// After `idesc[]` may come the addresses of both scales, or a mask of lanes, or the descriptor of a mask of columns.
    pub(super) fn memory_matrix(&mut self) {
        const LAST: u16 = 5;
        let Some(index) = self.operands.iter().position(|operand| operand.position == LAST) else { return };
        let count = match self.written[index] {
            last if last.is_predicate() => 1,
            last if last.brackets == Brackets::Tensor || self.modifiers.has("WS") => 2,
            _ if self.modifiers.has("2CTA") => 8,
            _ => 4,
        };
        self.widen(index, count);
    }

    fn moves(&mut self, count: u16) {
        self.widen_each([count]);
        self.bytes = Some(4 * count);
    }

    pub(super) fn fragments(&mut self) -> Option<()> {
        let each = self.modifiers.iter().find_map(|modifier| match modifier {
            "M88" | "MT88" | "M816" | "M832" | "MT168" => Some(1),
            "MT1616" => Some(2),
            _ => None,
        })?;
        let count = self.modifiers.iter().last().and_then(|last| last.parse::<u8>().ok());
        self.moves(each * u16::from(count.unwrap_or(1)));
        Some(())
    }

    /// `.16dp256bit.x4` is four times 256 bits from each of 16 lanes. Without a shape it is 32 bits from each of 32.
    pub(super) fn columns(&mut self) -> Option<()> {
        let each = match self.modifiers.iter().find(|modifier| modifier.contains("dp")) {
            None | Some("16dp64bit" | "16dp32bit_t0_t15" | "16dp32bit_t16_t31") => 1,
            Some("16dp128bit") => 2,
            Some("16dp256bit") => 4,
            Some(_) => return None,
        };
        let count = each * self.modifiers.number("x").unwrap_or(1);
        self.moves(count);
        // The first result is then the least or greatest value, or the indexes of the elements kept, or both.
        let extremes = u16::from(self.modifiers.has("STAT"));
        if self.modifiers.has("SPARSIFY") {
            self.widen_each([count.div_ceil(32) + extremes, count / 2]);
        } else if extremes > 0 {
            self.widen_each([extremes, count]);
        }
        Some(())
    }

    /// `.16.U2.X8` keeps eight registers of 16-bit elements, each with an index of two bits.
    pub(super) fn compress(&mut self) -> Option<()> {
        let [bits, index_bits, kept] = ["", "U", "X"].map(|prefix| self.modifiers.number(prefix));
        self.widen_each([(kept? * index_bits?).checked_div(bits?)?, kept?, 2 * kept?]);
        Some(())
    }

    /// `.16.U2.N2.M4.X8` makes eight groups of four 16-bit elements from groups of two, and their indexes of two bits.
    pub(super) fn expand(&mut self) -> Option<()> {
        let [bits, index_bits, given, made, groups] =
            ["", "U", "N", "M", "X"].map(|prefix| self.modifiers.number(prefix).map(u32::from));
        let run = |elements: Option<u32>, bits: Option<u32>| (groups? * elements? * bits?).div_ceil(32).try_into().ok();
        self.widen_each([run(made, bits)?, run(given, bits)?, run(given, index_bits)?]);
        Some(())
    }
}
