//! The keys that act on the selected line.

use fatlens_core::frontend::{Direction, Link, Row};
use yew::prelude::*;

use super::line::source_pick;
use super::reader::{Pick, Reader};
use crate::browser;

const KEYS: [(&str, &str); 11] = [
    ("Enter", "Follow the branch or call"),
    ("Backspace", "Go back"),
    ("Space", "Fold or unfold"),
    ("r", "Light the line's next register"),
    ("s", "Light its source line"),
    ("n N", "Next or previous lit line"),
    ("l L", "Next or previous loop"),
    ("Esc", "Light nothing"),
    ("/", "Search"),
    ("g", "Go to a line"),
    ("o", "Filter the outline"),
];

pub fn help() -> Html {
    html! {
        <details class="keys">
            <summary>{ "Keys in the text" }</summary>
            <dl>for (key, action) in KEYS { <><dt><kbd>{ key }</kbd></dt><dd>{ action }</dd></> }</dl>
        </details>
    }
}

pub fn handler(reader: &Reader, row: Option<Row>) -> Callback<KeyboardEvent> {
    reader.on(move |reader, event: KeyboardEvent| {
        let is_plain = !(event.ctrl_key() || event.meta_key() || event.alt_key());
        if is_plain && row.as_ref().is_some_and(|row| handle(reader, row, &event.key())) {
            event.prevent_default();
        }
    })
}

/// Returns whether the key was one of ours.
fn handle(reader: &Reader, row: &Row, key: &str) -> bool {
    match key {
        "Enter" => target(row).into_iter().for_each(|line| reader.jump(line)),
        "Backspace" => reader.back(),
        " " if row.fold.is_some() => reader.toggle_fold(row.line),
        " " => {}
        "r" => reader.pick(next_register(reader, row)),
        "s" => reader.pick(source_pick(row)),
        "n" => reader.step_through_lit(Direction::Next),
        "N" => reader.step_through_lit(Direction::Previous),
        "l" => reader.step_through_loops(Direction::Next),
        "L" => reader.step_through_loops(Direction::Previous),
        "Escape" => reader.pick(None),
        "g" => return browser::focus("#go-to-line"),
        "o" => return browser::focus("#outline-filter"),
        _ => return false,
    }
    true
}

fn target(row: &Row) -> Option<usize> {
    row.segments.iter().find_map(|segment| if let Some(Link::Line(line)) = segment.link { Some(line) } else { None })
}

fn next_register(reader: &Reader, row: &Row) -> Option<Pick> {
    let mut picks = Vec::new();
    for segment in &row.segments {
        if let Some(Link::Register(register)) = segment.link {
            let pick = Pick::Register { register, line: row.line };
            picks.extend((!picks.contains(&pick)).then_some(pick));
        }
    }
    let present = picks.iter().position(|pick| Some(pick) == reader.reading().pick.as_ref());
    picks.into_iter().cycle().nth(present.map_or(0, |index| index + 1))
}
