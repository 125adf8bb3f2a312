//! Opens `dist/index.html` in a browser of its own, and acts on it as a user would.

mod chromium;
mod driver;
mod firefox;
mod host;
mod webkit;

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::{Client, Locator};
use serde_json::{Value, json};

use self::chromium::Chromium;
use self::firefox::Firefox;
pub use self::host::Host;
use self::webkit::WebKit;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Page {
    pub client: Client,
    browser: Browser,
}

#[derive(Clone, Copy)]
pub enum Engine {
    Chromium,
    Firefox,
    WebKit,
}

/// Makes a test for each browser of each of these functions, which take an [`Engine`].
#[macro_export]
macro_rules! in_each_browser {
    ($($test:ident),*) => {
        $crate::in_each_browser!(chromium Chromium: $($test),*);
        $crate::in_each_browser!(firefox Firefox: $($test),*);
        #[cfg(target_os = "linux")]
        $crate::in_each_browser!(webkit WebKit: $($test),*);
    };
    ($module:ident $engine:ident: $($test:ident),*) => {
        mod $module { $(#[tokio::test] async fn $test() -> anyhow::Result<()> { super::$test(super::Engine::$engine).await })* }
    };
}

enum Browser {
    Chromium(Chromium),
    Firefox(Firefox),
    WebKit(WebKit),
}

impl Page {
    /// The empty page, from `file://`.
    pub async fn new() -> Result<Self> {
        Self::blank(Engine::Chromium).await
    }

    pub async fn blank(engine: Engine) -> Result<Self> {
        Self::open(engine, &built_url()?).await
    }

    /// The same, in a Chromium with one more flag.
    pub async fn with_flag(flag: &str) -> Result<Self> {
        let (chromium, client) = Chromium::start(&[flag]).await?;
        Self { client, browser: Browser::Chromium(chromium) }.visit(&built_url()?).await
    }

    pub async fn open(engine: Engine, url: &str) -> Result<Self> {
        let (browser, client) = match engine {
            Engine::Chromium => Chromium::start(&[]).await.map(|(own, client)| (Browser::Chromium(own), client)),
            Engine::Firefox => Firefox::start().await.map(|(own, client)| (Browser::Firefox(own), client)),
            Engine::WebKit => WebKit::start().await.map(|(own, client)| (Browser::WebKit(own), client)),
        }?;
        Self { client, browser }.visit(url).await
    }

    async fn visit(self, url: &str) -> Result<Self> {
        self.client.goto(url).await?;
        self.expect_count(".welcome", 1).await?;
        Ok(self)
    }

    /// A folder that is removed with the browser.
    pub fn folder(&self) -> &Path {
        match &self.browser {
            Browser::Chromium(chromium) => chromium.folder(),
            Browser::Firefox(firefox) => firefox.folder(),
            Browser::WebKit(webkit) => webkit.folder(),
        }
    }

    pub fn downloads(&self) -> PathBuf {
        self.folder().join("downloads")
    }

    /// The page after it has read one of `tests/samples`.
    pub async fn with_sample(name: &str) -> Result<Self> {
        Self::reading(Engine::Chromium, name).await
    }

    pub async fn reading(engine: Engine, name: &str) -> Result<Self> {
        let page = Self::blank(engine).await?;
        page.choose_file(&sample(name)).await?;
        page.expect_state("done").await?;
        Ok(page)
    }

    /// The page after it has read a file made by the test.
    pub async fn with_content(name: &str, bytes: &[u8]) -> Result<Self> {
        let page = Self::new().await?;
        let path = page.folder().join(name);
        fs::write(&path, bytes)?;
        page.choose_file(&path).await?;
        page.expect_state("done").await?;
        Ok(page)
    }

    pub async fn choose_file(&self, path: &Path) -> Result<()> {
        self.type_into("input[type=file]", &path.to_string_lossy()).await
    }

    pub async fn drop_file(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.drop_files(&[(name, bytes)]).await
    }

    pub async fn drop_files(&self, files: &[(&str, &[u8])]) -> Result<()> {
        self.drop_on("main", files).await
    }

    pub async fn drop_on(&self, selector: &str, files: &[(&str, &[u8])]) -> Result<()> {
        let script = "const dataTransfer = new DataTransfer();
            for (const [name, bytes] of arguments[1]) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
            const drop = new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true });
            document.querySelector(arguments[0]).dispatchEvent(drop);";
        self.client.execute(script, vec![json!(selector), json!(files)]).await?;
        Ok(())
    }

    pub async fn click(&self, selector: &str) -> Result<()> {
        self.click_at(Locator::Css(selector)).await
    }

    /// Clicks the button, link or option that reads `text`.
    pub async fn press(&self, text: &str) -> Result<()> {
        let path = format!("//*[self::button or self::a or self::option][starts-with(normalize-space(), '{text}')]");
        self.click_at(Locator::XPath(&path)).await
    }

    pub async fn type_into(&self, selector: &str, keys: &str) -> Result<()> {
        eventually(selector, async || Ok(self.client.find(Locator::Css(selector)).await?.send_keys(keys).await?)).await
    }

    /// Types wherever the focus is.
    pub async fn keys(&self, keys: &str) -> Result<()> {
        let strokes = keys.chars().flat_map(|value| [KeyAction::Down { value }, KeyAction::Up { value }]);
        Ok(self.client.perform_actions(strokes.fold(KeyActions::new("keys".into()), KeyActions::then)).await?)
    }

    pub async fn script(&self, script: &str) -> Result<Value> {
        Ok(self.client.execute(script, Vec::new()).await?)
    }

    /// Waits until `script` returns `expected`.
    pub async fn expect_script(&self, script: &str, expected: impl Into<Value>) -> Result<()> {
        let expected = expected.into();
        eventually(script, async || {
            let found = self.script(script).await?;
            ensure!(found == expected, "expected {expected}, and found {found}");
            Ok(())
        })
        .await
    }

    /// Waits until the texts of all that `selector` matches satisfy `holds`, and returns them.
    pub async fn expect(&self, selector: &str, holds: impl Fn(&[String]) -> bool) -> Result<Vec<String>> {
        eventually(selector, async || {
            let script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)";
            let texts: Vec<String> = serde_json::from_value(self.client.execute(script, vec![json!(selector)]).await?)?;
            ensure!(holds(&texts), "found {texts:?}");
            Ok(texts)
        })
        .await
    }

    pub async fn expect_text(&self, selector: &str, part: &str) -> Result<()> {
        let found = self.expect(selector, |texts| texts.iter().any(|text| text.contains(part))).await;
        found.map(drop).with_context(|| format!("expected {part:?}"))
    }

    pub async fn expect_count(&self, selector: &str, count: usize) -> Result<()> {
        self.expect(selector, |texts| texts.len() == count).await.map(drop).with_context(|| format!("expected {count}"))
    }

    pub async fn expect_state(&self, state: &str) -> Result<()> {
        self.expect_count(&format!("body[data-state={state}]"), 1).await
    }

    /// The content of a download, once it is complete.
    pub async fn download(&self, name: &str) -> Result<String> {
        Ok(String::from_utf8(self.download_bytes(name).await?)?)
    }

    pub async fn download_bytes(&self, name: &str) -> Result<Vec<u8>> {
        eventually(name, async || {
            let content = fs::read(self.downloads().join(name))?;
            ensure!(!content.is_empty(), "the name is only reserved");
            Ok(content)
        })
        .await
    }

    pub async fn download_json(&self, name: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.download(name).await?)?)
    }

    async fn click_at(&self, locator: Locator<'_>) -> Result<()> {
        eventually(locator, async || Ok(self.client.find(locator).await?.click().await?)).await
    }
}

/// The cells of one column of the table on screen, by the field that it shows.
pub fn column(field: &str) -> String {
    format!("[role=gridcell][data-field={field}]")
}

pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(name)
}

pub fn built_url() -> Result<String> {
    Ok(format!("file://{}", built_page()?.display()))
}

fn built_page() -> Result<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("dist").join("index.html");
    ensure!(path.exists(), "{} is missing: run `cargo xtask dist`", path.display());
    Ok(path)
}

/// The page answers through a worker, so every observation is retried until it holds.
pub async fn eventually<T>(what: impl Debug, attempt: impl AsyncFn() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    loop {
        match attempt().await {
            Ok(value) => return Ok(value),
            Err(error) if start.elapsed() > PATIENCE => bail!("{what:?}: {error:#}"),
            Err(_) => tokio::time::sleep(Duration::from_millis(30)).await,
        }
    }
}
