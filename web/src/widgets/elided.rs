//! Names that, when there is too little room, keep what tells them from their neighbours.

use std::borrow::Cow;

use fatlens_core::frontend::{Heading, Measure, NamePiece, name_pieces};
use yew::prelude::*;

/// One for each of `names`.
pub fn elided<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Html> {
    let piece = |piece: &NamePiece<'_>| html! { <span class={classes!(piece.is_telling.then_some("telling"))}>{ piece.text }</span> };
    let whole = |pieces: &Vec<NamePiece<'_>>| html! { <span class="elided">{ for pieces.iter().map(piece) }</span> };
    name_pieces(&Vec::from_iter(names)).iter().map(whole).collect()
}

/// For each column, the names in its first `rows`; nothing for a column of other things. `text` takes a row and a column.
pub fn elided_columns<'a>(
    headings: &[Heading],
    rows: usize,
    text: &dyn Fn(usize, usize) -> Cow<'a, str>,
) -> Vec<Vec<Html>> {
    let names = |(column, heading): (usize, &Heading)| {
        let rows = if heading.measure == Measure::Name { rows } else { 0 };
        elided(Vec::from_iter((0..rows).map(|row| text(row, column))).iter().map(|text| &**text))
    };
    headings.iter().enumerate().map(names).collect()
}
