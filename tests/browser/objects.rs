//! The table of objects and its detail pane.

use anyhow::Result;

use crate::harness::{Page, column};

#[tokio::test]
async fn an_object_leads_to_its_kernels() -> Result<()> {
    let page = Page::with_sample("nvidia/libdemo.so").await?;
    page.press("Objects").await?;
    page.expect_text("#count", "5 objects").await?;
    page.click("option[value=ptx]").await?;
    page.expect(&column("kind"), |kinds| kinds == ["ptx"]).await?;
    page.click(&column("kind")).await?;
    page.expect_text(".detail .figures", ".nv_fatbin").await?;
    page.press("10 kernels").await?;
    page.expect(&column("kind"), |kinds| kinds == ["ptx"; 10]).await?;
    Ok(())
}

#[tokio::test]
async fn exports_have_the_digests_that_a_read_leaves_out() -> Result<()> {
    let page = Page::with_sample("nvidia/libdemo.so").await?;
    page.press("Objects").await?;
    page.press("Export JSON").await?;
    let objects = page.download_json("libdemo.so.objects.json").await?;
    assert_eq!(objects["rows"][0]["sha256"].as_str().map(str::len), Some(64));

    page.press("Export report").await?;
    let report = page.download_json("libdemo.so.report.json").await?;
    assert_eq!(report["objects"], objects["rows"]);
    page.expect_text(".digest", &report["artifact"]["sha256"].as_str().expect("a digest")[..12]).await
}
