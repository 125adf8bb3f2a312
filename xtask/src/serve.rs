//! Serves the built page on localhost.

use std::fs::File;
use std::net::Ipv4Addr;
use std::path::Path;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Response, Server};

/// Reads `page` again for each request, so a reload shows a later `cargo xtask dist`.
pub fn forever(page: &Path, port: u16) -> Result<()> {
    let server = Server::http((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}; choose another with --port"))?;
    let html: Header = "Content-Type: text/html; charset=utf-8".parse().expect("a valid header");
    eprintln!("fatlens is at http://{}/", server.server_addr());
    for request in server.incoming_requests() {
        if let Err(error) = request.respond(Response::from_file(File::open(page)?).with_header(html.clone())) {
            eprintln!("a request was not answered: {error}");
        }
    }
    Ok(())
}
