//! An open file: its header, the tab bar with the progress of the read, and the current tab.

use std::rc::Rc;

use fatlens_core::frontend::Phase;
use fatlens_core::frontend::query::summary::{Narrowed, Summary};
use fatlens_core::frontend::words::counted;
use fatlens_worker::protocol::Stage;
use yew::prelude::*;

use super::tab_bar::{TabList, tab_id};
use super::{Header, PageState};
use crate::engine::{OtherSide, use_answer, use_file, use_new_other_side};
use crate::navigator::{Navigator, use_navigator};
use crate::tabs;
use crate::view_state::{Tab, ViewState};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub on_cancel: Callback<()>,
}

#[component]
pub fn Workspace(props: &Props) -> Html {
    let file = use_file();
    let (navigator, other_side) = (use_navigator(), use_new_other_side());
    let (tab, member) = (navigator.view().tab, navigator.view().member.clone());
    let narrowed = use_answer(Narrowed(member.clone()));
    let summary = use_answer(Summary);
    let overview = summary.as_ref().and_then(|summary| summary.answer.clone().ok());
    let is_final = summary.is_some_and(|summary| summary.is_final);
    let finished = overview.clone().filter(|_| is_final);
    let narrowed = narrowed.filter(|_| member.is_some()).and_then(|narrowed| narrowed.answer.clone().ok());
    let shown = narrowed.and_then(|narrowed| (*narrowed).clone()).map(Rc::new).or(overview);
    let is_partial = is_final && shown.as_ref().is_some_and(|overview| overview.coverage.is_partial());
    let state = if is_final { PageState::Done } else { PageState::Reading };
    html! {
        <>
            <Header {state} name={file.name()} overview={finished.clone()} />
            <nav class="tab-bar">
                <TabList />
                if let Some(member) = member.as_deref().filter(|_| tab.is_narrowed()) {
                    { member_filter(member, &navigator) }
                }
                if file.status.stage.is_reading() {
                    { progress(&file.status.stage, &props.on_cancel) }
                }
            </nav>
            <p class="unseen" role="status">{ finished.map(|overview| overview.sentence.clone()) }</p>
            if is_partial && tab != Tab::Overview {
                <p class="banner">
                    <strong>{ "Partly read. " }</strong>{ "Rows may be missing. " }
                    <a href={navigator.view().beside(Tab::Overview).href()}>{ "See what was not read" }</a>
                </p>
            }
            <main id="panel" role="tabpanel" aria-labelledby={tab_id(tab)}>
                <ContextProvider<OtherSide> context={other_side}>
                    { shown.map(|overview| tabs::panel(tab, tabs::Props { overview, is_final })) }
                </ContextProvider<OtherSide>>
            </main>
        </>
    }
}

fn member_filter(member: &str, navigator: &Navigator) -> Html {
    let navigator = navigator.clone();
    let onclick = move |_| navigator.go(ViewState { member: None, ..navigator.view().clone() });
    html! {
        <button id="member" class="chip" title={format!("Remove this filter: {member}")} {onclick}>
            <span>{ format!("In {member}") }</span>{ "✕" }
        </button>
    }
}

fn progress(stage: &Stage, on_cancel: &Callback<()>) -> Html {
    let (phase, percent, kernels) = match stage {
        Stage::Reading(progress) => (progress.phase, progress.percent(), progress.kernels),
        _ => (Phase::Finding, 0, 0),
    };
    html! {
        <div class="progress">
            <span>{ format!("{} · {} · {percent}%", phase.label(), counted(kernels, "kernel row")) }</span>
            <progress max="100" value={percent.to_string()} aria-label={phase.label()} />
            <button id="cancel" onclick={on_cancel.reform(drop)}>{ "Cancel" }</button>
        </div>
    }
}
