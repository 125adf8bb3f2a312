//! Which register or parameter a name means at a point of a function. Braces open a scope.

use fatlens_isa::{Access, Register, RegisterFile, RegisterUse, Value};
use hashbrown::HashMap;

use crate::base::prelude::*;

/// The carry of `add.cc`, which no instruction names. The other registers are numbered from 1 as they are met.
pub const CARRY: Register = Register::new(RegisterFile::Special(0), 0, 1);
/// A PTX vector has up to 8 lanes, and a name with no lane stands for all.
const ALL_LANES: u16 = 8;
/// A name is looked for in this many enclosing scopes.
pub const DEEPEST_SCOPE: usize = 256;

#[derive(Clone, Copy)]
pub struct Declared {
    /// Where it is declared, which tells it from others of its name.
    pub address: u64,
    /// `Some(9)` for `%r<9>`.
    pub count: Option<u64>,
    pub is_parameter: bool,
}

#[derive(Default)]
pub struct Scopes<'t> {
    /// For each name, its declarations in the open scopes, innermost last.
    declarations: HashMap<&'t [u8], Vec<Declared>>,
    /// The names that each open scope declared.
    open: Vec<Vec<&'t [u8]>>,
    numbers: HashMap<(Option<u64>, &'t [u8]), u32>,
    /// The most digits that end the name of a range, as 1 does in `%v2<9>`. Nearly always 0.
    stem_digits: usize,
}

fn last_digits(name: &[u8]) -> usize {
    name.iter().rev().take(10).take_while(|byte| byte.is_ascii_digit()).count()
}

impl<'t> Scopes<'t> {
    pub fn enter(&mut self) {
        self.open.push(Vec::new());
    }

    pub fn leave(&mut self) {
        for name in self.open.pop().unwrap_or_default() {
            self.declarations.get_mut(name).and_then(Vec::pop);
        }
    }

    pub fn declare(&mut self, name: &'t [u8], declared: Declared) {
        self.stem_digits = self.stem_digits.max(declared.count.map_or(0, |_| last_digits(name)));
        self.declarations.entry(name).or_default().push(declared);
        self.open.last_mut().into_iter().for_each(|names| names.push(name));
    }

    /// The innermost declaration of `name`, or of a range that has its `number`.
    fn innermost(&self, name: &[u8], number: Option<u64>) -> Option<Declared> {
        let all = self.declarations.get(name)?;
        let fits = |declared: &&Declared| match (number, declared.count) {
            (Some(number), Some(count)) => number < count,
            (number, count) => number == count,
        };
        all[all.len().saturating_sub(DEEPEST_SCOPE)..].iter().rfind(fits).copied()
    }

    /// The innermost declaration of `name`, by itself or as one of a numbered range.
    fn declaration(&self, name: &[u8]) -> Option<Declared> {
        let (digits, mut latest) = (last_digits(name), self.innermost(name, None));
        for digits in digits.saturating_sub(self.stem_digits).max(1)..digits + 1 {
            let (stem, number) = name.split_at(name.len() - digits);
            let range =
                self.innermost(stem, Some(number.iter().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'))));
            latest = range.filter(|range| latest.is_none_or(|latest| latest.address < range.address)).or(latest);
        }
        latest
    }

    /// What `word` names. One that starts with `%` and is not declared is a register of the hardware's.
    pub fn resolve(&mut self, word: &'t [u8], access: Access) -> Value {
        let (name, lane) = word.split_at(word.iter().position(|&byte| byte == b'.').unwrap_or(word.len()));
        let declaration = match self.declaration(name) {
            Some(Declared { is_parameter: true, address, .. }) => {
                return Value::Parameter { declared_at: Some(address) };
            }
            None if !name.starts_with(b"%") => return Value::Symbol,
            declared => declared.map(|declared| declared.address),
        };
        let next = self.numbers.len() as u32 + 1;
        let number = *self.numbers.entry((declaration, name)).or_insert(next);
        let (first, count) = match lane {
            b".x" | b".r" => (0, 1),
            b".y" | b".g" => (1, 1),
            b".z" | b".b" => (2, 1),
            b".w" | b".a" => (3, 1),
            _ => (0, ALL_LANES),
        };
        let file = if declaration.is_some() { RegisterFile::Virtual(number) } else { RegisterFile::Special(number) };
        Value::Register(RegisterUse { register: Register::new(file, first, count), access })
    }
}
