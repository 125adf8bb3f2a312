//! One row of the text: its gutter and its coloured segments.

use fatlens_core::frontend::query::viewer::Pointed;
use fatlens_core::frontend::words::counted;
use fatlens_core::frontend::{ArrowPiece, Fold, Gauge, Link, Mark, Row, Segment, SourcePosition, SyntaxKind};
use yew::prelude::*;

use super::pressure;
use super::reader::{Pick, Reader};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub reader: Reader,
    pub index: usize,
    pub row: Row,
    pub has_sources: bool,
    pub is_machine_code: bool,
}

/// A component, so that scrolling leaves the rows that stay on screen alone.
#[component]
pub fn Line(props: &Props) -> Html {
    let (Props { reader, row, .. }, line) = (props, props.row.line);
    let is_bare = |segment: &Segment| {
        segment.kind == SyntaxKind::Plain && segment.mark.is_none() && segment.link.is_none() && segment.help.is_none()
    };
    let runs = row.segments.chunk_by(|left, right| is_bare(left) && is_bare(right)).map(|run| match run {
        [segment] if !is_bare(segment) => paint(props, segment),
        _ => run.iter().map(|segment| segment.text.as_str()).collect::<String>().into(),
    });
    html! {
        <>
            <span role="rowheader" class="gutter">
                if props.has_sources {
                    { source(reader, row) }
                }
                <span class="line-number">{ row.line }</span>
                if props.is_machine_code {
                    <span class="encoding" title={row.encoding.clone()}>{ row.encoding.clone() }</span>
                    { gauge(row.gauge) }
                }
                <span class="arrows" aria-hidden="true">{ for row.arrows.iter().map(arrow) }</span>
                { row.fold.map(|fold| fold_button(reader, row.line, fold)) }
            </span>
            <code role="gridcell" class={classes!(row.is_lit.then_some("lit"), (row.loop_depth > 0).then_some("in-loop"))}
                onmouseenter={props.has_sources.then(|| reader.on(move |reader, _| reader.hover(Some(Pointed::Line(line)))))}>
                { for runs }
                if row.starts_loop {
                    <span class="line-note loop" data-text={format!("↻ loop, depth {}", row.loop_depth)} />
                }
                if let Some(fold) = row.fold.filter(|fold| fold.is_folded) {
                    <span class="line-note" data-text={format!("⋯ {}", counted(fold.lines as u64, "line"))} />
                }
            </code>
        </>
    }
}

fn paint(&Props { ref reader, index, ref row, .. }: &Props, segment: &Segment) -> Html {
    let line = row.line;
    let onclick = segment.link.map(|link| {
        reader.on(move |reader, _: MouseEvent| {
            reader.select(index);
            match link {
                Link::Register(register) => reader.pick(Some(Pick::Register { register, line })),
                Link::Line(line) => reader.jump(line),
            }
        })
    });
    let work = if let SyntaxKind::Opcode(work) = segment.kind { Some(<&str>::from(work)) } else { None };
    let title = segment.help.clone().or(match segment.mark {
        Some(Mark::Write) => Some("Written here".into()),
        Some(Mark::Read) => Some("Read here".into()),
        Some(Mark::Match) | None => None,
    });
    html! {
        <span class={classes!(segment.kind.name(), segment.link.map(|_| "link"))} data-work={work}
            data-mark={segment.mark.map(<&str>::from)} {title} {onclick}>{ &segment.text }</span>
    }
}

fn gauge(gauge: Option<Gauge>) -> Html {
    let Some(Gauge { live, peak }) = gauge else { return html! { <span class="gauge" /> } };
    let count = live.per_thread();
    html! {
        <span class={classes!("gauge", (count == peak).then_some("peak"))} title={pressure::in_words(live)}
            style={format!("--share:{}%", 100 * u32::from(count) / u32::from(peak.max(1)))}>{ count }</span>
    }
}

fn arrow(piece: &ArrowPiece) -> Html {
    let class = classes!(
        piece.goes_up.then_some("up"),
        piece.goes_down.then_some("down"),
        piece.is_loop.then_some("loop"),
        piece.joint.map(<&str>::from),
    );
    html! { <i {class} style={format!("--lane:{}", piece.lane)} /> }
}

fn fold_button(reader: &Reader, line: usize, fold: Fold) -> Html {
    let label = format!("{} {}", if fold.is_folded { "Unfold" } else { "Fold" }, counted(fold.lines as u64, "line"));
    html! {
        <span class="fold" role="button" aria-expanded={(!fold.is_folded).to_string()} aria-label={label.clone()}
            title={label} onclick={reader.on(move |reader, _| reader.toggle_fold(line))} />
    }
}

fn source(reader: &Reader, row: &Row) -> Html {
    let (Some(position), Some(pick)) = (&row.source, source_pick(row)) else {
        return html! { <span class="source-line" /> };
    };
    let chain: Vec<String> = position.chain().map(SourcePosition::label).collect();
    let class = classes!(
        "source-line",
        "link",
        row.repeats_source.then_some("repeated"),
        (chain.len() > 1).then_some("inlined"),
    );
    html! {
        <span {class} title={chain.join("\ninlined at ")}
            onclick={reader.on(move |reader, _| reader.pick(Some(pick.clone())))}><bdi>{ &chain[0] }</bdi></span>
    }
}

pub fn source_pick(row: &Row) -> Option<Pick> {
    let position = row.source.clone()?;
    Some(Pick::Source { function: row.function?, lit: position.source_line(), position })
}
