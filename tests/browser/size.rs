//! The Size tab.

use std::fs;

use anyhow::Result;

use crate::harness::{Page, sample};

#[tokio::test]
async fn the_rows_add_up_and_a_tile_zooms_in() -> Result<()> {
    let page = Page::with_sample("nvidia/kernels_plain.fatbin").await?;
    page.press("Size").await?;
    page.expect_text(".size .sentence", "The real cost is an uncompressed 52.9 kB fatbin").await?;
    page.expect_text("#sizes tfoot", "52,936").await?;
    page.click(".tile[title^=sm_75]").await?;
    page.expect("#sizes tbody th", |names| names.len() == 2 && names.iter().any(|name| name.ends_with("(ptx 0.0)")))
        .await?;
    page.client.back().await?;
    page.press("template").await?;
    page.expect_text("#sizes tbody th", "demo::reverse_tile").await?;
    page.press("section").await?;
    page.expect_text("#sizes tbody th", ".nv.constant0").await
}

#[tokio::test]
async fn a_ticked_change_gives_its_savings_and_its_price() -> Result<()> {
    let page = Page::with_sample("nvidia/before.so").await?;
    page.press("Size").await?;
    page.click("#what-if [value=sm_75]").await?;
    page.expect_text("#what-if .caution", "(sm_75) loses native code: nothing would fit").await?;
    page.press("Estimate it").await?;
    page.expect_text("#what-if", "In a wheel: saves about").await?;
    page.click("#what-if [value^=Compress]").await?;
    page.expect_text("#what-if", "Installed: saves about").await
}

#[tokio::test]
async fn copies_are_found_on_request() -> Result<()> {
    let page = Page::with_content("twice", &fs::read(sample("nvidia/kernels_plain.fatbin"))?.repeat(2)).await?;
    page.press("Size").await?;
    page.press("Find them").await?;
    page.expect_text("#duplicates", "3 sets of copies").await
}

#[tokio::test]
async fn a_goal_gives_the_ways_to_it() -> Result<()> {
    let page = Page::with_sample("nvidia/fit/all.so").await?;
    page.press("Size").await?;
    page.type_into("#fit input", "-25%\n").await?;
    page.expect_text("#fit", "Drop sm_86 and sm_89").await?;
    page.expect_text("#fit", "TORCH_CUDA_ARCH_LIST=\"8.0;9.0+PTX\"").await
}
