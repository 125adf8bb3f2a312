//! A headless Chromium with a fresh profile, which ends with its test.

use std::io::{BufRead, BufReader};
use std::net::Ipv4Addr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, thread};

use anyhow::{Context, Result};
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Map, json};
use tempfile::TempDir;

const FLAGS: [&str; 9] = [
    "--headless",
    "--window-size=1440,900",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub struct Chromium {
    driver: Child,
    port: u16,
    folder: TempDir,
}

impl Chromium {
    pub async fn start(more_flags: &[&str]) -> Result<(Self, Client)> {
        let folder = TempDir::new()?;
        // It takes a port that is free for IPv6, and ends if that is in use for IPv4.
        let (driver, port) = start_driver().or_else(|_| start_driver()).or_else(|_| start_driver())?;
        let chromium = Self { driver, port, folder };

        let mut flags = FLAGS.iter().chain(more_flags).map(|&flag| flag.to_owned()).collect::<Vec<_>>();
        flags.push(format!("--user-data-dir={}", chromium.folder().join("profile").display()));
        if is_root() {
            // Chromium refuses to start its sandbox as root.
            flags.push("--no-sandbox".into());
        }
        let mut options = json!({
            "args": flags,
            "prefs": {
                "download.default_directory": chromium.folder().join("downloads"),
                "profile.default_content_setting_values.automatic_downloads": 1,
            },
        });
        if let Ok(path) = env::var("FATLENS_CHROMIUM") {
            options["binary"] = path.into();
        }
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities(Map::from_iter([("goog:chromeOptions".into(), options)]))
            .connect(&format!("http://127.0.0.1:{port}"))
            .await?;
        Ok((chromium, client))
    }

    /// A folder that is removed with the browser.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        super::driver::ask_to_close((Ipv4Addr::LOCALHOST, self.port).into(), "GET /shutdown");
        super::driver::end(&mut self.driver);
    }
}

fn start_driver() -> Result<(Child, u16)> {
    let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
    let mut driver = driver.context("cannot start chromedriver: run `cargo xtask setup`")?;
    let mut lines = BufReader::new(driver.stdout.take().context("no output")?).lines().map_while(Result::ok);
    let port = lines.find_map(|line| line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok());
    // The driver must not find its output closed.
    thread::spawn(move || lines.for_each(drop));
    Ok((driver, port.context("chromedriver ended without naming its port")?))
}

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0")
}
