//! An instruction's modifiers and operands as they are written, before it is known what is done with them.

use fatlens_isa::{Access, Operand, Part, Register, RegisterFile, RegisterUse, Value as Modelled};

use super::list::List;
use super::modifiers::Modifiers;
use super::tokens::{Token, scan};
use crate::{Decoded, File, Value};

/// The brackets that an operand stands in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Brackets {
    #[default]
    None,
    Address,
    /// The first of `c[][]`.
    Bank,
    /// The second of `c[][]`.
    Offset,
    /// `desc[]`
    Descriptor,
    /// `gdesc[]`
    Matrices,
    /// `tmem[]`
    Tensor,
    /// The first of `cx[][]`.
    Bindless,
}

/// What the text says of an operand besides its value.
#[derive(Debug, Clone, Copy, Default)]
pub struct Written {
    pub brackets: Brackets,
    /// Of a register, even a hardwired one.
    pub file: Option<File>,
    /// The number of registers that a suffix gives.
    pub width: Option<u16>,
    pub geometry: Option<Geometry>,
}

impl Written {
    pub fn is_predicate(self) -> bool {
        matches!(self.file, Some(File::Predicate | File::UniformPredicate))
    }

    /// Whether it is a register that holds a value, and stands in no brackets.
    pub fn is_data(self) -> bool {
        self.brackets == Brackets::None && matches!(self.file, Some(File::General | File::Uniform))
    }
}

/// Of a texture, a surface or a tile.
#[derive(Debug, Clone, Copy)]
pub struct Geometry {
    pub dimensions: u16,
    pub is_array: bool,
}

impl Geometry {
    pub fn parse(name: &str) -> Option<Self> {
        let element = name.strip_prefix("ARRAY_").or(name.strip_suffix("_ARRAY"));
        let dimensions = match element.unwrap_or(name).as_bytes() {
            [digit @ b'1'..=b'5', b'D'] => (digit - b'0').into(),
            b"CUBE" => 3,
            b"1D_BUFFER" => 1,
            _ => return None,
        };
        Some(Self { dimensions, is_array: element.is_some() })
    }

    pub fn coordinates(self) -> u16 {
        self.dimensions + u16::from(self.is_array)
    }
}

fn file(file: File) -> RegisterFile {
    match file {
        File::General => RegisterFile::General,
        File::Uniform => RegisterFile::Uniform,
        File::Predicate => RegisterFile::Predicate,
        File::UniformPredicate => RegisterFile::UniformPredicate,
        File::Convergence => RegisterFile::Convergence,
    }
}

/// A register is one wide and read, until more is known.
#[inline]
pub fn modelled(value: Value) -> Modelled {
    match value {
        Value::Register(kind, first) => Modelled::Register(RegisterUse {
            register: Register::new(file(kind), first.into(), 1),
            access: Access::Read,
        }),
        Value::Hardwired(File::Predicate | File::UniformPredicate) => Modelled::Integer(1),
        Value::Hardwired(_) => Modelled::Integer(0),
        Value::Signed(number) => Modelled::Integer(number),
        Value::Unsigned(number) => Modelled::Integer(number.cast_signed()),
        Value::Float(number) => Modelled::Float(number.to_bits()),
        Value::Target(address) => address.try_into().map_or(Modelled::Integer(address), Modelled::Target),
    }
}

/// Gives each token its part, and so numbers the operands.
#[derive(Default)]
pub struct Numbering {
    count: usize,
    position: u16,
    brackets: Brackets,
    next_brackets: Option<Brackets>,
    is_in_braces: bool,
    /// The operand `c[][]` that is open.
    constant: usize,
}

impl Numbering {
    fn next(&mut self) -> Part {
        self.count += 1;
        Part::Operand(self.count - 1)
    }

    #[inline]
    pub fn part(&mut self, token: Token<'_>) -> Part {
        let is_in_constant = matches!(self.brackets, Brackets::Bank | Brackets::Offset);
        match token {
            Token::Modifier(_) => Part::Opcode,
            Token::Value(Value::Register(..), _) | Token::Name(_) => self.next(),
            Token::Value(..) if is_in_constant => Part::Operand(self.constant),
            Token::Value(..) => self.next(),
            Token::Suffix(_) => Part::Other,
            Token::Prefix("c") => {
                (self.constant, self.next_brackets) = (self.count, Some(Brackets::Bank));
                self.next()
            }
            Token::Prefix(prefix) => {
                self.next_brackets = match prefix {
                    "desc" => Some(Brackets::Descriptor),
                    "gdesc" => Some(Brackets::Matrices),
                    "tmem" => Some(Brackets::Tensor),
                    "cx" => Some(Brackets::Bindless),
                    _ => None,
                };
                Part::Other
            }
            Token::Comma => {
                self.position += 1;
                Part::Other
            }
            Token::Mark(" ") => Part::Space,
            Token::Mark(mark) => {
                match mark {
                    "{" | "}" => self.is_in_braces = mark == "{",
                    "[" => self.brackets = self.next_brackets.take().unwrap_or(Brackets::Address),
                    "]" => {
                        self.next_brackets = (self.brackets == Brackets::Bank).then_some(Brackets::Offset);
                        self.brackets = Brackets::None;
                    }
                    _ => {}
                }
                let is_own = is_in_constant || matches!(self.brackets, Brackets::Bank | Brackets::Offset);
                if is_own { Part::Operand(self.constant) } else { Part::Other }
            }
        }
    }
}

/// The operands, in two lists of the same length.
pub struct Operands {
    pub values: List<Operand, 16>,
    pub written: List<Written, 16>,
}

impl Operands {
    pub fn new() -> Self {
        Self { values: List::new(Operand::new(0, Modelled::Symbol)), written: List::new(Written::default()) }
    }

    /// Replaces them by those of `decoded`.
    pub fn read<'a>(&mut self, decoded: &Decoded<'a>, modifiers: &mut Modifiers<'a>) {
        self.values.clear();
        self.written.clear();
        let mut numbering = Numbering::default();
        scan(decoded, |token| match (numbering.part(token), token) {
            (_, Token::Modifier(modifier)) => modifiers.push(modifier),
            (_, Token::Suffix(suffix)) => self.add_suffix(suffix),
            (Part::Operand(index), _) if index == self.values.len() => self.push(token, &numbering),
            (Part::Operand(index), Token::Value(value, _)) => {
                if let Some(Operand { value: Modelled::Constant { bank, offset }, .. }) = self.values.get_mut(index)
                    && let Modelled::Integer(number) = modelled(value)
                {
                    match numbering.brackets {
                        Brackets::Bank => *bank = number as u16,
                        _ => *offset = offset.wrapping_add(number as i32),
                    }
                }
            }
            _ => {}
        });
    }

    #[inline]
    fn push(&mut self, token: Token<'_>, numbering: &Numbering) {
        let mut written = Written { brackets: numbering.brackets, ..Written::default() };
        let value = match token {
            // The list of `DEPBAR` has the only integers in decimal.
            Token::Value(Value::Float(number), _) if numbering.is_in_braces => Modelled::Integer(number as i64),
            Token::Value(value, _) => {
                if let Value::Register(file, _) | Value::Hardwired(file) = value {
                    written.file = Some(file);
                }
                modelled(value)
            }
            Token::Prefix(_) => Modelled::Constant { bank: 0, offset: 0 },
            Token::Name("SRZ") => Modelled::Integer(0),
            Token::Name(name) => {
                written.geometry = Geometry::parse(name);
                Modelled::Symbol
            }
            _ => Modelled::Symbol,
        };
        let is_address = numbering.brackets != Brackets::None;
        self.values.push(Operand { is_address, ..Operand::new(numbering.position, value) });
        self.written.push(written);
    }

    fn add_suffix(&mut self, suffix: &str) {
        let Some(written) = self.written.last_mut() else { return };
        match suffix {
            ".64" | ".F32x2" => written.width = Some(2),
            ".U32" | ".F32" => written.width = Some(1),
            _ => {}
        }
    }
}
