//! A static host on loopback that serves the page and notes every request.

use std::fs;
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Response, Server};

/// Has the browser report each request that the page or a worker even tries, to whatever host.
const WATCH: &str = "Content-Security-Policy-Report-Only: default-src 'none'; script-src 'unsafe-inline' \
    'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:; form-action 'none'; \
    report-uri /attempt";

pub struct Host {
    origin: String,
    paths: Arc<Mutex<Vec<String>>>,
}

impl Host {
    /// The path that the reports of attempts arrive at.
    pub const ATTEMPT: &str = "/attempt";

    pub fn start() -> Result<Self> {
        let page = fs::read(super::built_page()?)?;
        let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
        let host = Self { origin: format!("http://{}", server.server_addr()), paths: Arc::default() };
        let [html, watch] = ["Content-Type: text/html", WATCH].map(|line| line.parse::<Header>().expect("a header"));
        let paths = host.paths.clone();
        thread::spawn(move || {
            for request in server.incoming_requests() {
                paths.lock().unwrap().push(request.url().to_owned());
                let response = Response::from_data(page.clone()).with_header(html.clone()).with_header(watch.clone());
                let _ = request.respond(response);
            }
        });
        Ok(host)
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }

    /// The paths asked for so far.
    pub fn requests(&self) -> Vec<String> {
        self.paths.lock().unwrap().clone()
    }
}
