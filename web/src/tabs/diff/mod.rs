//! The Diff tab: takes a second file as the other side, and leaves the open one as it is.

mod changes;

use fatlens_worker::protocol::{Request, SurveyStage};
use js_sys::Array;
use web_sys::HtmlInputElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::browser;
use crate::engine::{FileAt, OtherSide, SideState as State, add_headers, are_headers, use_file, use_headers};
use crate::navigator::use_navigator;
use crate::shell::folders;
use crate::view_state::{Tab, ViewState};
use crate::widgets::{Message, SurveyBar};

#[component]
pub fn DiffTab(props: &super::Props) -> Html {
    let file = use_file();
    let (navigator, headers) = (use_navigator(), use_headers());
    let other: OtherSide = use_context().expect("the workspace provides it");
    let state = other.state.clone();
    // The owner keeps the comparison. A new key makes the table ask for it again.
    let swaps = use_state(|| 0u32);
    if !props.is_final {
        return html! { <Message title="The comparison waits until this file is read" /> };
    }

    let compare = {
        let (file, other, navigator) = (file.clone(), other.clone(), navigator.clone());
        Callback::from(move |files: Vec<FileAt>| {
            if are_headers(&files) {
                add_headers(&headers, files);
                return navigator.switch_to(Tab::Runtime);
            }
            navigator.amend(ViewState { row: None, ..navigator.view().clone() });
            other.start(&file, files);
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
    let on_choose = |()| _ = browser::click("#other-file");
    let (key, workers) = (*swaps, file.workers.clone());
    let is_surveyed = !matches!(file.survey_stage(&OtherSide::options()), None | Some(SurveyStage::Running { .. }));
    let on_swap = move |()| {
        navigator.amend(ViewState { row: None, ..navigator.view().clone() });
        // The owner answers in order, so there is no need to wait.
        drop(workers.request::<()>(Request::SwapSides, &Array::new()));
        swaps.set(key + 1);
    };
    let cancel = move |_| other.cancel();
    html! {
        <div class="diff" {ondrop}>
            <input id="other-file" type="file" multiple=true class="unseen" tabindex="-1" aria-label="Files to compare with" {onchange} />
            if let State::Failed(reason) = &*state {
                <p class="banner" role="alert"><strong>{ "The second file was not read. " }</strong>{ reason }</p>
            }
            if file.status.is_compared || matches!(*state, State::Reading { .. }) {
                <SurveyBar options={OtherSide::options()} label="Reading this file's code" />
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
