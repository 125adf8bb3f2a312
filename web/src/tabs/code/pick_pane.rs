//! What is lit: a register with the way back to its origins, or a source line with its inlining.

use fatlens_core::frontend::query::viewer::{Function, InstructionsFrom, RegisterAt};
use fatlens_core::frontend::words::counted;
use fatlens_core::frontend::{FunctionId, Highlight, RegisterRef, SourceLine, SourcePosition, TraceStep};
use yew::prelude::*;

use super::reader::{Pick, Reader};
use super::toolbar::steppers;
use crate::browser;
use crate::engine::use_answer;

pub fn pane(reader: &Reader, pick: &Pick) -> Html {
    let reader = reader.clone();
    match pick.clone() {
        Pick::Register { register, line } => html! { <RegisterPane {reader} {register} {line} /> },
        Pick::Source { function, position, lit } => html! { <SourcePane {reader} {function} {position} {lit} /> },
        Pick::Beside { .. } => Html::default(),
    }
}

#[derive(Properties, PartialEq)]
struct RegisterProps {
    reader: Reader,
    register: RegisterRef,
    line: usize,
}

#[component]
fn RegisterPane(&RegisterProps { ref reader, register, line }: &RegisterProps) -> Html {
    let answered = use_answer(RegisterAt { module: reader.module.clone(), register, line });
    let Some(detail) = answered.and_then(|answered| answered.answer.clone().ok()) else { return Html::default() };
    let (uses, trace) = (&detail.uses, &detail.trace);
    let step = |step: &TraceStep| line_button(reader, step.line, step.distance, step.text.clone());
    html! {
        <section id="pick" aria-label="The lit register">
            { heading(reader, uses.name.clone()) }
            <p role="status">
                <span data-mark="write">{ format!("Written on {}", counted(uses.writes.len() as u64, "line")) }</span>
                { " " }
                <span data-mark="read">{ format!("Read on {}", counted(uses.reads.len() as u64, "line")) }</span>
            </p>
            if !trace.origins.is_empty() {
                <h3>{ format!("Its value on line {line} comes from") }</h3>
                <ul class="jumps origins">
                    { for trace.origins.iter().map(|origin| line_button(reader, origin.line(), 0, origin.describe())) }
                </ul>
            }
            if !trace.steps.is_empty() {
                <h3>{ "Computed by, nearest first" }</h3>
                <ul class="jumps trace">{ for trace.steps.iter().map(step) }</ul>
            }
            if trace.is_cut {
                <p class="caution">{ format!("The trace stops after {}.", counted(trace.steps.len() as u64, "step")) }</p>
            }
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct SourceProps {
    reader: Reader,
    function: FunctionId,
    position: SourcePosition,
    lit: SourceLine,
}

#[component]
fn SourcePane(&SourceProps { ref reader, function, ref position, lit }: &SourceProps) -> Html {
    let answered = use_answer(InstructionsFrom {
        function: Function { module: reader.module.clone(), function },
        source: Highlight::Source(lit),
    });
    let count = answered.and_then(|answered| answered.answer.clone().ok());
    let chain = || position.chain();
    let shown = chain().find(|link| link.source_line() == lit).unwrap_or(position);
    let link = |(depth, link): (usize, &SourcePosition)| {
        let pick = Pick::Source { function, position: position.clone(), lit: link.source_line() };
        html! {
            <li>
                <button aria-pressed={(link.source_line() == lit).to_string()} title={link.file.clone()}
                    onclick={reader.on(move |reader, _| reader.pick(Some(pick.clone())))}>
                    { (depth > 0).then_some("inlined at ") }{ link.label() }
                </button>
            </li>
        }
    };
    html! {
        <section id="pick" aria-label="The lit source line">
            { heading(reader, shown.label()) }
            <p class="name muted">{ shown.file.clone() }</p>
            <p role="status">{ count.map(|count| counted(*count as u64, "instruction") + " in this function") }</p>
            if !position.inlined_at.is_empty() {
                <h3>{ "Inlining" }</h3>
                <ul class="jumps">{ for chain().enumerate().map(link) }</ul>
            }
        </section>
    }
}

fn heading(reader: &Reader, title: String) -> Html {
    let close = reader.on(|reader, _| {
        reader.pick(None);
        browser::focus("#lines");
    });
    html! {
        <header>
            <h2>{ title }</h2>
            { steppers(reader, "lit line", Reader::step_through_lit) }
            <button id="close-detail" class="quiet step" aria-label="Light nothing" onclick={close}>{ "✕" }</button>
        </header>
    }
}

pub fn line_button(reader: &Reader, line: usize, distance: usize, text: String) -> Html {
    html! {
        <li style={format!("--distance:{distance}")}>
            <button title={text.clone()} onclick={reader.on(move |reader, _| reader.jump(line))}>
                <span class="muted">{ line }{ " " }</span>{ text }
            </button>
        </li>
    }
}
