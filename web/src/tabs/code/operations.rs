//! A function's memory moves, atomics, synchronisations and exchanges, filtered by kind, space and block.

use fatlens_core::frontend::query::export::Export;
use fatlens_core::frontend::query::viewer::{Function, OperationsOf};
use fatlens_core::frontend::words::grouped;
use fatlens_core::frontend::{BlockId, FunctionId, KindTotal, Operation, OperationFilter, OperationKind, StateSpace};
use serde::{Deserialize, Serialize};
use strum::VariantNames;
use yew::prelude::*;

use super::reader::Reader;
use crate::engine::use_answer;
use crate::widgets::{ExportButton, Menu};

/// More at once would hold up the page.
const ROWS_AT_ONCE: usize = 50;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub reader: Reader,
    pub function: FunctionId,
    /// The block with the cursor.
    pub block: Option<BlockId>,
    pub choice: OperationChoice,
}

#[derive(Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct OperationChoice {
    kind: Option<OperationKind>,
    space: Option<StateSpace>,
    is_one_block: bool,
}

#[component]
pub fn OperationsTable(&Props { ref reader, function, block, choice }: &Props) -> Html {
    let (OperationChoice { kind, space, is_one_block: checked }, limit) = (choice, use_state_eq(|| ROWS_AT_ONCE));
    let choose = reader.on(|reader, next| reader.change(|reading| reading.operations = next));
    let filter = OperationFilter {
        kinds: kind.iter().copied().collect(),
        spaces: space.iter().copied().collect(),
        blocks: block.filter(|_| checked).into_iter().collect(),
        offset: 0,
        limit: None,
    };
    let all = OperationsOf { function: Function { module: reader.module.clone(), function }, filter: filter.clone() };
    let answered =
        use_answer(OperationsOf { filter: OperationFilter { limit: Some(*limit), ..filter }, ..all.clone() });
    let Some(operations) = answered.and_then(|answered| answered.answer.clone().ok()) else { return Html::default() };
    let (found, kept) = (grouped(operations.found as u64), grouped(operations.rows.len() as u64));
    let is_cut = operations.rows.len() < operations.found;
    html! {
        <>
            <h3>{ "Operations" }</h3>
            <p class="actions operation-filters">
                { menu("Kind of operation", "All kinds", kind, choose.reform(move |kind| OperationChoice { kind, ..choice })) }
                { menu("State space", "All spaces", space, choose.reform(move |space| OperationChoice { space, ..choice })) }
                <label title="The block of the selected line">
                    <input id="one-block" type="checkbox" {checked} disabled={block.is_none()}
                        onchange={choose.reform(move |_| OperationChoice { is_one_block: !checked, ..choice })} />
                    { block.map_or_else(|| "One block".into(), |block| format!("Only block {block}")) }
                </label>
                <span id="operation-count" class="muted" role="status">
                    { if is_cut { format!("{found} found, {kept} kept") } else { format!("{found} found") } }
                </span>
                <ExportButton label="Export CSV" suffix={format!("{}.{function}.operations.csv", reader.module)} export={Export::Operations(all)} />
            </p>
            <p id="operation-totals" class="muted">{ KindTotal::in_words(&operations.totals) }</p>
            <table id="operations" aria-label="Operations">
                <thead>
                    <tr>
                        <th>{ "Line" }</th>
                        <th>{ "Operation" }</th>
                        <th class="number" title="For each thread">{ "Bytes" }</th>
                        <th class="number">{ "Block" }</th>
                        <th class="number" title="How many loops it is in">{ "Loop" }</th>
                    </tr>
                </thead>
                <tbody>{ for operations.rows.iter().map(|operation| row(reader, operation)) }</tbody>
            </table>
            if is_cut {
                <button onclick={move |_| limit.set(*limit + ROWS_AT_ONCE)}>{ "Show more" }</button>
            }
        </>
    }
}

fn menu<T>(label: &'static str, any: &'static str, state: Option<T>, set: Callback<Option<T>>) -> Html
where
    T: VariantNames + std::str::FromStr + ToString + 'static,
{
    let (options, chosen): (Vec<String>, _) =
        (T::VARIANTS.iter().map(ToString::to_string).collect(), state.as_ref().map(T::to_string));
    let on_choose = set.reform(|name: Option<String>| name.and_then(|name| name.parse().ok()));
    html! { <Menu {label} {any} {options} {chosen} {on_choose} /> }
}

fn row(reader: &Reader, operation: &Operation) -> Html {
    let line = operation.line;
    let spaces: Vec<&str> = [operation.from, operation.to].into_iter().flatten().map(<&str>::from).collect();
    html! {
        <tr onclick={reader.on(move |reader, _| reader.jump(line))}>
            <td><button aria-label={format!("Go to line {line}")}>{ line }</button></td>
            <td>
                <strong>{ <&str>::from(operation.kind) }</strong>{ " " }{ spaces.join(" → ") }
                <span class="fine">{ &operation.opcode }</span>
                if let Some(source) = &operation.source {
                    <span class="fine">{ source.label() }</span>
                }
            </td>
            <td class="number">{ operation.bytes }</td>
            <td class="number" title={operation.label.clone()}>{ operation.block.0 }</td>
            <td class="number">{ (operation.loop_depth > 0).then_some(operation.loop_depth) }</td>
        </tr>
    }
}
