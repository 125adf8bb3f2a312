//! The peak of a function's register pressure, and the values that are live there or at the cursor.

use fatlens_core::frontend::query::viewer::{Function, PressureAt};
use fatlens_core::frontend::{FunctionId, Live, LiveValue, Pressure};
use yew::prelude::*;

use super::reader::Reader;
use crate::engine::use_answer;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub reader: Reader,
    pub function: FunctionId,
    /// The line with the cursor.
    pub line: Option<usize>,
}

pub fn in_words(Live { general, accumulator, uniform, .. }: Live) -> String {
    let accumulators = if accumulator > 0 { format!(", {accumulator} accumulator") } else { String::new() };
    format!("{general} general{accumulators} and {uniform} uniform registers are live")
}

#[component]
pub fn PressureSection(&Props { ref reader, function, line }: &Props) -> Html {
    let (function, is_open) = (Function { module: reader.module.clone(), function }, use_state_eq(|| false));
    let peak = use_answer(PressureAt { function: function.clone(), line: None });
    let here = use_answer(PressureAt { function, line: line.filter(|_| *is_open) });
    let Some(Some(peak)) = peak.as_ref().and_then(|peak| peak.answer.as_deref().ok()) else { return Html::default() };
    let shown = here.as_ref().and_then(|here| here.answer.as_deref().ok()?.as_ref()).unwrap_or(peak);
    let (peak_line, opener, was_open) = (peak.line, is_open.setter(), *is_open);
    let to_peak = reader.on(move |reader, _| {
        opener.set(true);
        reader.jump(peak_line);
    });
    let value = |LiveValue { registers, written_on, text, .. }: &LiveValue| {
        let line = written_on.last().copied();
        html! {
            <li>
                <button disabled={line.is_none()} title={text.clone()}
                    onclick={reader.on(move |reader, _| line.into_iter().for_each(|line| reader.jump(line)))}>
                    <strong>{ registers }</strong>{ " " }{ text.as_deref().unwrap_or("set on entry") }
                </button>
            </li>
        }
    };
    html! {
        <section id="pressure" aria-label="Register pressure">
            <h3>{ "Register pressure" }</h3>
            <p class="actions">
                <button id="peak" onclick={to_peak}>{ format!("Peak: {} on line {peak_line}", peak.live.per_thread()) }</button>
                <button aria-expanded={was_open.to_string()} onclick={move |_| is_open.set(!was_open)}>{ "Live values" }</button>
            </p>
            if !peak.is_complete {
                <p class="caution">{ Pressure::INCOMPLETE }</p>
            }
            if was_open {
                <p class="muted" role="status">{ format!("On line {}, {}.", shown.line, in_words(shown.live)) }</p>
                <ul class="jumps">{ for shown.values.iter().map(value) }</ul>
            }
        </section>
    }
}
