//! The two ways in for a file: the picker, and a drop anywhere on the window.

use web_sys::{File, FileList, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use crate::browser;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub on_files: Callback<Vec<File>>,
    pub children: Html,
}

#[component]
pub fn DropTarget(props: &Props) -> Html {
    let dragging = use_state_eq(|| false);
    let open = {
        let on_files = props.on_files.clone();
        move |list: Option<FileList>| {
            if let Some(file) = list.and_then(|list| list.get(0)) {
                on_files.emit(vec![file]);
            }
        }
    };
    let onchange = {
        let open = open.clone();
        move |event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            open(input.files());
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
            event.prevent_default();
            dragging.set(false);
            open(event.data_transfer().and_then(|data| data.files()));
        }
    };
    html! {
        <div class={classes!("app", dragging.then_some("dragging"))} {ondragover} {ondragleave} {ondrop}>
            <input type="file" class="unseen" tabindex="-1" aria-label="File to read" {onchange} />
            { props.children.clone() }
        </div>
    }
}

/// Opens the browser's file picker.
pub fn browse() {
    if let Some(input) = browser::find::<HtmlElement>("input[type=file]") {
        input.click();
    }
}
