//! A size to get down to, and the ways there.

use fatlens_core::frontend::query::size::SizeFit;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::engine::use_answer;
use crate::navigator::use_navigator;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub member: Option<String>,
}

#[component]
pub fn FitPane(Props { member }: &Props) -> Html {
    let navigator = use_navigator();
    let goal = navigator.view().search.clone();
    let onchange = navigator
        .amending(|view, event: Event| view.search = event.target_unchecked_into::<HtmlInputElement>().value());
    let asked = SizeFit { member: member.clone(), goal: goal.clone() };
    let answered = use_answer(asked.clone()).filter(|answered| answered.question == asked);
    let outcome = match answered.as_ref().map(|answered| answered.answer.as_deref()) {
        None => html! { <p class="muted">{ "Working…" }</p> },
        Some(Err(error)) => html! { <p class="caution">{ &error.message }</p> },
        Some(Ok(None)) => Html::default(),
        Some(Ok(Some(fit))) => html! {
            <>
                <p>{ &fit.sentence }</p>
                for way in &fit.ways {
                    <p><strong>{ &way.sentence }</strong></p>
                    for detail in &way.details { <p class="muted">{ detail }</p> }
                }
            </>
        },
    };
    html! {
        <section id="fit">
            <h3>{ "What would it take to fit?" }</h3>
            <input aria-label="Size to fit" placeholder="400MB or -30%, and Enter" value={goal} {onchange} />
            <div class="outcome" role="status">{ outcome }</div>
        </section>
    }
}
