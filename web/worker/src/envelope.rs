//! The form of every message: a value in postcard, and the browser objects that go with it.

use js_sys::{Array, Uint8Array};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

pub struct Envelope<T> {
    pub message: T,
    /// Files and blobs, which the browser shares without copying.
    pub attachments: Array,
}

impl<T: DeserializeOwned> Envelope<T> {
    pub fn open(event: &MessageEvent) -> Self {
        let parts: Array = event.data().unchecked_into();
        let bytes = parts.get(0).unchecked_into::<Uint8Array>().to_vec();
        Self { message: decode(&bytes), attachments: parts.get(1).unchecked_into() }
    }
}

pub fn seal(message: &impl Serialize) -> JsValue {
    seal_with(message, &Array::new())
}

pub fn seal_with(message: &impl Serialize, attachments: &Array) -> JsValue {
    Array::of2(&Uint8Array::from(&encode(message)[..]), attachments).into()
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("messages hold only what postcard can write")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("both ends are built from the same types")
}
