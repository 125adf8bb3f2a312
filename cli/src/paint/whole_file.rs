//! Files that appear whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use fatlens_core::frontend::Error;
use tempfile::{Builder, NamedTempFile};

/// A hidden file in `folder` with these pieces, to be given its name. It is removed if that never happens.
pub fn draft(folder: &Path, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<NamedTempFile> {
    // Made as any other file is, where a temporary one would be private.
    let mut draft = Builder::new().prefix(".fatlens-").make_in(folder, |path| std::fs::File::create_new(path))?;
    let mut writer = BufWriter::new(draft.as_file_mut());
    pieces.into_iter().try_for_each(|piece| writer.write_all(piece.as_ref()))?;
    writer.into_inner()?;
    Ok(draft)
}

pub fn replace(path: &Path, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<(), Error> {
    let written = draft(&path.with_file_name("."), pieces).and_then(|draft| Ok(draft.persist(path)?));
    written.map(drop).map_err(|error| Error::unwritable(&path.to_string_lossy(), error))
}
