//! Reads what `nvdisasm -plr -lrm narrow -hex` prints: two lines for each instruction, with a table at their right.

use fatlens_sass::Word;

use crate::uses::{File, Sample, Uses};

const TABLE: &str = "// |";

/// The table's head has a line with the names of the files, and then one for each digit of the registers' numbers.
#[derive(Default)]
pub struct Reader {
    target: u16,
    head: Vec<String>,
    is_in_head: bool,
    columns: Vec<Column>,
    /// The text and the low half of the instruction whose second line is next.
    started: (String, Option<u64>),
}

struct Column {
    at: usize,
    file: File,
    number: u32,
}

fn half(line: &str) -> Option<u64> {
    u64::from_str_radix(line.rsplit_once("/* 0x")?.1.get(..16)?, 16).ok()
}

impl Reader {
    pub fn read(&mut self, line: &str) -> Option<Sample<'_>> {
        let line = line.trim_start();
        if let Some(name) = line.strip_prefix(".target") {
            self.target = name.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().ok()?;
        } else if let Some((_, rest)) = line.split_once("EF_CUDA_SM").filter(|_| self.target == 0) {
            self.target = rest.split(' ').next()?.parse().ok()?;
        } else if line.starts_with(".section") {
            self.head.clear();
        } else if line.starts_with("// +") {
            self.is_in_head = self.head.is_empty();
            self.columns = self.columns_of_head();
        }
        let (code, table) = line.split_once(TABLE)?;
        if self.is_in_head {
            self.head.push(table.into());
        } else if let Some((start, _)) = code.split_once(';') {
            self.started = (start.split_once("*/")?.1.split("(*").next()?.trim().into(), half(code));
        } else {
            let word = Word(u128::from(half(code)?) << 64 | u128::from(self.started.1.take()?));
            return Some(Sample { target: self.target, word, text: &self.started.0, uses: self.marked(table)? });
        }
        None
    }

    fn columns_of_head(&self) -> Vec<Column> {
        let Some((names, digits)) = self.head.split_first() else { return Vec::new() };
        let (mut columns, mut start) = (Vec::new(), 0);
        for name in names.split('|') {
            let files = [("GPR", File::R), ("PRED", File::P), ("UGPR", File::UR), ("UPRED", File::UP)];
            if let Some((_, file)) = files.into_iter().find(|(known, _)| *known == name.trim()) {
                for at in start..start + name.len() {
                    let number: String = digits.iter().filter_map(|line| line.get(at..=at)).collect();
                    columns.extend(number.trim().parse().ok().map(|number| Column { at, file, number }));
                }
            }
            start += name.len() + 1;
        }
        columns
    }

    /// Code that is never reached has an empty row, which says nothing.
    fn marked(&self, table: &str) -> Option<Uses> {
        let mut uses = Uses::default();
        for &Column { at, file, number } in &self.columns {
            let mark = table.as_bytes().get(at)?;
            uses.read.0.extend(matches!(mark, b'v' | b'x').then_some((file, number)));
            uses.written.0.extend(matches!(mark, b'^' | b'x').then_some((file, number)));
        }
        table.contains(|mark| !matches!(mark, ' ' | '|')).then_some(uses)
    }
}
