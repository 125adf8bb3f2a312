//! The Code tab: the file's PTX modules, beside a viewer for one of them.

mod viewer;

use fatlens_core::frontend::PtxModule;
use fatlens_core::frontend::words::{counted, readable_bytes};
use fatlens_worker::questions::Modules;
use yew::prelude::*;

use self::viewer::Viewer;
use crate::engine::use_answer;
use crate::view_state::{Tab, ViewState, use_navigator};
use crate::widgets::{Message, VirtualList};

const MODULE_ROW_HEIGHT: u32 = 24;

#[component]
pub fn CodeTab() -> Html {
    let navigator = use_navigator();
    let Some(answered) = use_answer(Modules) else { return Html::default() };
    let modules = answered.answer.clone().unwrap_or_default();
    if modules.is_empty() {
        return if answered.is_final {
            no_ptx()
        } else {
            html! { <Message title="No PTX yet…" /> }
        };
    }
    let view = navigator.view();
    let asked_for = modules.iter().position(|module| Some(&module.object) == view.selected.as_ref());
    let shown = asked_for.or_else(|| modules.iter().position(|module| module.kernel_count > 0)).unwrap_or(0);
    let (module, offset) = (modules[shown].clone(), asked_for.and(view.offset));

    let rows = modules.len();
    let on_select = {
        let modules = modules.clone();
        move |row: usize| navigator.amend(ViewState::selecting(Tab::Code, &modules[row].object))
    };
    let cells = move |row: usize| module_cells(&modules[row]);
    html! {
        <div class="split">
            <div class="modules">
                <h2 class="toolbar">{ counted(rows as u64, "PTX module") }</h2>
                <VirtualList id="modules" label="PTX modules" {rows} row_height={MODULE_ROW_HEIGHT} {cells}
                    selected={Some(shown)} {on_select} />
            </div>
            <Viewer key={module.object.to_string()} module={module.clone()} {offset} />
        </div>
    }
}

fn module_cells(module: &PtxModule) -> Html {
    html! {
        <>
            <span role="gridcell" class="muted" title={module.source_name.clone()}>{ module.object.to_string() }</span>
            <span role="gridcell">{ module.target.clone() }</span>
            <span role="gridcell" class="number muted">{ counted(module.kernel_count as u64, "kernel") }</span>
            <span role="gridcell" class="number">{ readable_bytes(module.bytes) }</span>
        </>
    }
}

fn no_ptx() -> Html {
    html! {
        <Message title="No PTX in this file">
            <p>{ "This viewer shows PTX, the text form of NVIDIA kernels. Machine code is not disassembled." }</p>
            <p><a href={ViewState::of(Tab::Objects).href()}>{ "See the objects that the file holds" }</a></p>
        </Message>
    }
}
