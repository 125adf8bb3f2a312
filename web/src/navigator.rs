//! Keeps the view and the address bar alike, and the browser's history to the file that is open.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use gloo_events::EventListener;
use yew::prelude::*;

use crate::browser;
use crate::view_state::{Tab, ViewState};

#[derive(Clone, PartialEq)]
pub struct Navigator {
    view: UseStateHandle<ViewState>,
    visit: Rc<Visit>,
}

/// The time with one file.
#[derive(Default, PartialEq)]
struct Visit {
    /// Its entries of the history have this as their state. A counter would repeat after a reload.
    stamp: Cell<f64>,
    /// Each tab as it was left.
    remembered: RefCell<BTreeMap<Tab, ViewState>>,
    shown: Cell<Tab>,
}

impl Visit {
    /// Browsers refuse this when it comes too fast; the view changes all the same.
    fn record(&self, view: &ViewState, is_step: bool) {
        let Ok(history) = browser::window().history() else { return };
        let (stamp, href) = (self.stamp.get().into(), view.href());
        let _ = match is_step {
            true => history.push_state_with_url(&stamp, "", Some(&href)),
            false => history.replace_state_with_url(&stamp, "", Some(&href)),
        };
    }

    /// The view for the entry that a link, Back or Forward has led to. Another file's entry leaves it as it is.
    fn arrive(&self) -> ViewState {
        let stamp =
            browser::window().history().and_then(|history| history.state()).ok().and_then(|state| state.as_f64());
        let view = match stamp.is_none_or(|stamp| stamp == self.stamp.get()) {
            true => ViewState::in_address_bar(),
            false => self.remembered.borrow().get(&self.shown.get()).cloned().unwrap_or_default(),
        };
        self.record(&view, false);
        view
    }
}

impl Navigator {
    pub fn view(&self) -> &ViewState {
        &self.view
    }

    /// A step that Back undoes.
    pub fn go(&self, view: ViewState) {
        self.visit.record(&view, view != *self.view);
        self.view.set(view);
    }

    /// A change too small for a step of its own, such as a letter typed.
    pub fn amend(&self, view: ViewState) {
        self.visit.record(&view, false);
        self.view.set(view);
    }

    /// A callback that amends the view as `edit` does.
    pub fn amending<T>(&self, edit: impl Fn(&mut ViewState, T) + 'static) -> Callback<T> {
        let navigator = self.clone();
        Callback::from(move |value| {
            let mut view = navigator.view().clone();
            edit(&mut view, value);
            navigator.amend(view);
        })
    }

    /// The member goes along. Filters that were set for another one would not suit it.
    pub fn switch_to(&self, tab: Tab) {
        let (fresh, left) = (self.view.beside(tab), self.visit.remembered.borrow().get(&tab).cloned());
        let left = left.filter(|left| left.member == fresh.member || !tab.is_narrowed());
        self.go(ViewState { member: fresh.member.clone(), ..left.unwrap_or(fresh) });
    }

    /// Filters and ids mean nothing for another file.
    pub fn start_over(&self) {
        self.visit.remembered.take();
        self.visit.stamp.set(js_sys::Math::random());
        self.amend(ViewState::default());
    }
}

/// For the root, which provides the result as a context.
#[hook]
pub fn use_address_bar() -> Navigator {
    let (view, visit) = (use_state_eq(ViewState::default), use_memo((), |()| Visit::default()));
    visit.remembered.borrow_mut().insert(view.tab, (*view).clone());
    visit.shown.set(view.tab);
    let (setter, listening) = (view.setter(), visit.clone());
    use_effect_with((), |()| {
        let listener = EventListener::new(&browser::window(), "popstate", move |_| setter.set(listening.arrive()));
        || drop(listener)
    });
    Navigator { view, visit }
}

#[hook]
pub fn use_navigator() -> Navigator {
    use_context().expect("the root provides it")
}
