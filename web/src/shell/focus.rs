//! Keys always reach something: whenever the focus is lost, it goes to what the tab is about.

use std::time::Duration;

use wasm_bindgen::prelude::*;
use web_sys::{FocusOptions, HtmlElement, MutationObserver, MutationObserverInit};
use yew::platform::{spawn_local, time::sleep};
use yew::prelude::*;

use crate::browser;

const HOMES: [&str; 2] = ["#lines", "main :is(.split .virtual, .plain .virtual, .overview, .compatibility)"];

pub fn go_home() {
    let _ = browser::find::<HtmlElement>(":focus").map(|focused| focused.blur());
    if let Some(home) = HOMES.into_iter().find_map(browser::find::<HtmlElement>) {
        let options = FocusOptions::new();
        options.set_prevent_scroll(true);
        options.set_focus_visible(false);
        let _ = home.focus_with_options(&options);
    }
}

fn is_lost() -> bool {
    browser::document().active_element().is_none_or(|element| element.tag_name() == "BODY")
}

/// The focus is lost when its element is removed, and a home may be drawn long after that.
#[hook]
pub fn use_kept_focus() {
    use_effect_with((), |()| {
        let body = browser::document().body().unwrap_throw();
        let check = Closure::<dyn Fn()>::new(|| {
            if is_lost() {
                spawn_local(async {
                    // Focusing lays the page out, which would else lengthen the task that drew it.
                    sleep(Duration::ZERO).await;
                    if is_lost() && !browser::has_selected_text() {
                        go_home();
                    }
                });
            }
        });
        let (observer, changes) = (MutationObserver::new(check.as_ref().unchecked_ref()), MutationObserverInit::new());
        changes.set_child_list(true);
        changes.set_subtree(true);
        let observer = observer.unwrap_throw();
        observer.observe_with_options(&body, &changes).unwrap_throw();
        move || {
            observer.disconnect();
            drop(check);
        }
    });
}
