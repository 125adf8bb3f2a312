//! What is on screen, as one value mirrored in the URL fragment, so that links, Back and Forward work.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use fatlens_core::frontend::{Change, Grouping, Id, KernelId, ObjectId, ObjectKind, SizeMeasure};
use gloo_events::EventListener;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::browser;

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
pub enum Tab {
    #[default]
    Overview,
    Kernels,
    Objects,
    Code,
    Compatibility,
    Runtime,
    Size,
    Diff,
    Search,
}

impl Tab {
    pub fn label(self) -> &'static str {
        self.into()
    }
}

/// Each tab uses the fields that it has a meaning for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewState {
    pub tab: Tab,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub search: String,
    /// Narrows the overview and the tables to this member of a package or folder.
    pub member: Option<String>,
    pub target: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub driver: String,
    pub kind: Option<ObjectKind>,
    /// Narrows a table to this object.
    pub object: Option<ObjectId>,
    /// Whether a table has the relocatable copies too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub relocatable: bool,
    /// Whether the table of kernels shows what their code uses.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub uses: bool,
    /// Whether a search takes either letter case.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub any_case: bool,
    pub change: Option<Change>,
    /// The selected row of a table whose rows have no ids.
    pub row: Option<usize>,
    /// A field, after `-` for downwards.
    pub sort: Option<String>,
    /// The row with the detail pane, or the module in the code viewer.
    pub selected: Option<Id>,
    /// The byte of that module to show.
    pub offset: Option<u64>,
    /// The compiled kernel whose code was asked for.
    pub kernel: Option<KernelId>,
    pub by: Option<Grouping>,
    /// The names that the treemap is zoomed into, a line each.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub zoom: String,
    pub measure: Option<SizeMeasure>,
}

impl ViewState {
    pub fn of(tab: Tab) -> Self {
        Self { tab, ..Self::default() }
    }

    pub fn selecting(tab: Tab, id: &Id) -> Self {
        Self { selected: Some(id.clone()), ..Self::of(tab) }
    }

    /// Another tab, narrowed to the same member.
    pub fn beside(&self, tab: Tab) -> Self {
        Self { member: self.member.clone(), ..Self::of(tab) }
    }

    pub fn href(&self) -> String {
        format!("#{}", serde_urlencoded::to_string(self).unwrap_or_default())
    }

    fn parse(href: &str) -> Self {
        serde_urlencoded::from_str(href.trim_start_matches('#')).unwrap_or_default()
    }

    fn in_address_bar() -> Self {
        Self::parse(&browser::window().location().hash().unwrap_or_default())
    }
}

#[derive(Clone, PartialEq)]
pub struct Navigator {
    view: UseStateHandle<ViewState>,
    /// Each tab as it was left.
    remembered: Rc<RefCell<BTreeMap<Tab, ViewState>>>,
}

impl Navigator {
    pub fn view(&self) -> &ViewState {
        &self.view
    }

    /// A step that Back undoes.
    pub fn go(&self, view: ViewState) {
        if let Some(history) = browser::window().history().ok().filter(|_| view != *self.view) {
            let _ = history.push_state_with_url(&JsValue::NULL, "", Some(&view.href()));
        }
        self.view.set(view);
    }

    /// A change too small for a step of its own, such as a letter typed.
    pub fn amend(&self, view: ViewState) {
        // Browsers refuse these when they come too fast; the view changes all the same.
        if let Ok(history) = browser::window().history() {
            let _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&view.href()));
        }
        self.view.set(view);
    }

    pub fn switch_to(&self, tab: Tab) {
        let remembered = self.remembered.borrow().get(&tab).cloned();
        // The member goes along between the tabs that it narrows.
        let fits = |left: &ViewState| left.member == self.view.member || [tab, self.view.tab].contains(&Tab::Code);
        self.go(remembered.filter(fits).unwrap_or_else(|| self.view.beside(tab)));
    }

    /// Filters and ids mean nothing for another file.
    pub fn start_over(&self) {
        self.remembered.take();
        self.amend(ViewState::default());
    }
}

/// For the root, which provides the result as a context.
#[hook]
pub fn use_address_bar() -> Navigator {
    let view = use_state_eq(ViewState::in_address_bar);
    let remembered = use_mut_ref(BTreeMap::new);
    remembered.borrow_mut().insert(view.tab, (*view).clone());
    let setter = view.setter();
    use_effect_with((), |()| {
        let listener =
            EventListener::new(&browser::window(), "popstate", move |_| setter.set(ViewState::in_address_bar()));
        || drop(listener)
    });
    Navigator { view, remembered }
}

#[hook]
pub fn use_navigator() -> Navigator {
    use_context().expect("the root provides it")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_survives_its_link() {
        let view = ViewState {
            search: "a&b=c #1 <T>".into(),
            target: Some("gfx906:xnack+".into()),
            kind: Some(ObjectKind::LtoIr),
            relocatable: true,
            offset: Some(1 << 40),
            ..ViewState::selecting(Tab::Kernels, &"3.12.0".parse().unwrap())
        };
        assert_eq!(ViewState::parse(&view.href()), view);
        assert_eq!(ViewState::of(Tab::Code).href(), "#tab=code");
    }

    #[test]
    fn a_damaged_link_gives_the_overview() {
        assert_eq!(ViewState::parse("#tab=kernels&selected=x"), ViewState::default());
    }
}
