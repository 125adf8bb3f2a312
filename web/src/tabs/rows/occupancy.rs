//! The selected kernel's occupancy, for a block size and dynamic shared memory that can be changed.

use fatlens_core::frontend::query::occupancy::OccupancyOf;
use fatlens_core::frontend::{CurvePoint, KernelId, LARGEST_BLOCK, LaunchChoice, Occupancy};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::engine::use_answer;
use crate::navigator::use_navigator;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub id: KernelId,
}

#[component]
pub fn OccupancySection(Props { id }: &Props) -> Html {
    let navigator = use_navigator();
    let view = navigator.view();
    let choice = LaunchChoice { block: view.block, dynamic_shared_bytes: view.dynamic_shared.unwrap_or(0) };
    let answer =
        use_answer(OccupancyOf { kernel: id.clone(), choice }).and_then(|answered| answered.answer.clone().ok());
    let Some(Some(occupancy)) = answer.as_deref() else { return Html::default() };
    let set_block =
        navigator.amending(|view, block: Option<u32>| view.block = block.map(|block| block.clamp(1, LARGEST_BLOCK)));
    let set_shared = navigator.amending(|view, bytes| view.dynamic_shared = bytes);
    let typed = |event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value().parse().ok();
    html! {
        <section class="occupancy">
            <h3>{ "Occupancy" }</h3>
            <div role="status">for sentence in &occupancy.explanation { <p>{ sentence }</p> }</div>
            { plot(occupancy, &set_block) }
            <p class="actions">
                <label>{ "Block" }
                    <input id="block" type="number" min="1" max="1024" placeholder={occupancy.block.to_string()}
                        value={choice.block.map(|block| block.to_string()).unwrap_or_default()} oninput={set_block.reform(typed)} />
                </label>
                <label>{ "Dynamic shared" }
                    <input id="dynamic-shared" type="number" min="0" placeholder="bytes" oninput={set_shared.reform(typed)}
                        value={view.dynamic_shared.map(|bytes| bytes.to_string()).unwrap_or_default()} />
                </label>
            </p>
        </section>
    }
}

fn plot(occupancy: &Occupancy, on_pick: &Callback<Option<u32>>) -> Html {
    let [first, .., last] = occupancy.curve[..] else { return Html::default() };
    let bar = |&CurvePoint { block, warps }: &CurvePoint| {
        let is_chosen = block == occupancy.block.next_multiple_of(first.block);
        html! {
            <span class={classes!(is_chosen.then_some("chosen"))} title={format!("{block} threads: {warps} of {}", occupancy.max_warps)}
                onclick={on_pick.reform(move |_| Some(block))}>
                <span style={format!("height:{}%", 100 * warps / occupancy.max_warps)} />
            </span>
        }
    };
    html! {
        <>
            <div class="plot" role="img" aria-label="Occupancy against block size">{ for occupancy.curve.iter().map(bar) }</div>
            <p class="axis muted"><span>{ first.block }</span><span>{ "threads in a block" }</span><span>{ last.block }</span></p>
        </>
    }
}
