//! Serves the page and one file on loopback, below a path that cannot be guessed.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::{io, thread};

use subtle::ConstantTimeEq;
use tiny_http::{Header, Method, Request, Response, ResponseBox};

const HTML: &str = "text/html; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";
const FRAME_POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; frame-src 'self' blob:; style-src 'unsafe-inline'; img-src data:";

pub struct Server {
    http: tiny_http::Server,
    port: u16,
    token: String,
    page: Vec<u8>,
    file: Option<PathBuf>,
}

fn with_headers(response: ResponseBox, headers: &[(&str, &str)]) -> ResponseBox {
    headers.iter().flat_map(|&(name, value)| Header::from_bytes(name, value)).fold(response, Response::with_header)
}

fn content(kind: &str, bytes: impl Into<Vec<u8>>) -> ResponseBox {
    with_headers(Response::from_data(bytes).boxed(), &[("Content-Type", kind)])
}

impl Server {
    pub fn start(port: u16, page: Vec<u8>, file: Option<PathBuf>) -> io::Result<Self> {
        let (listener, mut secret) = (TcpListener::bind((Ipv4Addr::LOCALHOST, port))?, [0; 16]);
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        let (port, token) = (listener.local_addr()?.port(), format!("{:032x}", u128::from_le_bytes(secret)));
        let http = tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?;
        Ok(Self { http, port, token, page, file })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn address(&self) -> String {
        format!("http://{}:{}/{}/", Ipv4Addr::LOCALHOST, self.port, self.token)
    }

    pub fn serve(&self) {
        let private =
            [("Cache-Control", "no-store"), ("Referrer-Policy", "no-referrer"), ("X-Content-Type-Options", "nosniff")];
        thread::scope(|scope| {
            for request in self.http.incoming_requests() {
                let Some(response) = self.response(&request) else {
                    _ = request.respond(content(TEXT, "Not found.").with_status_code(404));
                    continue;
                };
                // Without chunks, the length is stated and progress can be shown.
                let response = with_headers(response, &private).with_chunked_threshold(usize::MAX);
                scope.spawn(move || request.respond(response));
            }
        });
    }

    fn response(&self, request: &Request) -> Option<ResponseBox> {
        let (token, part) = request.url().strip_prefix('/')?.split_once('/')?;
        if *request.method() != Method::Get || !bool::from(token.as_bytes().ct_eq(self.token.as_bytes())) {
            return None;
        }
        Some(match part {
            "" => with_headers(content(HTML, include_str!("frame.html")), &[("Content-Security-Policy", FRAME_POLICY)]),
            "frame.js" => content("text/javascript", include_str!("frame.js")),
            "page" => content(HTML, &*self.page),
            "name" => content(
                TEXT,
                self.file.as_ref().and_then(|file| file.file_name()).unwrap_or_default().as_encoded_bytes(),
            ),
            "file" => match File::open(self.file.as_ref()?) {
                Ok(file) => {
                    with_headers(Response::from_file(file).boxed(), &[("Content-Type", "application/octet-stream")])
                }
                Err(error) => content(TEXT, error.to_string()).with_status_code(500),
            },
            _ => return None,
        })
    }
}
