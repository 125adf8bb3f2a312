//! The API headers that have been added. They outlive the open file, so that one serves several binaries.

use std::collections::BTreeMap;
use std::rc::Rc;

use fatlens_core::frontend::{Error, TextFile, is_dropped_header};
use js_sys::Uint8Array;
use js_sys::futures::JsFuture;
use web_sys::File;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::FileAt;

pub type Headers = UseReducerHandle<AddedHeaders>;

/// By their names.
#[derive(Default, PartialEq)]
pub struct AddedHeaders(pub BTreeMap<String, Result<TextFile, Error>>);

pub enum HeaderChange {
    Add(String, Result<TextFile, Error>),
    Remove(String),
}

impl Reducible for AddedHeaders {
    type Action = HeaderChange;

    fn reduce(self: Rc<Self>, change: HeaderChange) -> Rc<Self> {
        let mut added = self.0.clone();
        match change {
            HeaderChange::Add(name, text) => added.insert(name, text),
            HeaderChange::Remove(name) => added.remove(&name),
        };
        Rc::new(Self(added))
    }
}

pub fn are_headers(files: &[FileAt]) -> bool {
    !files.is_empty() && files.iter().all(|found| is_dropped_header(&found.path))
}

pub fn add_headers(headers: &Headers, files: Vec<FileAt>) {
    let headers = headers.dispatcher();
    spawn_local(async move {
        for FileAt { file, .. } in files {
            headers.dispatch(HeaderChange::Add(file.name(), read(&file).await));
        }
    });
}

#[hook]
pub fn use_headers() -> Headers {
    use_context().expect("the root provides them")
}

async fn read(file: &File) -> Result<TextFile, Error> {
    let unread = || Error::unreadable(&file.name(), "it is gone, or too large for a header");
    let buffer = (file.size() <= TextFile::MOST_BYTES as f64).then(|| file.array_buffer()).ok_or_else(unread)?;
    TextFile::new(&file.name(), &Uint8Array::new(&JsFuture::from(buffer).await.map_err(|_| unread())?).to_vec())
}
