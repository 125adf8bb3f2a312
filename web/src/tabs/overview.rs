//! The answer in a sentence, then the targets.

use fatlens_core::frontend::words::{counted, grouped};
use fatlens_core::frontend::{
    Cell, Completeness, Finding, Lead, LeadTarget, Note, ObjectKind, TargetBar, Tone, Vendor,
};
use yew::prelude::*;

use super::Props;
use super::members::Members;
use crate::navigator::use_navigator;
use crate::view_state::{Tab, ViewState};
use crate::widgets::Message;

#[component]
pub fn OverviewTab(Props { overview, is_final }: &Props) -> Html {
    let navigator = use_navigator();
    let view = navigator.view();
    if !is_final && overview.targets.is_empty() {
        return html! { <Message title="Looking for GPU code…" /> };
    }
    if overview.finding == Finding::NoGpuCode {
        let notes = overview.notes.iter().map(|note| html! { <p>{ &note.text }</p> });
        return html! { <Message title={overview.sentence.clone()}>{ for notes }</Message> };
    }
    html! {
        <div class="overview" tabindex="0">
            <h2 class={classes!("sentence", (!is_final).then_some("muted"))}>
                { (!is_final).then_some("So far: ") }{ &overview.sentence }
            </h2>
            if *is_final {
                <ul class="notes">
                    if overview.finding == Finding::PartlyRead {
                        <li class="gap">
                            <strong>{ "Partly read. " }</strong>
                            { "What is shown comes from the parts that could be read; the file may hold more." }
                        </li>
                    }
                    { for overview.notes.iter().map(|one| note(one, view)) }
                </ul>
                if !overview.leads.is_empty() {
                    <section class="leads">
                        <h3>{ "Worth a look" }</h3>
                        <ul>{ for overview.leads.iter().map(|found| lead(found, view)) }</ul>
                    </section>
                }
            }
            if !overview.members.is_empty() {
                <Members {overview} />
            }
            if !overview.targets.is_empty() {
                <table class="targets" aria-label="Targets">
                    <thead>
                        <tr>
                            <th>{ "Target" }</th>
                            <th class="number" title="Kernels in machine code">{ "Compiled" }</th>
                            <th class="number" title="Kernels in PTX, assembly or SPIR-V">{ "Uncompiled" }</th>
                            <th>{ "Images" }</th>
                            <th class="number" title="Bytes in the file">{ "Stored" }</th>
                            <th class="number" title="Bytes once decompressed">{ "Decoded" }</th>
                            <td class="legend" aria-hidden="true">
                                <span class="kind">{ "stored" }</span><span class="kind pale">{ "decoded" }</span>
                            </td>
                        </tr>
                    </thead>
                    <tbody>{ for overview.targets.iter().map(|bar| target(bar, view)) }</tbody>
                </table>
            }
        </div>
    }
}

fn lead(Lead { text, to }: &Lead, view: &ViewState) -> Html {
    let destination = match to {
        LeadTarget::KernelsBySpills => ViewState { sort: Some("-spills".into()), ..view.beside(Tab::Kernels) },
        LeadTarget::Size => view.beside(Tab::Size),
        LeadTarget::Compatibility => view.beside(Tab::Compatibility),
        LeadTarget::Object(id) => view.selecting(Tab::Objects, id),
    };
    html! { <li><a href={destination.href()}>{ text }</a></li> }
}

fn note(note: &Note, view: &ViewState) -> Html {
    html! {
        <li class={classes!((note.tone == Tone::Caution).then_some("gap"))}>
            { &note.text }
            if let Some(object) = &note.object {
                { " " }<a href={view.selecting(Tab::Objects, object).href()}>{ "Show it" }</a>
            }
        </li>
    }
}

fn target(bar @ TargetBar { row, vendor, share, .. }: &TargetBar, view: &ViewState) -> Html {
    let link = |tab, kind| ViewState { target: Some(row.target.clone()), kind, ..view.beside(tab) }.href();
    let images = |(&kind, &count): (&ObjectKind, &u64)| {
        let href = link(Tab::Objects, Some(kind));
        html! { <a class="kind" data-kind={kind.to_string()} {href}>{ format!("{} {kind}", grouped(count)) }</a> }
    };
    let size = |bytes: Option<u64>| {
        let title = bytes.map_or_else(|| "Not known for this target alone".into(), |bytes| counted(bytes, "byte"));
        html! { <td class="number" {title}>{ Cell::size(bytes).display().into_owned() }</td> }
    };
    let width = |share: f64| format!("width:{}%", (share.min(1.0) * 100.0).ceil() as u8);
    let stored = row.encoded_bytes.zip(row.decoded_bytes).map(|(stored, decoded)| stored as f64 / decoded as f64);
    let colour = if *vendor == Vendor::Amd { ObjectKind::Amdgpu } else { ObjectKind::Cubin };
    html! {
        <tr>
            <th scope="row">
                <a href={link(Tab::Kernels, None)}>{ &row.target }</a>
                if row.kernel_coverage == Completeness::Partial {
                    <span class="badge partial">{ "partly read" }</span>
                }
            </th>
            for count in bar.kernels() { <td class="number">{ Cell::number(count).display().into_owned() }</td> }
            <td class="images">{ for row.by_kind.iter().map(images) }</td>
            { size(row.encoded_bytes) }
            { size(row.decoded_bytes) }
            <td class="bar" data-kind={colour.to_string()} aria-hidden="true">
                <div style={width(f64::from(*share))}>
                    { stored.map(|stored| html! { <div style={width(stored)} /> }) }
                </div>
            </td>
        </tr>
    }
}
