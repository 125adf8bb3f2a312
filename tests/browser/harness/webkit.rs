//! WebKitGTK, which stands in for Safari, on a display of its own. Both end with their test.

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use tempfile::TempDir;

pub struct WebKit {
    /// The display, and then the driver.
    children: Vec<Child>,
    address: SocketAddr,
    session: String,
    folder: TempDir,
}

impl WebKit {
    pub async fn start() -> Result<(Self, Client)> {
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let mut webkit = Self { children: Vec::new(), address, session: String::new(), folder: TempDir::new()? };
        let mut display = Command::new("Xvfb");
        display.args(["-displayfd", "1", "-screen", "0", "1440x900x24"]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut display = display.spawn().context("cannot start Xvfb: run `cargo xtask test`")?;
        let output = display.stdout.take().context("no output")?;
        webkit.children.push(display);
        let number = BufReader::new(output).lines().next().context("Xvfb ended without naming its display")??;

        let mut driver = Command::new("WebKitWebDriver");
        driver
            .arg(format!("--port={}", address.port()))
            .env("DISPLAY", format!(":{number}"))
            .env("HOME", webkit.folder());
        webkit
            .children
            .push(driver.stdout(Stdio::null()).stderr(Stdio::null()).spawn().context("cannot start WebKitWebDriver")?);
        let connect =
            async || Ok(ClientBuilder::new(HttpConnector::new()).connect(&format!("http://{address}")).await?);
        let client = super::eventually("WebKit's driver", connect).await?;
        webkit.session = client.session_id().await?.unwrap_or_default();
        client.set_window_size(1440, 900).await?;
        Ok((webkit, client))
    }

    /// A folder that is removed with the browser.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for WebKit {
    fn drop(&mut self) {
        super::driver::ask_to_close(self.address, &format!("DELETE /session/{}", self.session));
        self.children.iter_mut().rev().for_each(super::driver::end);
    }
}
