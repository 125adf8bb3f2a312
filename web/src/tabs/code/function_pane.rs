//! The function with the cursor: its instruction mix, which is the legend of the colours too, and its operations.

use fatlens_core::frontend::query::export::Export;
use fatlens_core::frontend::query::viewer::{Function, Text};
use fatlens_core::frontend::words::{counted, grouped, percent};
use fatlens_core::frontend::{BlockId, FunctionId, Language, Loop, MixRow, Operations};
use yew::prelude::*;

use super::operations::{OperationChoice, OperationsTable};
use super::pick_pane::line_button;
use super::pressure::PressureSection;
use super::reader::Reader;
use super::{copies, extension};
use crate::engine::use_answer;
use crate::navigator::use_navigator;
use crate::widgets::ExportButton;

/// More start folded.
const FEW_LOOPS: usize = 8;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub reader: Reader,
    pub language: Language,
    pub function: FunctionId,
    /// The block with the cursor.
    pub block: Option<BlockId>,
    pub line: Option<usize>,
    pub choice: OperationChoice,
}

#[component]
pub fn FunctionPane(&Props { ref reader, language, function, block, line, choice }: &Props) -> Html {
    let (module, navigator) = (&reader.module, use_navigator());
    let answer = use_answer(Function { module: module.clone(), function }).and_then(|one| one.answer.clone().ok());
    let Some(Some(detail)) = answer.as_deref() else { return Html::default() };
    let (entry, total) = (&detail.entry, detail.mix.iter().map(|row| row.count).sum::<usize>());
    let (function, first_line) = (entry.function, entry.lines.start);
    html! {
        <section id="function" aria-label="The current function">
            <header><h2 title={entry.demangled.clone()}>{ &entry.short_name }</h2></header>
            { copies::switch(reader, &detail.copies, navigator.view()) }
            <p class="actions">
                <button onclick={reader.on(move |reader, _| reader.jump(first_line))}>{ format!("Line {first_line}") }</button>
                <button onclick={reader.on(move |reader, _| reader.copy(Some(function)))}>{ "Copy function" }</button>
                <ExportButton label="Download function"
                    export={Export::Text(Text { module: module.clone(), function: Some(function) })}
                    suffix={format!("{module}.line-{first_line}.{}", extension(language))} />
            </p>
            <PressureSection reader={reader.clone()} {function} {line} />
            if !detail.loops.is_empty() {
                <details id="loops" open={detail.loops.len() <= FEW_LOOPS}>
                    <summary>{ counted(detail.loops.len() as u64, "loop") }</summary>
                    <ul class="jumps">{ for detail.loops.iter().map(|one| loop_row(reader, one)) }</ul>
                </details>
            }
            <h3>{ format!("{} by colour", counted(total as u64, "instruction")) }</h3>
            <div class="mix">{ for detail.mix.iter().map(|row| mix_row(row, total)) }</div>
            <p class="caveat muted">{ Operations::CAVEAT }</p>
            <OperationsTable key={function.0} reader={reader.clone()} {function} {block} {choice} />
        </section>
    }
}

fn loop_row(reader: &Reader, one: &Loop) -> Html {
    let text = format!("{} at depth {}", one.label.as_deref().unwrap_or("Loop"), one.depth);
    line_button(reader, one.line, one.depth.saturating_sub(1) as usize, text)
}

fn mix_row(row: &MixRow, total: usize) -> Html {
    let opcodes: Vec<String> = row.opcodes.iter().map(|one| format!("{}\u{a0}×{}", one.opcode, one.count)).collect();
    html! {
        <details data-work={<&str>::from(row.work)}>
            <summary title={percent(row.count as u64, total as u64)}>
                <span>{ row.work.label() }</span>
                <span class="mix-bar" style={format!("width:calc(100%*{}/{total})", row.count)} />
                <span class="number">{ grouped(row.count as u64) }</span>
            </summary>
            <p class="mono">{ opcodes.join(", ") }</p>
        </details>
    }
}
