//! `fatlens extract`.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use fatlens_core::frontend::query::images::{ImageFile, Images};
use fatlens_core::frontend::words::counted;
use fatlens_core::frontend::{Error, Object, ObjectId, ObjectKind, Page};
use serde::Serialize;

use crate::arguments::{Reading, RowFilters};
use crate::exit::Done;
use crate::paint::output::{self, Screen};
use crate::paint::{style, whole_file};

pub const EXAMPLES: &str = "Examples:
  fatlens extract libcublas.so.12 --out ptx --kind ptx
  fatlens extract librocblas.so --out images --target gfx942 --name '*gemv*'";

#[derive(Args)]
pub struct Arguments {
    /// The folder for the images, named ID.TARGET.EXTENSION. No file in it is overwritten
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// List what was written as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filters: RowFilters,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Extracted {
    id: ObjectId,
    kind: ObjectKind,
    target: Option<String>,
    member: Option<String>,
    /// Null where `error` says why nothing was written.
    path: Option<String>,
    bytes: Option<usize>,
    error: Option<String>,
}

pub fn run(Arguments { out, json, filters, reading }: Arguments) -> Done {
    reading.ask(Images(filters.filters()), |images| {
        let (mut rows, mut failure) = (Vec::new(), Ok(()));
        images.each(&mut |object, decoded| {
            if failure.is_ok() {
                failure = extract(&out, object, decoded).map(|row| rows.push(row));
            }
        })?;
        failure.map_err(|error| Error::unwritable(&out.to_string_lossy(), error))?;
        let coverage = images.coverage;
        if json { output::json(Page::new(rows.len(), 0, coverage, rows).json()) } else { print(&rows) }?;
        Ok(crate::paint::warn_of_gaps(coverage)?)
    })
}

fn extract(folder: &Path, object: &Object, decoded: Result<ImageFile<'_>, Error>) -> io::Result<Extracted> {
    let path = decoded.as_ref().ok().map(|image| write_new(folder, &image.name, image.bytes)).transpose()?;
    Ok(Extracted {
        id: object.id.clone(),
        kind: object.kind,
        target: object.target.clone(),
        member: object.member.as_deref().map(String::from),
        path: path.map(|path| path.to_string_lossy().into_owned()),
        bytes: decoded.as_ref().ok().map(|image| image.bytes.len()),
        error: decoded.err().map(|error| error.message),
    })
}

/// A name that is taken gets a number in front, unless its file has these very bytes.
fn write_new(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let (mut path, mut copy, mut draft) = (folder.join(name), 1, whole_file::draft(folder, [bytes])?);
    loop {
        match draft.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => return Err(failure.error),
            Err(_) if holds(&path, bytes) => return Ok(path),
            Err(failure) => (draft, copy) = (failure.file, copy + 1),
        }
        path = folder.join(format!("copy{copy}-{name}"));
    }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    let is_alike = path.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() == bytes.len() as u64);
    is_alike && fs::read(path).is_ok_and(|found| found == bytes)
}

fn print(rows: &[Extracted]) -> io::Result<()> {
    let mut screen = Screen::new();
    for row in rows {
        match (&row.path, &row.error) {
            (Some(path), _) => screen.write(style::PLAIN, path)?,
            (None, error) => {
                screen.write(style::CAUTION, &format!("skipped: {}", error.as_deref().unwrap_or_default()))?
            }
        }
        screen.end_line()?;
    }
    let written = rows.iter().filter(|row| row.path.is_some()).count() as u64;
    screen.paragraph(style::QUIET, "", &format!("Extracted {}.", counted(written, "image")))?;
    screen.finish()
}
