//! The Diff tab: takes a second file as the other side, and leaves the open one as it is.

mod changes;

use fatlens_core::frontend::query::diff::Changes;
use fatlens_core::frontend::{Options, Question};
use fatlens_worker::protocol::{Request, Stage, SurveyStage};
use futures_util::StreamExt;
use futures_util::future::abortable;
use js_sys::Array;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::browser;
use crate::engine::{Chosen, FileAt, OpenFile, Workers, use_file};
use crate::shell::folders;
use crate::view_state::{ViewState, use_navigator};
use crate::widgets::{AbortOnDrop, Message, SurveyBar};

#[derive(PartialEq)]
enum State {
    Idle,
    Reading { percent: u8 },
    Failed(String),
}

#[component]
pub fn DiffTab(props: &super::Props) -> Html {
    let file = use_file();
    let (navigator, state) = (use_navigator(), use_state_eq(|| State::Idle));
    let running = use_mut_ref(|| None::<AbortOnDrop>);
    // The owner keeps the comparison. A new key makes the table ask for it again.
    let swaps = use_state(|| 0u32);
    if !props.is_final {
        return html! { <Message title="The comparison waits until this file is read" /> };
    }

    let compare = {
        let (file, state, running) = (file.clone(), state.setter(), running.clone());
        Callback::from(move |files: Vec<FileAt>| {
            state.set(State::Reading { percent: 0 });
            let (reading, handle) = abortable(read_other(file.clone(), files, state.clone()));
            running.replace(Some(AbortOnDrop(handle)));
            let state = state.clone();
            spawn_local(async move {
                if let Ok(outcome) = reading.await {
                    state.set(outcome.map_or_else(State::Failed, |()| State::Idle));
                }
            });
        })
    };
    let onchange = {
        let compare = compare.clone();
        move |event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            if let Some(list) = input.files().filter(|list| list.length() > 0) {
                compare.emit(folders::picked(&list));
            }
            input.set_value("");
        }
    };
    let setter = state.setter();
    let ondrop = move |event: DragEvent| {
        event.prevent_default();
        let Some(found) = event.data_transfer().and_then(|data| folders::dropped(&data)) else { return };
        let (compare, state) = (compare.clone(), setter.clone());
        spawn_local(async move {
            match found.await {
                Ok(files) => compare.emit(files),
                Err(folders::Unreadable(path)) => {
                    state.set(State::Failed(format!("The browser could not open {path}.")))
                }
            }
        });
    };
    let on_choose = |()| browser::find::<HtmlElement>("#other-file").iter().for_each(HtmlElement::click);
    let (key, workers) = (*swaps, file.workers.clone());
    let is_surveyed = !matches!(file.survey_stage(&code_options()), None | Some(SurveyStage::Running { .. }));
    let on_swap = move |()| {
        navigator.amend(ViewState { row: None, ..navigator.view().clone() });
        // The owner answers in order, so there is no need to wait.
        drop(workers.request::<()>(Request::SwapSides, &Array::new()));
        swaps.set(key + 1);
    };
    let setter = state.setter();
    let cancel = move |_| {
        running.take();
        setter.set(State::Idle);
    };
    html! {
        <div class="diff" {ondrop}>
            <input id="other-file" type="file" multiple=true class="unseen" tabindex="-1" aria-label="Files to compare with" {onchange} />
            if let State::Failed(reason) = &*state {
                <p class="banner" role="alert"><strong>{ "The second file was not read. " }</strong>{ reason }</p>
            }
            if file.status.is_compared || matches!(*state, State::Reading { .. }) {
                <SurveyBar options={code_options()} label="Reading this file's code" />
            }
            if let State::Reading { percent } = *state {
                <Message title="Reading the second file">
                    <progress max="100" value={percent.to_string()} aria-label="Reading the second file" />
                    <p><button onclick={cancel}>{ "Cancel" }</button></p>
                </Message>
            } else if is_surveyed || !file.status.is_compared {
                <changes::Changes {key} {on_choose} {on_swap} />
            }
        </div>
    }
}

/// Every read ends with the file's digest anyway.
fn code_options() -> Options {
    Options { file_digest: false, ..Changes.needs().unwrap_or_default() }
}

async fn read_other(file: OpenFile, files: Vec<FileAt>, state: UseStateSetter<State>) -> Result<(), String> {
    let stopped = || "The read stopped, perhaps for lack of memory. The command can compare them.".to_owned();
    let (other, mut statuses) = Workers::start(&file.workers.program, Chosen::new(files), code_options());
    loop {
        match statuses.next().await.ok_or_else(stopped)?.stage {
            Stage::Reading(progress) => state.set(State::Reading { percent: progress.percent() }),
            Stage::Starting | Stage::Hashing => {}
            Stage::Done => break,
            Stage::Failed(error) => return Err(error.message),
            Stage::Crashed(_) => return Err(stopped()),
        }
    }
    let report =
        other.request::<()>(Request::HandOver, &Array::new()).await.and_then(|reply| reply.blob).ok_or_else(stopped)?;
    let attachments: Array = other.chosen.files.iter().collect();
    attachments.unshift(&report);
    let reply = file.workers.request(Request::CompareWith, &attachments).await.ok_or_else(stopped)?;
    reply.answer.map_err(|error| error.message)
}
