//! Columns that are widened by dragging the edge of their header.

use std::collections::BTreeMap;

use web_sys::Element;
use yew::prelude::*;

const NARROWEST_PX: i32 = 40;

/// In pixels, by field, for those that were dragged.
#[derive(Clone)]
pub struct ColumnWidths(UseStateHandle<BTreeMap<String, i32>>);

#[hook]
pub fn use_column_widths() -> ColumnWidths {
    ColumnWidths(use_state_eq(BTreeMap::new))
}

impl ColumnWidths {
    /// The style of a table whose columns have these fields and least widths in characters. A flexible one takes what is left.
    pub fn style<'a>(&self, columns: impl Iterator<Item = (&'a str, usize, bool)>) -> String {
        let (mut tracks, mut characters, mut pixels) = (String::new(), 1, 0);
        for (field, width, is_flexible) in columns {
            let dragged = self.0.get(field);
            tracks += &match dragged {
                Some(dragged) => format!("{dragged}px "),
                None if is_flexible => format!("minmax({width}ch,1fr) "),
                None => format!("{width}ch "),
            };
            (characters, pixels) =
                dragged.map_or((characters + width, pixels), |dragged| (characters, pixels + dragged));
        }
        format!("--columns:{tracks};--least-width:calc({characters}ch + {pixels}px)")
    }

    pub fn grip(&self, field: &str) -> Html {
        let (widths, field) = (self.0.clone(), field.to_owned());
        let grip = |event: &PointerEvent| event.target_unchecked_into::<Element>();
        let onpointerdown = move |event: PointerEvent| drop(grip(&event).set_pointer_capture(event.pointer_id()));
        let onpointermove = move |event: PointerEvent| {
            if let Some(header) =
                grip(&event).parent_element().filter(|_| grip(&event).has_pointer_capture(event.pointer_id()))
            {
                let mut next = (*widths).clone();
                next.insert(
                    field.clone(),
                    (event.client_x() - header.get_bounding_client_rect().left() as i32).max(NARROWEST_PX),
                );
                widths.set(next);
            }
        };
        html! { <span class="grip" aria-hidden="true" {onpointerdown} {onpointermove} /> }
    }
}
