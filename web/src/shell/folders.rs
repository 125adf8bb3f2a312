//! Finds the files of a drop or a picker, with their paths in folders.

use futures_channel::mpsc;
use futures_util::StreamExt;
use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, File, FileList};

use crate::engine::FileAt;

// The parts of the File and Directory Entries API that a walk needs.
#[wasm_bindgen]
extern "C" {
    type Transfer;
    #[wasm_bindgen(method, getter)]
    fn items(this: &Transfer) -> JsValue;

    type Item;
    #[wasm_bindgen(method, js_name = webkitGetAsEntry)]
    fn entry(this: &Item) -> Option<Entry>;
    #[wasm_bindgen(method, js_name = getAsFile)]
    fn as_file(this: &Item) -> Option<File>;

    type Entry;
    #[wasm_bindgen(method, getter, js_name = isDirectory)]
    fn is_directory(this: &Entry) -> bool;
    #[wasm_bindgen(method, getter, js_name = fullPath)]
    fn full_path(this: &Entry) -> String;
    #[wasm_bindgen(method, js_name = createReader)]
    fn reader(this: &Entry) -> Reader;
    #[wasm_bindgen(method)]
    fn file(this: &Entry, on_file: &Function, on_error: &Function);

    type Reader;
    #[wasm_bindgen(method, js_name = readEntries)]
    fn next_batch(this: &Reader, on_entries: &Function, on_error: &Function);

    type PickedFile;
    #[wasm_bindgen(method, getter, js_name = webkitRelativePath)]
    fn relative_path(this: &PickedFile) -> String;
}

/// The path of what the browser would not open.
pub struct Unreadable(pub String);

pub fn picked(list: &FileList) -> Vec<FileAt> {
    let locate = |file: File| match file.unchecked_ref::<PickedFile>().relative_path() {
        path if path.is_empty() => FileAt::loose(file),
        path => FileAt { path, file },
    };
    (0..list.length()).filter_map(|index| list.get(index)).map(locate).collect()
}

/// Gives `None` for a drop of something else, such as text. The items are taken at once: they end with the event.
pub fn dropped(data: &DataTransfer) -> Option<impl Future<Output = Result<Vec<FileAt>, Unreadable>> + use<>> {
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for item in Array::from(&data.unchecked_ref::<Transfer>().items()) {
        let item: Item = item.unchecked_into();
        match item.entry().filter(Entry::is_directory) {
            Some(folder) => folders.push(folder),
            None => files.extend(item.as_file().map(FileAt::loose)),
        }
    }
    (!files.is_empty() || !folders.is_empty()).then(|| walk(folders, files))
}

async fn walk(mut waiting: Vec<Entry>, mut files: Vec<FileAt>) -> Result<Vec<FileAt>, Unreadable> {
    while let Some(entry) = waiting.pop() {
        let path = entry.full_path().trim_start_matches('/').to_owned();
        let unreadable = || Unreadable(path.clone());
        if !entry.is_directory() {
            let file = called_back(|done| entry.file(done, done)).await.ok_or_else(unreadable)?;
            files.push(FileAt { path, file });
            continue;
        }
        let reader = entry.reader();
        loop {
            let batch: Array = called_back(|done| reader.next_batch(done, done)).await.ok_or_else(unreadable)?;
            if batch.length() == 0 {
                break;
            }
            waiting.extend(batch.into_iter().map(JsCast::unchecked_into));
        }
    }
    Ok(files)
}

/// Gives `None` if the callback gets anything but a `T`, which is then an error.
async fn called_back<T: JsCast>(start: impl FnOnce(&Function)) -> Option<T> {
    let (sender, mut receiver) = mpsc::unbounded();
    start(Closure::once_into_js(move |value: JsValue| drop(sender.unbounded_send(value))).unchecked_ref());
    receiver.next().await?.dyn_into().ok()
}
