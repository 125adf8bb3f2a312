//! Identical images and kernels. Finding them decodes everything again, so it waits to be asked.

use fatlens_core::frontend::query::size::Duplicates;
use fatlens_core::frontend::words::{counted, grouped, readable_bytes};
use fatlens_core::frontend::{Duplicate, Repeated};
use yew::prelude::*;

use crate::engine::use_answer;
use crate::navigator::use_navigator;
use crate::view_state::{Tab, ViewState};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub member: Option<String>,
}

#[component]
pub fn DuplicatesPane(Props { member }: &Props) -> Html {
    let navigator = use_navigator();
    html! {
        <section id="duplicates">
            <h3>{ "Identical images and kernels" }</h3>
            if navigator.view().duplicates {
                <Found member={member.clone()} />
            } else {
                <p><button onclick={navigator.amending(|view, _| view.duplicates = true)}>{ "Find them" }</button></p>
            }
        </section>
    }
}

#[component]
fn Found(Props { member }: &Props) -> Html {
    let (navigator, answered) = (use_navigator(), use_answer(Duplicates(member.clone())));
    match answered.as_ref().map(|answered| &answered.answer) {
        None => html! { <p class="muted" role="status">{ "Comparing…" }</p> },
        Some(Err(error)) => html! { <p class="caution" role="alert">{ &error.message }</p> },
        Some(Ok(found)) if found.count == 0 => html! { <p role="status">{ "There are none." }</p> },
        Some(Ok(found)) => html! {
            <>
                <p role="status">
                    <strong>
                        { format!("{} wasted in {} of copies.", readable_bytes(found.wasted_bytes), counted(found.count as u64, "set")) }
                    </strong>
                </p>
                <table class="sizes" aria-label="Most wasteful copies">
                    <thead>
                        <tr>
                            <th>{ "first copy" }</th>
                            for title in ["target", "copies", "wasted"] { <th class="number">{ title }</th> }
                        </tr>
                    </thead>
                    <tbody>{ for found.rows.iter().map(|copies| row(copies, navigator.view())) }</tbody>
                </table>
                <p class="muted">{ Duplicate::CAVEAT }</p>
            </>
        },
    }
}

fn row(copies: &Duplicate, view: &ViewState) -> Html {
    let tab = if copies.repeated == Repeated::Image { Tab::Objects } else { Tab::Kernels };
    let href = copies.ids.first().map(|id| view.selecting(tab, id).href());
    let target = copies.target.clone().unwrap_or_default();
    html! {
        <tr>
            <th scope="row" title={copies.name.clone()}><a {href}>{ &copies.name }</a></th>
            for text in [target, grouped(copies.ids.len() as u64), readable_bytes(copies.wasted_bytes)] {
                <td class="number">{ text }</td>
            }
        </tr>
    }
}
