//! The files that the user chose, in an order that does not depend on the browser.

use fatlens_core::frontend::words::counted;
use fatlens_worker::protocol::Names;
use web_sys::File;

pub struct FileAt {
    /// Starts with the chosen folder's name, if the file is in one.
    pub path: String,
    pub file: File,
}

#[derive(Clone)]
pub struct Chosen {
    pub files: Vec<File>,
    pub names: Names,
}

impl FileAt {
    pub fn loose(file: File) -> Self {
        Self { path: file.name(), file }
    }
}

impl Chosen {
    /// If all are in one folder, their paths become relative to it.
    pub fn new(mut found: Vec<FileAt>) -> Self {
        found.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let top = |at: &FileAt| at.path.split_once('/').map(|(top, _)| top.to_owned());
        let folder = found.first().and_then(top).filter(|first| found.iter().all(|at| top(at).as_ref() == Some(first)));
        let prefix = folder.as_ref().map_or(0, |folder| folder.len() + 1);
        let (paths, files) = found.into_iter().map(|FileAt { path, file }| (path[prefix..].to_owned(), file)).unzip();
        Self { files, names: Names { paths, folder } }
    }

    /// As a command would be given them, in the folder that they were chosen from.
    pub fn arguments(&self) -> &[String] {
        self.names.folder.as_ref().map_or(&self.names.paths, std::slice::from_ref)
    }

    pub fn name(&self) -> String {
        match (&self.names.folder, self.names.paths.as_slice()) {
            (Some(name), _) | (None, [name]) => name.clone(),
            (None, paths) => counted(paths.len() as u64, "file"),
        }
    }
}
