//! Paints a page of the core's `Table` in a virtual list, under sortable headers.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use fatlens_core::frontend::words::counted;
use fatlens_core::frontend::{Cell, Heading, Measure, Sort, Table, TableRow};
use yew::prelude::*;

use super::VirtualList;
use super::column_widths::{ColumnWidths, use_column_widths, use_fitted_names};

const ROW_HEIGHT: u32 = 24;
/// Widths are in characters, padding included.
const PADDING: usize = 2;
const WIDEST_WORD: usize = 30;
const NARROWEST_NAME: usize = 30;
const WIDEST_SIZE: usize = "999.9 kB".len();
const GAP_MARK_WIDTH: usize = 3;
/// A shorter bar would look like a speck.
const SMALLEST_SHARE_PERCENT: u8 = 5;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: AttrValue,
    pub table: Rc<Table>,
    /// Names the filters and order of `table`. When it changes, the table scrolls to its top.
    pub content: AttrValue,
    pub sort: Option<Sort>,
    pub selected: Option<usize>,
    pub is_gradual: bool,
    pub on_sort: Callback<Option<Sort>>,
    pub on_need: Callback<Range<usize>>,
    pub on_select: Callback<usize>,
    pub on_activate: Callback<usize>,
}

#[component]
pub fn DataTable(props: &Props) -> Html {
    let table = props.table.clone();
    // Columns only grow, so that scrolling does not make them twitch.
    let widths = use_mut_ref(BTreeMap::<String, usize>::new);
    let dragged = use_column_widths();
    let style = dragged.style(&table.headings, &|column, heading| {
        let mut widths = widths.borrow_mut();
        let width = widths.entry(heading.field.to_string()).or_default();
        *width = needed_width(&table, column).max(*width);
        *width
    });
    let margin = if table.rows.iter().any(|row| row.has_gap) { GAP_MARK_WIDTH } else { 0 };
    let text = |row: usize, column: usize| table.rows[row].cells[column].display().into_owned();
    let names = use_fitted_names(dragged.names(&table.headings, table.rows.len(), margin, &text));

    let head: Html =
        table.headings.iter().map(|heading| header(heading, props.sort.as_ref(), &props.on_sort, &dragged)).collect();
    let headings = Rc::new(table.headings.clone());
    let cells = move |index: usize| {
        let Some(index) = index.checked_sub(table.offset).filter(|&index| index < table.rows.len()) else {
            return Html::default();
        };
        let names = Vec::from_iter(names.iter().map(|column| column.get(index).cloned()));
        html! { <Cells row={table.rows[index].clone()} headings={headings.clone()} {names} /> }
    };
    html! {
        <div class="table" {style}>
            <VirtualList id="rows" label={&props.label} rows={props.table.total} row_height={ROW_HEIGHT}
                head={Some(head)} {cells} content={&props.content} selected={props.selected} is_gradual={props.is_gradual}
                on_need={&props.on_need} on_select={&props.on_select} on_activate={&props.on_activate} />
        </div>
    }
}

fn needed_width(table: &Table, column: usize) -> usize {
    let heading = &table.headings[column];
    if heading.measure == Measure::Name {
        return NARROWEST_NAME;
    }
    // Numbers get room for the largest, so that sorting moves no column.
    let largest = Cell::number(heading.largest).display().len();
    let cells = table.rows.iter().map(|row| match &row.cells[column] {
        Cell::Size(_) => WIDEST_SIZE,
        Cell::Number(_) if heading.largest.is_some() => largest,
        cell => cell.display().chars().count(),
    });
    // Letters are wider than the digit that is the unit, and a kind has a swatch.
    let allowance = if heading.field == "kind" { 3 } else { usize::from(heading.measure == Measure::Word) };
    (cells.max().unwrap_or(0) + allowance).max(heading.title.chars().count()).min(WIDEST_WORD) + PADDING
}

/// Clicks go round three orders: the more telling direction, the other, and the file's.
pub(super) fn header(
    heading: &Heading,
    sort: Option<&Sort>,
    on_sort: &Callback<Option<Sort>>,
    widths: &ColumnWidths,
) -> Html {
    let is_number = heading.measure == Measure::Number;
    let descending = sort.filter(|sort| sort.field == heading.field).map(|sort| sort.descending);
    let next = match descending {
        None => Some(is_number),
        Some(descending) if descending == is_number => Some(!descending),
        Some(_) => None,
    };
    let next = next.map(|descending| Sort { field: heading.field.to_string(), descending });
    html! {
        <div key={&*heading.field} role="columnheader" class={classes!(is_number.then_some("number"))}
            data-field={heading.field.to_string()}
            aria-sort={descending.map(|descending| if descending { "descending" } else { "ascending" })}>
            <button title={heading.help.to_string()} onclick={on_sort.reform(move |_| next.clone())}>
                <span>{ &*heading.title }</span>
                <span aria-hidden="true">{ descending.map(|descending| if descending { "↓" } else { "↑" }) }</span>
            </button>
            { widths.controls(heading) }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct CellsProps {
    row: TableRow,
    headings: Rc<Vec<Heading>>,
    /// For each column of names, its own.
    names: Vec<Option<String>>,
}

/// A component, so that a row is not drawn again each time that more of the file has been read.
#[component]
fn Cells(CellsProps { row, headings, names }: &CellsProps) -> Html {
    let paint = |(index, (cell, heading)): (usize, (&Cell, &Heading))| {
        let text = cell.display().into_owned();
        let title = match cell {
            Cell::Unknown => Some("Not stated by the file".to_owned()),
            Cell::Size(bytes) => Some(counted(*bytes, "byte")),
            Cell::Text(_) => Some(text.clone()),
            Cell::Number(_) => None,
        };
        let kind = (heading.field == "kind").then(|| text.clone());
        let share = cell.as_number().zip(heading.largest).map(|(number, largest)| number as f64 / largest as f64);
        let percent = share.map(|share| (share * 100.0) as u8).filter(|&percent| percent >= SMALLEST_SHARE_PERCENT);
        let style = percent.map(|percent| format!("background-size:{percent}% 2px"));
        let class = classes!(
            style.is_some().then_some("with-share"),
            (heading.measure == Measure::Number).then_some("number"),
            (heading.measure == Measure::Name).then_some("mono"),
            matches!(cell, Cell::Unknown | Cell::Number(0)).then_some("muted"),
            kind.is_some().then_some("kind"),
        );
        html! {
            <div role="gridcell" {class} {title} {style} data-field={heading.field.to_string()} data-kind={kind}>
                if index == 0 && row.has_gap {
                    <span class="caution" role="img" aria-label="Not read completely" title="Not read completely">{ "⚠ " }</span>
                }
                { names[index].clone().unwrap_or(text) }
            </div>
        }
    };
    row.cells.iter().zip(headings.iter()).enumerate().map(paint).collect()
}
