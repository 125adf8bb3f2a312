//! Where an instruction leads, what it moves, and what kind of work that is.

use fatlens_isa::{Effect, Flow, OperationKind, StateSpace, Work};

use super::modifiers::Modifiers;
use super::opcodes::{Kind, Opcode, Rule};
use super::syntax::{Brackets, Written};
use super::tokens::{Token, scan};
use crate::{Decoded, File, Value};

/// `usual` is the flow of its mnemonic.
pub fn flow(decoded: &Decoded<'_>, usual: Flow) -> Flow {
    if usual == Flow::Next {
        return usual;
    }
    let (mut has_test, mut has_address) = (false, false);
    scan(decoded, |token| match token {
        Token::Modifier(".DIV" | ".CONV") | Token::Mark("!") => has_test = true,
        Token::Value(Value::Register(File::Predicate | File::UniformPredicate, _), _) => has_test = true,
        Token::Value(Value::Register(..), _) | Token::Prefix(_) => has_address = true,
        _ => {}
    });
    match usual {
        Flow::Call if has_address => Flow::IndirectCall,
        Flow::Call => usual,
        Flow::Jump if has_test => Flow::Branch,
        // The model has no other way to say that the next instruction can follow.
        _ if has_test && decoded.guard().is_none() => Flow::Branch,
        Flow::Jump if has_address => Flow::IndirectJump,
        _ => usual,
    }
}

pub fn effect(opcode: &Opcode, modifiers: &Modifiers<'_>, written: &[Written], bytes: Option<u32>) -> Option<Effect> {
    let copy = |from, to| {
        // A bulk copy names its destination and then its source.
        let mut named = modifiers.iter().filter(|_| opcode.rule == Rule::Bulk).filter_map(|name| match name {
            "G" => Some(StateSpace::Global),
            "S" => Some(StateSpace::Shared),
            _ => None,
        });
        let to = named.next().unwrap_or(to);
        Effect::copy(named.next().unwrap_or(from), to, bytes)
    };
    let has_pointer = || written.iter().any(|one| one.brackets == Brackets::Address && one.file == Some(File::Uniform));
    Some(match opcode.kind {
        Kind::Load(_) if opcode.rule == Rule::UniformLoad && has_pointer() => Effect::load(StateSpace::Global, bytes),
        Kind::Load(space) => Effect::load(space, bytes),
        Kind::Store(space) => Effect::store(space, bytes),
        Kind::Atomic(space) => Effect::atomic(space, bytes),
        Kind::Copy(from, to) => copy(from, to),
        Kind::Combine(from, to) => Effect { kind: OperationKind::Atomic, ..copy(from, to) },
        Kind::Sync => Effect::SYNC,
        Kind::Warp => Effect::EXCHANGE,
        _ => return None,
    })
}

pub fn work(kind: Kind, modifiers: &Modifiers<'_>, effect: Option<Effect>) -> Work {
    match kind {
        _ if let Some(effect) = effect => effect.work(),
        Kind::Math if modifiers.iter().any(is_packed) => Work::Packed,
        Kind::Math => Work::Scalar,
        Kind::Packed => Work::Packed,
        Kind::Tensor => Work::Tensor,
        Kind::Control(_) => Work::Control,
        _ => Work::OtherMemory,
    }
}

/// Whether it names several elements in one value, as `16x2` and `U8x4` do.
#[inline]
pub fn is_packed(modifier: &str) -> bool {
    matches!(modifier.as_bytes(), [_, .., b'x', b'2' | b'4' | b'8'] | [_, .., b'x', b'1', b'6'])
}
