//! Why the file is so big: a sentence, a treemap with its table, and what would help.

mod duplicates;
mod fit;
mod table;
mod treemap;
mod what_if;

use fatlens_core::frontend::query::size::SizeLevel;
use fatlens_core::frontend::{Grouping, SizeMeasure};
use strum::VariantArray;
use yew::prelude::*;

use super::Props;
use crate::engine::use_answer;
use crate::navigator::use_navigator;
use crate::view_state::ViewState;
use crate::widgets::Message;

#[component]
pub fn SizeTab(props: &Props) -> Html {
    if !props.is_final {
        return html! { <Message title="The sizes come once the whole file is read." /> };
    }
    html! { <Sizes ..props.clone() /> }
}

#[component]
fn Sizes(Props { overview, .. }: &Props) -> Html {
    let navigator = use_navigator();
    let view = navigator.view();
    let (member, by) = (view.member.clone(), view.by.unwrap_or_default());
    let zoom: Vec<String> = view.zoom.lines().map(String::from).collect();
    let asked = SizeLevel { member: member.clone(), by, zoom, measure: view.measure };
    let answered = use_answer(asked.clone());
    let Some(answered) = answered else { return html! { <Message title="Adding up the bytes…" /> } };

    let shown = &answered.question;
    let zoomed = |names: &[String]| ViewState { by: Some(shown.by), zoom: names.join("\n"), ..view.clone() }.href();
    let below = |name: &str| zoomed(&[shown.zoom.as_slice(), &[name.into()]].concat());
    let choice = |label: &'static str, is_on: bool, next: ViewState| {
        let navigator = navigator.clone();
        html! { <button aria-pressed={is_on.to_string()} onclick={move |_| navigator.go(next.clone())}>{ label }</button> }
    };
    let grouping = |&one: &Grouping| {
        choice(one.into(), one == by, ViewState { by: Some(one), zoom: String::new(), measure: None, ..view.clone() })
    };
    let level = answered.answer.as_ref().ok();
    let measure = |&one: &SizeMeasure| {
        choice(
            one.into(),
            level.is_some_and(|level| level.measure == one),
            ViewState { measure: Some(one), ..view.clone() },
        )
    };
    let crumb = |(depth, name): (usize, &String)| {
        html! {
            <>{ " › " }<a href={zoomed(&shown.zoom[..=depth])}>{ name }</a></>
        }
    };
    html! {
        <div class="overview size" tabindex="0">
            <h2 class="sentence">{ level.map(|level| level.sentence.clone()) }</h2>
            <div class="size-controls">
                <span role="group" aria-label="Group by">{ "By" }{ for Grouping::VARIANTS.iter().map(grouping) }</span>
                <span class="crumbs">
                    if *shown != asked {
                        <span role="status">{ "Working…" }</span>
                    } else if !shown.zoom.is_empty() {
                        <a href={zoomed(&[])}>{ "All" }</a>{ for shown.zoom.iter().enumerate().map(crumb) }
                    }
                </span>
                if let Some(level) = level {
                    <span role="group" aria-label="Area">{ "Area" }{ for level.measures.iter().map(measure) }</span>
                }
            </div>
            { match &answered.answer {
                Ok(level) => treemap::treemap(level, &below),
                Err(error) => html! { <p class="treemap empty" role="alert">{ &error.message }</p> },
            } }
            <div class="size-columns">
                <section>
                    { level.map(|level| table::table(level, shown, &below)) }
                </section>
                <aside>
                    if !overview.targets.is_empty() {
                        <what_if::WhatIfPane {overview} member={member.clone()} />
                        <fit::FitPane member={member.clone()} />
                        <duplicates::DuplicatesPane {member} />
                    }
                </aside>
            </div>
        </div>
    }
}
