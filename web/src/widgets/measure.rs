//! Sizes that only the browser's layout knows.

use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

/// What `measure` gives for `node` at its present size, or 0 until it is laid out.
#[hook]
pub fn use_measure(node: &NodeRef, measure: fn(&Element) -> f64) -> f64 {
    let size = use_state_eq(|| 0.0);
    let setter = size.setter();
    use_effect_with(node.clone(), move |node| {
        let element = node.cast::<Element>().expect_throw("it is mounted");
        let measured = element.clone();
        let measure = Closure::<dyn Fn()>::new(move || setter.set(measure(&measured)));
        let observer = ResizeObserver::new(measure.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(measure);
        }
    });
    *size
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub on_measure: Callback<usize>,
}

/// Tells how many letters of a name fit in the header that it is in. It is as high as one is wide.
#[component]
pub fn Ruler(Props { on_measure }: &Props) -> Html {
    let (node, on_measure) = (use_node_ref(), on_measure.clone());
    let letters = use_measure(&node, |ruler| {
        let size = ruler.get_bounding_client_rect();
        size.width() / size.height()
    });
    use_effect_with(letters as usize, move |&letters| on_measure.emit(letters));
    html! { <span ref={node} class="ruler mono" /> }
}
