//! The code of two kernels, aligned by instruction.

use fatlens_core::frontend::query::diff::{DiffLines, Pair};
use fatlens_core::frontend::{Numbering, SideBySideRow, SideLine};
use yew::prelude::*;

use super::{FIRST_ROWS, VirtualList};
use crate::engine::use_answer;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub pair: Pair,
    /// Stands at the end of its toolbar.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn SideBySide(props: &Props) -> Html {
    let needed = use_state_eq(|| FIRST_ROWS);
    let selected = use_state_eq(|| None);
    let setter = selected.setter();
    let (numbering, changes) = (use_state_eq(Numbering::default), use_state(|| 0u32));
    let (is_ignored, counter) = (*numbering == Numbering::Ignored, changes.clone());
    use_effect_with((props.pair.clone(), is_ignored), move |_| {
        setter.set(None);
        counter.set(*counter + 1);
    });
    let Some(answered) =
        use_answer(DiffLines { pair: props.pair.clone(), numbering: *numbering, lines: (*needed).clone() })
    else {
        return Html::default();
    };
    let excerpt = match &answered.answer {
        Ok(excerpt) => excerpt,
        Err(error) => {
            return html! { <p class="toolbar muted diff-hint" role="status">{ &error.message }{ props.children.clone() }</p> };
        }
    };
    let (offset, shown) = (answered.question.lines.start, excerpt.clone());
    let cells = move |row: usize| {
        row.checked_sub(offset).and_then(|row| shown.texts.rows.get(row)).map(paint).unwrap_or_default()
    };
    html! {
        <section class="diff-texts">
            <div class="toolbar">
                <strong class="mono">{ &excerpt.texts.name }</strong>
                <span class="muted">{ &excerpt.texts.sentence }</span>
                <span class="spacer" />
                <label>
                    <input id="ignore-registers" type="checkbox" checked={is_ignored}
                        onchange={move |_| numbering.set(if is_ignored { Numbering::Counts } else { Numbering::Ignored })} />
                    { "Ignore register numbers" }
                </label>
                { props.children.clone() }
            </div>
            <p id="mix-change" class="toolbar">{ &excerpt.texts.mix_sentence }</p>
            <VirtualList id="texts" label="Old and new code" rows={excerpt.total} row_height=19 {cells}
                content={changes.to_string()} selected={*selected}
                on_need={move |lines| needed.set(lines)} on_select={move |row| selected.set(Some(row))} />
        </section>
    }
}

fn paint(row: &SideBySideRow) -> Html {
    let sides = match row {
        SideBySideRow::Skipped(count) => return html! { <div role="gridcell" class="skipped">{ count }</div> },
        SideBySideRow::Same(lines) => [(Some(&lines.before), "same"), (Some(&lines.after), "same")],
        SideBySideRow::Different(lines) => [(lines.before.as_ref(), "removed"), (lines.after.as_ref(), "added")],
    };
    let side = |(line, class): (Option<&SideLine>, &'static str)| {
        html! {
            <div role="gridcell" class={line.map(|_| class)} title={line.map(|line| line.text.clone())}>
                <span>{ line.map(|line| line.number.to_string()) }</span>{ line.map(|line| line.text.clone()) }
            </div>
        }
    };
    sides.into_iter().map(side).collect()
}
