//! Paints the core's tiles. The table below has the same links, for keys and screen readers.

use fatlens_core::frontend::words::readable_bytes;
use fatlens_core::frontend::{SizeView, Tile};
use yew::prelude::*;

use crate::widgets::elided;

const HUES: usize = 6;

pub fn treemap(level: &SizeView, below: &dyn Fn(&str) -> String) -> Html {
    if level.tiles.is_empty() {
        return html! { <p class="treemap empty">{ format!("Nothing here has {} bytes of its own.", level.measure) }</p> };
    }
    let labels = elided(level.tiles.iter().map(|tile| &*tile.name));
    let tile = |(index, tile): (usize, &Tile)| {
        let hue = (!tile.name.starts_with('[')).then(|| (index % HUES).to_string());
        let (href, size) = ((!tile.parts.is_empty()).then(|| below(&tile.name)), readable_bytes(tile.bytes));
        html! {
            <a class="tile" data-hue={hue} {href} tabindex="-1" style={place(tile)} title={format!("{}: {size}", tile.name)}>
                <p>{ labels[index].clone() }<span>{ size }</span></p>
                <div>{ parts(tile) }</div>
            </a>
        }
    };
    html! { <div class="treemap" aria-hidden="true">{ for level.tiles.iter().enumerate().map(tile) }</div> }
}

fn parts(whole: &Tile) -> Html {
    // Under a template's name, only the arguments tell its instances apart.
    let labels = whole
        .parts
        .iter()
        .map(|part| part.name.strip_prefix(&whole.name).filter(|rest| rest.starts_with('<')).unwrap_or(&part.name));
    let part = |(tile, label): (&Tile, Html)| {
        html! { <div class="part" style={place(tile)} title={format!("{}: {}", tile.name, readable_bytes(tile.bytes))}>{ label }</div> }
    };
    whole.parts.iter().zip(elided(labels)).map(part).collect()
}

/// In whole hundredths of a percent, since printing floats would add to the page's size.
fn place(tile: &Tile) -> String {
    let [left, top, width, height] = [tile.left, tile.top, tile.width, tile.height].map(|side| (side * 100.0) as u32);
    format!("left:{left}e-2%;top:{top}e-2%;width:{width}e-2%;height:{height}e-2%")
}
