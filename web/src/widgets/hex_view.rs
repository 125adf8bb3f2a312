//! A location as a link, and the dialog that it opens: its container in hex, with the range marked.

use fatlens_core::frontend::Location;
use fatlens_core::frontend::query::hex::Hex;
use fatlens_core::frontend::query::hex::{HEX_LINE_BYTES, HexByte, HexLine};
use web_sys::{HtmlDialogElement, HtmlElement};
use yew::prelude::*;

use super::{FIRST_ROWS, Message, VirtualList};
use crate::browser;
use crate::engine::use_answer;

const LINE_HEIGHT: u32 = 19;
/// Shown above the marked range.
const LINES_OF_CONTEXT: usize = 3;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub location: Location,
}

#[component]
pub fn LocationLink(Props { location }: &Props) -> Html {
    let is_open = use_state_eq(|| false);
    let (open, close, button) = (is_open.setter(), is_open.setter(), use_node_ref());
    let opener = button.clone();
    let on_close = move |()| {
        let _ = opener.cast::<HtmlElement>().map(|opener| opener.focus());
        close.set(false);
    };
    // Outside the pane, whose styles are not the dialog's.
    let dialog = browser::document()
        .body()
        .filter(|_| *is_open)
        .map(|body| create_portal(html! { <HexView location={location.clone()} {on_close} /> }, body.into()));
    html! {
        <>
            <button ref={button} class="source" title={format!("Show in hex: {location}")} onclick={move |_| open.set(true)}>
                { location.to_string() }
            </button>
            // With a varying number of siblings, the button would be made anew and lose the focus.
            { dialog.unwrap_or_default() }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct ViewProps {
    location: Location,
    on_close: Callback<()>,
}

#[component]
fn HexView(ViewProps { location, on_close }: &ViewProps) -> Html {
    let first_marked = (location.offset / HEX_LINE_BYTES) as usize;
    let start_at = first_marked.saturating_sub(LINES_OF_CONTEXT);
    let needed = use_state_eq(|| start_at..start_at.saturating_add(FIRST_ROWS.end));
    let cursor = use_state_eq(|| Some(first_marked));
    let answered = use_answer(Hex { location: location.clone(), lines: (*needed).clone() });
    let node = use_node_ref();
    use_effect_with((node.clone(), answered.is_some()), |(node, _)| {
        let _ = node.cast::<HtmlDialogElement>().filter(|dialog| !dialog.open()).map(|dialog| dialog.show_modal());
        browser::focus("#hex");
    });

    let body = answered.map(|answered| match answered.answer.clone() {
        Err(error) => {
            html! { <Message title="These bytes cannot be shown" failure=true><p>{ error.message }</p></Message> }
        }
        Ok(excerpt) => {
            let (rows, first, selected) = (excerpt.line_count, answered.question.lines.start, *cursor);
            let cells = move |row: usize| {
                row.checked_sub(first).and_then(|index| excerpt.lines.get(index)).map(line_cells).unwrap_or_default()
            };
            html! {
                <VirtualList id="hex" label="Bytes" {rows} row_height={LINE_HEIGHT} {cells} {selected} {start_at}
                    on_need={move |lines| needed.set(lines)} on_select={move |row| cursor.set(Some(row))} />
            }
        }
    });
    let dialog = node.clone();
    let close = move |_| dialog.cast().iter().for_each(HtmlDialogElement::close);
    html! {
        <dialog ref={node} class="hex" aria-labelledby="hex-title" onclose={on_close.reform(drop)}>
            <header>
                <h2 id="hex-title">{ location.to_string() }</h2>
                <button class="quiet" aria-label="Close the hex view" onclick={close}>{ "✕" }</button>
            </header>
            { body }
        </dialog>
    }
}

fn line_cells(line: &HexLine) -> Html {
    let column = |class: &'static str, spell: fn(&HexByte) -> String| {
        let run = |bytes: &[HexByte]| {
            let text: String = bytes.iter().map(spell).collect();
            if bytes[0].is_marked {
                html! { <mark>{ text }</mark> }
            } else {
                html! { { text } }
            }
        };
        html! { <code role="gridcell" {class}>{ for line.bytes.chunk_by(|a, b| a.is_marked == b.is_marked).map(run) }</code> }
    };
    html! {
        <>
            <code role="rowheader" class="muted">{ format!("{:08x}", line.offset) }</code>
            { column("bytes", |byte| format!("{:02x} ", byte.value)) }
            { column("ascii", |byte| byte.shown.into()) }
        </>
    }
}
