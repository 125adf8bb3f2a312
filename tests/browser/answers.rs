//! What the page works out from machine code. The figures are nvdisasm's, as in the tests of the command.

use anyhow::Result;
use fantoccini::key::Key;

use crate::harness::{Page, sample};

const WITH_LINES: &str = "nvidia/features_sm86_lineinfo.cubin";
const SELECTED: &str = "#lines [aria-selected=true]";

async fn kernel(sample: &str, name: &str) -> Result<Page> {
    let page = Page::with_sample(sample).await?;
    page.press("Code").await?;
    page.type_into("#outline-filter", name).await?;
    page.expect_count("#outline [role=row]", 1).await?;
    page.click("#outline-0").await?;
    page.expect_text("#function h2", name).await?;
    Ok(page)
}

#[tokio::test]
async fn a_hit_of_a_search_opens_the_code_at_its_line() -> Result<()> {
    let page = Page::with_sample(WITH_LINES).await?;
    page.press("Search").await?;
    page.type_into("#filter", &format!("HMMA({}", Key::Enter)).await?;
    page.expect_text(".message", "cannot be searched").await?;
    page.type_into("#filter", &format!("{}{}", Key::Backspace, Key::Enter)).await?;
    page.expect_text("#found", "Found 1 in 1 function").await?;
    page.expect_text("#functions-0", "tensor_mma").await?;
    page.click("#functions-0").await?;
    page.click("#hits-0").await?;
    page.expect_text(SELECTED, "HMMA.16816.F32").await
}

#[tokio::test]
async fn what_kernels_use_is_shown_on_request() -> Result<()> {
    let page = Page::with_sample(WITH_LINES).await?;
    page.press("Kernels").await?;
    page.expect("#rows", |texts| texts.iter().any(|text| text.contains("tensor_mma") && !text.contains("mma f16")))
        .await?;
    page.click("#uses").await?;
    page.expect_text("#rows", "mma f16").await
}

#[tokio::test]
async fn the_peak_of_pressure_is_jumped_to_with_its_values() -> Result<()> {
    let page = kernel("nvidia/kernels_sm90_abi8.cubin", "spills").await?;
    page.expect_text("#peak", "Peak: 30").await?;
    page.click("#peak").await?;
    page.expect_text(&format!("{SELECTED} .gauge"), "30").await?;
    page.expect_text("#pressure .jumps", "LDG.E").await
}

#[tokio::test]
async fn source_and_ptx_follow_the_machine_code_and_lead_back_to_it() -> Result<()> {
    let page = kernel(WITH_LINES, "histogram").await?;
    page.click("#sources").await?;
    page.expect_text(".beside .banner", "Drop the source files").await?;
    page.type_into("#source-files", &sample("nvidia/src/features.cu").to_string_lossy()).await?;
    page.expect_text("#source-17", "__syncthreads();").await?;
    page.click("#source-17").await?;
    page.expect_text(SELECTED, "BAR.SYNC").await?;
    page.expect_text("#ptx .lit", "bar.sync").await
}

#[tokio::test]
async fn the_graph_marks_loops_and_a_block_leads_to_its_code() -> Result<()> {
    let ptx = ".version 8.0\n.target sm_80\n.entry k {\n.reg .pred %p;\n@%p bra DONE;\nAGAIN:\n@%p bra AGAIN;\nDONE:\nret;\n}";
    let page = Page::with_content("k.ptx", ptx.as_bytes()).await?;
    page.press("Code").await?;
    page.click("#outline-0").await?;
    page.click("#show-graph").await?;
    page.expect_count("#graph [data-block]", 3).await?;
    page.expect_text("#graph", "↻ AGAIN").await?;
    page.click("#graph [data-block='2']").await?;
    page.expect_text(SELECTED, "DONE:").await
}
