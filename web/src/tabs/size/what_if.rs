//! Targets to tick, and what leaving them out would save.

use std::rc::Rc;

use fatlens_core::frontend::query::size::SizeChange;
use fatlens_core::frontend::{Overview, TargetBar, WhatIf};
use yew::prelude::*;

use crate::engine::use_answer;
use crate::navigator::use_navigator;
use crate::view_state::Place;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub overview: Rc<Overview>,
    pub member: Option<String>,
}

#[component]
pub fn WhatIfPane(Props { overview, member }: &Props) -> Html {
    let navigator = use_navigator();
    let change: WhatIf = navigator.view().place.as_ref().and_then(Place::open).unwrap_or_default();
    let set = navigator.amending(|view, next: WhatIf| view.place = Some(Place::of(&next)));
    let asked = SizeChange { member: member.clone(), change: change.clone() };
    let answered = use_answer(asked.clone()).filter(|answered| answered.question == asked);
    let tick = |label: &str, checked: bool, next: WhatIf| {
        html! {
            <label>
                <input type="checkbox" value={label.to_owned()} {checked} onchange={set.reform(move |_| next.clone())} />
                { label }
            </label>
        }
    };
    let target = |TargetBar { row, .. }: &TargetBar| {
        let is_dropped = change.drop.contains(&row.target);
        let others = change.drop.iter().filter(|target| **target != row.target);
        let drop = others.chain((!is_dropped).then_some(&row.target)).cloned().collect();
        tick(&row.target, is_dropped, WhatIf { drop, compress: change.compress, estimate: false })
    };
    let estimate = {
        let change = change.clone();
        set.reform(move |_| WhatIf { estimate: true, ..change.clone() })
    };
    let outcome = match answered.as_ref().map(|answered| &answered.answer) {
        _ if change.drop.is_empty() && !change.compress => {
            html! { <p class="muted">{ "Tick a change to see what it saves." }</p> }
        }
        None => {
            html! { <p class="muted">{ if change.compress || change.estimate { "Compressing…" } else { "Working…" } }</p> }
        }
        Some(Err(error)) => html! { <p class="caution">{ &error.message }</p> },
        Some(Ok(savings)) => html! {
            <>
                <p><strong>{ savings.installed_sentence() }</strong></p>
                if let Some(sentence) = savings.wheel_sentence() {
                    <p><strong>{ sentence }</strong></p>
                } else {
                    <p><button onclick={estimate}>{ "Estimate it for a wheel" }</button></p>
                }
                for sentence in savings.card_sentences() {
                    <p class={classes!((!savings.cards_losing_native_code.is_empty()).then_some("caution"))}>{ sentence }</p>
                }
            </>
        },
    };
    html! {
        <section id="what-if">
            <h3>{ "What if you drop these targets?" }</h3>
            <div class="ticks">{ for overview.targets.iter().map(target) }</div>
            { tick("Compress what is uncompressed", change.compress, WhatIf { compress: !change.compress, ..change.clone() }) }
            <div class="outcome" role="status">{ outcome }</div>
        </section>
    }
}
