//! A table with a row for each group of rows. Opening one shows its rows.

use fatlens_core::frontend::query::rows::Groups;
use fatlens_core::frontend::{Cell, Grouped, Sort, Window};
use yew::prelude::*;

use crate::engine::use_answer;
use crate::navigator::use_navigator;
use crate::view_state::ViewState;
use crate::widgets::{DataTable, FIRST_ROWS, Message};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub grouped: Grouped,
    pub on_sort: Callback<Option<Sort>>,
}

#[component]
pub fn GroupTable(Props { grouped, on_sort }: &Props) -> Html {
    let (navigator, needed) = (use_navigator(), use_state_eq(|| FIRST_ROWS));
    let window = Window { offset: needed.start, limit: Some(needed.len()) };
    let Some(answered) = use_answer(Groups { grouped: grouped.clone(), window }) else { return Html::default() };
    let table = match &answered.answer {
        Ok(table) => table.clone(),
        Err(error) => {
            return html! { <Message title="These groups cannot be shown" failure=true><p>{ &error.message }</p></Message> };
        }
    };
    let view = navigator.view().clone();
    let on_select = navigator.amending(|view, row| view.row = Some(row));
    let on_activate = {
        let (table, view) = (table.clone(), view.clone());
        move |row: usize| {
            let row = row.checked_sub(table.offset).and_then(|row| table.rows.get(row));
            if let Some(row) = row.filter(|row| row.cells[0] != Cell::Unknown) {
                let search = format!("{} {}={}", view.search, table.headings[0].field, row.key.replace(' ', "\u{a0}"));
                navigator.go(ViewState {
                    search: search.trim().into(),
                    group: None,
                    sort: None,
                    row: None,
                    ..view.clone()
                });
            }
        }
    };
    html! {
        <DataTable label="Groups" {table} sort={grouped.query.sort.first().cloned()} selected={view.row}
            content={ViewState { row: None, ..view.clone() }.href()} is_gradual={!answered.is_final}
            {on_sort} on_need={move |rows| needed.set(rows)} {on_select} {on_activate} />
    }
}
