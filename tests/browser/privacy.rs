//! The page is one file, and can connect nowhere.

use anyhow::Result;
use serde_json::json;

use crate::harness::{Host, Page};

#[tokio::test]
async fn from_a_sub_path_of_a_host_only_the_page_is_requested() -> Result<()> {
    let host = Host::start()?;
    let page = Page::at(&host.url("/tools/fatlens/")).await?;
    page.press("Try an example").await?;
    page.expect_state("done").await?;
    for (tab, content) in [("Kernels", "#rows"), ("Objects", "#rows"), ("Code", "#lines")] {
        page.press(tab).await?;
        page.expect_count(content, 1).await?;
    }
    page.press("Export report").await?;
    page.download("libdemo.so.report.json").await?;
    assert_eq!(host.requests(), ["/tools/fatlens/"]);
    Ok(())
}

#[tokio::test]
async fn the_policy_stops_requests_from_the_page_and_from_a_worker() -> Result<()> {
    let host = Host::start()?;
    let page = Page::at(&host.url("/")).await?;
    let script = "const attempt = (url) => fetch(url, { mode: 'no-cors' }).then(() => 'sent', () => 'refused');
        const code = `(${attempt})('${arguments[0]}').then(postMessage)`;
        const worker = new Worker(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })));
        const inWorker = new Promise((resolve) => { worker.onmessage = (event) => resolve(event.data); });
        return Promise.all([attempt(arguments[0]), inWorker]);";
    assert_eq!(page.client.execute(script, vec![json!(host.url("/upload"))]).await?, json!(["refused", "refused"]));
    assert_eq!(host.requests(), ["/"]);
    Ok(())
}
