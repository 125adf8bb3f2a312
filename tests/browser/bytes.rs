//! Descriptors, downloads and the hex view, and what a saved report can give of them.

use std::fs;

use anyhow::Result;
use fantoccini::key::Key;
use sha2::{Digest, Sha256};

use crate::harness::{Page, column, sample};

#[tokio::test]
async fn a_descriptor_names_its_odd_bits() -> Result<()> {
    let page = Page::with_sample("amd/v5-gfx1100-clang19.hsaco").await?;
    page.press("Kernels").await?;
    page.click(&column("demangled")).await?;
    page.expect(".descriptor .odd th", |bits| bits == ["RSRC1 6-9"]).await?;
    page.expect_text(".descriptor .odd", "Odd").await?;
    page.expect_text(".descriptor", "wavefront_size32").await
}

#[tokio::test]
async fn a_download_is_the_image_that_the_vendor_extracts() -> Result<()> {
    let page = Page::with_sample("amd/libtwo-zstd.so").await?;
    page.press("Objects").await?;
    page.click("option[value=amdgpu]").await?;
    page.expect(&column("kind"), |kinds| !kinds.is_empty() && kinds.iter().all(|kind| kind == "amdgpu")).await?;
    let id = page.expect(&column("id"), |ids| !ids.is_empty()).await?.remove(0);
    let target = page.expect(&column("target"), |targets| !targets.is_empty()).await?.remove(0);
    page.click(&column("kind")).await?;
    page.press("Download").await?;

    let image = page.download_bytes(&format!("{id}.{}.hsaco", target.replace(':', "_"))).await?;
    let line = format!("sha256: {}", hex::encode(Sha256::digest(image)));
    assert!(fs::read_to_string(sample("amd/expected/libtwo-zstd.so.txt"))?.contains(&line), "{line}");
    Ok(())
}

#[tokio::test]
async fn a_location_opens_in_hex_with_its_bytes_marked() -> Result<()> {
    let name = "amd/v5-gfx90a.hsaco";
    let page = Page::with_sample(name).await?;
    page.press("Kernels").await?;
    page.click(&column("demangled")).await?;
    page.press("64 bytes at").await?;
    let title = page.expect("#hex-title", |titles| titles.len() == 1).await?.remove(0);
    let offset = title.split(' ').find_map(|word| word.strip_prefix("0x")).expect("an offset");
    let expected = hex::encode(&fs::read(sample(name))?[usize::from_str_radix(offset, 16)?..][..64]);
    page.expect("#hex .bytes mark", |runs| runs.concat().replace(' ', "") == expected).await?;

    page.type_into("#hex", &Key::Home).await?;
    page.expect_text("#hex-0", "7f 45 4c 46").await?;
    page.type_into("#hex", &Key::Escape).await?;
    page.expect_count(".hex", 0).await?;
    page.expect_count(".detail", 1).await
}

#[tokio::test]
async fn a_saved_report_opens_exports_unchanged_and_says_what_needs_the_binary() -> Result<()> {
    let first = Page::with_sample("nvidia/libdemo.so").await?;
    first.press("Export report").await?;
    let report = first.download("libdemo.so.report.json").await?;

    let page = Page::with_content("saved.json", report.as_bytes()).await?;
    page.expect_text(".header .saved", "saved report").await?;
    page.expect_text(".sentence", "sm_80 and sm_90").await?;
    page.press("Export report").await?;
    assert_eq!(page.download("libdemo.so.report.json").await?, report);

    page.press("Kernels").await?;
    page.click(&column("demangled")).await?;
    page.press("Download").await?;
    page.expect_text(".detail [role=alert]", "needs the binary").await?;
    page.click(".source").await?;
    page.expect_text(".hex [role=alert]", "needs the binary").await?;
    page.click(".hex button").await?;
    page.press("Open PTX").await?;
    page.expect_text("main [role=alert]", "needs the binary").await
}

#[tokio::test]
async fn a_report_with_ptx_shows_it_without_the_binary() -> Result<()> {
    let first = Page::with_sample("nvidia/libdemo.so").await?;
    first.press("Export with PTX").await?;
    let report = first.download("libdemo.so.report-ptx.json").await?;

    let page = Page::with_content("saved.json", report.as_bytes()).await?;
    page.press("Export report").await?;
    assert_eq!(page.download("libdemo.so.report.json").await?, report);
    page.press("Code").await?;
    page.expect_text("#lines", ".version").await
}
