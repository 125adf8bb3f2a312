//! What the host code asks of CUDA and HIP, and how much of an API header that is.

mod sections;

use fatlens_core::frontend::query::api::Api;
use fatlens_core::frontend::query::export::Export;
use fatlens_core::frontend::{ApiTableKind, ApiUsage};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Props;
use crate::browser;
use crate::engine::{HeaderChange, Headers, add_headers, use_answer, use_headers};
use crate::navigator::use_navigator;
use crate::shell::folders;
use crate::widgets::{ExportButton, Message};

#[component]
pub fn RuntimeTab(props: &Props) -> Html {
    // Imports take a pass over the whole file, which is not worth repeating as rows come in.
    if props.is_final {
        html! { <Usage /> }
    } else {
        html! { <Message title="Reading the file…" /> }
    }
}

#[component]
fn Usage() -> Html {
    let headers = use_headers();
    let member = use_navigator().view().member.clone();
    let Some(answered) = use_answer(Api { headers: headers.0.values().cloned().collect(), member, ..Api::default() })
    else {
        return html! { <Message title="Reading imports…" /> };
    };
    let usage = match &answered.answer {
        Ok(usage) => usage,
        Err(error) => return html! { <Message title="Imports are not available"><p>{ &error.message }</p></Message> },
    };
    html! {
        <div class="runtime">
            <div class="toolbar">
                { controls(&headers) }
                <span class="spacer" />
                { exports(&answered.question, usage) }
            </div>
            <div class="overview" tabindex="0">
                <ul class="notes">{ for usage.limitations.iter().map(sections::caution) }</ul>
                <div class="sides">
                    { sections::binaries(usage) }
                    { sections::coverage(usage) }
                </div>
            </div>
        </div>
    }
}

fn controls(headers: &Headers) -> Html {
    let added = headers.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        add_headers(&added, input.files().iter().flat_map(folders::picked).collect());
        input.set_value("");
    };
    let chip = |name: &String| {
        let (headers, label, name) = (headers.dispatcher(), format!("{name} ✕"), name.clone());
        let onclick = move |_| headers.dispatch(HeaderChange::Remove(name.clone()));
        html! { <button class="chip" title="Remove this header" {onclick}>{ label }</button> }
    };
    html! {
        <>
            <input id="headers" type="file" multiple=true class="unseen" tabindex="-1" aria-label="Headers" {onchange} />
            <button onclick={|_| _ = browser::click("#headers")}>{ "Add a header" }</button>
            { for headers.0.keys().map(chip) }
        </>
    }
}

fn exports(asked: &Api, usage: &ApiUsage) -> Html {
    let csv = |label: &'static str, kind: ApiTableKind| {
        let export = Export::ApiCsv(asked.clone(), kind);
        html! { <ExportButton {label} {export} suffix={format!("{kind}.csv")} /> }
    };
    let json = Export::ApiJson(asked.clone());
    html! {
        <>
            { csv("Libraries CSV", ApiTableKind::Libraries) }
            { csv("Imports CSV", ApiTableKind::Imports) }
            if !usage.groups.is_empty() {
                { csv("Groups CSV", ApiTableKind::Groups) }
                { csv("APIs CSV", ApiTableKind::Apis) }
            }
            <ExportButton label="Export JSON" export={json} suffix="api.json" />
        </>
    }
}
