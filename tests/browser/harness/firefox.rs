//! A headless Firefox with a fresh profile, which ends with its test.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, thread};

use anyhow::{Context, Result};
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Map, json};
use tempfile::TempDir;

pub struct Firefox {
    driver: Child,
    address: SocketAddr,
    session: String,
    folder: TempDir,
}

impl Firefox {
    pub async fn start() -> Result<(Self, Client)> {
        let folder = TempDir::new()?;
        let mut driver = Command::new(env::var_os("FATLENS_GECKODRIVER").unwrap_or("geckodriver".into()));
        driver.args(["--port=0", "--websocket-port=0", "--profile-root"]).arg(folder.path());
        let driver = driver.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut driver = driver.context("cannot start geckodriver: run `cargo xtask test`")?;
        let address = announced_address(&mut driver)?;
        let mut firefox = Self { driver, address, session: String::new(), folder };

        let mut options = json!({
            "args": ["--headless", "--width=1440", "--height=900"],
            "prefs": {
                "browser.download.folderList": 2,
                "browser.download.dir": firefox.folder().join("downloads"),
                "browser.download.alwaysOpenPanel": false,
            },
        });
        if let Ok(path) = env::var("FATLENS_FIREFOX") {
            options["binary"] = path.into();
        }
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities(Map::from_iter([("moz:firefoxOptions".into(), options)]))
            .connect(&format!("http://{address}"))
            .await?;
        firefox.session = client.session_id().await?.unwrap_or_default();
        Ok((firefox, client))
    }

    /// A folder that is removed with the browser.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        super::driver::ask_to_close(self.address, &format!("DELETE /session/{}", self.session));
        super::driver::end(&mut self.driver);
    }
}

fn announced_address(driver: &mut Child) -> Result<SocketAddr> {
    let mut lines = BufReader::new(driver.stdout.take().context("no output")?).lines().map_while(Result::ok);
    let address = lines.find_map(|line| line.split_once("Listening on ")?.1.trim().parse().ok());
    // The driver must not find its output closed.
    thread::spawn(move || lines.for_each(drop));
    address.context("geckodriver ended without naming its port")
}
