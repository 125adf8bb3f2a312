//! A decoded instruction, and its text.

use alloc::string::String;

use crate::item::{Item, Kind, Role};
use crate::line::Line;
use crate::operand::Operand;
use crate::shape::{Mnemonics, Shape};

/// An image instruction with nine separate addresses has the most.
const MAX_OPERANDS: usize = 12;

/// What a piece of an instruction's text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    /// A mnemonic. A dual instruction has two.
    Mnemonic,
    /// All of the operand with this index, with the `-` or `|` around it.
    Operand(usize),
    /// One space.
    Space,
    /// Punctuation or a modifier.
    Other,
}

/// One instruction.
#[derive(Clone, Copy, Debug)]
pub struct Decoded<'a> {
    word: u128,
    shape: &'a Shape<'a>,
    mnemonics: &'a Mnemonics<'a>,
    operands: [Operand; MAX_OPERANDS],
    count: u8,
    size: u8,
}

impl<'a> Decoded<'a> {
    /// Without its operands yet.
    #[inline]
    pub(crate) fn new(word: u128, shape: &'a Shape<'a>, mnemonics: &'a Mnemonics<'a>) -> Self {
        Self { word, shape, mnemonics, operands: [Operand::Other; MAX_OPERANDS], count: 0, size: 0 }
    }

    /// `None` if an operand or a modifier has a value that this shape does not take.
    #[inline]
    pub(crate) fn read_operands(&mut self) -> Option<()> {
        let Self { word, shape, .. } = *self;
        let (mut count, mut literal_size) = (0, 0);
        for item in &shape.items {
            let operand = match &item.kind {
                Kind::Register(register) => register.read(word, shape, &mut literal_size)?,
                Kind::Plain(_) if item.is_idle(word) => continue,
                Kind::Plain(plain) => {
                    let operand = plain.read(word, shape.generation)?;
                    if !item.role.is_operand() || item.is_left_out(word) {
                        continue;
                    }
                    operand
                }
            };
            *self.operands.get_mut(count)? = operand;
            count += 1;
        }
        (self.count, self.size) = (count as u8, shape.size.max(shape.encoding.size + literal_size));
        Some(())
    }

    /// In bytes.
    #[inline]
    pub fn size(&self) -> usize {
        self.size.into()
    }

    /// As printed, with a suffix such as `_e32`.
    #[inline]
    pub fn mnemonic(&self) -> &'a str {
        self.mnemonics.first
    }

    /// In printed order. Modifiers such as `offset:16` are not among them.
    #[inline]
    pub fn operands(&self) -> &[Operand] {
        &self.operands[..self.count.into()]
    }

    /// The second mnemonic of a dual instruction, and the index of its first operand.
    pub fn second(&self) -> Option<(&'a str, usize)> {
        if self.mnemonics.second.is_empty() {
            return None;
        }
        let (_, index) = self.printed().find(|(item, _)| item.role == Role::Second)?;
        Some((self.mnemonics.second, index))
    }

    /// Whether a modifier is printed. `name` is all of it (`glc`, `th:TH_ATOMIC_RETURN`) or what precedes its colon.
    pub fn has_modifier(&self, name: &str) -> bool {
        let mut line = Line::new();
        for (item, index) in self.printed().filter(|(item, _)| item.role == Role::Modifier) {
            self.write_item(item, index, line.byte(b' '));
        }
        let rests = line.as_str().split(' ').skip(1).filter_map(|modifier| modifier.strip_prefix(name));
        rests.into_iter().any(|rest| rest.is_empty() || rest.starts_with(':'))
    }

    /// Gives the text piece by piece.
    pub fn spell(&self, write: &mut impl FnMut(Piece, &str)) {
        write(Piece::Mnemonic, self.mnemonics.first);
        let mut line = Line::new();
        for (item, index) in self.printed() {
            for (position, punctuation) in item.role.separator().split(' ').enumerate() {
                if position > 0 {
                    write(Piece::Space, " ");
                }
                if !punctuation.is_empty() {
                    write(Piece::Other, punctuation);
                }
            }
            line.clear();
            self.write_item(item, index, &mut line);
            match item.role {
                Role::First | Role::Next | Role::ListStart => write(Piece::Operand(index), line.as_str()),
                Role::Second => write(Piece::Mnemonic, self.mnemonics.second),
                Role::Modifier => write(Piece::Other, line.as_str()),
                Role::ListEnd | Role::Gap => {}
            }
        }
    }

    /// Appends the text.
    pub fn write_to(&self, text: &mut String) {
        let mut line = Line::new();
        self.write(&mut line);
        text.push_str(line.as_str());
    }

    pub(crate) fn write(&self, line: &mut Line) {
        line.text(self.mnemonics.first);
        for (item, index) in self.printed() {
            match item.role {
                Role::First | Role::Modifier => line.byte(b' '),
                Role::Next => line.text(", "),
                Role::Second => line.text(item.role.separator()).text(self.mnemonics.second),
                role => line.text(role.separator()),
            };
            self.write_item(item, index, line);
        }
    }

    /// Each item that has a text, with the number of operands before it.
    #[inline]
    fn printed(&self) -> impl Iterator<Item = (&'a Item<'a>, usize)> {
        let (word, mut operands) = (self.word, 0);
        self.shape.items.iter().filter(move |item| !item.is_left_out(word)).map(move |item| {
            let index = operands;
            operands += usize::from(item.role.is_operand());
            (item, index)
        })
    }

    #[inline(always)]
    fn write_item(&self, item: &Item, index: usize, line: &mut Line) {
        match &item.kind {
            Kind::Register(register) => register.write(self.word, self.operands[index], line),
            Kind::Plain(plain) => plain.write(self.word, self.shape.generation, line),
        }
    }
}
