//! The control flow of the current function, as a picture that pans, zooms and follows the cursor.

use std::rc::Rc;

use fatlens_core::frontend::query::export::Export;
use fatlens_core::frontend::query::viewer::{DrawnGraph, Function, GraphOf};
use fatlens_core::frontend::words::counted;
use fatlens_core::frontend::{BlockId, Drawing, Edge, EdgeKind, FunctionId, GraphBlock, Point};
use web_sys::Element;
use yew::prelude::*;

use super::reader::Reader;
use crate::engine::use_answer;
use crate::widgets::{ExportButton, Message};

const ZOOM_STEP: f64 = 1.3;
const SCALES: (f64, f64) = (0.001, 3.0);
const KEY_STEP: f64 = 80.0;
/// A pointer that has moved farther than this has dragged, and not clicked.
const CLICK_PIXELS: i32 = 4;
const LABEL_CHARACTERS: usize = 17;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub reader: Reader,
    pub function: FunctionId,
    /// The block with the cursor.
    pub block: Option<BlockId>,
}

/// The point of the drawing that is in the middle of the pane.
#[derive(Clone, Copy, PartialEq)]
struct Camera {
    x: f64,
    y: f64,
    scale: f64,
}

enum Move {
    /// By pixels of the screen.
    Pan(f64, f64),
    /// By a factor, about a place that counts from the middle of the pane.
    Zoom(f64, (f64, f64)),
    To(Camera),
    /// Brings a block into a pane of this size, unless it is there.
    Show(Point, (f64, f64)),
}

impl Reducible for Camera {
    type Action = Move;

    fn reduce(self: Rc<Self>, action: Move) -> Rc<Self> {
        let Self { x, y, scale } = *self;
        Rc::new(match action {
            Move::Pan(right, down) => Self { x: x - right / scale, y: y - down / scale, scale },
            Move::Zoom(factor, (right, down)) => {
                let next = (scale * factor).clamp(SCALES.0, SCALES.1);
                let shift = 1.0 / scale - 1.0 / next;
                Self { x: x + right * shift, y: y + down * shift, scale: next }
            }
            Move::To(camera) => camera,
            Move::Show(block, (width, height)) => {
                let (block_x, block_y) = (f64::from(block.x), f64::from(block.y + Drawing::BLOCK.y / 2));
                let is_inside =
                    |distance: f64, size: i32, room: f64| (2.0 * distance.abs() + f64::from(size)) * scale <= room;
                Self {
                    x: if is_inside(block_x - x, Drawing::BLOCK.x, width) { x } else { block_x },
                    y: if is_inside(block_y - y, 2 * Drawing::BLOCK.y, height) {
                        y
                    } else {
                        block_y.max(height / scale / 2.0 - 24.0)
                    },
                    scale,
                }
            }
        })
    }
}

fn size(pane: &NodeRef) -> (f64, f64) {
    pane.cast::<Element>().map_or((1.0, 1.0), |pane| (pane.client_width().into(), pane.client_height().into()))
}

#[component]
pub fn GraphPane(&Props { ref reader, function, block }: &Props) -> Html {
    let asked = Function { module: reader.module.clone(), function };
    let answered = use_answer(GraphOf(asked.clone())).filter(|answered| answered.question.0 == asked);
    let content = match answered.map(|answered| answered.answer.clone()) {
        Some(Ok(drawn)) => html! { <Picture key={function.0} reader={reader.clone()} drawn={Drawn(drawn)} {block} /> },
        Some(Err(error)) => html! { <Message title="This graph cannot be drawn"><p>{ error.message }</p></Message> },
        None => Html::default(),
    };
    html! {
        <section class="graph" aria-label="Control flow">
            { content }
            <ExportButton class="export" label="Export DOT" suffix={format!("{}.{function}.dot", reader.module)} export={Export::Dot(asked)} />
        </section>
    }
}

/// Equal by identity, so that thousands of blocks are not compared for each step of a drag.
#[derive(Clone)]
struct Drawn(Rc<DrawnGraph>);

impl PartialEq for Drawn {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Properties, PartialEq)]
struct PictureProps {
    reader: Reader,
    drawn: Drawn,
    block: Option<BlockId>,
}

#[component]
fn Picture(&PictureProps { ref reader, ref drawn, block }: &PictureProps) -> Html {
    let (pane, dragged) = (use_node_ref(), use_mut_ref(|| 0));
    let camera = use_reducer_eq(|| Camera { x: 0.0, y: -1e6, scale: 1.0 });
    let DrawnGraph { graph, drawing } = &*drawn.0;
    let current = block.and_then(|block| drawing.blocks.get(block.0)).copied();
    let (mover, node) = (camera.dispatcher(), pane.clone());
    use_effect_with(current, move |current| mover.dispatch(Move::Show(current.unwrap_or_default(), size(&node))));

    let mover = camera.dispatcher();
    let go = Callback::from(move |action| mover.dispatch(action));
    let (node, (across, height)) = (pane.clone(), (drawing.x.clone(), f64::from(drawing.height)));
    let fit = go.reform(move |()| {
        let (room, width) = (size(&node), f64::from(across.end - across.start));
        let scale = (room.0 / (width + 40.0)).min(room.1 / (height + 40.0)).clamp(SCALES.0, 1.0);
        Move::To(Camera { x: f64::from(across.start) + width / 2.0, y: height / 2.0 - 20.0, scale })
    });
    let node = pane.clone();
    let onwheel = go.reform(move |event: WheelEvent| {
        event.prevent_default();
        // A pinch comes as a wheel with Ctrl.
        match node
            .cast::<Element>()
            .filter(|_| event.ctrl_key() || event.meta_key())
            .map(|pane| pane.get_bounding_client_rect())
        {
            Some(pane) => {
                let middle = (pane.x() + pane.width() / 2.0, pane.y() + pane.height() / 2.0);
                let about = (f64::from(event.client_x()) - middle.0, f64::from(event.client_y()) - middle.1);
                Move::Zoom(ZOOM_STEP.powf((-event.delta_y() / 40.0).clamp(-1.0, 1.0)), about)
            }
            None => Move::Pan(-event.delta_x(), -event.delta_y()),
        }
    });
    let (distance, panner) = (dragged.clone(), go.clone());
    let onpointermove = move |event: PointerEvent| {
        if event.buttons() == 1 {
            *distance.borrow_mut() += event.movement_x().abs() + event.movement_y().abs();
            panner.emit(Move::Pan(event.movement_x().into(), event.movement_y().into()));
        }
    };
    let (distance, shown) = (dragged.clone(), drawn.clone());
    let onclick = reader.on(move |reader, event: MouseEvent| {
        let number = event
            .target_dyn_into::<Element>()
            .and_then(|target| target.get_attribute("data-block")?.parse::<usize>().ok());
        if let Some(number) = number.filter(|_| *distance.borrow() <= CLICK_PIXELS) {
            reader.jump(shown.0.graph.blocks[number].lines.start);
        }
    });
    let (keyed, fitter) = (go.clone(), fit.clone());
    let onkeydown = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowLeft" => keyed.emit(Move::Pan(KEY_STEP, 0.0)),
            "ArrowRight" => keyed.emit(Move::Pan(-KEY_STEP, 0.0)),
            "ArrowUp" => keyed.emit(Move::Pan(0.0, KEY_STEP)),
            "ArrowDown" => keyed.emit(Move::Pan(0.0, -KEY_STEP)),
            "+" | "=" => keyed.emit(Move::Zoom(ZOOM_STEP, (0.0, 0.0))),
            "-" => keyed.emit(Move::Zoom(1.0 / ZOOM_STEP, (0.0, 0.0))),
            "0" => fitter.emit(()),
            _ => return,
        }
        event.prevent_default();
    };
    let zoom = |factor: f64| go.reform(move |_| Move::Zoom(factor, (0.0, 0.0)));
    let loops = graph.blocks.iter().filter(|block| block.is_loop_header).count() as u64;
    let summary = format!("{}, {}", counted(graph.blocks.len() as u64, "block"), counted(loops, "loop"));
    let Camera { x, y, scale } = *camera;
    html! {
        <>
            <div class="toolbar">
                <span class="muted" role="status">{ summary.clone() }</span>
                <button aria-label="Zoom out" title="Zoom out (-)" onclick={zoom(1.0 / ZOOM_STEP)}>{ "−" }</button>
                <button aria-label="Zoom in" title="Zoom in (+, or Ctrl and the wheel)" onclick={zoom(ZOOM_STEP)}>{ "+" }</button>
                <button title="Show all of it (0)" onclick={fit.reform(drop)}>{ "Fit" }</button>
            </div>
            <div id="graph" ref={pane} class={classes!((scale < 0.35).then_some("far"))} tabindex="0" role="img" aria-label={summary}
                {onwheel} {onpointermove} {onclick} {onkeydown} onpointerdown={move |_| _ = dragged.replace(0)}>
                <svg>
                    <g style={format!("transform:translate(50%,50%) scale({scale}) translate({}px,{}px)", -x, -y)}>
                        <Shapes drawn={drawn.clone()} />
                        if let (Some(block), Some(at)) = (block, current) {
                            <path class="current" d={paths(&drawn.0, |edge| edge.from == block || edge.to == block)} />
                            { rectangle(at, "current".into(), None) }
                        }
                    </g>
                </svg>
            </div>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct ShapesProps {
    drawn: Drawn,
}

#[component]
fn Shapes(ShapesProps { drawn: Drawn(drawn) }: &ShapesProps) -> Html {
    let edges =
        |kind: EdgeKind| html! { <path class={<&str>::from(kind)} d={paths(drawn, |edge| edge.kind == kind)} /> };
    let block = |(number, (block, &at)): (usize, (&GraphBlock, &Point))| {
        let name = block
            .label
            .as_ref()
            .map_or_else(|| format!("block {number}"), |label| label.chars().take(LABEL_CHARACTERS).collect());
        let (x, mark) = (at.x.to_string(), if block.is_loop_header { "↻ " } else { "" });
        html! {
            <g data-work={block.notable.map(<&str>::from)}>
                { rectangle(at, format!("depth-{}", block.loop_depth.min(3)), Some(number)) }
                <text x={x.clone()} y={(at.y + 16).to_string()}>{ format!("{mark}{name}") }</text>
                <text {x} y={(at.y + 32).to_string()} class="fine">
                    { block.notable.map_or_else(|| counted(block.instructions as u64, "instruction"), |work| format!("{} · {work}", block.instructions)) }
                </text>
            </g>
        }
    };
    html! {
        <>
            { for [EdgeKind::Onward, EdgeKind::Jump, EdgeKind::Loop].map(edges) }
            { for drawn.graph.blocks.iter().zip(&drawn.drawing.blocks).enumerate().map(block) }
        </>
    }
}

fn rectangle(at: Point, class: String, block: Option<usize>) -> Html {
    let [x, y, width, height] =
        [at.x - Drawing::BLOCK.x / 2, at.y, Drawing::BLOCK.x, Drawing::BLOCK.y].map(|length| length.to_string());
    html! { <rect {class} {x} {y} {width} {height} rx="5" data-block={block.map(|block| block.to_string())} /> }
}

/// One path for many edges, each with an arrowhead. Every edge enters its block from above.
fn paths(DrawnGraph { graph, drawing }: &DrawnGraph, is_wanted: impl Fn(&Edge) -> bool) -> String {
    let wanted = graph.edges.iter().zip(&drawing.paths).filter(|(edge, _)| is_wanted(edge));
    wanted.flat_map(|(_, corners)| ["M", corners, "m-3,-6l3,6l3,-6"]).collect()
}
