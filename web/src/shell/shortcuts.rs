//! Keys that work anywhere on the page, and the dialog that lists them.

use gloo_events::{EventListener, EventListenerOptions};
use strum::VariantArray;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement};
use yew::prelude::*;

use super::{file_input, focus};
use crate::browser;
use crate::navigator::{Navigator, use_navigator};
use crate::view_state::Tab;

#[component]
pub fn Shortcuts() -> Html {
    let navigator = use_navigator();
    focus::use_kept_focus();
    use_effect_with(navigator, |navigator| {
        let navigator = navigator.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&browser::document(), "keydown", options, move |event| {
            if event.dyn_ref().is_some_and(|event| handle(event, &navigator)) {
                event.prevent_default();
            }
        });
        || drop(listener)
    });
    let entry = |keys: &[&'static str], action: &'static str| {
        html! { <><dt>for key in keys { <><kbd>{ *key }</kbd>{ " " }</> }</dt><dd>{ action }</dd></> }
    };
    let close = |_| dialog().iter().for_each(HtmlDialogElement::close);
    html! {
        <dialog id="shortcuts" aria-labelledby="shortcuts-title">
            <h2 id="shortcuts-title">{ "Keyboard shortcuts" }</h2>
            <dl>
                { entry(&["Ctrl/⌘ O"], "Open files") }
                { entry(&["1", "2", "…"], "Switch tab") }
                { entry(&["/", "Ctrl/⌘ F"], "Filter the table") }
                { entry(&["↑", "↓", "PgUp", "PgDn", "Home", "End"], "Move the selection") }
                { entry(&["Enter"], "Open the selected row's code") }
                { entry(&["Ctrl/⌘ C"], "Copy the selected row's name") }
                { entry(&["Esc"], "Close the details, the hex view or this list") }
                { entry(&["?"], "Show this list") }
            </dl>
            <button onclick={close}>{ "Close" }</button>
        </dialog>
    }
}

pub fn show() {
    let _ = dialog().map(|dialog| dialog.show_modal());
}

fn dialog() -> Option<HtmlDialogElement> {
    browser::find("#shortcuts")
}

/// Returns whether the key was one of ours.
fn handle(event: &KeyboardEvent, navigator: &Navigator) -> bool {
    if event.alt_key() || browser::find::<Element>("dialog[open]").is_some() {
        return false;
    }
    let typing = event.target_dyn_into::<Element>().is_some_and(|target| target.matches("input, select") == Ok(true));
    let command = event.ctrl_key() || event.meta_key();
    match (command, event.key().as_str()) {
        (true, "o") => file_input::browse(),
        (true, "f") => return browser::focus("#filter"),
        _ if typing => return false,
        (true, "c") if !browser::has_selected_text() => return browser::click("#copy-name"),
        (false, "/") => return browser::focus("#filter"),
        (false, "?") => show(),
        (false, "Escape") => return browser::click("#close-detail"),
        (false, key) => match key.parse::<usize>().ok().and_then(|digit| Tab::VARIANTS.get(digit.checked_sub(1)?)) {
            Some(&tab) => {
                // It is then lost with the tab that is left, and goes to the new one.
                focus::go_home();
                navigator.switch_to(tab);
            }
            None => return false,
        },
        _ => return false,
    }
    true
}
