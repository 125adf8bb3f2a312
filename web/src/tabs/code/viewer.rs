//! One module: its outline, its text in a virtual list, and the panes that explain it.

use fatlens_core::frontend::query::viewer::Module;
use fatlens_core::frontend::query::viewer::{Function, Lines, Pointed};
use fatlens_core::frontend::{FunctionId, Language, Row, SyntaxKind, View};
use yew::prelude::*;

use super::beside::Beside;
use super::disassembly::DisassemblyBanner;
use super::function_pane::FunctionPane;
use super::graph::GraphPane;
use super::line::Line;
use super::outline::OutlineList;
use super::reader::{Pick, use_reader};
use super::{extension, keys, pick_pane, toolbar};
use crate::browser;
use crate::engine::use_answer;
use crate::navigator::use_navigator;
use crate::widgets::{Message, SideBySide, VirtualList};

pub const LINE_HEIGHT: u32 = 19;
/// A screen or so, which is asked for before the list has been laid out.
const FIRST_ROWS: usize = 64;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub module: Module,
    /// The byte whose line to open at.
    pub offset: Option<u64>,
}

#[component]
pub fn Viewer(Props { module, offset }: &Props) -> Html {
    let (reader, navigator) = (use_reader(&module.object, *offset), use_navigator());
    let (needed, has_text) = (use_state_eq(|| 0..0), use_state_eq(|| false));
    let reading = reader.reading();
    let lines = |view: View, rows| Lines { module: module.object.clone(), view, rows };
    // The text comes first. Its gauges and source lines, the rows around it and the panes beside it would keep both threads from it.
    let (had_text, first) = (*has_text, reading.scroll.first_row);
    let wanted = if had_text { (*needed).clone() } else { first..first + FIRST_ROWS * usize::from(reading.is_open) };
    let hovered = reading.hovered.filter(|_| reading.shows_sources);
    let highlight = if let Some(Pointed::Lit(lit)) = hovered { Some(lit) } else { reading.view.highlight };
    let view = View {
        highlight,
        has_gauges: had_text && reading.shows_gauges,
        skips_sources: !had_text,
        ..reading.view.clone()
    };
    let answered = use_answer(lines(view, wanted));
    // Asked for apart, since it may be scrolled out of the excerpt.
    let at_cursor = use_answer(lines(
        View { skips_sources: !had_text, ..reading.view.clone() },
        reading.cursor..reading.cursor + usize::from(reading.is_open),
    ));
    let current = at_cursor.and_then(|answered| answered.answer.as_ref().ok()?.rows.first().cloned());
    // Between two functions, the panes keep the one that the cursor left.
    let latest_function = use_mut_ref(FunctionId::default);
    let function = current.as_ref().and_then(|row| row.function).unwrap_or(*latest_function.borrow());
    latest_function.replace(function);

    let excerpt = answered.as_ref().and_then(|answered| answered.answer.clone().ok()).filter(|_| reading.is_open);
    let has_sources = excerpt.as_ref().is_some_and(|excerpt| excerpt.has_source_lines);
    let painted = has_text.setter();
    use_effect_with(answered.as_ref().is_some_and(|answered| !answered.question.rows.is_empty()), move |&has_rows| {
        if has_rows {
            browser::after_paint(move || painted.set(true));
        }
    });
    let is_machine_code = !matches!(module.language, Language::Text(_));
    let line_count = excerpt.as_ref().map(|excerpt| excerpt.line_count);
    let notes = excerpt.as_ref().map(|excerpt| excerpt.notes.clone()).unwrap_or_default();
    let text = match (excerpt, answered) {
        (Some(excerpt), Some(answered)) => {
            // Until the rows of a fold just opened arrive, the list must already be long enough to scroll to them.
            let is_stale = answered.question.view.folded != reading.view.folded;
            let rows = excerpt.row_count.max(if is_stale { reading.row_count } else { 0 });
            let (first, owner) = (answered.question.rows.start, reader.clone());
            let cells = move |index: usize| {
                let row = index.checked_sub(first).and_then(|index| excerpt.rows.get(index));
                html! {
                    if let Some(row) = row {
                        <Line reader={owner.clone()} {index} row={row.clone()} has_sources={excerpt.has_source_lines} {is_machine_code} />
                    }
                }
            };
            html! {
                <VirtualList id="lines" label={module.language.title()} {rows} row_height={LINE_HEIGHT} {cells}
                    selected={Some(reading.cursor)} start_at={reading.scroll.first_row}
                    content={reading.scroll.serial.to_string()} on_need={move |rows| needed.set(rows)}
                    on_select={reader.on(|reader, row| reader.select(row))} />
            }
        }
        (_, answered) => match answered.and_then(|answered| answered.answer.clone().err()) {
            Some(error) => {
                html! { <Message title="This module cannot be shown" failure=true><p>{ error.message }</p></Message> }
            }
            None => html! { <Message title="Reading the module…" /> },
        },
    };
    let digits = line_count.unwrap_or(1).max(1).ilog10() + 1;
    let (block, line) = (current.as_ref().and_then(|row| row.block), current.as_ref().map(|row| row.line));
    let chosen = if let Some(Pick::Beside { lit, .. }) = reading.pick {
        Pointed::Lit(lit)
    } else {
        Pointed::Line(line.unwrap_or(0))
    };
    let (shows_sources, shows_graph) = (reading.shows_sources && has_sources, reading.shows_graph && line.is_some());
    let class = classes!(
        "viewer",
        extension(module.language),
        reading.shows_bytes.then_some("shows-bytes"),
        reading.shows_gauges.then_some("shows-gauges"),
        shows_sources.then_some("shows-sources"),
    );
    let (pick, compared) = (reading.pick.clone(), reading.compared.clone());
    let (filter, choice) = (reading.outline_filter.clone(), reading.operations);
    drop(reading);
    // What is lit is explained at the top of its pane.
    use_effect_with(pick.clone(), |pick| {
        browser::find::<web_sys::Element>(".inspector")
            .filter(|_| pick.is_some())
            .iter()
            .for_each(|pane| pane.set_scroll_top(0));
    });
    html! {
        <>
            if had_text {
                <OutlineList reader={reader.clone()} current={current.as_ref().and_then(|row| row.function)} {filter} />
            } else {
                <nav class="outline" />
            }
            <div {class} style={format!("--digits:{digits}")}>
                if let Some(kernel) = navigator.view().kernel.clone().filter(|_| line.is_some()) {
                    <DisassemblyBanner {kernel} shown={Function { module: module.object.clone(), function }} />
                }
                { toolbar::about(&reader, module, line_count) }
                { toolbar::navigation(&reader, module.language, has_sources) }
                for note in notes { <p class="banner">{ note }</p> }
                <div class="texts">
                    if shows_sources {
                        <Beside reader={reader.clone()} {function} {chosen} {hovered} />
                    }
                    <div class="lines" onkeydown={keys::handler(&reader, current.clone())}
                        onmouseleave={reader.on(|reader, _| reader.hover(None))}>{ text }</div>
                    if shows_graph {
                        <GraphPane reader={reader.clone()} {function} {block} />
                    }
                </div>
                if let Some(pair) = compared {
                    <SideBySide {pair}>
                        <button class="quiet" aria-label="Close the comparison" onclick={reader.on(|reader, _| reader.compare(None))}>{ "✕" }</button>
                    </SideBySide>
                }
                <p class="cursor-status" role="status">{ current.as_ref().map(describe) }</p>
            </div>
            <aside class="detail inspector" aria-label="About the code">
                { pick.as_ref().map(|pick| pick_pane::pane(&reader, pick)) }
                if had_text {
                    <FunctionPane reader={reader.clone()} language={module.language} {function} {block} {line} {choice} />
                }
                { keys::help() }
            </aside>
        </>
    }
}

/// Says in words what the gutter draws and the opcode's tooltip tells.
fn describe(row: &Row) -> String {
    let opcode = row.segments.iter().find(|segment| matches!(segment.kind, SyntaxKind::Opcode(_)));
    let facts = [
        Some(format!("Line {}", row.line)),
        row.block.map(|block| format!("block {block}")),
        (row.loop_depth > 0).then(|| format!("loop depth {}", row.loop_depth)),
        row.source.as_ref().map(|source| source.label()),
        opcode.and_then(|opcode| opcode.help.clone()),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
