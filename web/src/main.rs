//! The fatlens page. It paints what the workers answer, and decides nothing.
//!
//! `engine` asks, `view_state` says what is wanted, `navigator` changes that, and `shell` and `tabs` draw it with `widgets`.

mod app;
mod browser;
mod engine;
mod navigator;
mod shell;
mod tabs;
mod view_state;
mod widgets;

use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::File;

/// Called by `www/start-page.js`, with what it has unpacked.
#[wasm_bindgen]
pub fn mount(start_worker: Function, example: File, blank_page: Function) {
    let program = Rc::new(engine::Program::new(start_worker, &example));
    let root = browser::find("#app").expect_throw("index.html has #app");
    let props = app::Props { program, example, blank_page: shell::BlankPage(blank_page) };
    yew::Renderer::<app::App>::with_root_and_props(root, props).render();
}

/// The page starts in [`mount`].
fn main() {}
