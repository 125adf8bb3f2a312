//! A choice of one filter, or of none.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: &'static str,
    /// The first option, which chooses none.
    pub any: &'static str,
    pub options: Vec<String>,
    pub chosen: Option<String>,
    pub on_choose: Callback<Option<String>>,
}

#[component]
pub fn Menu(Props { label, any, options, chosen, on_choose }: &Props) -> Html {
    let node = use_node_ref();
    // Once the user has chosen, the browser ignores the `selected` attribute, as after Back.
    let (menu, value) = (node.clone(), chosen.clone().unwrap_or_default());
    use_effect(move || menu.cast::<HtmlSelectElement>().iter().for_each(|menu| menu.set_value(&value)));
    let onchange = on_choose.reform(|event: Event| {
        Some(event.target_unchecked_into::<HtmlSelectElement>().value()).filter(|value| !value.is_empty())
    });
    let unlisted = chosen.iter().filter(|chosen| !options.contains(chosen));
    html! {
        <select ref={node} aria-label={*label} {onchange}>
            <option value="">{ *any }</option>
            for option in options.iter().chain(unlisted) { <option value={option.clone()}>{ option }</option> }
        </select>
    }
}
