//! The few things that the page asks of the browser directly.

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Document, HtmlAnchorElement, HtmlElement, Url, Window};

pub fn window() -> Window {
    web_sys::window().expect_throw("the page runs in a window")
}

pub fn document() -> Document {
    window().document().expect_throw("a window has a document")
}

pub fn find<T: JsCast>(selector: &str) -> Option<T> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

/// Returns whether there was such an element.
pub fn focus(selector: &str) -> bool {
    find::<HtmlElement>(selector).is_some_and(|element| element.focus().is_ok())
}

pub fn has_selected_text() -> bool {
    window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed())
}

/// Returns whether there was such an element.
pub fn click(selector: &str) -> bool {
    find::<HtmlElement>(selector).inspect(|element| element.click()).is_some()
}

/// Calls `act` once the next frame has been drawn.
pub fn after_paint(act: impl FnOnce() + 'static) {
    let later = Closure::once_into_js(move || {
        window().set_timeout_with_callback(Closure::once_into_js(act).unchecked_ref()).map(drop)
    });
    let _ = window().request_animation_frame(later.unchecked_ref());
}

pub fn copy(text: &str) {
    let clipboard = window().navigator().clipboard();
    // Absent on plain HTTP, except from localhost.
    if !clipboard.is_undefined() {
        let _ = clipboard.write_text(text);
    }
}

/// Hands `content` to the browser's downloads.
pub fn save(name: &str, content: &Blob) {
    /// The download must have begun before its URL is revoked.
    const REVOKE_AFTER_MS: i32 = 60_000;
    let url = Url::create_object_url_with_blob(content).unwrap_throw();
    let link: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    let revoke = Closure::once_into_js(move || drop(Url::revoke_object_url(&url)));
    let _ = window().set_timeout_with_callback_and_timeout_and_arguments(
        revoke.unchecked_ref(),
        REVOKE_AFTER_MS,
        &Array::new(),
    );
}
