//! Lists a file's kernels: `cargo run -p fatlens-core --example list_kernels -- FILE`.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use fatlens_core::{Options, ReadError, Source};

struct OpenFile {
    file: File,
    size: u64,
}

impl Source for OpenFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        let mut file = &self.file;
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(buffer)).map_err(ReadError::new)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name a file")?;
    let file = File::open(&path)?;
    let source = OpenFile { size: file.metadata()?.len(), file };
    let report = fatlens_core::inspect(&path, &source, &Options::default())?;
    for kernel in report.kernels() {
        let registers = kernel.registers().map_or("?".into(), |count| count.to_string());
        // Names come from the file, so control characters in them are escaped.
        println!(
            "{}\t{registers}\t{}",
            kernel.target().unwrap_or("?").escape_debug(),
            kernel.demangled().escape_debug()
        );
    }
    if !report.is_complete() {
        eprintln!("Part of {path} could not be read.");
    }
    Ok(())
}
