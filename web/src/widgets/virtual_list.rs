//! A scrolling grid of equal rows that draws only those on screen. It owns the keys and the ARIA state.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use web_sys::Element;
use yew::platform::{spawn_local, time::sleep};
use yew::prelude::*;

use super::measure::use_measure;
use super::scroll_geometry::Geometry;

/// Rows are asked for in whole blocks, so that most scrolling needs no new answer. Every row of an answer takes time to
/// make and to carry, seen or not.
const BLOCK: usize = 24;
/// What to ask for before the list has said what it needs.
pub const FIRST_ROWS: Range<usize> = 0..3 * BLOCK;
/// Drawn beyond each edge, since the browser scrolls before the page hears of it.
const SPARE_ROWS: usize = 12;
/// After this long at one place, another leap is unlikely.
const REST: Duration = Duration::from_millis(100);
/// How many more rows a gradual list draws in each frame.
const ROWS_PER_STEP: usize = 8;
const STEP: Duration = Duration::from_millis(16);

#[derive(Properties, PartialEq)]
pub struct Props {
    /// Also the prefix of the rows' ids.
    pub id: &'static str,
    pub label: AttrValue,
    pub rows: usize,
    pub row_height: u32,
    /// Column headers: one row that stays on top.
    #[prop_or_default]
    pub head: Option<Html>,
    /// The cells of a row; nothing while they are on their way.
    pub cells: Callback<usize, Html>,
    /// Scrolled into view when it changes.
    pub selected: Option<usize>,
    /// Names what is listed. When it changes, the list scrolls to `start_at`.
    #[prop_or_default]
    pub content: AttrValue,
    #[prop_or_default]
    pub start_at: usize,
    /// Spreads the first drawing over a few frames. While workers take every core, one task for it would be felt.
    #[prop_or_default]
    pub is_gradual: bool,
    #[prop_or_default]
    pub on_need: Callback<Range<usize>>,
    pub on_select: Callback<usize>,
    /// Where a click does more than select.
    #[prop_or_default]
    pub on_click: Option<Callback<usize>>,
    /// Enter or a double click.
    #[prop_or_default]
    pub on_activate: Callback<usize>,
}

#[component]
pub fn VirtualList(props: &Props) -> Html {
    let node = use_node_ref();
    let height = use_measure(&node, |list| list.client_height().into());
    let head_rows = usize::from(props.head.is_some());
    let row_height = f64::from(props.row_height);
    let viewport = (height - head_rows as f64 * row_height).max(0.0);
    let geometry = Geometry { rows: props.rows, row_height, viewport };
    // Not from the top, or rows that nobody sees would be asked for and drawn first.
    let scroll_top = use_state_eq(|| geometry.start_at(props.start_at));
    // While the scroll bar is dragged, the rows around the screen would never be seen.
    let is_leaping = use_leap(geometry.first_row(*scroll_top), 2 * geometry.rows_per_screen() + SPARE_ROWS);
    let (spare_rows, spare_blocks) = if is_leaping { (0, 0) } else { (SPARE_ROWS, 1) };
    let drawn = geometry.drawn_rows(*scroll_top, spare_rows);

    let scroll = {
        let (node, scroll_top) = (node.clone(), scroll_top.setter());
        move |to: &dyn Fn(f64) -> f64| {
            if let Some(element) = node.cast::<Element>().filter(|_| viewport > 0.0) {
                element.set_scroll_top(to(element.scroll_top().into()) as i32);
                scroll_top.set(element.scroll_top().into());
            }
        }
    };
    let (is_measured, jump) = (viewport > 0.0, scroll.clone());
    use_effect_with((props.start_at, props.content.clone(), is_measured), move |&(row, ..)| {
        jump(&|_| geometry.start_at(row));
    });
    // A pane that opens below takes room from the list, and must not hide a selection that was in view.
    let former = use_mut_ref(|| (None, 0.0));
    use_effect_with((props.selected, viewport), move |&(selected, _)| {
        let (former_selected, former_viewport) = former.replace((selected, viewport));
        let is_new = former_selected != selected || former_viewport == 0.0;
        // Within a screen: a list at its end is scrolled back by growing, even if that is undone before it is measured.
        let before = Geometry { viewport: former_viewport, ..geometry };
        let was_near = |row, top: f64| is_new || (before.reveal(row, top) - top).abs() < former_viewport;
        scroll(&|top| selected.filter(|&row| was_near(row, top)).map_or(top, |row| geometry.reveal(row, top)));
    });

    let on_need = props.on_need.clone();
    let blocks = (drawn.start / BLOCK).saturating_sub(spare_blocks)..drawn.end / BLOCK + 1 + spare_blocks;
    use_effect_with(blocks, move |blocks| on_need.emit(blocks.start * BLOCK..blocks.end * BLOCK));

    let onscroll = {
        let scroll_top = scroll_top.setter();
        move |event: Event| scroll_top.set(event.target_unchecked_into::<Element>().scroll_top().into())
    };
    let onkeydown = {
        let (selected, node) = (props.selected, node.clone());
        let (on_select, on_activate) = (props.on_select.clone(), props.on_activate.clone());
        move |event: KeyboardEvent| {
            // A key pressed on a column header belongs to its button.
            if event.target_dyn_into::<Element>() != node.cast() {
                return;
            }
            if let Some(row) = row_for_key(&event.key(), selected, geometry) {
                event.prevent_default();
                on_select.emit(row);
            } else if let ("Enter", Some(row)) = (event.key().as_str(), selected) {
                on_activate.emit(row);
            }
        }
    };

    let row_id = |row: usize| format!("{}-{row}", props.id);
    let ready = use_ready_rows(drawn.len(), props.is_gradual);
    let rows = drawn.clone().take(ready).map(|row| {
        html! {
            <div key={row} id={row_id(row)} class="virtual-row" role="row"
                aria-rowindex={(head_rows + row + 1).to_string()}
                aria-selected={(props.selected == Some(row)).to_string()}
                onclick={props.on_click.as_ref().unwrap_or(&props.on_select).reform(move |_| row)}
                ondblclick={props.on_activate.reform(move |_| row)}>
                { props.cells.emit(row) }
            </div>
        }
    });
    html! {
        <div ref={node} id={props.id} class="virtual" role="grid" tabindex="0" aria-label={&props.label}
            aria-rowcount={(head_rows + props.rows).to_string()}
            aria-activedescendant={props.selected.filter(|row| drawn.contains(row)).map(row_id)}
            style={format!("--row-height:{}px", props.row_height)} {onscroll} {onkeydown}>
            if let Some(head) = &props.head {
                <div class="virtual-head" role="row" aria-rowindex="1">{ head.clone() }</div>
            }
            <div class="virtual-extent" role="presentation" style={format!("height:{}px", geometry.extent() as u32)}>
                <div class="virtual-window" role="rowgroup"
                    style={format!("top:{}px", geometry.position(drawn.start, *scroll_top) as i32)}>
                    { for rows }
                </div>
            </div>
        </div>
    }
}

fn row_for_key(key: &str, selected: Option<usize>, geometry: Geometry) -> Option<usize> {
    let last = geometry.rows.checked_sub(1)?;
    let screen = geometry.rows_per_screen() as isize;
    let step = match key {
        "Home" => return Some(0),
        "End" => return Some(last),
        "ArrowUp" => -1,
        "ArrowDown" => 1,
        "PageUp" => -screen,
        "PageDown" => screen,
        _ => return None,
    };
    Some(selected.map_or(0, |row| row.saturating_add_signed(step).min(last)))
}

/// Whether the list came to `row` from more than `reach` rows away, and has not yet rested there.
#[hook]
fn use_leap(row: usize, reach: usize) -> bool {
    let (former, redraw) = (use_mut_ref(|| row), use_force_update());
    let is_leaping = use_memo(row, |&row| Cell::new(former.replace(row).abs_diff(row) > reach));
    // It is gone once the list has moved on.
    let here = is_leaping.get().then(|| Rc::downgrade(&is_leaping));
    use_effect_with(row, move |_| {
        let Some(here) = here else { return };
        spawn_local(async move {
            sleep(REST).await;
            if here.upgrade().is_some_and(|is_leaping| is_leaping.replace(false)) {
                redraw.force_update();
            }
        });
    });
    is_leaping.get()
}

/// How many of the `wanted` rows to draw now. The first step is the list itself.
#[hook]
fn use_ready_rows(wanted: usize, is_gradual: bool) -> usize {
    let ready = use_state(|| if is_gradual { 0 } else { usize::MAX });
    let setter = ready.setter();
    use_effect_with((*ready < wanted).then_some(*ready), move |&short| {
        if let Some(ready) = short {
            spawn_local(async move {
                sleep(STEP).await;
                setter.set(ready + ROWS_PER_STEP);
            });
        }
    });
    if is_gradual { *ready } else { wanted }
}
