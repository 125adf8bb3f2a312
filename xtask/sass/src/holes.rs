//! Finds the bits that hold each register and number of a form.

use fatlens_sass::File;
use fatlens_sass::fitting::{Bits, GUARD, Hole, OPCODE};
use hashbrown::HashSet;

use crate::fit::Example;
use crate::habits::Habits;
use crate::places::{self, Run};
use crate::text::{Bone, is_in_brackets};

/// With fewer distinct values, an unusual place could fit by chance.
const ENOUGH_VALUES: usize = 3;

/// How a bone is written in a table.
#[derive(Clone)]
pub enum Fitted {
    Literal(String),
    Hole(Field),
}

#[derive(Clone)]
pub struct Field {
    pub text: String,
    pub hole: Hole,
    /// Other fields that always had the same value.
    pub twins: Vec<Bits>,
    /// Where it is, if it is a number in an unusual place.
    pub run: Option<Run>,
}

pub enum Unexplained {
    /// No field explains the bone with this index, which varies.
    Varying(usize),
    /// A value that never varied, but may follow from the word's address or from another operand.
    Derived,
}

/// One bone, in all examples of a form.
#[derive(Clone, Copy)]
struct Column<'e, 'a> {
    examples: &'e [&'e Example<'a>],
    index: usize,
}

impl Fitted {
    pub fn field(&self) -> Option<&Field> {
        if let Self::Hole(field) = self { Some(field) } else { None }
    }
}

impl Field {
    fn new(text: String) -> Option<Self> {
        Some(Self { hole: Hole::parse(&text)?, text, twins: Vec::new(), run: None })
    }

    pub fn mask(&self) -> u128 {
        self.twins.iter().fold(self.hole.bits.mask(), |mask, twin| mask | twin.mask())
    }

    fn could_be_twin_of(&self, other: &Self) -> bool {
        self.text.contains('~') == other.text.contains('~') && self.mask() & other.mask() == 0
    }
}

pub fn fit<'a>(examples: &[&Example<'a>], habits: &Habits<'a>) -> Result<Vec<Fitted>, Unexplained> {
    let choose = |(index, fields)| Column { examples, index }.choose(fields);
    candidates(examples, habits).into_iter().enumerate().map(choose).collect()
}

/// The bones for which `examples` alone leave one field, each with its index.
pub fn sure(examples: &[&Example<'_>]) -> Vec<(usize, Field)> {
    let found = candidates(examples, &Habits::default()).into_iter().enumerate();
    found.filter(|(_, fields)| fields.len() == 1).map(|(index, mut fields)| (index, fields.remove(0))).collect()
}

fn candidates<'a>(examples: &[&Example<'a>], habits: &Habits<'a>) -> Vec<Vec<Field>> {
    let columns = (0..examples[0].text.bones.len()).map(|index| Column { examples, index });
    let mut found: Vec<Vec<Field>> = columns.clone().map(|column| column.usual_fields(habits)).collect();
    let taken = share_out(&mut found, OPCODE | GUARD);
    for (column, fields) in columns.zip(&mut found).filter(|(_, fields)| fields.is_empty()) {
        fields.extend(column.unusual_fields().into_iter().filter(|field| field.mask() & taken == 0));
    }
    share_out(&mut found, taken);
    found
}

/// Takes the bits of each value that has one place from the candidates of the others.
fn share_out(found: &mut [Vec<Field>], mut taken: u128) -> u128 {
    loop {
        let sure = found.iter().filter(|fields| fields.len() == 1).fold(taken, |all, fields| all | fields[0].mask());
        for fields in found.iter_mut().filter(|fields| fields.iter().any(|field| field.mask() & sure == 0)) {
            fields.retain(|field| field.mask() & sure == 0);
        }
        if sure == taken {
            return taken;
        }
        taken = sure;
    }
}

impl<'a> Column<'_, 'a> {
    fn bone(self) -> Bone<'a> {
        self.examples[0].text.bones[self.index]
    }

    fn values(self) -> impl Iterator<Item = &'a str> {
        self.examples.iter().map(move |example| example.text.values[self.index])
    }

    fn constant(self) -> Option<&'a str> {
        self.values().next().filter(|&first| self.values().all(|value| value == first))
    }

    /// The hole with this `text`, if it explains every example.
    fn field(self, text: String) -> Option<Field> {
        let (field, mut text) = (Field::new(text)?, Vec::new());
        let is_explained = |(example, value): (&&Example<'_>, &str)| {
            text.clear();
            field.hole.read(example.word, example.sample.address).write(&mut text);
            text.trim_ascii_end() == value.trim_end().as_bytes()
        };
        self.examples.iter().zip(self.values()).all(is_explained).then_some(field)
    }

    fn run(self, run: Run) -> Option<Field> {
        Some(Field { run: Some(run), ..self.field(run.hole())? })
    }

    fn usual_fields(self, habits: &Habits<'a>) -> Vec<Field> {
        if let Some(field) = habits.register(self.examples[0], self.index).and_then(|text| self.field(text)) {
            return vec![field];
        }
        if self.proves_nothing() {
            return Vec::new();
        }
        let places = places::usual(self.examples, self.index);
        let usual: Vec<Field> = places.iter().filter_map(|text| self.field(text.clone())).collect();
        match self.bone() {
            _ if !usual.is_empty() => usual,
            Bone::Integer if is_in_brackets(&self.examples[0].text.bones, self.index) => {
                habits.numbers.iter().filter_map(|&run| self.run(run)).collect()
            }
            Bone::Integer => {
                habits.numbers.iter().filter_map(|&run| self.run(run.without_sign()).or(self.run(run))).collect()
            }
            Bone::Register(File::Uniform) => {
                places.iter().filter_map(|text| self.field(format!("{text} next"))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Unused fields are all zeros or all ones, so a value that was only ever that could be anywhere.
    fn proves_nothing(self) -> bool {
        let Example { text, word, .. } = self.examples[0];
        self.constant().is_some_and(|value| match self.bone() {
            Bone::Register(file) => matches!(&value[file.prefix().len()..], "0" | "Z" | "T"),
            Bone::Float => value == "0" && !places::has_immediate(*word),
            _ => value == "0x0" && !is_in_brackets(&text.bones, self.index),
        })
    }

    fn unusual_fields(self) -> Vec<Field> {
        let values: HashSet<&str> = self.values().collect();
        match self.bone() {
            _ if values.len() < ENOUGH_VALUES => Vec::new(),
            Bone::Register(_) => self.anywhere(),
            Bone::Integer => places::any_run(&values).into_iter().filter_map(|run| self.widest(run)).collect(),
            Bone::Float => self.field("f64 24:64".into()).into_iter().collect(),
            Bone::Mark(_) => Vec::new(),
        }
    }

    fn anywhere(self) -> Vec<Field> {
        let Bone::Register(file) = self.bone() else { return Vec::new() };
        places::any_register(self.examples[0], file).into_iter().filter_map(|text| self.field(text)).collect()
    }

    /// A signed number reaches as far as the copies of its sign.
    fn widest(self, run: Run) -> Option<Field> {
        let field = self.run(run)?;
        run.is_signed.then(|| self.widest(Run { end: run.end + 1, ..run })).flatten().or(Some(field))
    }

    fn choose(self, mut fields: Vec<Field>) -> Result<Fitted, Unexplained> {
        let unexplained = Unexplained::Varying(self.index);
        match (self.bone(), &fields[..], self.constant()) {
            (_, [_], _) => Ok(Fitted::Hole(fields.remove(0))),
            // The top bit was never set, so it is not known to be a sign.
            (_, [signed, _], _) if signed.text == "signed 32:32" => {
                self.field("hex 32:31".into()).map(Fitted::Hole).ok_or(unexplained)
            }
            (Bone::Integer, _, Some(value))
                if places::steers(self.examples[0].word) && value.ends_with('0') && value != "0x0" =>
            {
                Err(Unexplained::Derived)
            }
            (Bone::Register(_), [], Some(_)) if !self.proves_nothing() && self.anywhere().is_empty() => {
                Err(Unexplained::Derived)
            }
            (bone, _, Some(value)) => Ok(constant(bone, value)),
            (Bone::Register(_), [one, others @ ..], _) if others.iter().all(|other| other.could_be_twin_of(one)) => {
                Ok(Fitted::Hole(Field {
                    twins: others.iter().map(|other| other.hole.bits.clone()).collect(),
                    ..one.clone()
                }))
            }
            _ => Err(unexplained),
        }
    }
}

fn constant(bone: Bone<'_>, value: &str) -> Fitted {
    let hole = match bone {
        Bone::Register(file) => {
            Some(format!("{} ={}", file.prefix(), value[file.prefix().len()..].parse().unwrap_or(u8::MAX)))
        }
        Bone::Integer => u64::from_str_radix(&value.replace("0x", ""), 16).ok().map(|number| format!("hex ={number}")),
        _ => None,
    };
    hole.and_then(Field::new).map_or_else(|| Fitted::Literal(value.into()), Fitted::Hole)
}
