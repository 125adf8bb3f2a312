//! A static host on loopback that serves the page and notes every request.

use std::fs;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Response, Server};

pub struct Host {
    origin: String,
    paths: Receiver<String>,
}

impl Host {
    pub fn start() -> Result<Self> {
        let page = fs::read(super::built_page()?)?;
        let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
        let origin = format!("http://{}", server.server_addr());
        let html: Header = "Content-Type: text/html".parse().expect("a valid header");
        let (note, paths) = mpsc::channel();
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let _ = note.send(request.url().to_owned());
                let _ = request.respond(Response::from_data(page.clone()).with_header(html.clone()));
            }
        });
        Ok(Self { origin, paths })
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }

    /// The paths asked for since the last call.
    pub fn requests(&self) -> Vec<String> {
        self.paths.try_iter().collect()
    }
}
