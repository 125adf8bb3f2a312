//! Switches between a kernel's PTX and its machine code, and between its targets.

use fatlens_core::frontend::{CodeLink, ObjectId};
use yew::prelude::*;

use super::title;
use crate::view_state::{Tab, ViewState};

/// A row of links for each language. `shown` is the module on screen.
pub fn switch(shown: &ObjectId, copies: &[CodeLink]) -> Html {
    let link = |copy: &CodeLink| {
        let view = ViewState { offset: Some(copy.offset), ..ViewState::selecting(Tab::Code, &copy.object) };
        let target = copy.target.clone().unwrap_or_else(|| copy.object.to_string());
        html! {
            <a class="button" href={view.href()} aria-current={(copy.object == *shown).then_some("true")}
                title={format!("This kernel's {} for {target}", title(copy.language))}>{ &target }</a>
        }
    };
    html! {
        if copies.len() > 1 {
            <nav class="copies" aria-label="This kernel's other code">
                for row in copies.chunk_by(|one, next| one.language == next.language) {
                    <span class="muted">{ title(row[0].language) }</span>
                    <span>{ for row.iter().map(link) }</span>
                }
            </nav>
        }
    }
}
