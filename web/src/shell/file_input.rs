//! The ways in for files and folders: the pickers, and a drop anywhere on the window.

use web_sys::HtmlInputElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::folders::{self, Unreadable};
use crate::browser;
use crate::engine::FileAt;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub on_files: Callback<Vec<FileAt>>,
    pub children: Html,
}

#[component]
pub fn DropTarget(props: &Props) -> Html {
    let dragging = use_state_eq(|| false);
    let unreadable = use_state_eq(|| None);
    let open = {
        let (on_files, unreadable) = (props.on_files.clone(), unreadable.setter());
        move |found: Result<Vec<FileAt>, Unreadable>| match found {
            Ok(files) => {
                unreadable.set(None);
                on_files.emit(files);
            }
            Err(Unreadable(path)) => unreadable.set(Some(path)),
        }
    };
    let onchange = {
        let open = open.clone();
        move |event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            if let Some(list) = input.files().filter(|list| list.length() > 0) {
                open(Ok(folders::picked(&list)));
            }
            // Otherwise choosing the same file again, perhaps rebuilt, would raise no event.
            input.set_value("");
        }
    };
    let ondragover = {
        let dragging = dragging.setter();
        move |event: DragEvent| {
            if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
                dragging.set(true);
            }
        }
    };
    let ondragleave = {
        let dragging = dragging.setter();
        move |event: DragEvent| dragging.set(event.related_target().is_some())
    };
    let ondrop = {
        let dragging = dragging.setter();
        move |event: DragEvent| {
            dragging.set(false);
            // The Diff tab and the source pane take their own drops.
            if event.default_prevented() {
                return;
            }
            event.prevent_default();
            if let Some(found) = event.data_transfer().and_then(|data| folders::dropped(&data)) {
                let open = open.clone();
                spawn_local(async move { open(found.await) });
            }
        }
    };
    html! {
        <div class={classes!("app", dragging.then_some("dragging"))} {ondragover} {ondragleave} {ondrop}>
            <input type="file" multiple=true class="unseen" tabindex="-1" aria-label="Files to read" onchange={onchange.clone()} />
            <input id="folder" type="file" webkitdirectory=true class="unseen" tabindex="-1" aria-label="Folder to read" {onchange} />
            if let Some(path) = &*unreadable {
                <p class="banner" role="alert">
                    <strong>{ "The drop was not read. " }</strong>
                    { format!("The browser could not open {path}. Try “Choose a folder”.") }
                </p>
            }
            { props.children.clone() }
        </div>
    }
}

/// Opens the browser's file picker.
pub fn browse() {
    browser::click("input[type=file]");
}

pub fn browse_for_folder() {
    browser::click("#folder");
}
