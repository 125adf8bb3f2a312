//! The comparison's sentences and its table of kernels.

use std::rc::Rc;

use fatlens_core::frontend::query::diff::{DiffRows, Pair};
use fatlens_core::frontend::query::export::Export;
use fatlens_core::frontend::words::{counted, grouped};
use fatlens_core::frontend::{Change, DiffQuery, Sort};
use strum::VariantNames;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::engine::use_answer;
use crate::navigator::use_navigator;
use crate::view_state::ViewState;
use crate::widgets::{ExportButton, FIRST_ROWS, Menu, Message, PlainTable, SideBySide};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub on_choose: Callback<()>,
    pub on_swap: Callback<()>,
}

#[component]
pub fn Changes(props: &Props) -> Html {
    let (navigator, needed) = (use_navigator(), use_state_eq(|| FIRST_ROWS));
    let view = navigator.view();
    let sort: Option<Sort> = view.sort.as_ref().and_then(|sort| sort.parse().ok());
    let query =
        DiffQuery { search: view.search.clone(), change: view.change, target: view.target.clone(), sort: sort.clone() };
    let answered = use_answer(DiffRows { query, rows: (*needed).clone() });
    // The selected row may have been scrolled out of the page.
    let chosen = view.row.map_or(0..0, |row| row..row + 1);
    let chosen = use_answer(DiffRows {
        query: answered.as_ref().map(|one| one.question.query.clone()).unwrap_or_default(),
        rows: chosen,
    });
    let chosen = chosen.and_then(|chosen| Some(chosen.answer.as_deref().ok()?.as_ref()?.rows.first()?.0));
    let Some(answered) = answered else { return Html::default() };
    let Ok(Some(page)) = answered.answer.as_deref() else {
        return html! {
            <Message title="What changed?">
                <p>{ "Drop another build here: a binary, a package or a saved report. It becomes the old side, and this file stays open." }</p>
                <p><button class="primary large" onclick={props.on_choose.reform(drop)}>{ "Choose the other file" }</button></p>
            </Message>
        };
    };

    let change = |edit: fn(&mut ViewState, Option<String>)| {
        let navigator = navigator.clone();
        Callback::from(move |value| {
            let mut view = ViewState { row: None, ..navigator.view().clone() };
            edit(&mut view, value);
            navigator.amend(view);
        })
    };
    let oninput = change(|view, text| view.search = text.unwrap_or_default())
        .reform(|event: InputEvent| Some(event.target_unchecked_into::<HtmlInputElement>().value()));
    let on_sort = change(|view, sort| view.sort = sort).reform(|sort: Option<Sort>| sort.map(|sort| sort.to_string()));
    let selector = navigator.clone();
    let on_select = move |row| selector.amend(ViewState { row: Some(row), ..selector.view().clone() });
    let (summary, rows) = (&page.summary, page.rows.iter().map(|(_, cells)| cells.clone()).collect::<Rc<[_]>>());
    let count = counted(page.listed as u64, "row");
    html! {
        <>
            <div class="toolbar">
                <span id="sides">
                    <span class="muted">{ "Old " }</span>{ &summary.files.before }
                    <span class="muted">{ " → New " }</span>{ &summary.files.after }
                </span>
                <button onclick={props.on_swap.reform(drop)}>{ "Swap" }</button>
                <button onclick={props.on_choose.reform(drop)}>{ "Choose the other file" }</button>
                <span class="spacer" />
                <ExportButton label="Export Markdown" export={Export::DiffMarkdown} suffix="diff.md" />
                <ExportButton label="Export JSON" export={Export::DiffJson} suffix="diff.json" />
            </div>
            if !summary.cautions.is_empty() {
                <p class="banner">{ summary.cautions.join(" ") }</p>
            }
            <section class="diff-summary" role="status">
                <h2>{ &summary.headline }</h2>
                <p><strong>{ &summary.verdict.sentence }</strong></p>
                { for summary.details.iter().map(|detail| html! { <p>{ detail }</p> }) }
            </section>
            if page.listed > 0 {
                <div class="toolbar" role="search">
                    <input id="filter" type="search" value={view.search.clone()} {oninput} autocomplete="off" spellcheck="false"
                        aria-label="Filter the kernels" placeholder="Filter kernels  /" />
                    <Menu label="Target" any="All targets" options={page.targets.clone()} chosen={view.target.clone()}
                        on_choose={change(|view, target| view.target = target)} />
                    <Menu label="Change" any="All changes" options={Change::VARIANTS.iter().map(ToString::to_string).collect::<Vec<_>>()}
                        chosen={view.change.map(|change| change.to_string())}
                        on_choose={change(|view, change| view.change = change.and_then(|change| change.parse().ok()))} />
                    <span class="spacer" />
                    <span id="count" class="muted" role="status">
                        { if page.total < page.listed { format!("{} of {count}", grouped(page.total as u64)) } else { count } }
                    </span>
                </div>
                <PlainTable id="changes" label="Kernels that differ" columns={Rc::<[_]>::from(page.columns.clone())} total={page.total}
                    {rows} offset={answered.question.rows.start} content={ViewState { row: None, ..view.clone() }.href()}
                    selected={view.row} {sort} on_sort={Some(on_sort)} on_need={move |rows| needed.set(rows)} {on_select} />
                if let Some(row) = chosen {
                    <SideBySide pair={Pair::Row(row)} />
                } else {
                    <p class="toolbar muted diff-hint">{ "Select a changed kernel to see its code side by side." }</p>
                }
            }
        </>
    }
}
