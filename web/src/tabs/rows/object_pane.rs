//! The selected object: what made it, where it lies, and links to what it holds.

use fatlens_core::frontend::query::detail::Object;
use fatlens_core::frontend::query::export::Export;
use fatlens_core::frontend::words::counted;
use fatlens_core::frontend::{Dialect, Language, ObjectDetail, ObjectId};
use yew::prelude::*;

use crate::engine::use_answer;
use crate::navigator::use_navigator;
use crate::view_state::{Tab, ViewState};
use crate::widgets::ExportButton;
use crate::widgets::detail::{Pane, copy_button, figures, limitations};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub id: ObjectId,
}

#[component]
pub fn ObjectPane(props: &Props) -> Html {
    let navigator = use_navigator();
    let answer = use_answer(Object(props.id.clone())).and_then(|answered| answered.answer.clone().ok());
    let Some(Some(object)) = answer.as_deref() else { return Html::default() };
    let kernels = ViewState { object: Some(object.id.clone()), ..navigator.view().beside(Tab::Kernels) };
    html! {
        <Pane title={format!("{} {}", object.kind, object.id)}>
            <p class="actions">
                if object.kernel_count > 0 {
                    <a href={kernels.href()}>{ counted(object.kernel_count as u64, "kernel") }</a>
                }
                <span class="spacer" />
                { copy_button("Copy id", object.id.to_string()) }
                <ExportButton label="Download" export={Export::Decoded(object.id.clone())} />
                if let Some(code) = code_link(object, navigator.view()) {
                    <a class="button primary" href={code.href()}>
                        { if object.language == Some(Language::Text(Dialect::Ptx)) { "Open PTX" } else { "Open code" } }
                    </a>
                }
            </p>
            { limitations(&object.limitations) }
            { figures(&object.figures) }
        </Pane>
    }
}

pub fn code_link(object: &ObjectDetail, view: &ViewState) -> Option<ViewState> {
    object.language.map(|_| view.selecting(Tab::Code, &object.id))
}
