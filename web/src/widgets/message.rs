//! A message that stands in for a view: what happened, and what to do next.

use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub title: AttrValue,
    /// Screen readers interrupt for a failure.
    #[prop_or_default]
    pub failure: bool,
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Message(props: &Props) -> Html {
    html! {
        <section class="message" role={if props.failure { "alert" } else { "status" }}>
            <h2>{ &props.title }</h2>
            { props.children.clone() }
        </section>
    }
}
