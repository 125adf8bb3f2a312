//! The rows of one level.

use fatlens_core::frontend::query::size::SizeLevel;
use fatlens_core::frontend::words::{grouped, percent};
use fatlens_core::frontend::{Cell, SizeMeasure, SizeRow, SizeView, Sizes};
use yew::prelude::*;

use crate::widgets::elided;

pub fn table(level: &SizeView, asked: &SizeLevel, below: &dyn Fn(&str) -> String) -> Html {
    let has_instances = level.rows.iter().any(|row| row.instances.is_some());
    let number = |text: String| html! { <td class="number">{ text }</td> };
    let numbers = |sizes: Sizes, instances: Option<u64>| {
        let bytes = level.measures.iter().map(|&measure| Cell::number(sizes.get(measure)).display().into_owned());
        let share = sizes.get(level.measure).zip(level.total.get(level.measure)).map(|(part, all)| percent(part, all));
        let instances = has_instances.then(|| instances.map(grouped).unwrap_or_default());
        bytes.chain(instances).chain([Cell::text(share).display().into_owned()]).map(number).collect::<Html>()
    };
    let row = |((row, has_parts), name): ((&SizeRow, &bool), Html)| {
        html! {
            <tr>
                <th scope="row" class={classes!(row.is_bracketed().then_some("muted"))} title={row.name.clone()}>
                    if *has_parts { <a href={below(&row.name)}>{ name }</a> } else { { name } }
                </th>
                { numbers(row.sizes(), row.instances) }
            </tr>
        }
    };
    let names = elided(level.rows.iter().map(|row| &*row.name));
    let title = |measure: &SizeMeasure| html! { <th class="number">{ format!("{measure} bytes") }</th> };
    html! {
        <>
            <table id="sizes" class="sizes" aria-label="Sizes">
                <thead>
                    <tr>
                        <th>{ if asked.zoom.is_empty() { asked.by.into() } else { "part" } }</th>
                        { for level.measures.iter().map(title) }
                        if has_instances { <th class="number">{ "instances" }</th> }
                        <th class="number">{ "share" }</th>
                    </tr>
                </thead>
                <tbody>{ for level.rows.iter().zip(&level.has_parts).zip(names).map(row) }</tbody>
                <tfoot><tr><th scope="row">{ "Total" }</th>{ numbers(level.total, None) }</tr></tfoot>
            </table>
            <p class="muted">
                if level.rows.len() < level.row_count {
                    { format!("The largest {} of {} rows. ", level.rows.len(), grouped(level.row_count as u64)) }
                }
                { &level.explanation }
            </p>
        </>
    }
}
