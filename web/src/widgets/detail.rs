//! The parts of a pane that describes the selected row.

use fatlens_core::frontend::words::counted;
use fatlens_core::frontend::{Cell, Figure};
use yew::prelude::*;

use super::LocationLink;
use crate::browser;
use crate::navigator::use_navigator;
use crate::view_state::ViewState;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub title: AttrValue,
    pub children: Html,
}

#[component]
pub fn Pane(props: &Props) -> Html {
    let navigator = use_navigator();
    let close = move |_| {
        navigator.amend(ViewState { selected: None, ..navigator.view().clone() });
        browser::focus("#rows");
    };
    html! {
        <aside class="detail" aria-label="Details of the selected row">
            <header>
                <h2>{ &props.title }</h2>
                <button id="close-detail" class="quiet" aria-label="Close the details" onclick={close}>{ "✕" }</button>
            </header>
            { props.children.clone() }
        </aside>
    }
}

/// The copy key presses this button.
pub fn copy_button(label: &'static str, text: String) -> Html {
    html! { <button id="copy-name" onclick={move |_| browser::copy(&text)}>{ label }</button> }
}

pub fn figures(figures: &[Figure]) -> Html {
    let row = |figure: &Figure| {
        let exact = if let Cell::Size(bytes) = figure.value { Some(counted(bytes, "byte")) } else { None };
        html! {
            <tr>
                <th scope="row">{ &figure.label }</th>
                <td>
                    <strong title={exact}>{ figure.value.display().into_owned() }</strong>
                    if let Some(remark) = &figure.remark {
                        <span class="muted">{ " " }{ remark }</span>
                    }
                    if let Some(location) = figure.source.clone() {
                        <LocationLink {location} />
                    }
                </td>
            </tr>
        }
    };
    html! { <><h3>{ "Figures and their sources" }</h3><table class="figures">{ for figures.iter().map(row) }</table></> }
}

pub fn limitations(sentences: &[String]) -> Html {
    html! {
        if !sentences.is_empty() {
            <h3>{ "Limitations" }</h3>
            <ul class="caution">for sentence in sentences { <li>{ sentence }</li> }</ul>
        }
    }
}
