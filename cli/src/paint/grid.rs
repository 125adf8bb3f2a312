//! Columns that fit a width: names are shortened in the middle, and then the least needed columns go.

use std::io;

use anstyle::Style;
use fatlens_core::frontend::words::inert;
use fatlens_core::frontend::{Cell, Measure, fitted_names};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::output::Screen;
use super::style;

const GAP: usize = 2;
/// A name is cut shorter than this, or than two fifths of the line, only when no other column can go.
const READABLE_NAME: usize = 28;

#[derive(Clone)]
pub struct Column {
    title: String,
    measure: Measure,
    /// The columns with the lowest need go first, from the right.
    need: Need,
    width: usize,
    /// No smaller number needs measuring.
    largest: Option<u64>,
    is_shown: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Low,
    Usual,
    High,
}

#[derive(Clone)]
pub struct Grid {
    columns: Vec<Column>,
}

impl Column {
    pub fn new(title: &str, measure: Measure, need: Need) -> Self {
        Self { title: title.into(), measure, need, width: width_of(title), largest: None, is_shown: true }
    }

    fn width_with_names_at(&self, longest: usize) -> usize {
        if self.measure == Measure::Name { self.width.min(longest) } else { self.width }
    }
}

impl Grid {
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Self {
        Self { columns: columns.into_iter().collect() }
    }

    pub fn make_room_for(&mut self, cells: &[Cell<'_>]) {
        for (column, cell) in self.columns.iter_mut().zip(cells) {
            match *cell {
                Cell::Number(number) if Some(number) <= column.largest => continue,
                Cell::Number(number) => column.largest = Some(number),
                _ => {}
            }
            column.width = column.width.max(width_of(&inert(&cell.display())));
        }
    }

    /// Makes room for all that `other`, which has the same columns, has room for.
    pub fn widen_to(&mut self, other: &Self) {
        for (column, other) in self.columns.iter_mut().zip(&other.columns) {
            column.width = column.width.max(other.width);
        }
    }

    pub fn fit(&mut self, room: Option<usize>) {
        let Some(room) = room.filter(|&room| self.width() > room) else { return };
        let readable = READABLE_NAME.max(room / 5 * 2);
        while self.width_with_names_at(readable) > room && self.shown().count() > 1 {
            let shown = self.columns.iter_mut().filter(|column| column.is_shown);
            if let Some(column) = shown.rev().min_by_key(|column| column.need) {
                column.is_shown = false;
            }
        }
        self.shorten_names(Some(room));
    }

    /// Fits `room` without dropping a column.
    pub fn shorten_names(&mut self, room: Option<usize>) {
        let Some(room) = room.filter(|&room| self.width() > room) else { return };
        let longest = (1..=room).rfind(|&longest| self.width_with_names_at(longest) <= room).unwrap_or(1);
        self.columns.iter_mut().for_each(|column| column.width = column.width_with_names_at(longest).min(room));
    }

    /// Shortens the names that are too long, by what tells them from the others in `rows`.
    pub fn fit_names(&self, rows: &mut [Vec<Cell<'_>>]) {
        for (index, column) in
            self.columns.iter().enumerate().filter(|(_, one)| one.is_shown && one.measure == Measure::Name)
        {
            let texts = Vec::from_iter(rows.iter().map(|cells| cells[index].display()));
            let is_too_long =
                Vec::from_iter(texts.iter().map(|text| text.len() > column.width && width_of(text) > column.width));
            if is_too_long.contains(&true) {
                let fitted = fitted_names(&Vec::from_iter(texts.iter().map(|text| &**text)), column.width);
                let long = rows.iter_mut().zip(fitted).zip(is_too_long).filter(|(_, is_too_long)| *is_too_long);
                long.for_each(|((cells, name), _)| cells[index] = Cell::text(Some(name)));
            }
        }
    }

    pub fn width(&self) -> usize {
        self.width_with_names_at(usize::MAX)
    }

    fn width_with_names_at(&self, longest: usize) -> usize {
        self.shown().map(|column| column.width_with_names_at(longest) + GAP).sum::<usize>().saturating_sub(GAP)
    }

    fn shown(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| column.is_shown)
    }

    pub fn dropped_titles(&self) -> Vec<&str> {
        self.columns.iter().filter(|column| !column.is_shown).map(|column| column.title.as_str()).collect()
    }

    pub fn write_titles(&self, screen: &mut Screen) -> io::Result<()> {
        let titles: Vec<Cell<'_>> = self.columns.iter().map(|column| Cell::text(Some(&column.title))).collect();
        self.write_row(screen, &titles, |_| style::STRONG)
    }

    /// `style_at` gives the style of the cell with that index.
    pub fn write_row(
        &self,
        screen: &mut Screen<impl io::Write>,
        cells: &[Cell],
        style_at: impl Fn(usize) -> Style,
    ) -> io::Result<()> {
        // Spaces wait for the next text, so that no line ends in them.
        let mut spaces = 0;
        for (index, (column, cell)) in self.columns.iter().zip(cells).enumerate().filter(|(_, (c, _))| c.is_shown) {
            let shown = cell.display();
            let whole = inert(&shown);
            let (text, slack) = match column.width.checked_sub(width_of(&whole)) {
                Some(slack) => (whole, slack),
                None => {
                    let text = shortened(&whole, column.width);
                    let slack = column.width.saturating_sub(width_of(&text));
                    (text.into(), slack)
                }
            };
            let before = if column.measure == Measure::Number { slack } else { 0 };
            if !text.is_empty() {
                screen.pad(std::mem::take(&mut spaces) + before)?;
                screen.write(if *cell == Cell::Unknown { style::QUIET } else { style_at(index) }, &text)?;
            }
            spaces += if text.is_empty() { slack } else { slack - before } + GAP;
        }
        screen.end_line()
    }
}

fn width_of(text: &str) -> usize {
    // Short names are ASCII but for their ellipses, and need no look-up of each character.
    let of_piece = |piece: &str| if piece.is_ascii() { piece.len() } else { piece.width() };
    if text.is_ascii() { text.len() } else { text.split('…').map(|piece| of_piece(piece) + 1).sum::<usize>() - 1 }
}

/// For text that is still too long: the middle goes.
fn shortened(text: &str, room: usize) -> String {
    let kept = room.saturating_sub(1);
    let (head, tail) = (bytes_within(text.chars(), kept - kept / 3), bytes_within(text.chars().rev(), kept / 3));
    format!("{}…{}", &text[..head], &text[text.len() - tail..])
}

fn bytes_within(characters: impl Iterator<Item = char>, room: usize) -> usize {
    let fits = |left: &mut usize, c: char| {
        *left = left.checked_sub(c.width().unwrap_or(0))?;
        Some(c.len_utf8())
    };
    characters.scan(room, fits).sum()
}
