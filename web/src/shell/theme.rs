//! The switch between the system's theme, light and dark.

use strum::{EnumString, IntoStaticStr};
use web_sys::{Element, Storage};
use yew::prelude::*;

use crate::browser;

/// The only thing that the page keeps in browser storage.
const STORAGE_KEY: &str = "fatlens-theme";

#[derive(Clone, Copy, Default, PartialEq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

#[component]
pub fn ThemeSwitch() -> Html {
    let theme = use_state(|| stored().unwrap_or_default());
    let name: &str = (*theme).into();
    use_effect_with(name, |name| {
        if let Some(root) = browser::find::<Element>(":root") {
            let _ = root.set_attribute("data-theme", name);
        }
    });
    let onclick = move |_| {
        let next = match *theme {
            Theme::System => Theme::Light,
            Theme::Light => Theme::Dark,
            Theme::Dark => Theme::System,
        };
        if let Some(storage) = storage() {
            let _ = storage.set_item(STORAGE_KEY, next.into());
        }
        theme.set(next);
    };
    html! { <button id="theme" class="quiet" {onclick}>{ "Theme: " }{ name }</button> }
}

fn stored() -> Option<Theme> {
    storage()?.get_item(STORAGE_KEY).ok()??.parse().ok()
}

fn storage() -> Option<Storage> {
    browser::window().local_storage().ok()?
}
