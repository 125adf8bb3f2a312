//! The selected kernel: its figures with their sources, its parameter layout and its whole name.

use fatlens_core::frontend::query::detail::Kernel;
use fatlens_core::frontend::query::export::Export;
use fatlens_core::frontend::{Cell, CodeLink, Dialect, KernelDetail, KernelId, Language, ParameterRow};
use yew::prelude::*;

use super::descriptor;
use super::occupancy::OccupancySection;
use crate::engine::use_answer;
use crate::navigator::use_navigator;
use crate::view_state::{Tab, ViewState};
use crate::widgets::ExportButton;
use crate::widgets::detail::{Pane, copy_button, figures, limitations};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub id: KernelId,
}

#[component]
pub fn KernelPane(props: &Props) -> Html {
    let navigator = use_navigator();
    let answer = use_answer(Kernel(props.id.clone())).and_then(|answered| answered.answer.clone().ok());
    let Some(Some(kernel)) = answer.as_deref() else { return Html::default() };
    let view = navigator.view();
    let same_target = ViewState { target: kernel.target.clone(), ..view.beside(Tab::Kernels) };
    let image = ViewState { object: Some(kernel.object_id.clone()), ..view.selecting(Tab::Objects, &kernel.object_id) };
    html! {
        <Pane title={kernel.short_name.clone()}>
            <p class="actions">
                if let Some(target) = &kernel.target {
                    <a href={same_target.href()}>{ target }</a>
                }
                <a class="kind" data-kind={kernel.kind.to_string()} href={image.href()}>
                    { format!("{} {}", kernel.kind, kernel.object_id) }
                </a>
                <span class="spacer" />
                { copy_button("Copy name", kernel.name.clone()) }
                <ExportButton label="Download image" export={Export::Decoded(kernel.object_id.clone())} />
                for ptx in kernel.code.iter().skip(1) {
                    <a class="button" href={view_of(kernel, Some(ptx), view).href()}>{ code_label(Some(ptx)) }</a>
                }
                if let Some(code) = code_link(kernel, view) {
                    <a class="button primary" href={code.href()}>{ code_label(kernel.code.first()) }</a>
                }
            </p>
            { limitations(&kernel.limitations) }
            { figures(&kernel.figures) }
            <OccupancySection id={kernel.id.clone()} />
            <h3>{ "Parameter layout" }</h3>
            { parameters(kernel) }
            { kernel.descriptor.as_ref().map(descriptor::table) }
            if kernel.demangled != kernel.name {
                <h3>{ "Whole name" }</h3>
                <p class="name mono">{ &kernel.demangled }</p>
            }
            <h3>{ "Symbol" }</h3>
            <p class="name mono">{ &kernel.name }</p>
        </Pane>
    }
}

pub fn code_link(kernel: &KernelDetail, view: &ViewState) -> Option<ViewState> {
    Some(view_of(kernel, kernel.code.first(), view)).filter(|view| view.kernel.is_some() || view.selected.is_some())
}

fn view_of(kernel: &KernelDetail, code: Option<&CodeLink>, view: &ViewState) -> ViewState {
    ViewState {
        kernel: kernel.disassembly.as_ref().map(|_| kernel.id.clone()),
        selected: code.map(|code| code.object.0.clone()),
        offset: code.map(|code| code.offset),
        ..view.beside(Tab::Code)
    }
}

fn code_label(code: Option<&CodeLink>) -> String {
    match code.map(|code| (code.language, &code.target)) {
        None => "How to disassemble".into(),
        Some((Language::Text(Dialect::Ptx), Some(target))) => format!("Open PTX ({target})"),
        Some((Language::Text(Dialect::Ptx), None)) => "Open PTX".into(),
        Some((Language::Sass, _)) => "Open SASS".into(),
        Some(_) => "Open code".into(),
    }
}

fn parameters(kernel: &KernelDetail) -> Html {
    let rows = match kernel.parameters.as_deref() {
        None => return html! { <p class="muted">{ "Not stated by the file." }</p> },
        Some([]) => return html! { <p class="muted">{ "It takes no parameters." }</p> },
        Some(rows) => rows,
    };
    let block = |parameter: &ParameterRow| {
        let (offset, size, total) = (parameter.offset?, parameter.size?, kernel.parameter_bytes?);
        let style = format!("left:calc(100%*{offset}/{total});width:calc(100%*{size}/{total})");
        Some(
            html! { <span class={classes!(parameter.hidden.then_some("implicit"))} {style} title={format!("#{}", parameter.ordinal)} /> },
        )
    };
    let is_described = rows.iter().any(|parameter| !description(parameter).is_empty());
    let row = |parameter: &ParameterRow| {
        html! {
            <tr class={classes!(parameter.hidden.then_some("muted"))}>
                <td class="number muted">{ parameter.ordinal }</td>
                <td class="number">{ Cell::number(parameter.offset).display().into_owned() }</td>
                <td class="number">{ Cell::number(parameter.size).display().into_owned() }</td>
                <td class="mono" title={parameter.name.clone()}>{ description(parameter) }</td>
            </tr>
        }
    };
    html! {
        <>
            <div class="layout" aria-hidden="true">{ for rows.iter().filter_map(block) }</div>
            <table class="parameters">
                <thead>
                    <tr>
                        <th class="number">{ "#" }</th>
                        <th class="number">{ "Offset" }</th>
                        <th class="number">{ "Bytes" }</th>
                        <th>{ is_described.then_some("Type") }</th>
                    </tr>
                </thead>
                <tbody>{ for rows.iter().map(row) }</tbody>
            </table>
        </>
    }
}

/// A PTX parameter's name only repeats its kernel's and its ordinal, so that is left to the tooltip.
fn description(parameter: &ParameterRow) -> String {
    let numbered = format!("_param_{}", parameter.ordinal);
    let name = parameter.name.as_deref().filter(|name| !name.ends_with(&numbered));
    [parameter.type_name.as_deref().or(parameter.kind.as_deref()), name]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}
