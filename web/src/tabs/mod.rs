//! One component for each tab.

mod code;
mod compatibility;
mod diff;
mod members;
mod overview;
mod rows;
mod runtime;
mod search;
mod size;

use std::rc::Rc;

use fatlens_core::frontend::{Collection, Overview};
use yew::prelude::*;

use crate::view_state::Tab;

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub overview: Rc<Overview>,
    /// Whether `overview` is of the whole file, not of what has been read so far.
    pub is_final: bool,
}

pub fn panel(tab: Tab, props: Props) -> Html {
    let rows = |collection| html! { <rows::RowsTab key={tab.label()} {collection} overview={&props.overview} /> };
    match tab {
        Tab::Overview => html! { <overview::OverviewTab ..props /> },
        Tab::Compatibility => html! { <compatibility::CompatibilityTab ..props /> },
        Tab::Runtime => html! { <runtime::RuntimeTab ..props /> },
        Tab::Kernels => rows(Collection::Kernels),
        Tab::Objects => rows(Collection::Objects),
        Tab::Size => html! { <size::SizeTab ..props /> },
        Tab::Code => html! { <code::CodeTab /> },
        Tab::Search => html! { <search::SearchTab ..props /> },
        Tab::Diff => html! { <diff::DiffTab ..props /> },
    }
}
