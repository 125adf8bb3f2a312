//! `fatlens open`.

mod server;

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use clap::Args;
use fatlens_core::frontend::Error;

use self::server::Server;
use crate::exit::Done;
use crate::paint::{self, output};

pub const EXAMPLES: &str = "Examples:
  fatlens open libcublas.so.12
  ssh -L 8765:127.0.0.1:8765 HOST -t fatlens open --port 8765 libapp.so";

#[derive(Args)]
pub struct Arguments {
    /// A binary, a package or a saved report
    file: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address. Over SSH, that is the default
    #[arg(long)]
    no_browser: bool,
    /// The page's `index.html` [default: $FATLENS_PAGE, which the wheel's command sets]
    #[arg(long, value_name = "PATH")]
    page: Option<PathBuf>,
}

pub fn run(Arguments { file, port, no_browser, page }: Arguments) -> Done {
    let no_page = "this build has no page. Install the wheel, or name the file that `cargo xtask dist` builds";
    let page =
        page.or(env::var_os("FATLENS_PAGE").map(PathBuf::from)).ok_or_else(|| Error::bad_option("page", no_page))?;
    let page = fs::read(&page).map_err(|error| unreadable(&page, error))?;
    if let Some(file) = &file {
        match file.metadata().map_err(|error| unreadable(file, error))?.is_file() {
            true => drop(File::open(file).map_err(|error| unreadable(file, error))?),
            false => Err(unreadable(file, "it is not a file. The page itself can choose a folder"))?,
        }
    }
    let server = Server::start(port.unwrap_or(0), page, file).map_err(|error| Error::bad_option("port", error))?;
    let (address, port) = (server.address(), server.port());
    output::text([format!("{address}\n")])?;
    if no_browser || env::var_os("SSH_CONNECTION").is_some() || open::that_detached(&address).is_err() {
        paint::note(&format!("From another machine, first run: ssh -N -L {port}:127.0.0.1:{port} HOST"))?;
    }
    paint::note("Anyone with that address, on this machine, can read the file. Ctrl-C stops it.")?;
    server.serve();
    Ok(())
}

fn unreadable(path: &Path, reason: impl std::fmt::Display) -> Error {
    Error::unreadable(&path.display().to_string(), reason)
}
