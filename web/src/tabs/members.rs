//! The overview's list of the members that hold GPU code. A package can have thousands.

use std::rc::Rc;

use fatlens_core::frontend::words::{counted, grouped};
use fatlens_core::frontend::{Cell, MemberSummary, Overview};
use yew::prelude::*;

use crate::navigator::use_navigator;
use crate::view_state::ViewState;
use crate::widgets::VirtualList;

const ROW_HEIGHT: u32 = 26;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub overview: Rc<Overview>,
}

#[component]
pub fn Members(Props { overview }: &Props) -> Html {
    let navigator = use_navigator();
    let rows = overview.members.len();
    let selected = navigator.view().row.filter(|&row| row < rows);
    let on_select = navigator.amending(|view, row| view.row = Some(row));
    let cells = {
        let overview = overview.clone();
        move |row: usize| overview.members.get(row).map(cells).unwrap_or_default()
    };
    let on_activate = {
        let overview = overview.clone();
        move |row: usize| overview.members.get(row).into_iter().for_each(|member| navigator.go(narrowed_to(member)))
    };
    let head = html! {
        <>
            <div role="columnheader">{ counted(rows as u64, "member") }</div>
            for title in ["Size", "Images", "Kernels"] { <div role="columnheader" class="number">{ title }</div> }
            for title in ["Targets", "Read"] { <div role="columnheader">{ title }</div> }
        </>
    };
    html! {
        <div class="table members">
            <VirtualList id="members" label="Members" {rows} row_height={ROW_HEIGHT} head={Some(head)} {cells} {selected}
                {on_select} {on_activate} />
        </div>
    }
}

fn narrowed_to(member: &MemberSummary) -> ViewState {
    ViewState { member: Some(member.path.clone()), ..ViewState::default() }
}

fn cells(member: &MemberSummary) -> Html {
    let numbers =
        [Cell::size(member.bytes).display().into_owned(), grouped(member.images), grouped(member.kernel_names)];
    let is_partial = member.coverage.is_partial();
    html! {
        <>
            <div role="gridcell" class="mono path" title={member.path.clone()}>
                <a href={narrowed_to(member).href()} tabindex="-1" dir="ltr">{ &member.path }</a>
            </div>
            for number in numbers { <div role="gridcell" class="number">{ number }</div> }
            <div role="gridcell" title={member.targets.clone()}>{ &member.targets }</div>
            <div role="gridcell" class={if is_partial { "caution" } else { "muted" }}>
                { if is_partial { "partly" } else { "completely" } }
            </div>
        </>
    }
}
