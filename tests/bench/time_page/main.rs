//! `time-page PAGE FILE [table | code ID | grep REGEX TARGET]` opens a file in a fresh browser, and prints how long things took as JSON.

#[path = "../../browser/harness/chromium.rs"]
mod chromium;
#[path = "../../browser/harness/driver.rs"]
mod driver;
mod scripts;

use std::env;
use std::time::Duration;

use anyhow::{Result, bail};
use fantoccini::wd::{TimeoutConfiguration, WebDriverCompatibleCommand};
use fantoccini::{Client, Locator};
use serde_json::{Value, json};
use url::{ParseError, Url};

use self::chromium::Chromium;

const PATIENCE: Duration = Duration::from_secs(180);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let [page, file, steps @ ..] = arguments.as_slice() else { bail!("give a page and a file") };

    let (_chromium, client) = Chromium::start(&[]).await?;
    client.update_timeouts(TimeoutConfiguration::new(Some(PATIENCE), None, None)).await?;
    client.issue_cmd(RunBeforePage([scripts::WAITING, scripts::WATCH_START, scripts::WATCH_MEMORIES].concat())).await?;
    client.goto(&format!("file://{page}")).await?;
    run(&client, "await startUp", &[]).await?;

    run(&client, scripts::WATCH_READING, &[]).await?;
    client.find(Locator::Css("input[type=file]")).await?.send_keys(file).await?;
    let mut visit = run(&client, "return reading", &[]).await?;
    match steps {
        [] => {}
        ["table"] => visit["table"] = run(&client, scripts::SORT_AND_FILTER, &[]).await?,
        ["code", module] => visit["code"] = run(&client, scripts::OPEN_AND_SCROLL, &[module]).await?,
        ["grep", regex, target] => visit["search"] = run(&client, scripts::SEARCH, &[regex, target]).await?,
        _ => bail!("unknown steps: {steps:?}"),
    }
    visit["startUp"] = run(&client, "return startUp", &[]).await?;
    visit["wasmBytes"] = run(&client, "return wasmBytes()", &[]).await?;
    visit["longestTask"] = run(&client, "await painted(); return longestTask", &[]).await?;
    println!("{visit}");
    Ok(())
}

async fn run(client: &Client, body: &str, arguments: &[&str]) -> Result<Value> {
    let arguments = arguments.iter().map(|argument| json!(argument)).collect();
    Ok(client.execute(&format!("return (async () => {{ {body} }})()"), arguments).await?)
}

/// WebDriver has no such command, so this goes through to Chromium's own protocol.
#[derive(Debug)]
struct RunBeforePage(String);

impl WebDriverCompatibleCommand for RunBeforePage {
    fn endpoint(&self, driver: &Url, session: Option<&str>) -> Result<Url, ParseError> {
        driver.join(&format!("session/{}/goog/cdp/execute", session.unwrap_or_default()))
    }

    fn method_and_body(&self, _: &Url) -> (http::Method, Option<String>) {
        let command = json!({"cmd": "Page.addScriptToEvaluateOnNewDocument", "params": {"source": self.0}});
        (http::Method::POST, Some(command.to_string()))
    }
}
