//! The two bars above the text: what the module is, and the ways to move in it.

use fatlens_core::frontend::query::export::Export;
use fatlens_core::frontend::query::viewer::{Module, Text};
use fatlens_core::frontend::words::{counted, grouped};
use fatlens_core::frontend::{Dialect, Direction, Language};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::extension;
use super::reader::{Found, Reader, Switch};
use crate::browser;
use crate::view_state::{Tab, ViewState};
use crate::widgets::ExportButton;

pub fn about(reader: &Reader, module: &Module, line_count: Option<usize>) -> Html {
    let kernels = ViewState { object: Some(module.object.clone()), ..ViewState::of(Tab::Kernels) };
    let kind = match module.language {
        Language::Text(Dialect::Ptx) => "ptx",
        Language::Sass => "cubin",
        Language::Text(Dialect::Amdgpu) | Language::AmdgpuMachineCode => "amdgpu",
    };
    html! {
        <div class="toolbar about">
            <strong class="kind" data-kind={kind}>
                { format!("{} module {}", module.language.title(), module.object) }
            </strong>
            for fact in [&module.target, &module.title].into_iter().flatten() { <span>{ fact }</span> }
            <span class="muted">{ line_count.map(|count| counted(count as u64, "line")) }</span>
            <a href={kernels.href()}>{ counted(module.kernel_count as u64, "kernel") }</a>
            <span class="spacer" />
            <button title="Copy the module's text" onclick={reader.on(|reader, _| reader.copy(None))}>{ "Copy" }</button>
            <ExportButton label="Download" export={Export::Text(Text { module: module.object.clone(), function: None })}
                suffix={format!("{}.{}", module.object, extension(module.language))} />
        </div>
    }
}

pub fn navigation(reader: &Reader, language: Language, has_sources: bool) -> Html {
    let switch = |id: &'static str, label: &'static str, title: &'static str, switch: Switch| {
        html! {
            <label {title}>
                <input {id} type="checkbox" checked={reader.is_on(switch)} onchange={reader.on(move |reader, _| reader.toggle(switch))} />
                { label }
            </label>
        }
    };
    let (found, way_back) = (reader.reading().found, reader.reading().way_back.last().copied());
    let found = match found {
        Found::NotAsked => String::new(),
        Found::Nothing => "No match".into(),
        Found::Hit(hit) => format!("{} of {}", grouped(hit.ordinal as u64), counted(hit.total as u64, "line")),
    };
    let on_search = reader.on(|reader, event: InputEvent| reader.search(field(&event).value()));
    let on_search_key = reader.on(|reader, event: KeyboardEvent| match event.key().as_str() {
        "Enter" if event.shift_key() => reader.step_through_matches(Direction::Previous),
        "Enter" => reader.step_through_matches(Direction::Next),
        "ArrowDown" | "Escape" => to_the_text(&event),
        _ => {}
    });
    let on_line_key = reader.on(|reader, event: KeyboardEvent| {
        if let ("Enter", Ok(line)) = (event.key().as_str(), field(&event).value().replace([',', ' '], "").parse()) {
            reader.jump(line);
            field(&event).set_value("");
            to_the_text(&event);
        }
    });
    html! {
        <div class="toolbar" role="search">
            <button id="back" disabled={way_back.is_none()}
                title={way_back.map(|line| format!("Back to line {line}"))}
                onclick={reader.on(|reader, _| { reader.back(); browser::focus("#lines"); })}>{ "← Back" }</button>
            <input id="filter" type="search" value={reader.reading().view.search.clone()} oninput={on_search} onkeydown={on_search_key} autocomplete="off"
                spellcheck="false" aria-label="Search the text" placeholder="Search  /" />
            { steppers(reader, "match", Reader::step_through_matches) }
            <span id="matches" class="muted" role="status">{ found }</span>
            <span class="spacer" />
            <input id="go-to-line" inputmode="numeric" onkeydown={on_line_key} autocomplete="off"
                aria-label="Go to line" placeholder="Go to line" />
            { switch("aligned", "Aligned", "Columns and short names, or else the text as written", |reading| &mut reading.view.is_aligned) }
            if !matches!(language, Language::Text(_)) {
                { switch("bytes", "Bytes", "The address and the bytes of each instruction", |reading| &mut reading.shows_bytes) }
                { switch("live", "Live", "How many registers are live at each instruction", |reading| &mut reading.shows_gauges) }
            }
            if has_sources {
                { switch("sources", "Source", "The source and the PTX beside the code", |reading| &mut reading.shows_sources) }
            }
            { switch("show-graph", "Graph", "The function's blocks as a picture", |reading| &mut reading.shows_graph) }
        </div>
    }
}

pub fn steppers(reader: &Reader, noun: &str, step: fn(&Reader, Direction)) -> Html {
    let button = |direction, label: String, sign: &'static str| {
        html! {
            <button class="quiet step" aria-label={label.clone()} title={label}
                onclick={reader.on(move |reader, _| step(reader, direction))}>{ sign }</button>
        }
    };
    html! {
        <span class="steppers">
            { button(Direction::Previous, format!("Previous {noun}"), "↑") }
            { button(Direction::Next, format!("Next {noun}"), "↓") }
        </span>
    }
}

fn field(event: &Event) -> HtmlInputElement {
    event.target_unchecked_into()
}

fn to_the_text(event: &Event) {
    event.prevent_default();
    browser::focus("#lines");
}
