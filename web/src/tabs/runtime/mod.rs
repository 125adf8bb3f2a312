//! What the host code asks of CUDA and HIP, and how much of an API header that is.

mod headers;
mod sections;

use fatlens_core::frontend::{ApiTableKind, ApiUsage};
use fatlens_worker::questions::Export;
use fatlens_worker::runtime_questions::{Runtime, RuntimeExport};
use yew::prelude::*;

use super::Props;
use crate::engine::use_answer;
use crate::view_state::use_navigator;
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
    let headers = headers::use_headers();
    let member = use_navigator().view().member.clone();
    let Some(answered) = use_answer(Runtime { headers: headers.list(), member }) else {
        return html! { <Message title="Reading imports…" /> };
    };
    let usage = match &answered.answer {
        Ok(usage) => usage,
        Err(error) => return html! { <Message title="Imports are not available"><p>{ &error.message }</p></Message> },
    };
    html! {
        <div class="runtime" ondrop={headers.on_drop()}>
            <div class="toolbar">
                { headers.controls() }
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

fn exports(asked: &Runtime, usage: &ApiUsage) -> Html {
    let csv = |label: &'static str, kind: ApiTableKind| {
        let export = Export::Runtime(RuntimeExport::Csv(asked.clone(), kind));
        html! { <ExportButton {label} {export} suffix={format!("{kind}.csv")} /> }
    };
    let json = Export::Runtime(RuntimeExport::Json(asked.clone()));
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
