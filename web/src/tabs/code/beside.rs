//! The source and the PTX beside the code. What goes with the line that is pointed at is lit in each.

use std::rc::Rc;

use fatlens_core::frontend::query::viewer::{Function, Pointed, RelatedTo, Side, SideLines};
use fatlens_core::frontend::words::file_name;
use fatlens_core::frontend::{FunctionId, Highlight, Related, SourceLine};
use web_sys::{HtmlElement, HtmlInputElement, HtmlSelectElement};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::reader::Reader;
use super::viewer::LINE_HEIGHT;
use crate::browser;
use crate::engine::{use_answer, use_file};
use crate::shell::folders;
use crate::widgets::{FIRST_ROWS, VirtualList};

/// Shown before a line that is followed from another text.
const LINES_ABOVE: usize = 8;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub reader: Reader,
    pub function: FunctionId,
    /// What was clicked, or has the cursor. The texts scroll to it.
    pub chosen: Pointed,
    /// What the pointer is on.
    pub hovered: Option<Pointed>,
}

#[hook]
fn use_related(function: &Function, pointed: Pointed) -> Rc<Related> {
    let answered = use_answer(RelatedTo { function: function.clone(), pointed });
    answered.and_then(|answered| answered.answer.clone().ok()).unwrap_or_default()
}

#[component]
pub fn Beside(&Props { ref reader, function, chosen, hovered }: &Props) -> Html {
    let (file, function) = (use_file(), Function { module: reader.module.clone(), function });
    let (all, anchor) = (use_related(&function, Pointed::Everything), use_related(&function, chosen));
    let lit = use_related(&function, hovered.unwrap_or(chosen));
    let workers = file.workers.clone();
    let ondrop = move |event: DragEvent| {
        event.prevent_default();
        let (Some(found), workers) = (event.data_transfer().and_then(|data| folders::dropped(&data)), workers.clone())
        else {
            return;
        };
        spawn_local(async move { found.await.into_iter().for_each(|files| workers.add_sources(files)) });
    };
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        input.files().iter().for_each(|list| file.workers.add_sources(folders::picked(list)));
        input.set_value("");
    };
    let pane = |side: Side| {
        let first = side.of(&all).first()?.file;
        Some(html! {
            <SidePane key={format!("{}.{}", side as u8, function.function)} reader={reader.clone()} function={function.clone()} {side}
                {first} {chosen} anchor={anchor.clone()} lit={lit.clone()} />
        })
    };
    html! {
        <div class="beside" {ondrop} onmouseleave={reader.on(|reader, _| reader.hover(None))}>
            <input id="source-files" type="file" multiple=true class="unseen" tabindex="-1" aria-label="Source files" {onchange} />
            { pane(Side::Source) }
            { pane(Side::Ptx) }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct SideProps {
    reader: Reader,
    function: Function,
    side: Side,
    /// The file to begin with.
    first: u32,
    chosen: Pointed,
    anchor: Rc<Related>,
    lit: Rc<Related>,
}

#[component]
fn SidePane(&SideProps { ref reader, ref function, side, first, chosen, ref anchor, ref lit }: &SideProps) -> Html {
    let (needed, shown) = (use_state_eq(|| FIRST_ROWS), use_state_eq(|| first));
    let start_at = use_mut_ref(|| 0);
    let (follower, file) = (shown.clone(), *shown);
    use_effect_with(anchor.clone(), move |anchor| {
        let lines = side.of(anchor);
        lines
            .first()
            .filter(|_| lines.iter().all(|at| at.file != *follower))
            .into_iter()
            .for_each(|at| follower.set(at.file));
    });
    let answered = use_answer(SideLines { function: function.clone(), side, file, rows: (*needed).clone() });
    let Some((excerpt, offset)) = answered.and_then(|one| Some((one.answer.clone().ok()?, one.question.rows.start)))
    else {
        return Html::default();
    };
    let at = move |row: usize| SourceLine { file, line: row as u32 + 1 };
    let highlight = move |row| if side == Side::Source { Highlight::Source(at(row)) } else { Highlight::Ptx(at(row)) };
    let own = match (chosen, side) {
        (Pointed::Lit(Highlight::Source(at)), Side::Source) | (Pointed::Lit(Highlight::Ptx(at)), Side::Ptx) => Some(at),
        _ => None,
    };
    let selected = own.iter().chain(side.of(anchor)).find(|at| at.file == file).map(|at| at.line as usize - 1);
    if let (None, Some(row)) = (own, selected) {
        start_at.replace(row.saturating_sub(LINES_ABOVE));
    }
    let start_at = *start_at.borrow();
    let (rows, lit, pointer) = (excerpt.clone(), lit.clone(), reader.clone());
    let cells = move |row: usize| {
        let Some(line) = row.checked_sub(offset).and_then(|index| rows.rows.get(index)) else { return Html::default() };
        let (is_lit, pointed) =
            (side.of(&lit).binary_search(&at(row)).is_ok(), line.has_code.then(|| Pointed::Lit(highlight(row))));
        html! {
            <>
                <span role="rowheader" class={classes!("gutter", line.has_code.then_some("has-code"))}>
                    <span class="line-number">{ row + 1 }</span>
                </span>
                <code role="gridcell" class={classes!(is_lit.then_some("lit"), (!line.has_code).then_some("muted"))}
                    onmouseenter={pointer.on(move |reader, _| reader.hover(pointed))}>{ &line.text }</code>
            </>
        }
    };
    let (id, label) =
        if side == Side::Source { ("source", "Source") } else { ("ptx", "The PTX that it was compiled from") };
    let onchange = move |event: Event| {
        _ = event.target_unchecked_into::<HtmlSelectElement>().value().parse().map(|file| shown.set(file))
    };
    let option = |(number, path): &(u32, String)| {
        html! { <option value={number.to_string()} selected={*number == file} title={path.clone()}>{ file_name(path) }</option> }
    };
    let (function, choose) =
        (function.function, |_| browser::find::<HtmlElement>("#source-files").iter().for_each(HtmlElement::click));
    html! {
        <section class="lines" style={format!("--digits:{}", excerpt.total.max(1).ilog10() + 1)}>
            <div class="toolbar">
                <select key={file} aria-label={format!("{label}: file")} {onchange}>{ for excerpt.files.iter().map(option) }</select>
            </div>
            if let Some(absence) = &excerpt.absence {
                <p class="banner">{ absence }{ " Drop the source files or their folder here. " }<button onclick={choose}>{ "Choose files" }</button></p>
            }
            <VirtualList {id} {label} rows={excerpt.total} row_height={LINE_HEIGHT} {cells} {selected} {start_at} on_need={move |rows| needed.set(rows)}
                on_select={reader.on(move |reader, row| reader.pick_beside(function, highlight(row)))} />
        </section>
    }
}
