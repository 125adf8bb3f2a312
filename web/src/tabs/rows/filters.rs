//! The toolbar over a table: its filters, its count and its exports.

use std::collections::BTreeSet;
use std::rc::Rc;

use fatlens_core::frontend::query::export::Export;
use fatlens_core::frontend::words::{counted, grouped};
use fatlens_core::frontend::{Collection, Overview, Query, Table};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::browser;
use crate::navigator::use_navigator;
use crate::view_state::ViewState;
use crate::widgets::{ExportButton, Menu};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub overview: Rc<Overview>,
    pub query: Query,
    pub table: Option<Rc<Table>>,
}

#[component]
pub fn Filters(Props { overview, query, table }: &Props) -> Html {
    let navigator = use_navigator();
    let view = navigator.view();
    let collection = query.collection;
    let change = |edit: fn(&mut ViewState, Option<String>)| {
        let navigator = navigator.clone();
        Callback::from(move |value| {
            let mut view = ViewState { selected: None, row: None, ..navigator.view().clone() };
            edit(&mut view, value);
            navigator.go(view);
        })
    };
    let oninput = {
        let navigator = navigator.clone();
        move |event: InputEvent| {
            let search = event.target_unchecked_into::<HtmlInputElement>().value();
            let view = ViewState { search, selected: None, row: None, ..navigator.view().clone() };
            if navigator.view().search.is_empty() { navigator.go(view) } else { navigator.amend(view) }
        }
    };
    let onkeydown = |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "ArrowDown" | "Enter") && browser::focus("#rows") {
            event.prevent_default();
        }
    };

    let targets: Vec<String> = overview.targets.iter().map(|bar| bar.row.target.clone()).collect();
    let kinds: BTreeSet<_> = overview.targets.iter().flat_map(|bar| bar.row.by_kind.keys()).collect();
    let kinds: Vec<String> = kinds.into_iter().map(ToString::to_string).collect();
    let left_out = table.as_ref().map_or(0, |table| table.left_out);
    let noun = if collection == Collection::Kernels { "row" } else { "object" };
    let groupings: &[&str] = match collection {
        Collection::Kernels => &["template", "origin", "target", "member", "registers"],
        _ => &["target", "kind", "compression", "member"],
    };
    html! {
        <div class="toolbar" role="search">
            <input id="filter" type="search" value={view.search.clone()} {oninput} {onkeydown} autocomplete="off"
                spellcheck="false" aria-label={format!("Filter {collection}")} placeholder={format!("Filter {collection}  /")}
                title="Words of a name, a name from a profiler, or conditions such as spills>0 and uses.tensor~wgmma" />
            <Menu label="Target" any="All targets" options={targets} chosen={view.target.clone()}
                on_choose={change(|view, target| view.target = target)} />
            <Menu label="Kind" any="All kinds" options={kinds} chosen={view.kind.map(|kind| kind.to_string())}
                on_choose={change(|view, kind| view.kind = kind.and_then(|kind| kind.parse().ok()))} />
            <Menu label="Group" any="Not grouped" options={Vec::from_iter(groupings.iter().copied().map(String::from))}
                chosen={view.group.clone()} on_choose={change(|view, group| (view.group, view.sort) = (group, None))} />
            if let Some(object) = &view.object {
                <button class="chip" title="Remove this filter" onclick={change(|view, _| view.object = None).reform(|_| None)}>
                    { format!("In object {object} ✕") }
                </button>
            } else if left_out > 0 {
                <label class="muted" title="The inputs of the linked code, which are otherwise left out">
                    <input type="checkbox" checked={view.relocatable}
                        onchange={change(|view, _| view.relocatable ^= true).reform(|_| None)} />
                    { format!("Include {} relocatable", grouped(left_out as u64)) }
                </label>
            }
            if collection == Collection::Kernels {
                <label title="Decodes the code of the chosen target: tensor cores, TMA, FP64, atomics, calls and local memory">
                    <input id="uses" type="checkbox" checked={view.uses} onchange={change(|view, _| view.uses ^= true).reform(|_| None)} />
                    { "What the code uses" }
                </label>
            }
            <span class="spacer" />
            <span id="count" class="muted" role="status">{ table.as_ref().map(|table| counted(table.total as u64, noun)) }</span>
            <ExportButton label="Export CSV" export={Export::Csv(query.clone())} suffix={format!("{collection}.csv")} />
            <ExportButton label="Export JSON" export={Export::Json(query.clone())} suffix={format!("{collection}.json")} />
        </div>
    }
}
