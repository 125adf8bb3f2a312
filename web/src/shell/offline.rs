//! Saves the page itself.

use web_sys::Blob;
use yew::prelude::*;

use crate::browser;

const LABEL: &str = "Save this page for offline use";

/// The document as it arrived, taken before anything was drawn in it. The policy does not let it be fetched again.
#[derive(Clone, PartialEq)]
pub struct BlankPage(pub Blob);

#[derive(Properties, PartialEq)]
pub struct Props {
    /// For a header that an open file has filled.
    pub is_brief: bool,
}

#[component]
pub fn SaveOffline(props: &Props) -> Html {
    let BlankPage(page) = use_context().expect("the root provides it");
    html! {
        <button id="offline" class="quiet" title={LABEL} onclick={move |_| browser::save("fatlens.html", &page)}>
            { if props.is_brief { "Save page" } else { LABEL } }
        </button>
    }
}
