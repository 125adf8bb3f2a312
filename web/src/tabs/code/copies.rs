//! Switches between a kernel's PTX and its machine code, and between its targets, or compares two of those.

use fatlens_core::frontend::query::diff::Pair;
use fatlens_core::frontend::{CodeLink, Sides};
use yew::prelude::*;

use super::reader::Reader;
use crate::view_state::{Tab, ViewState};
use crate::widgets::Menu;

/// A row of links for each language.
pub fn switch(reader: &Reader, copies: &[CodeLink], view: &ViewState) -> Html {
    let shown = &reader.module;
    let link = |copy: &CodeLink| {
        let view = ViewState { offset: Some(copy.offset), ..view.selecting(Tab::Code, &copy.object) };
        let target = copy.target.clone().unwrap_or_else(|| copy.object.to_string());
        html! {
            <a class="button" href={view.href()} aria-current={(copy.object == *shown).then_some("true")}
                title={format!("This kernel's {} for {target}", copy.language.title())}>{ &target }</a>
        }
    };
    html! {
        if copies.len() > 1 {
            <nav class="copies" aria-label="This kernel's other code">
                for row in copies.chunk_by(|one, next| one.language == next.language) {
                    <span class="muted">{ row[0].language.title() }</span>
                    <span>{ for row.iter().map(link) }</span>
                }
                { comparison(reader, copies) }
            </nav>
        }
    }
}

fn comparison(reader: &Reader, copies: &[CodeLink]) -> Option<Html> {
    let own = copies.iter().find(|copy| copy.object == reader.module)?.clone();
    let others: Vec<CodeLink> =
        copies.iter().filter(|copy| copy.language == own.language && **copy != own).cloned().collect();
    let options: Vec<String> = others.iter().filter_map(|other| other.target.clone()).collect();
    let on_choose = reader.on(move |reader, target: Option<String>| {
        let other = others.iter().find(|other| other.target == target);
        reader
            .compare(other.map(|other| Pair::Here(Sides { before: own.kernel.clone(), after: other.kernel.clone() })));
    });
    (!options.is_empty()).then(
        || html! { <Menu label="Compare with" any="Compare with…" {options} chosen={None::<String>} {on_choose} /> },
    )
}
