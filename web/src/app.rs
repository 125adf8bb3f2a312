//! The root: holds the open file, and chooses between the welcome, a failure and the tabs.

use std::rc::Rc;

use fatlens_core::frontend::Options;
use fatlens_worker::protocol::{Stage, Status};
use futures_util::StreamExt;
use web_sys::File;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::engine::{AddedHeaders, Chosen, FileAt, Headers, OpenFile, Program, Workers, add_headers, are_headers};
use crate::navigator::{Navigator, use_address_bar};
use crate::shell::{BlankPage, DropTarget, Failure, Header, PageState, Shortcuts, Welcome, Workspace};
use crate::view_state::Tab;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub program: Rc<Program>,
    pub example: File,
    pub blank_page: BlankPage,
}

#[component]
pub fn App(props: &Props) -> Html {
    let navigator = use_address_bar();
    let workers = use_state(|| None::<Rc<Workers>>);
    let status = use_state_eq(Status::default);
    // Keys the workspace, so that nothing of one file is left on screen for the next.
    let files_opened = use_state(|| 0u32);

    let headers = use_reducer(AddedHeaders::default);

    let open = {
        let (headers, is_open) =
            (headers.clone(), workers.is_some() && !matches!(status.stage, Stage::Failed(_) | Stage::Crashed(_)));
        let (program, navigator, files_opened) = (props.program.clone(), navigator.clone(), files_opened.clone());
        let (workers, status) = (workers.setter(), status.setter());
        Callback::from(move |files: Vec<FileAt>| {
            if is_open && are_headers(&files) {
                add_headers(&headers, files);
                return navigator.switch_to(Tab::Runtime);
            }
            let (started, mut statuses) = Workers::start(&program, Chosen::new(files), Options::default());
            let started = Rc::new(started);
            let (alive, status) = (Rc::downgrade(&started), status.clone());
            status.set(Status::default());
            workers.set(Some(started));
            files_opened.set(*files_opened + 1);
            navigator.start_over();
            spawn_local(async move {
                while let Some(next) = statuses.next().await.filter(|_| alive.strong_count() > 0) {
                    status.set(next);
                }
            });
        })
    };
    let example = props.example.clone();
    let on_example = open.reform(move |()| vec![FileAt::loose(example.clone())]);
    let on_cancel = {
        let workers = workers.setter();
        Callback::from(move |()| workers.set(None))
    };

    let file = (*workers).clone().map(|workers| OpenFile { workers, status: (*status).clone() });
    let name = file.as_ref().map(|file| file.workers.chosen.name());
    let content = match file {
        None => html! { <><Header state={PageState::Empty} /><Welcome {on_example} /></> },
        Some(OpenFile { status: Status { stage: stage @ (Stage::Failed(_) | Stage::Crashed(_)), .. }, .. }) => {
            html! { <><Header state={PageState::Failed} {name} /><Failure {stage} {on_example} /></> }
        }
        Some(file) => html! {
            <ContextProvider<OpenFile> key={*files_opened} context={file}>
                <Workspace {on_cancel} />
            </ContextProvider<OpenFile>>
        },
    };
    html! {
        <ContextProvider<Navigator> context={navigator}>
            <ContextProvider<BlankPage> context={props.blank_page.clone()}>
                <ContextProvider<Headers> context={headers}>
                    <DropTarget on_files={open}>{ content }</DropTarget>
                </ContextProvider<Headers>>
            </ContextProvider<BlankPage>>
            <Shortcuts />
        </ContextProvider<Navigator>>
    }
}
