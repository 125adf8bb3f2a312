//! The row of tabs.

use strum::VariantArray;
use yew::prelude::*;

use crate::browser;
use crate::navigator::use_navigator;
use crate::view_state::Tab;

#[component]
pub fn TabList() -> Html {
    let navigator = use_navigator();
    let current = navigator.view().tab;
    let onkeydown = {
        let navigator = navigator.clone();
        move |event: KeyboardEvent| {
            let count = Tab::VARIANTS.len();
            let index = match event.key().as_str() {
                "ArrowRight" => (current as usize + 1) % count,
                "ArrowLeft" => (current as usize + count - 1) % count,
                "Home" => 0,
                "End" => count - 1,
                "ArrowDown" => return super::focus::go_home(),
                _ => return,
            };
            navigator.switch_to(Tab::VARIANTS[index]);
            browser::focus(&format!("#{}", tab_id(Tab::VARIANTS[index])));
        }
    };
    let button = |&tab: &Tab| {
        let navigator = navigator.clone();
        html! {
            <button id={tab_id(tab)} role="tab" aria-controls="panel" aria-selected={(tab == current).to_string()}
                tabindex={if tab == current { "0" } else { "-1" }} onclick={move |_| navigator.switch_to(tab)}>
                { tab.label() }
            </button>
        }
    };
    html! { <div role="tablist" aria-label="Views" {onkeydown}>{ for Tab::VARIANTS.iter().map(button) }</div> }
}

pub fn tab_id(tab: Tab) -> String {
    format!("tab-{}", tab.label().to_ascii_lowercase())
}
