//! The Search tab: the functions whose instructions match a regular expression, and those instructions.

use std::rc::Rc;

use fatlens_core::frontend::query::grep::{Grep, GrepPage, GrepRow, GrepRows};
use fatlens_core::frontend::words::grouped;
use fatlens_core::frontend::{DiffCell, Filters, Heading, Measure};
use fatlens_worker::protocol::SurveyStage;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::browser;
use crate::engine::{use_answer, use_file};
use crate::navigator::use_navigator;
use crate::view_state::{Tab, ViewState};
use crate::widgets::{FIRST_ROWS, Menu, Message, PlainTable, SurveyBar};

const EXAMPLES: [(&str, &str); 4] = [
    ("[HQI]GMMA|wgmma", "Hopper's matrix instructions"),
    (r"\b(LDL|STL|scratch_)", "local memory"),
    (r"\bD(ADD|MUL|FMA)|_f64", "64-bit floats"),
    ("v_mfma|v_wmma", "AMD's matrix instructions"),
];

#[component]
pub fn SearchTab(super::Props { overview, .. }: &super::Props) -> Html {
    let (navigator, field) = (use_navigator(), use_node_ref());
    let view = navigator.view();
    let (input, text) = (field.clone(), view.search.clone());
    use_effect_with(text, move |text| input.cast::<HtmlInputElement>().iter().for_each(|input| input.set_value(text)));
    // What has been typed goes along with any other change.
    let change = |edit: fn(&mut ViewState, Option<String>)| {
        let (navigator, field) = (navigator.clone(), field.clone());
        Callback::from(move |value| {
            let search = field.cast::<HtmlInputElement>().map(|field| field.value()).unwrap_or_default();
            let mut view = ViewState { search, row: None, ..navigator.view().clone() };
            edit(&mut view, value);
            navigator.go(view);
        })
    };
    let onsubmit = change(|_, _| {}).reform(|event: SubmitEvent| {
        event.prevent_default();
        None
    });
    let filters = Filters {
        targets: view.target.iter().cloned().collect(),
        members: view.member.iter().cloned().collect(),
        ..Filters::default()
    };
    let grep = Grep { regex: view.search.clone(), ignore_case: view.any_case, filters, ..Grep::default() };
    let targets: Vec<String> = overview.targets.iter().map(|bar| bar.row.target.clone()).collect();
    let example = |&(regex, what): &(&str, &str)| {
        let href = ViewState { search: regex.into(), ..view.clone() }.href();
        html! { <li><a class="mono" {href}>{ regex }</a>{ format!(" for {what}") }</li> }
    };
    html! {
        <div class="search">
            <form class="toolbar" role="search" {onsubmit}>
                <input id="filter" ref={field.clone()} type="search" class="mono" autocomplete="off" spellcheck="false"
                    aria-label="Regular expression" placeholder="Regular expression  /" />
                <Menu label="Target" any="All targets" options={targets} chosen={view.target.clone()}
                    on_choose={change(|view, target| view.target = target)} />
                <label>
                    <input type="checkbox" checked={view.any_case} onchange={change(|view, _| view.any_case ^= true).reform(|_| None)} />
                    { "Either case" }
                </label>
                <button class="primary">{ "Search" }</button>
            </form>
            if view.search.is_empty() {
                <Message title="Search the instructions of every kernel">
                    <p>{ "The expression is matched with the text of each instruction of SASS, AMDGPU code and PTX. Choose a target first in a large library." }</p>
                    <ul>{ for EXAMPLES.iter().map(example) }</ul>
                </Message>
            } else {
                <Results key={ViewState { row: None, ..view.clone() }.href()} {grep} />
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct ResultsProps {
    grep: Grep,
}

#[component]
fn Results(ResultsProps { grep }: &ResultsProps) -> Html {
    let (file, navigator, needed) = (use_file(), use_navigator(), use_state_eq(|| FIRST_ROWS));
    let answered = use_answer(GrepRows { grep: grep.clone(), inside: None, rows: (*needed).clone() });
    let Some(answered) = answered else { return Html::default() };
    let (options, page) = match answered.answer.as_deref() {
        Ok((options, page)) => (options.clone(), page),
        Err(error) => {
            return html! { <Message title="This cannot be searched" failure=true><p>{ &error.message }</p></Message> };
        }
    };
    let stage = file.survey_stage(&options);
    let cells = |row: &GrepRow| {
        [
            Some(row.short_name.clone()),
            row.target.clone(),
            Some(row.kind.to_string()),
            Some(grouped(row.count as u64)),
            row.member.clone(),
        ]
    };
    let has_members = page.page.rows.iter().any(|row| row.member.is_some());
    let columns = [
        ("Function", Measure::Name),
        ("Target", Measure::Word),
        ("Kind", Measure::Word),
        ("Matches", Measure::Number),
        ("Member", Measure::Name),
    ];
    let selected = navigator.view().row.filter(|&row| row < page.page.total);
    let on_select = move |row| navigator.amend(ViewState { row: Some(row), ..navigator.view().clone() });
    html! {
        <>
            <SurveyBar {options} label="Searching" />
            // Until it has begun, the report has the matches of the last search.
            if let Some(stage) = stage {
                <p id="found" class="toolbar" role="status">
                    <strong>{ &page.summary }</strong>
                    if stage == SurveyStage::Done {
                        <span class="muted">{ page.notes.join(" ") }</span>
                    }
                </p>
                if page.page.total > 0 {
                    <PlainTable id="functions" label="Functions that match" columns={headings(&columns[..4 + usize::from(has_members)])}
                        total={page.page.total} rows={texts(page, cells)} offset={page.page.offset} content="" {selected}
                        on_need={move |rows| needed.set(rows)} {on_select} on_activate={|_| { browser::focus("#hits"); }} />
                    if let Some(inside) = selected {
                        <Hits grep={grep.clone()} {inside} />
                    } else {
                        <p class="toolbar muted diff-hint">{ "Select a function to see its matching instructions." }</p>
                    }
                }
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct HitsProps {
    grep: Grep,
    inside: usize,
}

#[component]
fn Hits(&HitsProps { ref grep, inside }: &HitsProps) -> Html {
    let (navigator, needed, selected) = (use_navigator(), use_state_eq(|| FIRST_ROWS), use_state_eq(|| None));
    let answered = use_answer(GrepRows { grep: grep.clone(), inside: Some(inside), rows: (*needed).clone() });
    let Some(answer) = answered.and_then(|answered| answered.answer.clone().ok()) else { return Html::default() };
    let (page, shown) = (&answer.1, answer.clone());
    let open = Callback::from(move |row: usize| {
        if let Some(hit) = row.checked_sub(shown.1.page.offset).and_then(|row| shown.1.page.rows.get(row)) {
            navigator
                .go(ViewState { offset: Some(hit.offset), ..navigator.view().selecting(Tab::Code, &hit.object_id) });
        }
    });
    let setter = selected.setter();
    let on_select = move |row| setter.set(Some(row));
    let cells = |row: &GrepRow| [row.address.clone().or(row.line.map(|line| format!("line {line}"))), row.text.clone()];
    html! {
        <section class="hits">
            <PlainTable id="hits" label="Matching instructions" total={page.page.total} rows={texts(page, cells)}
                columns={headings(&[("At", Measure::Word), ("Instruction (click to open the code)", Measure::Name)])}
                offset={page.page.offset} content={inside.to_string()} selected={selected.filter(|&row| row < page.page.total)}
                on_need={move |rows| needed.set(rows)} {on_select} on_click={open.clone()} on_activate={open} />
        </section>
    }
}

fn headings(columns: &[(&'static str, Measure)]) -> Rc<[Heading]> {
    columns
        .iter()
        .map(|&(title, measure)| Heading {
            field: title.into(),
            title: title.into(),
            help: "".into(),
            measure,
            largest: None,
        })
        .collect()
}

fn texts<const N: usize>(page: &GrepPage, cells: impl Fn(&GrepRow) -> [Option<String>; N]) -> Rc<[Vec<DiffCell>]> {
    let cell = |text: Option<String>| DiffCell { text: text.unwrap_or_default(), trend: None };
    page.page.rows.iter().map(|row| cells(row).map(cell).into()).collect()
}
