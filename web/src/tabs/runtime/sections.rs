//! The two sides of the tab: the binaries with their imports, and the header's groups with their APIs.

use std::slice;

use fatlens_core::frontend::words::grouped;
use fatlens_core::frontend::{ApiCounts, ApiFilter, ApiGroup, ApiRow, ApiUsage, Cell, HostBinary, Sheet};
use yew::prelude::*;

/// A static library can have thousands of members, which would stall the page.
const MOST_BINARIES: usize = 100;

pub fn caution(text: &String) -> Html {
    html! { <li class="gap">{ text }</li> }
}

pub fn binaries(usage: &ApiUsage) -> Html {
    let count = usage.binaries.len();
    let binary = |binary: &HostBinary| {
        let alone = slice::from_ref(binary);
        html! {
            <details class="binary" open={count == 1}>
                <summary><strong>{ &binary.path }</strong><span class="muted">{ &binary.summary }</span></summary>
                <ul class="notes">{ for binary.notes.iter().chain(&binary.limitations).map(caution) }</ul>
                { table("Libraries", Sheet::libraries(alone).without("binary")) }
                { table("Imports", Sheet::imports(alone).without("binary").without("library").without("api")) }
            </details>
        }
    };
    html! {
        <section>
            <h2 class="sentence">{ usage.absence().unwrap_or("What the host code imports") }</h2>
            { for usage.binaries.iter().take(MOST_BINARIES).map(binary) }
            if count > MOST_BINARIES {
                <p class="muted">{ format!("The first {MOST_BINARIES} of {} files. The exports have all.", grouped(count as u64)) }</p>
            }
        </section>
    }
}

fn table(label: &'static str, Sheet { columns, rows }: Sheet<'_>) -> Html {
    let row = |cells: &Vec<Cell<'_>>| {
        html! { <tr>{ for cells.iter().map(|cell| html! { <td>{ cell.display().into_owned() }</td> }) }</tr> }
    };
    html! {
        if !rows.is_empty() {
            <table aria-label={label}>
                <thead><tr>{ for columns.iter().map(|column| html! { <th>{ column.0.replace('_', " ") }</th> }) }</tr></thead>
                <tbody>{ for rows.iter().map(row) }</tbody>
            </table>
        }
    }
}

pub fn coverage(usage: &ApiUsage) -> Html {
    let Some(sentence) = usage.coverage_sentence() else {
        return html! {
            <p class="muted invitation">
                { "Drop hip_runtime_api.h, cuda_runtime_api.h or cuda.h here to see which of its APIs are used, and which are deprecated." }
            </p>
        };
    };
    let mut apis = usage.apis.iter();
    let group = |ApiGroup { name, counts: counts @ ApiCounts { apis: count, used, .. }, .. }: &ApiGroup| {
        let seen = usage.used(*counts).map_or("?".into(), |used| used.to_string());
        html! {
            <details class="group">
                <summary>
                    <span class="name">{ name }</span>
                    <span class="muted">{ format!("{seen} of {count}") }</span>
                    <span class="share" aria-hidden="true"><span style={format!("width:{}%", (100 * used).div_ceil(*count.max(&1)))} /></span>
                </summary>
                <ul>{ for apis.by_ref().take(*count).map(api) }</ul>
            </details>
        }
    };
    let mut group = group;
    let header = |groups: &[ApiGroup]| {
        html! { <><h3>{ &groups[0].declared_in }</h3>{ for groups.iter().map(&mut group) }</> }
    };
    html! {
        <section id="coverage">
            <h2 class="sentence">{ sentence }</h2>
            { for usage.groups.chunk_by(|a, b| a.declared_in == b.declared_in).map(header) }
        </section>
    }
}

fn api(api: &ApiRow) -> Html {
    html! {
        <li>
            <code>{ &api.name }</code>
            if api.is(ApiFilter::Used) {
                <span class="badge" title={api.imported_by.join("\n")}>{ "used" }</span>
            }
            if api.deprecated {
                <span class="badge partial">{ "deprecated" }</span>
            }
        </li>
    }
}
