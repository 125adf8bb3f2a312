//! Deflates `tables/*.txt`, so that a table takes little room until it is needed.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=tables");
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    for entry in fs::read_dir("tables")? {
        let entry = entry?;
        let packed = miniz_oxide::deflate::compress_to_vec(&fs::read(entry.path())?, 9);
        fs::write(Path::new(&out).join(entry.file_name()), packed)?;
    }
    Ok(())
}
