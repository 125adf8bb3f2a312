//! Columns that are widened by dragging the edge of their header, and names cut to fit them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use fatlens_core::frontend::{Heading, Measure, fitted_names};
use web_sys::Element;
use yew::prelude::*;

use super::measure::Ruler;

const NARROWEST_PX: usize = 40;

#[derive(Clone)]
pub struct ColumnWidths {
    by_field: Rc<RefCell<BTreeMap<String, Width>>>,
    redraw: UseForceUpdateHandle,
}

#[derive(Default, Clone, Copy, PartialEq)]
struct Width {
    dragged_px: Option<usize>,
    /// Of a column of names, once it is laid out.
    letters: Option<usize>,
}

#[hook]
pub fn use_column_widths() -> ColumnWidths {
    ColumnWidths { by_field: use_mut_ref(BTreeMap::new), redraw: use_force_update() }
}

#[derive(Default, PartialEq)]
pub struct WholeNames {
    names: Vec<String>,
    room: usize,
}

/// The names of each column, cut to fit. During a read a table is drawn often, mostly with the same names.
#[hook]
pub fn use_fitted_names(columns: Vec<WholeNames>) -> Rc<Vec<Vec<String>>> {
    let fit = |WholeNames { names, room }: &WholeNames| {
        fitted_names(&Vec::from_iter(names.iter().map(|name| &**name)), *room)
    };
    use_memo(columns, |columns| columns.iter().map(fit).collect())
}

impl ColumnWidths {
    /// The style of a table whose columns need these widths, in characters. Names share what is left, and the first get most.
    pub fn style(&self, headings: &[Heading], needed: &dyn Fn(usize, &Heading) -> usize) -> String {
        let (mut tracks, mut least, mut share) = (String::new(), String::new(), 2);
        for (column, heading) in headings.iter().enumerate() {
            let (needed, dragged) = (needed(column, heading), self.of(&heading.field).dragged_px);
            let width = match dragged {
                // A number that was cut off would be a wrong one.
                Some(dragged) if heading.measure == Measure::Number => format!("max({needed}ch,{dragged}px)"),
                Some(dragged) => format!("{dragged}px"),
                None => format!("{needed}ch"),
            };
            tracks += &match dragged.is_none() && heading.measure == Measure::Name {
                true => format!(" minmax({width},{}fr)", std::mem::replace(&mut share, 1)),
                false => format!(" {width}"),
            };
            least.extend([" + ", &width]);
        }
        format!("--columns:{tracks};--least-width:calc(1ch{least})")
    }

    /// For each column, the names in its first `rows`; none for other columns. `text` takes a row and a column. The first
    /// column has `margin` letters less.
    pub fn names(
        &self,
        headings: &[Heading],
        rows: usize,
        margin: usize,
        text: &dyn Fn(usize, usize) -> String,
    ) -> Vec<WholeNames> {
        let names = |(column, heading): (usize, &Heading)| {
            let Some(room) = self.of(&heading.field).letters else { return WholeNames::default() };
            let room = room.saturating_sub(if column == 0 { margin } else { 0 });
            WholeNames { names: (0..rows).map(|row| text(row, column)).collect(), room }
        };
        headings.iter().enumerate().map(names).collect()
    }

    /// What a header holds besides its title.
    pub fn controls(&self, heading: &Heading) -> Html {
        let on_drag = self.setter(heading, |width, pixels| width.dragged_px = Some(pixels.max(NARROWEST_PX)));
        let grip = |event: &PointerEvent| event.target_unchecked_into::<Element>();
        let onpointerdown = move |event: PointerEvent| drop(grip(&event).set_pointer_capture(event.pointer_id()));
        let onpointermove = move |event: PointerEvent| {
            if let Some(header) =
                grip(&event).parent_element().filter(|_| grip(&event).has_pointer_capture(event.pointer_id()))
            {
                on_drag.emit((f64::from(event.client_x()) - header.get_bounding_client_rect().left().trunc()) as usize);
            }
        };
        html! {
            <>
                <span class="grip" aria-hidden="true" {onpointerdown} {onpointermove} />
                if heading.measure == Measure::Name {
                    <Ruler on_measure={self.setter(heading, |width, letters| width.letters = (letters > 0).then_some(letters))} />
                }
            </>
        }
    }

    fn of(&self, field: &str) -> Width {
        self.by_field.borrow().get(field).copied().unwrap_or_default()
    }

    fn setter(&self, heading: &Heading, set: fn(&mut Width, usize)) -> Callback<usize> {
        let (widths, field) = (self.clone(), heading.field.to_string());
        Callback::from(move |value| {
            let before = widths.of(&field);
            set(widths.by_field.borrow_mut().entry(field.clone()).or_default(), value);
            if widths.of(&field) != before {
                widths.redraw.force_update();
            }
        })
    }
}
