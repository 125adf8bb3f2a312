//! A button that saves an export. While it works it shows progress, and a second click cancels.

use std::rc::Rc;

use fatlens_core::frontend::query::export::Export;
use fatlens_core::frontend::{ErrorCode, Options, Question};
use fatlens_worker::protocol::{Request, Stage};
use futures_util::StreamExt;
use futures_util::future::abortable;
use web_sys::Blob;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::browser;
use crate::engine::{AbortOnDrop, OpenFile, Workers, use_file};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: AttrValue,
    pub export: Export,
    /// Follows the open file's name in the name of the download. Without it, an object has the name that the core gives.
    #[prop_or_default]
    pub suffix: AttrValue,
    #[prop_or_default]
    pub class: Classes,
}

struct Download {
    content: Blob,
    name: Option<String>,
}

#[derive(PartialEq)]
enum State {
    Idle,
    Working { percent: Option<u8> },
    Failed(String),
}

#[component]
pub fn ExportButton(props: &Props) -> Html {
    let file = use_file();
    let state = use_state_eq(|| State::Idle);
    let running = use_mut_ref(|| None::<AbortOnDrop>);
    let is_reading = file.status.stage.is_reading();
    // A failure is about one export, not about the next row's.
    let forget = state.clone();
    use_effect_with(props.export.clone(), move |_| {
        if matches!(*forget, State::Failed(_)) {
            forget.set(State::Idle);
        }
    });
    let onclick = {
        let (state, export, suffix) = (state.clone(), props.export.clone(), props.suffix.clone());
        move |event: MouseEvent| {
            // The second click of a double one would cancel the export, or repeat it.
            if event.detail() > 1 {
                return;
            }
            if matches!(*state, State::Working { .. }) {
                running.take();
                return state.set(State::Idle);
            }
            state.set(State::Working { percent: None });
            let (state, name) = (state.setter(), format!("{}.{suffix}", file.name()));
            let has_suffix = !suffix.is_empty();
            let (content, handle) = abortable(produce(file.clone(), export.clone(), state.clone()));
            running.replace(Some(AbortOnDrop(handle)));
            spawn_local(async move {
                match content.await {
                    Ok(Ok(download)) => {
                        browser::save(&download.name.filter(|_| !has_suffix).unwrap_or(name), &download.content);
                        state.set(State::Idle);
                    }
                    Ok(Err(reason)) => state.set(State::Failed(reason)),
                    Err(_cancelled) => {}
                }
            });
        }
    };
    let label = match &*state {
        State::Working { percent: Some(percent) } => format!("Cancel export ({percent}%)"),
        State::Working { percent: None } => "Cancel export".into(),
        State::Idle | State::Failed(_) => props.label.to_string(),
    };
    html! {
        <>
            <button class={props.class.clone()} disabled={is_reading} {onclick}>{ label }</button>
            if let State::Failed(reason) = &*state {
                <span class="caution" role="alert">{ reason }</span>
            }
        </>
    }
}

/// An export with digests reads the file again, on workers of its own, so the page stays usable.
/// A saved report has all that it can have.
async fn produce(file: OpenFile, export: Export, state: UseStateSetter<State>) -> Result<Download, String> {
    let stopped = || "The export stopped, perhaps for lack of memory. The command can make it.".to_owned();
    let mut workers = file.workers.clone();
    if let Some(options) = export.needs().ok().filter(|needs| *needs != Options::default() && !file.is_saved()) {
        // Firefox lets a file that has changed be read on.
        let options =
            Options { expected_digest: file.status.subject.as_ref().and_then(|subject| subject.sha256), ..options };
        let (again, mut statuses) = Workers::start(&workers.program, workers.chosen.clone(), options);
        workers = Rc::new(again);
        loop {
            match statuses.next().await.ok_or_else(stopped)?.stage {
                Stage::Reading(progress) => state.set(State::Working { percent: Some(progress.percent()) }),
                Stage::Starting | Stage::Hashing => {}
                Stage::Done => break,
                Stage::Failed(error) if error.code == ErrorCode::DigestMismatch => {
                    return Err("The file has changed since it was read. Open it again.".into());
                }
                Stage::Failed(error) => return Err(error.message),
                Stage::Crashed(_) => return Err(stopped()),
            }
        }
    }
    let reply = workers.request(Request::Export(export.into()), &js_sys::Array::new()).await.ok_or_else(stopped)?;
    let name = reply.answer.map_err(|error| error.message)?;
    Ok(Download { content: reply.blob.ok_or_else(stopped)?, name })
}
