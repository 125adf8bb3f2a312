//! The page is one file, connects nowhere and keeps nothing, in Chromium and Firefox.

use std::fs;

use anyhow::{Context, Result};
use fantoccini::key::Key;
use serde_json::json;

use crate::harness::{Engine, Host, Page, column, eventually, sample};

macro_rules! in_browsers_that_download {
    ($($test:ident),*) => {
        crate::in_each_browser!(chromium Chromium: $($test),*);
        crate::in_each_browser!(firefox Firefox: $($test),*);
    };
}

in_browsers_that_download!(
    no_tab_sends_or_stores_anything,
    a_request_from_the_page_or_a_worker_is_stopped_and_would_be_noticed,
    the_saved_page_works_offline_and_holds_nothing_of_the_file
);

const STORED: &str = "return (async () => ({
    local: { ...localStorage },
    session: { ...sessionStorage },
    cookies: document.cookie,
    databases: await indexedDB.databases(),
    caches: await caches.keys(),
    serviceWorkers: (await navigator.serviceWorker.getRegistrations()).length,
    files: await Array.fromAsync((await navigator.storage.getDirectory()).keys()),
    history: typeof history.state,
}))()";

async fn use_every_tab(page: &Page) -> Result<()> {
    page.choose_file(&sample("nvidia/after.so")).await?;
    page.expect_text(".sentence", "3 kernels").await?;
    page.expect_count("[role=tab]", 9).await?;
    page.press("Kernels").await?;
    page.type_into("#filter", "mirror").await?;
    page.expect_count(&column("demangled"), 3).await?;
    page.click(&column("demangled")).await?;
    page.expect_text(".detail h2", "mirror").await?;
    page.press("Export CSV").await?;
    page.download("after.so.kernels.csv").await?;
    page.press("Objects").await?;
    page.expect_text(&column("kind"), "cubin").await?;
    page.press("Code").await?;
    page.expect_text("#lines .directive", ".target").await?;
    page.press("Compatibility").await?;
    page.type_into("#filter", "h100").await?;
    page.expect_text(".sentence", "(sm_90): native").await?;
    page.press("Runtime").await?;
    page.type_into("#headers", &sample("runtime/hip_runtime_api.h").to_string_lossy()).await?;
    page.expect_text("#coverage h2", "8 APIs").await?;
    page.press("Size").await?;
    page.expect_text("#sizes tbody th", "sm_90").await?;
    page.press("Diff").await?;
    page.type_into("#other-file", &sample("nvidia/before.so").to_string_lossy()).await?;
    page.expect_text(".diff-summary", "Lost sm_75.").await?;
    page.press("Search").await?;
    page.type_into(".search #filter", &format!("STG{}", Key::Enter)).await?;
    page.expect_text(".search .table", "mirror").await?;
    page.press("Export report").await?;
    page.download("after.so.report.json").await.map(drop)
}

async fn no_tab_sends_or_stores_anything(engine: Engine) -> Result<()> {
    let host = Host::start()?;
    let page = Page::open(engine, &host.url("/tools/fatlens/")).await?;
    use_every_tab(&page).await?;
    page.press("Theme: system").await?;
    page.expect_text("#theme", "light").await?;
    let only_the_theme = json!({
        "local": {"fatlens-theme": "light"}, "session": {}, "cookies": "", "databases": [], "caches": [],
        "serviceWorkers": 0, "files": [], "history": "number",
    });
    assert_eq!(page.client.execute(STORED, Vec::new()).await?, only_the_theme);
    assert_eq!(host.requests(), ["/tools/fatlens/"]);
    Ok(())
}

async fn a_request_from_the_page_or_a_worker_is_stopped_and_would_be_noticed(engine: Engine) -> Result<()> {
    let host = Host::start()?;
    let page = Page::open(engine, &host.url("/")).await?;
    let attempt = "(url) => fetch(url, { mode: 'no-cors' }).then(() => 'sent', () => 'refused')";
    let in_worker = format!(
        "const code = `(${{{attempt}}})('${{arguments[0]}}').then(postMessage)`;
        const worker = new Worker(URL.createObjectURL(new Blob([code], {{ type: 'text/javascript' }})));
        return new Promise((resolve) => {{ worker.onmessage = (event) => resolve(event.data); }});"
    );
    for (place, script) in [("page", format!("return ({attempt})(arguments[0])")), ("worker", in_worker)] {
        let before = host.requests().len();
        assert_eq!(page.client.execute(&script, vec![json!(host.url(&format!("/{place}")))]).await?, "refused");
        eventually(place, async || host.requests().get(before).cloned().context("the attempt is not reported")).await?;
    }
    assert!(host.requests()[1..].iter().all(|path| path == Host::ATTEMPT), "{:?}", host.requests());
    Ok(())
}

async fn the_saved_page_works_offline_and_holds_nothing_of_the_file(engine: Engine) -> Result<()> {
    let host = Host::start()?;
    let page = Page::open(engine, &host.url("/")).await?;
    page.press("Save this page for offline use").await?;
    let blank = page.download("fatlens.html").await?;
    fs::remove_file(page.downloads().join("fatlens.html"))?;

    page.choose_file(&sample("nvidia/after.so")).await?;
    page.press("Kernels").await?;
    page.expect_text(&column("demangled"), "mirror").await?;
    page.press("Save page").await?;
    assert!(page.download("fatlens.html").await? == blank, "opening a file changes the saved page");

    page.client.goto(&format!("file://{}", page.downloads().join("fatlens.html").display())).await?;
    page.expect_count(".welcome", 1).await?;
    use_every_tab(&page).await?;
    let attempt = "return fetch(arguments[0], { mode: 'no-cors' }).then(() => 'sent', () => 'refused')";
    assert_eq!(page.client.execute(attempt, vec![json!(host.url("/upload"))]).await?, "refused");
    assert_eq!(host.requests(), ["/"]);
    Ok(())
}
