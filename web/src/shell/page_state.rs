//! `<body data-state>` and the title, by which scripts and the browser's tab strip follow the page.

use strum::IntoStaticStr;
use yew::prelude::*;

use crate::browser;

#[derive(Clone, Copy, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum PageState {
    Empty,
    Reading,
    /// The answer for the whole file is on screen.
    Done,
    Failed,
}

#[hook]
pub fn use_page_state(state: PageState, file_name: Option<String>) {
    use_effect_with((state, file_name), |(state, file_name)| {
        let document = browser::document();
        document.set_title(&file_name.as_ref().map_or_else(|| "fatlens".into(), |name| format!("{name} – fatlens")));
        let _ = document.body().map(|body| body.set_attribute("data-state", state.into()));
    });
}
