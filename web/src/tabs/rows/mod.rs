//! The Kernels and Objects tabs: filters over a table, beside the details of the selected row.

mod descriptor;
mod filters;
mod groups;
mod kernel_pane;
mod object_pane;
mod occupancy;

use std::rc::Rc;

use fatlens_core::frontend::query::detail::{Kernel, Object};
use fatlens_core::frontend::query::rows::{Position, Rows};
use fatlens_core::frontend::{
    Collection, Grouped, Id, KernelId, ObjectId, Options, Overview, Query, Selection, Sort, Survey, Table,
};
use yew::platform::spawn_local;
use yew::prelude::*;

use self::filters::Filters;
use self::kernel_pane::KernelPane;
use self::object_pane::ObjectPane;
use crate::engine::{Workers, use_answer, use_file};
use crate::navigator::{Navigator, use_navigator};
use crate::view_state::ViewState;
use crate::widgets::{DataTable, FIRST_ROWS, Message, SurveyBar, elided};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub collection: Collection,
    pub overview: Rc<Overview>,
}

#[component]
pub fn RowsTab(Props { collection, overview }: &Props) -> Html {
    let collection = *collection;
    let (file, navigator) = (use_file(), use_navigator());
    let view = navigator.view().clone();
    let mut query = query(collection, &view);
    let grouped = view.group.clone().map(|field| Grouped {
        query: Query { sort: std::mem::take(&mut query.sort), ..query.clone() },
        by: vec![field],
    });
    let needed = use_state_eq(|| FIRST_ROWS);
    let answered = use_answer(Rows { query: query.clone(), rows: (*needed).clone() });
    let table = answered.as_ref().and_then(|answered| answered.answer.clone().ok());
    let is_current = answered.as_ref().is_some_and(|answered| answered.question.query == query);
    let (selected, on_select) = use_selection(&query, table.clone().filter(|_| is_current));

    let on_sort = {
        let navigator = navigator.clone();
        move |sort: Option<Sort>| {
            let sort = sort.map(|sort| sort.to_string());
            navigator.go(ViewState { sort, selected: None, row: None, ..navigator.view().clone() });
        }
    };
    let on_activate = {
        let (table, navigator) = (table.clone(), navigator.clone());
        move |row| {
            if let Some(id) = table.as_ref().and_then(|table| id_at(table, row)) {
                spawn_local(open(file.workers.clone(), collection, id, navigator.clone()));
            }
        }
    };
    let on_need = Callback::from(move |rows| needed.set(rows));

    let body = answered.map(|answered| match &answered.answer {
        Err(error) => {
            html! { <Message title="These rows cannot be shown" failure=true><p>{ &error.message }</p></Message> }
        }
        Ok(table) if table.total == 0 => no_rows(&answered.question.query, &view, &table.nearest, answered.is_final),
        Ok(_) if let Some(grouped) = grouped => html! { <groups::GroupTable {grouped} {on_sort} /> },
        Ok(table) => html! {
            <DataTable label={view.tab.label()} {table} sort={query.sort.first().cloned()} {selected}
                content={ViewState { selected: None, ..view.clone() }.href()}
                is_gradual={!answered.is_final} {on_sort} {on_need} {on_select} {on_activate} />
        },
    });
    let survey = Options {
        selection: query.selection.clone(),
        ..Options::surveying(Survey { uses: true, ..Survey::default() })
    };
    let survey = query.needs_uses().then_some(survey);
    html! {
        <>
            <Filters {overview} {query} {table} />
            if let Some(options) = survey {
                <SurveyBar {options} label="Decoding" />
            }
            <div class="split">
                { body }
                if let Some(id) = view.selected {
                    if collection == Collection::Kernels { <KernelPane id={KernelId(id)} /> } else { <ObjectPane id={ObjectId(id)} /> }
                }
            </div>
        </>
    }
}

fn query(collection: Collection, view: &ViewState) -> Query {
    let selection = Selection {
        targets: view.target.iter().cloned().collect(),
        kinds: view.kind.into_iter().collect(),
        objects: view.object.iter().map(ObjectId::to_string).collect(),
        members: view.member.iter().cloned().collect(),
    };
    let sort = view.sort.iter().filter_map(|sort| sort.parse().ok()).collect();
    let linked_only = !view.relocatable && view.object.is_none();
    Query {
        collection,
        selection,
        search: view.search.clone(),
        linked_only,
        sort,
        shows_uses: view.uses,
        ..Query::default()
    }
}

/// The view state holds the selected row's id, and the list works in positions; this translates.
#[hook]
fn use_selection(query: &Query, table: Option<Rc<Table>>) -> (Option<usize>, Callback<usize>) {
    let navigator = use_navigator();
    let id = navigator.view().selected.clone();
    // With no selection, another query needs no other answer.
    let question = Position { query: id.as_ref().map(|_| query.clone()).unwrap_or_default(), id: id.clone() };
    let position = use_answer(question.clone()).filter(|answered| answered.question == question);
    let on_this_page = table.as_ref().zip(id).and_then(|(table, id)| {
        let key = id.to_string();
        Some(table.offset + table.rows.iter().position(|row| row.key == key)?)
    });

    // A key can choose a row that has not arrived, whose id is known only once it has.
    let chosen = use_state_eq(|| None);
    let setter = chosen.setter();
    use_effect_with(chosen.zip(table).and_then(|(row, table)| id_at(&table, row)), move |id| {
        if id.is_some() {
            navigator.amend(ViewState { selected: id.clone(), ..navigator.view().clone() });
            setter.set(None);
        }
    });
    let selected = chosen.or(on_this_page).or_else(|| **position?.answer.as_ref().ok()?);
    (selected, Callback::from(move |row| chosen.set(Some(row))))
}

fn id_at(table: &Table, row: usize) -> Option<Id> {
    table.rows.get(row.checked_sub(table.offset)?)?.key.parse().ok()
}

/// Follows the first link of the row's detail pane.
async fn open(workers: Rc<Workers>, collection: Collection, id: Id, navigator: Navigator) {
    let link = if collection == Collection::Kernels {
        workers
            .ask(Kernel(KernelId(id)))
            .await
            .and_then(|reply| kernel_pane::code_link(&reply.answer.ok()??, navigator.view()))
    } else {
        workers
            .ask(Object(ObjectId(id)))
            .await
            .and_then(|reply| object_pane::code_link(&reply.answer.ok()??, navigator.view()))
    };
    if let Some(link) = link {
        navigator.go(link);
    }
}

fn no_rows(query: &Query, view: &ViewState, nearest: &[String], is_final: bool) -> Html {
    let collection = query.collection;
    if !is_final {
        html! { <Message title={format!("No {collection} yet…")} /> }
    } else if query.search.trim().is_empty() && query.selection == Selection::default() {
        html! {
            <Message title={format!("No {collection} were found in this file")}>
                <p><a href={ViewState::default().href()}>{ "The overview says what it holds" }</a></p>
            </Message>
        }
    } else {
        html! {
            <Message title={format!("No {collection} match the filters")}>
                <p><a href={ViewState { sort: view.sort.clone(), ..ViewState::of(view.tab) }.href()}>{ "Clear the filters" }</a></p>
                if !nearest.is_empty() { <p>{ "The nearest names are:" }</p> }
                for (name, shown) in nearest.iter().zip(elided(nearest.iter().map(String::as_str))) {
                    <p class="nearest" title={name.clone()}><a href={ViewState { search: name.clone(), ..view.clone() }.href()}>{ shown }</a></p>
                }
            </Message>
        }
    }
}
