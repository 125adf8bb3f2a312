//! Paints the core's tiles. The table below has the same links, for keys and screen readers.

use fatlens_core::frontend::words::readable_bytes;
use fatlens_core::frontend::{SizeView, Tile};
use yew::prelude::*;

const HUES: usize = 6;

pub fn treemap(level: &SizeView, below: &dyn Fn(&str) -> String) -> Html {
    if level.tiles.is_empty() {
        return html! { <p class="treemap empty">{ format!("Nothing here has {} bytes of its own.", level.measure) }</p> };
    }
    let tile = |(index, tile): (usize, &Tile)| {
        let hue = (!tile.name.starts_with('[')).then(|| (index % HUES).to_string());
        let (href, size) = ((!tile.parts.is_empty()).then(|| below(&tile.name)), readable_bytes(tile.bytes));
        html! {
            <a class="tile" data-hue={hue} {href} tabindex="-1" style={place(tile)} title={format!("{}: {size}", tile.name)}>
                <span><b>{ &tile.name }</b>{ " " }{ size }</span>
                <div>{ for tile.parts.iter().map(|one| part(one, &tile.name)) }</div>
            </a>
        }
    };
    html! { <div class="treemap" aria-hidden="true">{ for level.tiles.iter().enumerate().map(tile) }</div> }
}

fn part(tile: &Tile, whole: &str) -> Html {
    // Under a template's name, only the arguments tell its instances apart.
    let label = tile.name.strip_prefix(whole).filter(|rest| rest.starts_with('<')).unwrap_or(&tile.name);
    let title = format!("{}: {}", tile.name, readable_bytes(tile.bytes));
    html! { <div class="part" style={place(tile)} {title}><span>{ label }</span></div> }
}

/// In whole hundredths of a percent, since printing floats would add to the page's size.
fn place(tile: &Tile) -> String {
    let [left, top, width, height] = [tile.left, tile.top, tile.width, tile.height].map(|side| (side * 100.0) as u32);
    format!("left:{left}e-2%;top:{top}e-2%;width:{width}e-2%;height:{height}e-2%")
}
