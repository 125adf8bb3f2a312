//! What a mnemonic means, whether it comes from machine code or from assembly text.

mod accesses;
mod effects;
mod explain;
mod registers;

pub use effects::feature;
pub use explain::explain;
use fatlens_isa::{Access, Effect, Flow, RegisterUse, Work};
pub use registers::{RETURN_ADDRESS, named_register};

/// What decides an instruction's meaning, besides its mnemonic.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// How many operands it has.
    pub operands: usize,
    /// Whether `lds` follows its operands.
    pub has_lds_flag: bool,
    /// Whether a flag asks an atomic for the old value.
    pub returns: bool,
}

/// What an instruction does.
#[derive(Debug, Clone, Copy)]
pub struct Meaning {
    /// An indirect jump may yet turn out to be a return.
    pub flow: Flow,
    /// Its kind of work.
    pub work: Work,
    /// What it moves or synchronises.
    pub effect: Option<Effect>,
    results: usize,
    result_access: Access,
    implied: [Option<RegisterUse>; 3],
}

impl Meaning {
    /// By rules over the parts of the mnemonic, which serve every generation.
    pub fn of(mnemonic: &str, shape: Shape) -> Self {
        let (flow, effect) = (effects::flow(mnemonic), effects::effect(mnemonic, shape.has_lds_flag));
        let mut implied = accesses::implied(mnemonic);
        let access = effect.filter(|&effect| effect != Effect::EXCHANGE);
        Self {
            flow,
            work: effects::work(mnemonic, flow, effect),
            effect,
            results: accesses::results(mnemonic, access, shape.operands, shape.returns),
            result_access: accesses::result_access(mnemonic, access),
            implied: core::array::from_fn(|_| implied.next()),
        }
    }

    /// How it uses the operand at `position`.
    pub fn access(&self, position: usize) -> Access {
        if position < self.results { self.result_access } else { Access::Read }
    }

    /// The registers that it uses without naming them.
    pub fn implied(&self) -> impl Iterator<Item = RegisterUse> + use<> {
        self.implied.into_iter().flatten()
    }
}
