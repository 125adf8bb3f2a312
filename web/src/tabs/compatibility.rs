//! Libraries against GPU generations, and the reasons behind one cell.

use std::sync::Arc;

use fatlens_core::frontend::query::compatibility::{
    Compatibility, CompatibilityView, Reasons, VerdictGrid, VerdictGroup,
};
use fatlens_core::frontend::words::{counted, grouped};
use fatlens_core::frontend::{Card, Diagnosis, PackageRow, Verdict, verdicts};
use serde::{Deserialize, Serialize};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Props;
use crate::browser;
use crate::engine::use_answer;
use crate::navigator::use_navigator;
use crate::view_state::{Place, Tab, ViewState};
use crate::widgets::Message;

/// More rows at once would stall the page. A button adds as many again.
const ROWS_AT_ONCE: usize = 300;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Picked {
    member: Option<Arc<str>>,
    card: Card,
}

#[component]
pub fn CompatibilityTab(Props { overview, is_final }: &Props) -> Html {
    let navigator = use_navigator();
    let view = navigator.view();
    let limit = use_state(|| ROWS_AT_ONCE);
    let answered = use_answer(Compatibility { card: view.search.clone(), driver: view.driver.clone(), limit: *limit });
    let field = |edit: fn(&mut ViewState, String)| {
        navigator.amending(move |view, event: InputEvent| {
            edit(view, event.target_unchecked_into::<HtmlInputElement>().value());
            view.place = None;
        })
    };
    // A verdict on half a file would be wrong.
    let answer = answered
        .as_ref()
        .filter(|answered| *is_final && answered.is_final)
        .and_then(|answered| answered.answer.as_ref().ok());
    let Some(answer) = answer else {
        return html! { <Message title="The verdicts come once the whole file is read." /> };
    };
    if answer.grids.is_empty() {
        return html! { <Message title="There is no GPU code to judge here." /> };
    }
    // With packages, their own lines say more than the reasons of one library.
    let own = answer.grids.iter().find(|grid| grid.own_cards > 0 && answer.diagnosis.is_none()).and_then(|grid| {
        let worst = grid.groups.iter().flat_map(|group| &group.rows).rev().max_by_key(|row| row.verdicts[0])?;
        Some(Picked { member: worst.member.clone(), card: grid.cards[0].clone() })
    });
    let on_more = Callback::from(move |_| limit.set(*limit + ROWS_AT_ONCE));
    let shown = view.place.as_ref().and_then(Place::open).or(own);
    let on_pick = navigator.amending(|view, cell: Picked| view.place = Some(Place::of(&cell)));
    html! {
        <>
            <div class="toolbar" role="search">
                <input id="filter" type="search" value={view.search.clone()} oninput={field(|view, card| view.search = card)} autocomplete="off"
                    spellcheck="false" aria-label="Your GPU" placeholder="Your GPU, such as RTX 5090, or paste the output of nvidia-smi or rocminfo" />
                <input id="driver" value={view.driver.clone()} oninput={field(|view, driver| view.driver = driver)} autocomplete="off"
                    aria-label="NVIDIA driver version" placeholder={answer.driver.clone().unwrap_or("Driver, such as 550".into())} />
                <span class="spacer" /><span class="muted">{ verdicts::CAVEAT }</span>
            </div>
            <div class="split">
                <div class="compatibility" tabindex="0">
                    <div role="status">{ headline(answer, view) }</div>
                    if let Some(diagnosis) = &answer.diagnosis { { packages(diagnosis) } }
                    for one in &answer.grids { { grid(one, &overview.artifact.name, shown.as_ref(), &on_pick, &on_more) } }
                    <ul class="verdict-legend">
                        for verdict in Verdict::ALL { <li>{ badge(verdict) }{ verdicts::meaning(verdict) }</li> }
                    </ul>
                </div>
                if let Some(Picked { member, card }) = shown {
                    <ReasonsPane question={Reasons { member, card, driver: answer.driver.clone() }} file={overview.artifact.name.clone()} />
                }
            </div>
        </>
    }
}

fn badge(verdict: Verdict) -> Html {
    html! { <span class="verdict" data-verdict={<&str>::from(verdict)}>{ <&str>::from(verdict) }</span> }
}

fn headline(answer: &CompatibilityView, view: &ViewState) -> Html {
    html! {
        <>
            if let Some(unknown) = &answer.unknown_card {
                <h2 class="sentence">{ match (unknown.is_ambiguous, unknown.nearest.is_empty()) {
                    (true, _) => "That fits several GPUs. Which one?",
                    (false, false) => "That is not a GPU that fatlens knows. The nearest names:",
                    (false, true) => "That is not a GPU that fatlens knows. A target such as 8.6 or gfx1100 works too.",
                } }</h2>
                <p class="nearest">
                    for name in &unknown.nearest {
                        <a class="button" href={ViewState { search: name.clone(), ..view.clone() }.href()}>{ name }</a>
                    }
                </p>
            } else if answer.driver_problem.is_some() {
                <h2 class="sentence">{ "The driver is not understood, so nothing is said of NVIDIA cards." }</h2>
            } else if answer.summaries.is_empty() {
                <h2 class="sentence">{ "Will it run? Type your GPU above, or pick a cell." }</h2>
            }
            if answer.diagnosis.is_none() {
                for summary in &answer.summaries { <h2 class="sentence">{ summary }</h2> }
            }
            for note in answer.driver_problem.iter().chain(answer.diagnosis.as_ref().map_or(&answer.notes, |one| &one.notes)) {
                <p class="caution">{ note }</p>
            }
        </>
    }
}

fn packages(diagnosis: &Diagnosis) -> Html {
    let line = |row: &PackageRow| {
        html! {
            <tr>
                <td><span class="verdict" data-verdict={<&str>::from(row.verdict)}>{ verdicts::outcome(row.verdict) }</span></td>
                <th scope="row">{ row.title() }</th>
                <td>{ row.explanation() }</td>
            </tr>
        }
    };
    let markdown = diagnosis.markdown();
    html! {
        <section class="packages" aria-label="Packages">
            for gpu in &diagnosis.gpus {
                <h2 class="sentence">{ &gpu.summary }</h2>
                <table><tbody>{ for diagnosis.rows_of(gpu).map(line) }</tbody></table>
            }
            <button onclick={move |_| browser::copy(&markdown)}>{ "Copy for a bug report" }</button>
        </section>
    }
}

fn grid(
    grid: &VerdictGrid,
    file: &str,
    shown: Option<&Picked>,
    on_pick: &Callback<Picked>,
    on_more: &Callback<MouseEvent>,
) -> Html {
    let own = |column: usize| classes!((column < grid.own_cards).then_some("own"));
    let cell = |member: &Option<Arc<str>>, column: usize, verdict: Verdict| {
        let cell = Picked { member: member.clone(), card: grid.cards[column].clone() };
        let (is_shown, label) = (shown == Some(&cell), format!("{}: {verdict}", cell.card.gpu));
        html! {
            <td class={own(column)}>
                <button class="verdict" data-verdict={<&str>::from(verdict)} aria-label={label} aria-pressed={is_shown.to_string()}
                    onclick={on_pick.reform(move |_| cell.clone())}>{ <&str>::from(verdict) }</button>
            </td>
        }
    };
    // A set of kernel files is its folder and a star.
    let short = |path: &str| path.trim_end_matches("/*").rfind('/').map_or(path, |slash| &path[slash + 1..]).to_owned();
    let group = |VerdictGroup { package, rows }: &VerdictGroup| {
        html! {
            <tbody>
                if let Some(package) = package {
                    <tr class="package"><th scope="rowgroup">{ &package.name }{ " " }{ package.version.clone() }</th></tr>
                }
                for row in rows {
                    <tr>
                        <th scope="row" title={row.member.as_deref().unwrap_or(file).to_owned()}>{ short(row.member.as_deref().unwrap_or(file)) }</th>
                        for (column, &verdict) in row.verdicts.iter().enumerate() { { cell(&row.member, column, verdict) } }
                    </tr>
                }
            </tbody>
        }
    };
    html! {
        <section class="verdicts">
            <table>
                <thead><tr>
                    <th>{ grid.vendor.title() }</th>
                    for (column, card) in grid.cards.iter().enumerate() {
                        <th scope="col" class={own(column)}>{ &card.name }<code>{ card.gpu.to_string() }</code></th>
                    }
                </tr></thead>
                { for grid.groups.iter().map(group) }
            </table>
            if grid.left_out > 0 {
                <button onclick={on_more}>{ format!("Show more of the other {}", grouped(grid.left_out as u64)) }</button>
            }
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct PaneProps {
    question: Reasons,
    file: String,
}

#[component]
fn ReasonsPane(PaneProps { question, file }: &PaneProps) -> Html {
    let answered = use_answer(question.clone());
    let Some(Some(explained)) = answered.as_ref().and_then(|answered| answered.answer.as_deref().ok()) else {
        return html! {};
    };
    let result = &explained.result;
    html! {
        <aside class="detail reasons" aria-label="Reasons for the verdict" aria-live="polite">
            <header><h2>{ result.member.as_deref().unwrap_or(file) }</h2></header>
            <p class="actions">{ badge(result.verdict) }{ format!("on {} ({})", result.gpu, result.target) }</p>
            <h3>{ "Why" }</h3>
            <ul>for reason in &result.reasons { <li>{ reason }</li> }</ul>
            if explained.missing_count > 0 {
                <h3>{ format!("Missing: {}", counted(explained.missing_count as u64, "kernel")) }</h3>
                <ul class="missing mono">
                    for (name, short) in result.missing_kernels.iter().zip(&explained.short_names) {
                        <li><a href={ViewState { search: name.stored().into(), ..ViewState::of(Tab::Kernels) }.href()}>{ short }</a></li>
                    }
                </ul>
                if explained.missing_count > explained.short_names.len() {
                    <p class="muted">{ format!("The first {} are shown. `fatlens check --json` has them all.", explained.short_names.len()) }</p>
                }
            }
        </aside>
    }
}
