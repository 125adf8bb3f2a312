//! The Code tab: the file's modules, beside a viewer for one of them.

mod beside;
mod copies;
mod disassembly;
mod function_pane;
mod graph;
mod keys;
mod line;
mod operations;
mod outline;
mod pick_pane;
mod pressure;
mod reader;
mod toolbar;
mod viewer;

use fatlens_core::frontend::query::viewer::{Module, Modules, Preload};
use fatlens_core::frontend::words::{counted, readable_bytes};
use fatlens_core::frontend::{Dialect, Language, ObjectId};
use yew::platform::spawn_local;
use yew::prelude::*;

use self::disassembly::Disassembly;
use self::viewer::Viewer;
use crate::engine::{use_answer, use_file};
use crate::navigator::use_navigator;
use crate::view_state::{Tab, ViewState};
use crate::widgets::{Message, VirtualList};

const LIST_ROW_HEIGHT: u32 = 24;

#[component]
pub fn CodeTab() -> Html {
    let navigator = use_navigator();
    let (answered, workers, view) = (use_answer(Modules), use_file().workers.clone(), navigator.view());
    let ahead = view.selected.clone().zip(view.offset).map(|(id, offset)| Preload { module: ObjectId(id), offset });
    // Spawned, so that it goes out after the question for the list.
    use_effect_with((), move |()| spawn_local(async move { drop(ahead.map(|question| workers.ask(question))) }));
    let Some(answered) = answered else { return Html::default() };
    if let (Some(kernel), None) = (view.kernel.clone(), &view.selected) {
        return html! { <Disassembly {kernel} /> };
    }
    let modules = answered.answer.clone().unwrap_or_default();
    if modules.is_empty() {
        return if answered.is_final {
            no_text()
        } else {
            html! { <Message title="No code to read yet…" /> }
        };
    }
    let asked_for = modules.iter().position(|module| Some(&*module.object) == view.selected.as_ref());
    // PTX is the easier to read, and its SASS is a click away.
    let rank = |&index: &usize| (modules[index].kernel_count == 0, modules[index].language == Language::Sass);
    let shown = asked_for.or_else(|| (0..modules.len()).min_by_key(rank)).unwrap_or(0);
    let (module, offset) = (modules[shown].clone(), asked_for.and(view.offset));

    let rows = modules.len();
    let on_select = {
        let modules = modules.clone();
        move |row: usize| navigator.amend(navigator.view().selecting(Tab::Code, &modules[row].object))
    };
    let cells = move |row: usize| module_cells(&modules[row]);
    html! {
        <div class="code-tab">
            <div class="modules" style={format!("--rows:{rows}")}>
                <h2>{ counted(rows as u64, "module") }</h2>
                <VirtualList id="modules" label="Modules" {rows} row_height={LIST_ROW_HEIGHT} {cells}
                    selected={Some(shown)} {on_select} />
            </div>
            <Viewer key={module.object.to_string()} module={module.clone()} {offset} />
        </div>
    }
}

fn extension(language: Language) -> &'static str {
    match language {
        Language::Text(Dialect::Ptx) => "ptx",
        Language::Sass => "sass",
        _ => "s",
    }
}

fn module_cells(module: &Module) -> Html {
    let name = module.title.clone().unwrap_or_else(|| module.object.to_string());
    let (kernels, size) = (counted(module.kernel_count as u64, "kernel"), readable_bytes(module.bytes));
    html! {
        <>
            <span role="gridcell" title={format!("{name} (object {}, {kernels}, {size})", module.object)}>{ &name }</span>
            <span role="gridcell" class="muted" title={module.target.clone()}>
                { (module.language == Language::Text(Dialect::Ptx)).then_some("PTX ") }{ module.target.clone() }
            </span>
        </>
    }
}

fn no_text() -> Html {
    html! {
        <Message title="No code to show in this file">
            <p>{ "This viewer shows PTX, SASS from sm_70 on, and AMD assembly and machine code. A saved report has no machine code." }</p>
            <p><a href={ViewState::of(Tab::Kernels).href()}>{ "Choose a kernel to get the commands that disassemble it" }</a></p>
        </Message>
    }
}
