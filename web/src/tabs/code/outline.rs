//! The module's kernels and device functions, filtered by name.

use fatlens_core::frontend::query::viewer::Outline;
use fatlens_core::frontend::words::{counted, grouped};
use fatlens_core::frontend::{FunctionId, OutlineEntry};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::LIST_ROW_HEIGHT;
use super::reader::Reader;
use crate::browser;
use crate::engine::use_answer;
use crate::widgets::{FIRST_ROWS, VirtualList, elided};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub reader: Reader,
    /// The function with the cursor.
    pub current: Option<FunctionId>,
    pub filter: String,
}

#[component]
pub fn OutlineList(Props { reader, current, filter }: &Props) -> Html {
    let needed = use_state_eq(|| FIRST_ROWS);
    let module = reader.module.clone();
    let answered = use_answer(Outline { module, filter: filter.clone(), rows: (*needed).clone(), current: *current });
    let page = answered.as_ref().and_then(|answered| answered.answer.clone().ok());
    let first = answered.as_ref().map_or(0, |answered| answered.question.rows.start);
    let (rows, selected) = page.as_ref().map_or((0, None), |page| (page.total, page.current_row));
    let heading = page.as_ref().map(|page| counted(page.total as u64, "function"));

    let question = answered.as_ref().map(|answered| answered.question.clone());
    let content = question.as_ref().map(|question| question.filter.clone()).unwrap_or_default();
    let on_select = reader.on(move |reader, row| {
        if let Some(Outline { filter, .. }) = &question {
            reader.open_outline_row(filter.clone(), row);
        }
    });
    let names = elided(page.iter().flat_map(|page| &page.entries).map(|entry| &*entry.short_name));
    let cells = move |row: usize| {
        let entry = page.as_ref().and_then(|page| page.entries.iter().zip(&names).nth(row.checked_sub(first)?));
        entry.map(entry_cells).unwrap_or_default()
    };
    let oninput = reader.on(|reader, event: InputEvent| {
        reader.change(|reading| reading.outline_filter = event.target_unchecked_into::<HtmlInputElement>().value());
    });
    let open_first = on_select.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let next = match event.key().as_str() {
            "Enter" => "#lines",
            "ArrowDown" => "#outline",
            _ => return,
        };
        event.prevent_default();
        open_first.emit(0);
        browser::focus(next);
    };
    html! {
        <nav class="outline" aria-label="Outline">
            <h2 role="status">{ heading }</h2>
            <input id="outline-filter" type="search" value={filter.clone()} {oninput} {onkeydown} autocomplete="off" spellcheck="false"
                aria-label="Filter the functions" placeholder="Filter functions" />
            <VirtualList id="outline" label="Kernels and device functions" {rows} row_height={LIST_ROW_HEIGHT} {cells}
                {selected} {content} {on_select} on_need={move |rows| needed.set(rows)}
                on_activate={|_| { browser::focus("#lines"); }} />
        </nav>
    }
}

fn entry_cells((entry, name): (&OutlineEntry, &Html)) -> Html {
    let (kind, letter) = if entry.is_kernel { ("Kernel", "K") } else { ("Device function", "f") };
    html! {
        <>
            <span role="gridcell" class={classes!("letter", entry.is_kernel.then_some("kernel"))} aria-label={kind} title={kind}>{ letter }</span>
            <span role="gridcell" class="mono" title={entry.demangled.clone()}>{ name.clone() }</span>
            <span role="gridcell" class="number muted" title="Lines">{ grouped(entry.lines.len() as u64) }</span>
        </>
    }
}
