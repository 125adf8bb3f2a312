//! A virtual table of cells that are text already.

use std::ops::Range;
use std::rc::Rc;

use fatlens_core::frontend::{DiffCell, Heading, Measure, Sort};
use yew::prelude::*;

use super::VirtualList;
use super::column_widths::{ColumnWidths, use_column_widths, use_fitted_names};
use super::data_table::header;

const WIDEST: usize = 30;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub id: &'static str,
    pub label: &'static str,
    pub columns: Rc<[Heading]>,
    pub total: usize,
    /// Those from `offset` on.
    pub rows: Rc<[Vec<DiffCell>]>,
    pub offset: usize,
    /// Names what is listed. When it changes, the table scrolls to its top.
    pub content: AttrValue,
    pub selected: Option<usize>,
    #[prop_or_default]
    pub sort: Option<Sort>,
    /// Without it, the headers are not buttons.
    #[prop_or_default]
    pub on_sort: Option<Callback<Option<Sort>>>,
    pub on_need: Callback<Range<usize>>,
    pub on_select: Callback<usize>,
    /// Where a click does more than select.
    #[prop_or_default]
    pub on_click: Option<Callback<usize>>,
    #[prop_or_default]
    pub on_activate: Callback<usize>,
}

#[component]
pub fn PlainTable(props: &Props) -> Html {
    let widths = use_column_widths();
    let text = |row: usize, column: usize| props.rows[row].get(column).map_or("", |cell| &*cell.text).into();
    let names = use_fitted_names(widths.names(&props.columns, props.rows.len(), 0, &text));
    let title = |column: &Heading| match &props.on_sort {
        Some(on_sort) => header(column, props.sort.as_ref(), on_sort, &widths),
        None => {
            html! { <div key={&*column.field} role="columnheader" class={classes!("fixed", class_of(column))}>{ &*column.title }{ widths.controls(column) }</div> }
        }
    };
    let (rows, columns, offset) = (props.rows.clone(), props.columns.clone(), props.offset);
    let cells = move |row: usize| {
        let Some(index) = row.checked_sub(offset).filter(|&index| index < rows.len()) else { return Html::default() };
        let cells = rows[index].iter().zip(columns.iter()).zip(names.iter());
        cells.map(|((one, column), names)| cell(one, column, names.get(index).cloned())).collect::<Html>()
    };
    html! {
        <div class="table plain" style={layout(props, &widths)}>
            <VirtualList id={props.id} label={props.label} rows={props.total} row_height=24 {cells}
                head={Some(props.columns.iter().map(title).collect::<Html>())} content={&props.content}
                selected={props.selected} on_need={&props.on_need} on_select={&props.on_select} on_click={props.on_click.clone()} on_activate={&props.on_activate} />
        </div>
    }
}

fn layout(Props { columns, rows, .. }: &Props, widths: &ColumnWidths) -> String {
    widths.style(columns, &|index, column| {
        let lengths = rows.iter().filter_map(|row| Some(row.get(index)?.text.chars().count()));
        if column.measure == Measure::Name {
            WIDEST
        } else {
            lengths.fold(column.title.len(), usize::max).min(WIDEST) + 4
        }
    })
}

fn class_of(column: &Heading) -> &'static str {
    match column.measure {
        Measure::Number => "number",
        Measure::Name => "name",
        Measure::Word => "",
    }
}

fn cell(cell: &DiffCell, column: &Heading, name: Option<String>) -> Html {
    html! {
        <div role="gridcell" class={class_of(column)} title={cell.text.clone()} data-trend={cell.trend.map(<&str>::from)}>
            { name.unwrap_or_else(|| cell.text.clone()) }
        </div>
    }
}
