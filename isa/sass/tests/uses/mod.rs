//! The registers that an instruction reads and writes, as `nvdisasm -plr` marks them or as the model has them.

use std::collections::BTreeSet;
use std::fmt;

use fatlens_isa::{Flow, Operand, RegisterFile};
use fatlens_sass::Word;
use fatlens_sass::meaning::Meaning;

/// The files that the life ranges have columns for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum File {
    R,
    P,
    UR,
    UP,
}

/// Written `R2-5 P0`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Registers(pub BTreeSet<(File, u32)>);

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Uses {
    pub read: Registers,
    pub written: Registers,
}

/// Written `TARGET WORD TEXT ; READ ; WRITTEN`.
pub struct Sample<'a> {
    pub target: u16,
    pub word: Word,
    pub text: &'a str,
    pub uses: Uses,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Equal,
    /// Equal below `UR63`, where the vendor's columns end.
    EqualInColumns,
    /// Equal but for the registers that the vendor takes any call to use.
    Call,
    /// Equal but for the predicates of `PR`, which the vendor does not mark.
    AllPredicates,
    /// Equal but for the predicate of `LDGSTS`, which the vendor marks as written too.
    CopyPredicate,
    /// On sm_100 to sm_103 and sm_120 the vendor marks only the first register of some runs of a texture instruction,
    /// although the compiled code fills and uses the others.
    TextureRun,
    NotUnderstood,
    Different,
}

impl Uses {
    fn without(&self, is_dropped: impl Fn(&(File, u32)) -> bool) -> Self {
        let kept = |all: &Registers| Registers(all.0.iter().copied().filter(|one| !is_dropped(one)).collect());
        Self { read: kept(&self.read), written: kept(&self.written) }
    }

    fn is_within(&self, other: &Self) -> bool {
        self.read.0.is_subset(&other.read.0) && self.written.0.is_subset(&other.written.0)
    }

    pub fn of(meaning: &Meaning) -> Self {
        let (mut uses, guard) = (Self::default(), meaning.guard().map(|guard| guard.predicate));
        let named = meaning.operands().iter().chain(&guard).filter_map(Operand::register);
        for used in named.chain(meaning.implied().iter().copied()) {
            let file = match used.register.file {
                RegisterFile::General => File::R,
                RegisterFile::Predicate => File::P,
                RegisterFile::Uniform => File::UR,
                RegisterFile::UniformPredicate => File::UP,
                _ => continue,
            };
            let members = || used.register.members().map(|number| (file, number));
            uses.read.0.extend(members().filter(|_| used.reads()));
            uses.written.0.extend(members().filter(|_| used.writes()));
        }
        uses
    }
}

impl Registers {
    fn parse(text: &str) -> Option<Self> {
        let mut all = BTreeSet::new();
        for range in text.split_whitespace() {
            let (name, numbers) = range.split_at(range.find(|letter: char| letter.is_ascii_digit())?);
            let file = [File::R, File::P, File::UR, File::UP].into_iter().find(|file| format!("{file:?}") == name)?;
            let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
            all.extend((first.parse().ok()?..=last.parse().ok()?).map(|number| (file, number)));
        }
        Some(Self(all))
    }
}

impl<'a> Sample<'a> {
    pub fn mnemonic(&self) -> &'a str {
        self.text.split([' ', '.']).find(|word| !word.starts_with('@')).unwrap_or_default()
    }

    pub fn judge(&self, meaning: &Meaning) -> Verdict {
        let (all, theirs) = (Uses::of(meaning), &self.uses);
        let ours = all.without(|&(file, number)| file == File::UR && number >= 63);
        let is_predicate = |(file, _): &(File, u32)| matches!(file, File::P | File::UP);
        let has_same_data = ours.without(is_predicate) == theirs.without(is_predicate);
        match self.mnemonic() {
            _ if meaning.flow() == Flow::Unknown => Verdict::NotUnderstood,
            _ if all == *theirs => Verdict::Equal,
            _ if ours == *theirs => Verdict::EqualInColumns,
            "CALL" if ours.is_within(theirs) => Verdict::Call,
            "P2R" | "R2P" | "UP2UR" | "UR2UP" if has_same_data && theirs.is_within(&ours) => Verdict::AllPredicates,
            "LDGSTS" if has_same_data && ours.read == theirs.read => Verdict::CopyPredicate,
            "TEX" | "TLD" | "TLD4" | "TXD" if self.target >= 100 && theirs.is_within(&ours) => Verdict::TextureRun,
            _ => Verdict::Different,
        }
    }

    pub fn parse(line: &'a str) -> Option<Self> {
        let (target, rest) = line.split_once(' ')?;
        let (word, rest) = rest.split_once(' ')?;
        let (text, rest) = rest.split_once(" ;")?;
        let (read, written) = rest.split_once(" ;")?;
        let uses = Uses { read: Registers::parse(read)?, written: Registers::parse(written)? };
        Some(Self { target: target.parse().ok()?, word: Word(u128::from_str_radix(word, 16).ok()?), text, uses })
    }
}

impl fmt::Display for Registers {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all: Vec<_> = self.0.iter().collect();
        all.chunk_by(|one, next| (one.0, one.1 + 1) == **next).try_for_each(|run| match run {
            [(file, first), .., (_, last)] => write!(out, " {file:?}{first}-{last}"),
            _ => write!(out, " {:?}{}", run[0].0, run[0].1),
        })
    }
}

impl fmt::Display for Uses {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, ";{} ;{}", self.read, self.written)
    }
}

impl fmt::Display for Sample<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {:032x} {} {}", self.target, self.word.0, self.text, self.uses)
    }
}
