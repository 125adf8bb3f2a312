//! The files behind the paths that were named, as the core's inputs.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use fatlens_core::frontend::{
    Error, ErrorCode, Input, InputId, Inputs, Limit, Limits, Need, ReadError, Source, thin_members,
};
use positioned_io::ReadAt;
use walkdir::{DirEntry, WalkDir};

#[derive(Default)]
pub struct Files {
    /// The name of the folder, if one folder is all that was named.
    pub folder: Option<String>,
    found: Vec<Found>,
    stop: Arc<AtomicBool>,
}

struct Found {
    input: Input,
    content: Content,
}

enum Content {
    /// Opened for each job, so that a large folder never runs out of file handles.
    OnDisk(PathBuf, OnceLock<Stamp>),
    /// A pipe can be read only once, and not by offset.
    InMemory(Vec<u8>),
    /// A part of a folder that cannot be listed, with the reason. It becomes a gap in the report.
    Unreadable(String),
}

/// Tells whether a file has been written to.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
}

struct OpenFile<'a> {
    stop: &'a AtomicBool,
    file: File,
    size: u64,
    /// From when the file was first opened.
    stamp: Stamp,
}

impl Stamp {
    fn of(file: &File) -> Result<Self, ReadError> {
        let metadata = file.metadata().map_err(ReadError::new)?;
        Ok(Self { size: metadata.len(), modified: metadata.modified().ok() })
    }
}

impl Files {
    pub fn find(paths: &[PathBuf], limits: &Limits) -> Result<Self, Error> {
        let mut files = Self::default();
        for path in paths {
            if path == Path::new("-") {
                files.add_drained(Path::new("standard input"), io::stdin(), limits)?;
                continue;
            }
            let metadata = path.metadata().map_err(|error| unreadable(path, error))?;
            if metadata.is_file() {
                files.add_file(path, metadata.len(), paths.len() == 1, limits)?;
            } else if !metadata.is_dir() {
                files.add_drained(path, File::open(path).map_err(|error| unreadable(path, error))?, limits)?;
            } else if paths.len() == 1 {
                files.folder = Some(folder_name(path));
                files.add_folder(path, path)?;
            } else {
                files.add_folder(path, Path::new(""))?;
            }
        }
        Ok(files)
    }

    pub fn of_bytes(name: String, bytes: Vec<u8>) -> Self {
        let mut files = Self::default();
        files.add(name, bytes.len() as u64, Content::InMemory(bytes));
        files
    }

    /// Once `stop` is set, every read fails, which soon ends all work on these files.
    pub fn stopped_by(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    pub fn inputs(&self) -> Vec<Input> {
        self.found.iter().map(|found| found.input.clone()).collect()
    }

    /// Takes out the files whose path is `wanted`.
    pub fn split_off(&mut self, wanted: fn(&str) -> bool) -> Self {
        Self { found: self.found.extract_if(.., |found| wanted(&found.input.path)).collect(), ..Self::default() }
    }

    fn add(&mut self, path: String, size: u64, content: Content) {
        self.found.push(Found { input: Input { path, size }, content });
    }

    fn add_drained(&mut self, path: &Path, pipe: impl Read, limits: &Limits) -> Result<(), Error> {
        let bytes = drain(path, pipe, limits)?;
        self.add(path.display().to_string(), bytes.len() as u64, Content::InMemory(bytes));
        Ok(())
    }

    /// A thin archive stands for the files that it names.
    fn add_file(&mut self, path: &Path, size: u64, is_alone: bool, limits: &Limits) -> Result<(), Error> {
        let mut own = Self::default();
        own.add(path.display().to_string(), size, Content::OnDisk(path.into(), OnceLock::new()));
        // A file that cannot be opened is reported by the read.
        let listed = own.open(InputId(0)).is_ok().then(|| thin_members(&own, &own.found[0].input, limits));
        let Some(members) = listed.transpose()?.flatten() else {
            self.found.append(&mut own.found);
            return Ok(());
        };
        self.folder = is_alone.then(|| folder_name(path));
        for name in members {
            let member = path.with_file_name(&name);
            let name = if is_alone { name } else { member.display().to_string() };
            match member.metadata() {
                Ok(found) if found.is_file() => self.add(name, found.len(), Content::OnDisk(member, OnceLock::new())),
                Ok(_) => self.add(name, 0, Content::Unreadable("it is not a file".into())),
                Err(error) => self.add(name, 0, Content::Unreadable(error.to_string())),
            }
        }
        Ok(())
    }

    /// Each file counts once, however many links lead to it, and under its own name if that is in the folder.
    fn add_folder(&mut self, folder: &Path, base: &Path) -> Result<(), Error> {
        let member =
            |path: &Path| path.strip_prefix(base).unwrap_or(path).to_string_lossy().replace(MAIN_SEPARATOR, "/");
        let (root, mut outside) = (folder.canonicalize().map_err(|error| unreadable(folder, error))?, HashSet::new());
        let is_new = |entry: &DirEntry| match entry.path().canonicalize() {
            // A link to a folder around this one would take in all its neighbours.
            Ok(real) if real.starts_with(&root) || root.starts_with(&real) => {
                entry.depth() == 0 || !entry.path_is_symlink()
            }
            Ok(real) => outside.insert(real),
            Err(_) => true,
        };
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_new) {
            match entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path()))) {
                Ok((found, path)) if found.is_file() => {
                    self.add(member(&path), found.len(), Content::OnDisk(path, OnceLock::new()))
                }
                Err(error) if error.loop_ancestor().is_none() => {
                    let reason = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    let path = error.path().filter(|_| error.depth() > 0).ok_or_else(|| unreadable(folder, &reason))?;
                    self.add(member(path), 0, Content::Unreadable(reason));
                }
                Ok(_) | Err(_) => {}
            }
        }
        Ok(())
    }
}

fn unreadable(path: &Path, reason: impl std::fmt::Display) -> Error {
    Error::unreadable(&path.display().to_string(), reason)
}

/// `.` and `..` have no name until they are resolved.
fn folder_name(path: &Path) -> String {
    let named = if path.file_name().is_some() { path.into() } else { path.canonicalize().unwrap_or(path.into()) };
    named.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn drain(path: &Path, pipe: impl Read, limits: &Limits) -> Result<Vec<u8>, Error> {
    let (mut bytes, most) = (Vec::new(), limits.member_bytes);
    let read = pipe.take(most.saturating_add(1)).read_to_end(&mut bytes);
    if read.map_err(|error| unreadable(path, error))? as u64 > most {
        let reason = format!("the stream is past the `{}` limit of {most}", Limit::MemberBytes);
        let message = format!("{} is too large: {reason}. Save it as a file.", path.display());
        return Err(Error::new(ErrorCode::Capacity, message).with("reason", reason).needing(Need::HigherLimit));
    }
    Ok(bytes)
}

fn go_on(stop: &AtomicBool) -> Result<(), ReadError> {
    if stop.load(Ordering::Relaxed) { Err(ReadError::new("the read was stopped")) } else { Ok(()) }
}

impl Inputs for Files {
    fn open(&self, InputId(index): InputId) -> Result<Box<dyn Source + '_>, ReadError> {
        go_on(&self.stop)?;
        let Found { input, content } = self.found.get(index).ok_or_else(|| ReadError::new("no such input"))?;
        Ok(match content {
            Content::OnDisk(path, first) => {
                let file = File::open(path).map_err(ReadError::new)?;
                let now = Stamp::of(&file)?;
                Box::new(OpenFile { stop: &self.stop, file, size: input.size, stamp: *first.get_or_init(|| now) })
            }
            Content::InMemory(bytes) => Box::new(bytes.as_slice()),
            Content::Unreadable(reason) => return Err(ReadError::new(reason)),
        })
    }
}

impl Source for OpenFile<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        go_on(self.stop)?;
        let read = self.file.read_exact_at(offset, buffer);
        // Bytes of two versions would give figures that are true of neither.
        if Stamp::of(&self.file)? != self.stamp || self.stamp.size != self.size {
            return Err(ReadError::new("it changed while it was read"));
        }
        read.map_err(ReadError::new)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use fatlens_core::frontend::{Options, Scratch, Session, run};

    use super::*;

    /// Reads a file whose module is left to a second job, and calls `meddle` before that job.
    fn read_with(meddle: fn(&Path)) -> Result<usize, Error> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("k.ptx");
        fs::write(&path, ".version 8.0\n.target sm_80\n.entry k() { ret; }\n").unwrap();
        let files = Files::find(std::slice::from_ref(&path), &Limits::default())?;
        let mut session = Session::new(files.inputs(), None, Options::default());
        run(session.next_job().unwrap(), &files, &mut Scratch::default(), &mut |outcome| session.accept(outcome));
        meddle(&path);
        session.run_here(&files);
        Ok(session.finish()?.kernels().count())
    }

    #[test]
    fn a_file_that_changes_or_vanishes_is_an_error_and_not_damage() {
        assert_eq!(read_with(|_| {}), Ok(1));
        let touch =
            |path: &Path| File::options().write(true).open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        for meddle in [touch, |path: &Path| fs::write(path, "").unwrap()] as [fn(&Path); 2] {
            assert_eq!(read_with(meddle).unwrap_err().details["reason"], "it changed while it was read");
        }
        assert_eq!(read_with(|path| fs::remove_file(path).unwrap()).unwrap_err().code, ErrorCode::TargetUnavailable);
    }
}
