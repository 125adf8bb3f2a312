//! Names that, when there is too little room, keep what tells them from their neighbours.
//!
//! The browser does the cutting, so each can have a box of its own. That is too slow for a table, which has `ColumnWidths`.

use fatlens_core::frontend::{NamePiece, name_pieces};
use yew::prelude::*;

/// One for each of `names`.
pub fn elided<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Html> {
    let piece = |piece: &NamePiece<'_>| html! { <span class={classes!(piece.is_telling.then_some("telling"))}>{ piece.text }</span> };
    let whole = |pieces: &Vec<NamePiece<'_>>| html! { <span class="elided">{ for pieces.iter().map(piece) }</span> };
    name_pieces(&Vec::from_iter(names)).iter().map(whole).collect()
}
