//! One module's text, coloured, in a virtual list.

use fatlens_core::frontend::words::counted;
use fatlens_core::frontend::{PtxModule, Role, Row, Segment};
use fatlens_worker::questions::{Export, Lines};
use yew::prelude::*;

use crate::browser;
use crate::engine::use_answer;
use crate::view_state::{Tab, ViewState};
use crate::widgets::{ExportButton, FIRST_ROWS, Message, VirtualList};

const LINE_HEIGHT: u32 = 19;
/// Shown above the line that a link points at.
const LINES_OF_CONTEXT: usize = 3;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub module: PtxModule,
    /// The byte whose line to open at.
    pub offset: Option<u64>,
}

#[component]
pub fn Viewer(Props { module, offset }: &Props) -> Html {
    let needed = use_state_eq(|| FIRST_ROWS);
    let answered = use_answer(Lines { module: module.object.clone(), lines: (*needed).clone(), offset: *offset });
    let excerpt = answered.as_ref().and_then(|answered| answered.answer.as_ref().ok());
    let (line_count, marked) = (excerpt.map(|excerpt| excerpt.line_count), excerpt.and_then(|excerpt| excerpt.marked));
    let cursor = use_state_eq(|| None);
    let setter = cursor.setter();
    use_effect_with(marked, move |&marked| {
        setter.set(marked);
        // The link that led here is gone, and the focus with it.
        if marked.is_some() {
            browser::focus("#lines");
        }
    });

    let body = answered.map(|answered| match answered.answer.clone() {
        Err(error) => {
            html! { <Message title="This module cannot be shown" failure=true><p>{ error.message }</p></Message> }
        }
        Ok(excerpt) => {
            let (rows, first, selected) = (excerpt.line_count, answered.question.lines.start, *cursor);
            let cells = move |row: usize| {
                row.checked_sub(first).and_then(|index| excerpt.lines.get(index)).map(line_cells).unwrap_or_default()
            };
            html! {
                <VirtualList id="lines" label="PTX text" {rows} row_height={LINE_HEIGHT} {cells} {selected}
                    start_at={marked.unwrap_or(0).saturating_sub(LINES_OF_CONTEXT)}
                    on_need={move |lines| needed.set(lines)} on_select={move |row| cursor.set(Some(row))} />
            }
        }
    });
    let kernels = ViewState { object: Some(module.object.clone()), ..ViewState::of(Tab::Kernels) };
    let digits = line_count.unwrap_or(1).max(1).ilog10() + 1;
    html! {
        <div class="viewer" style={format!("--digits:{digits}")}>
            <div class="toolbar">
                <strong class="kind" data-kind="ptx">{ format!("ptx {}", module.object) }</strong>
                for fact in [&module.target, &module.source_name].into_iter().flatten() { <span>{ fact }</span> }
                <span class="muted">{ line_count.map(|count| counted(count as u64, "line")) }</span>
                <a href={kernels.href()}>{ counted(module.kernel_count as u64, "kernel") }</a>
                <span class="spacer" />
                <ExportButton label="Download" export={Export::Decoded(module.object.clone())}
                    suffix={format!("{}.ptx", module.object)} />
            </div>
            { body }
        </div>
    }
}

fn line_cells(line: &Row) -> Html {
    let paint = |Segment { role, text, .. }: &Segment| match role {
        Role::Plain => html! { { text } },
        _ => html! { <span class={role.name()}>{ text }</span> },
    };
    html! {
        <>
            <span role="rowheader" class="gutter">{ line.line }</span>
            <code role="gridcell">{ for line.segments.iter().map(paint) }</code>
        </>
    }
}
