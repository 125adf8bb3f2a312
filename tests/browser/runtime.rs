//! The Runtime tab.

use std::fs;

use anyhow::Result;

use crate::harness::{Page, sample};

const HEADER: &str = "runtime/hip_runtime_api.h";
const COVERAGE: &str = "8 APIs: 4 (50%) used, 3 deprecated.";

#[tokio::test]
async fn a_header_added_on_the_tab_gives_coverage_and_exports() -> Result<()> {
    let page = Page::with_sample("runtime/libhost.so").await?;
    page.press("Runtime").await?;
    page.expect_text("[aria-label=Libraries]", "libamdhip64.so.7").await?;
    page.expect_text(".binary .gap", "libcuda.so.1").await?;
    page.type_into("#headers", &sample(HEADER).to_string_lossy()).await?;
    page.expect_text("#coverage h2", COVERAGE).await?;
    page.expect_text("[aria-label=Imports]", "missing").await?;

    page.press("APIs CSV").await?;
    assert!(page.download("libhost.so.apis.csv").await?.contains("hipMallocHost,Memory Management"));
    page.press("Export JSON").await?;
    assert_eq!(page.download_json("libhost.so.api.json").await?["total"]["used"], 4);
    page.press("hip_runtime_api.h").await?;
    page.expect_count("#coverage", 0).await
}

#[tokio::test]
async fn a_header_dropped_on_the_tab_keeps_the_binary_open() -> Result<()> {
    let page = Page::with_sample("runtime/libhost.so").await?;
    page.press("Runtime").await?;
    page.expect_count(".binary", 1).await?;
    let script = "const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([arguments[0]], 'api.h'));
        const drop = new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true });
        document.querySelector('.sides').dispatchEvent(drop);";
    page.client.execute(script, vec![fs::read_to_string(sample(HEADER))?.into()]).await?;
    page.expect_text("#coverage h2", COVERAGE).await
}

#[tokio::test]
async fn a_header_chosen_beside_the_binary_counts() -> Result<()> {
    let page = Page::new().await?;
    let both = format!("{}\n{}", sample("runtime/host.dll").display(), sample(HEADER).display());
    page.type_into("input[type=file]", &both).await?;
    page.expect_state("done").await?;
    page.press("Runtime").await?;
    page.expect_text("#coverage h2", COVERAGE).await
}
