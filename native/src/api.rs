//! Sorts the paths of a question about APIs into headers, source files and binaries.

use std::path::PathBuf;
use std::slice;

use fatlens_core::frontend::query::api::Api;
use fatlens_core::frontend::words::counted;
use fatlens_core::frontend::{
    Digest, Error, InputId, Inspector, Options, Question, Session, SourceUse, TextFile, is_api_header, is_source_file,
};

use crate::{Files, Opened, Reader};

pub struct ApiPaths {
    /// Binaries, packages, source files and folders. One with the name of a vendor's header is a header.
    pub paths: Vec<PathBuf>,
    pub headers: Vec<PathBuf>,
    pub lists: Vec<PathBuf>,
    pub expected_digest: Option<Digest>,
}

impl Reader {
    /// Gives `question` its headers and lists, and opens what it is about.
    pub fn open_for_api(&self, given: ApiPaths, question: &mut Api) -> Result<Opened, Error> {
        let is_header = |path: &PathBuf| is_api_header(&path.to_string_lossy());
        let (headers, paths): (Vec<_>, Vec<_>) = given.paths.into_iter().partition(is_header);
        question.headers = given.headers.iter().chain(&headers).map(|path| self.read_text(path)).collect();
        question.lists = given.lists.iter().map(|path| self.read_text(path)).collect::<Result<_, _>>()?;
        let options = Options { expected_digest: given.expected_digest, ..question.needs()? };

        let mut binaries = Files::find(&paths, &self.limits)?;
        let sources = binaries.split_off(is_source_file);
        if binaries.folder.is_none() && paths.iter().any(|path| path.is_dir()) {
            binaries.folder = Some(counted(paths.len() as u64, "path"));
        }
        let mut opened = match binaries.inputs().is_empty() {
            true if options.expected_digest.is_some() => {
                return Err(Error::bad_option("expected_digest", "there is no binary to have it"));
            }
            true => Inspector::new(Session::default(), binaries),
            false => self.open_files(binaries, options)?,
        };
        opened.set_sources(SourceUse::Calls, sources.inputs(), sources);
        Ok(opened)
    }

    pub(crate) fn read_text(&self, path: &PathBuf) -> Result<TextFile, Error> {
        let not_a_file = || Error::unreadable(&path.display().to_string(), "it is a folder");
        if path.is_dir() {
            return Err(not_a_file());
        }
        let files = Files::find(slice::from_ref(path), &self.limits)?;
        TextFile::read(&files, InputId(0), files.inputs().first().ok_or_else(not_a_file)?)
    }
}
