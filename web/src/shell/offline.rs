//! Saves the page itself.

use js_sys::Function;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::browser;

const LABEL: &str = "Save this page for offline use";

/// Gives a blob of the document as it was before anything was drawn in it. The policy does not let it be fetched again.
#[derive(Clone, PartialEq)]
pub struct BlankPage(pub Function);

#[derive(Properties, PartialEq)]
pub struct Props {
    /// For a header that an open file has filled.
    pub is_brief: bool,
}

#[component]
pub fn SaveOffline(props: &Props) -> Html {
    let BlankPage(page) = use_context().expect("the root provides it");
    let save = move |_| browser::save("fatlens.html", page.call0(&JsValue::NULL).unwrap_throw().unchecked_ref());
    html! {
        <button id="offline" class="quiet" title={LABEL} onclick={save}>
            { if props.is_brief { "Save page" } else { LABEL } }
        </button>
    }
}
