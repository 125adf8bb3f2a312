//! What a PTX instruction does: its kind of work, and what it moves from where to where.

use fatlens_isa::{
    Access, Effect, Element, Feature, Instruction, MatrixUnit, OperationKind, RegisterUse, StateSpace, Work,
};

use super::modifiers::{packed_modifier, type_bytes};
use super::opcodes::{self, Class, Opcode};
use super::scopes::CARRY;
use crate::vendors::text::tokens::{Token, TokenKind};

#[derive(Clone, Copy)]
pub struct Meaning<'t> {
    /// With its modifiers.
    pub opcode: &'t str,
    pub mnemonic: &'t str,
    pub known: Option<&'static Opcode>,
    pub work: Work,
    pub effect: Option<Effect>,
    pub carry: Option<RegisterUse>,
}

impl<'t> Meaning<'t> {
    pub fn of(opcode: &'t str, operands: &[&[Token<'_>]]) -> Self {
        let known = opcodes::find(opcode);
        let mnemonic = known.map_or_else(|| opcode.split('.').next().unwrap_or(opcode), |known| known.name);
        let effect = known.and_then(|known| Parts { opcode, operands }.effect(known.class));
        let work = known.map_or(Work::Unknown, |known| work(known.class, opcode, effect));
        Self { opcode, mnemonic, known, work, effect, carry: carry(mnemonic, opcode) }
    }

    /// Copies and matrix fragments have their sizes in their operands.
    pub fn holds_for_any_operands(&self) -> bool {
        let is_typed = |known: &Opcode| matches!(known.class, Class::Load(_) | Class::Store(_) | Class::Atomic(_));
        self.effect.is_none() || self.known.is_some_and(is_typed)
    }
}

fn work(class: Class, opcode: &str, effect: Option<Effect>) -> Work {
    match class {
        _ if let Some(effect) = effect => effect.work(),
        Class::Math if packed_modifier(opcode).is_some() => Work::Packed,
        Class::Math => Work::Scalar,
        Class::Packed => Work::Packed,
        Class::Tensor => Work::Tensor,
        Class::Control(_) => Work::Control,
        _ => Work::OtherMemory,
    }
}

pub fn feature(&Instruction { mnemonic, work, effect, .. }: &Instruction<'_>, opcode: &str) -> Option<Feature> {
    let modifiers = || opcode.split('.');
    let moves = effect.is_some_and(|effect| effect.from.is_some());
    Some(match mnemonic {
        "mma" | "wmma.mma" => Feature::Matrix(MatrixUnit::Mma, Element::of_modifiers(modifiers())),
        "wgmma.mma_async" => Feature::Matrix(MatrixUnit::Wgmma, Element::of_modifiers(modifiers())),
        "tcgen05.mma" => {
            let element = match modifiers().find_map(|modifier| modifier.strip_prefix("kind::"))? {
                "f16" => Element::AnyWide,
                "mxf4nvf4" => Element::Fp4,
                kind => Element::named(kind.trim_start_matches("mx"))?,
            };
            Feature::Matrix(MatrixUnit::Tcgen05, element)
        }
        _ if moves && mnemonic.contains("async.bulk") => Feature::BulkCopy,
        "cp.async" if moves => Feature::AsyncCopy,
        "mov" | "selp" => return None,
        _ if work == Work::Scalar && modifiers().any(|modifier| modifier == "f64") => Feature::Double,
        _ => return None,
    })
}

/// How arithmetic on wide integers uses the carry.
fn carry(mnemonic: &str, opcode: &str) -> Option<RegisterUse> {
    let sets = || opcode.as_bytes().split(|&byte| byte == b'.').any(|part| part == b"cc");
    let access = match mnemonic {
        "add" | "sub" | "mad" if sets() => Access::Write,
        "addc" | "subc" | "madc" if sets() => Access::ReadWrite,
        "addc" | "subc" | "madc" => Access::Read,
        _ => return None,
    };
    Some(RegisterUse { register: CARRY, access })
}

struct Parts<'a> {
    opcode: &'a str,
    operands: &'a [&'a [Token<'a>]],
}

impl Parts<'_> {
    fn has(&self, modifier: &str) -> bool {
        self.opcode.split('.').any(|part| part == modifier)
    }

    /// In the order written, which for a copy is destination and then source.
    fn spaces(&self) -> impl Iterator<Item = StateSpace> {
        self.opcode.split('.').filter_map(|part| match part.split("::").next()? {
            "global" => Some(StateSpace::Global),
            "shared" => Some(StateSpace::Shared),
            "local" => Some(StateSpace::Local),
            "const" => Some(StateSpace::Const),
            "param" => Some(StateSpace::Param),
            _ => None,
        })
    }

    /// The element's size times the vector's length.
    fn typed_bytes(&self) -> Option<u32> {
        let lanes = [("v2", 2), ("v4", 4), ("v8", 8)]
            .into_iter()
            .find(|(name, _)| self.has(name))
            .map_or(1, |(_, lanes)| lanes);
        Some(lanes * self.opcode.split('.').find_map(type_bytes)?)
    }

    /// A matrix fragment is as large as the registers that hold it.
    fn fragment_bytes(&self) -> Option<u32> {
        let registers =
            self.operands.iter().find(|operand| !operand[0].is(b'[') && operand[0].kind != TokenKind::Number)?;
        let count = registers.iter().filter(|token| token.kind == TokenKind::Word).count() as u32;
        count.checked_mul(if self.has("f64") { 8 } else { 4 })
    }

    fn immediate(&self, index: usize) -> Option<u32> {
        let [token] = self.operands.get(index)? else { return None };
        token.integer()?.try_into().ok()
    }

    /// The size of a tensor copy is in its tensor map.
    fn copy(&self, from: StateSpace, to: StateSpace, combines: bool) -> Effect {
        let copy = Effect::copy(from, to, self.immediate(2).filter(|_| !self.has("tensor")));
        if combines { Effect { kind: OperationKind::Atomic, ..copy } } else { copy }
    }

    fn effect(&self, class: Class) -> Option<Effect> {
        let space = |default| self.spaces().next().unwrap_or(default);
        Some(match class {
            Class::Load(default) => Effect::load(space(default), self.typed_bytes()),
            Class::Store(default) => Effect::store(space(default), self.typed_bytes()),
            Class::Atomic(default) => Effect::atomic(space(default), self.typed_bytes()),
            Class::LoadFragment(default) => Effect::load(space(default), self.fragment_bytes()),
            Class::StoreFragment(default) => Effect::store(space(default), self.fragment_bytes()),
            Class::Fill => Effect::store(StateSpace::Shared, self.immediate(1)),
            Class::TensorCopy => Effect::copy(StateSpace::Shared, StateSpace::Tensor, None),
            Class::Copy => self.copy(self.spaces().nth(1)?, self.spaces().next()?, self.has("reduce")),
            Class::FabricGet => self.copy(StateSpace::Global, StateSpace::Shared, false),
            Class::FabricPut => self.copy(StateSpace::Shared, StateSpace::Global, false),
            Class::FabricReduce => self.copy(StateSpace::Shared, StateSpace::Global, true),
            Class::Sync => Effect::SYNC,
            Class::Warp => Effect::EXCHANGE,
            _ => return None,
        })
    }
}
