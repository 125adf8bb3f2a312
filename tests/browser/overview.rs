//! The first tab, and the messages that take its place.

use std::fs;

use anyhow::Result;

use crate::harness::{Page, column, sample};

#[tokio::test]
async fn the_example_is_summed_up_and_a_target_leads_to_its_kernels() -> Result<()> {
    let page = Page::new().await?;
    page.expect_state("empty").await?;
    page.press("Try an example").await?;
    page.expect_state("done").await?;
    page.expect_text(".sentence", "for 2 NVIDIA targets, sm_80 and sm_90").await?;
    page.expect(".targets tbody th", |targets| targets == ["sm_80", "sm_90"]).await?;
    page.expect_text(".header .badge", "read completely").await?;

    page.press("sm_80").await?;
    page.expect(&column("target"), |targets| !targets.is_empty() && targets.iter().all(|t| t == "sm_80")).await?;
    Ok(())
}

#[tokio::test]
async fn a_host_without_gpu_code_says_so() -> Result<()> {
    let mut header_only = fs::read(sample("nvidia/libdemo.so"))?[..64].to_vec();
    // No program or section table: their offsets, then their counts.
    header_only[0x20..0x30].fill(0);
    header_only[0x38..0x3a].fill(0);
    header_only[0x3c..0x40].fill(0);
    let page = Page::new().await?;
    page.drop_file("libplain.so", &header_only).await?;
    page.expect_state("done").await?;
    page.expect_text(".message h2", "No GPU code here").await
}

#[tokio::test]
async fn another_format_fails_and_leaves_the_page_usable() -> Result<()> {
    let page = Page::new().await?;
    page.drop_file("photo.cubin", b"\xff\xd8\xff\xe0\0\x10JFIF\0").await?;
    page.expect_state("failed").await?;
    page.expect_text("[role=alert] h2", "Not a format we read").await?;
    page.press("Try an example").await?;
    page.expect_state("done").await
}

#[tokio::test]
async fn a_damaged_image_is_named_and_its_neighbours_are_listed() -> Result<()> {
    let mut fatbin = fs::read(sample("nvidia/kernels_plain.fatbin"))?;
    let cubin = fatbin.windows(4).position(|bytes| bytes == b"\x7fELF").expect("the sample has a cubin");
    let section_table_offset = cubin + 0x28;
    fatbin[section_table_offset..][..4].fill(0x7f);
    let page = Page::new().await?;
    page.drop_file("damaged.fatbin", &fatbin).await?;
    page.expect_state("done").await?;
    page.expect_text(".notes", "Partly read").await?;
    page.expect_text(".header .badge", "partly read").await?;

    page.press("Show it").await?;
    page.expect_text(".detail .figures", "malformed").await?;
    page.press("Kernels").await?;
    page.expect_text(".banner", "Partly read").await?;
    page.expect_text(&column("demangled"), "saxpy").await
}

#[tokio::test]
async fn spills_lead_to_the_kernel_and_its_occupancy() -> Result<()> {
    let page = Page::with_sample("nvidia/kernels_sm90_abi8.cubin").await?;
    page.expect_text(".leads", "No PTX for future cards").await?;
    page.press("1 kernel spills registers on at least one target.").await?;
    page.expect(&column("demangled"), |names| names.first().is_some_and(|name| name == "spills")).await?;
    page.click(&column("demangled")).await?;
    page.expect_text(".occupancy", "64 of 64 warps").await?;
    page.type_into("#block", "32").await?;
    page.expect_text(".occupancy", "the most blocks that the hardware holds").await
}
