//! Takes an instruction's text apart.

use fatlens_sass::{File, Value};

pub const REUSE: &str = ".reuse";
const FILES: [File; 5] = [File::General, File::Uniform, File::Predicate, File::UniformPredicate, File::Convergence];
/// Those that end with a space are printed with it, except at the end of a line.
const SPECIAL_FLOATS: [&str; 7] = ["+INF", "-INF", "+QNAN", "-QNAN", "+SNAN", "-SNAN", "-0.0 "];

/// What gives a text its shape. Texts of one opcode with the same bones are one form.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bone<'a> {
    Mark(&'a str),
    Register(File),
    Integer,
    Float,
}

pub struct Text<'a> {
    pub guard: Option<File>,
    pub mnemonic: &'a str,
    pub bones: Vec<Bone<'a>>,
    /// The text of each bone.
    pub values: Vec<&'a str>,
    /// Modifiers, signs and names, each with the index of the bone that it comes before.
    pub tokens: Vec<Token<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Token<'a> {
    pub site: usize,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn is_modifier(self) -> bool {
        self.site == 0
    }

    /// Whether it picks a byte or a half of a register.
    pub fn is_lane(self) -> bool {
        !self.is_modifier() && matches!(self.text.as_bytes(), [b'.', b'B' | b'H', b'0'..=b'3'])
    }
}

impl<'a> Text<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (guard, text) = match text.split_once(' ').filter(|_| text.starts_with('@')) {
            Some((guard, rest)) if guard.contains('U') => (Some(File::UniformPredicate), rest),
            Some((_, rest)) => (Some(File::Predicate), rest),
            None => (None, text),
        };
        let (mnemonic, mut rest) = text.split_at(name_length(text));
        let mut parsed = Self { guard, mnemonic, bones: Vec::new(), values: Vec::new(), tokens: Vec::new() };
        while !rest.is_empty() {
            let (length, bone) = next(rest);
            let text;
            (text, rest) = rest.split_at(length);
            match bone {
                Some(bone) => {
                    parsed.bones.push(bone);
                    parsed.values.push(text);
                }
                None => parsed.tokens.push(Token { site: parsed.bones.len(), text }),
            }
        }
        parsed
    }

    pub fn modifiers(&self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().filter(|token| token.is_modifier()).map(|token| token.text)
    }

    pub fn types(&self) -> Vec<&'a str> {
        self.modifiers().filter(|modifier| is_type(modifier)).collect()
    }
}

/// Whether it can change how a number is printed, as those with a digit and `.ABS` can.
pub fn is_type(modifier: &str) -> bool {
    modifier == ".ABS" || modifier.contains(|letter: char| letter.is_ascii_digit())
}

pub fn is_in_brackets(bones: &[Bone<'_>], index: usize) -> bool {
    let count = |mark| bones[..index].iter().filter(|&&bone| bone == Bone::Mark(mark)).count();
    count("[") > count("]")
}

pub fn spelled(value: Value) -> String {
    let mut text = Vec::new();
    value.write(&mut text);
    String::from_utf8_lossy(&text).into_owned()
}

fn name_length(text: &str) -> usize {
    text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(text.len())
}

/// The length of the piece that `text` starts with, and its bone unless it is a token.
fn next(text: &str) -> (usize, Option<Bone<'_>>) {
    if let Some(special) = SPECIAL_FLOATS.iter().find(|special| text.starts_with(*special) || text == special.trim()) {
        let length = special.trim().len();
        return (length + usize::from(text[length..].starts_with(' ')), Some(Bone::Float));
    }
    if let Some(mark) = [", ", ",", " ", "[", "]", "+"].into_iter().find(|mark| text.starts_with(mark)) {
        return (mark.len(), Some(Bone::Mark(mark)));
    }
    if let Some(number) = number(text) {
        return number;
    }
    match name_length(text) {
        0 if text.starts_with('.') => (1 + name_length(&text[1..]), None),
        0 => (1, None),
        length => (length, FILES.into_iter().find(|&file| is_register(&text[..length], file)).map(Bone::Register)),
    }
}

fn number(text: &str) -> Option<(usize, Option<Bone<'_>>)> {
    let sign = usize::from(text.starts_with('-'));
    if text[sign..].starts_with("0x") {
        return Some((sign + name_length(&text[sign..]), Some(Bone::Integer)));
    }
    let digits = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = Some(sign + digits(sign)).filter(|&end| end > sign)?;
    for part in [".", "e+", "e-"] {
        if text[end..].starts_with(part) && digits(end + part.len()) > 0 {
            end += part.len() + digits(end + part.len());
        }
    }
    // A texture's `2D` is a name.
    (name_length(&text[end..]) == 0).then_some((end, Some(Bone::Float)))
}

fn is_register(name: &str, file: File) -> bool {
    let is_numbered = name.strip_prefix(file.prefix()).is_some_and(|number| number.parse::<u8>().is_ok());
    is_numbered || file != File::Convergence && name.ends_with(['Z', 'T']) && name == spelled(Value::Hardwired(file))
}
