//! What surrounds the tabs: opening files, cancelling, history and the theme.

use anyhow::Result;
use fantoccini::key::Key;

use crate::harness::{Page, column, sample};

#[tokio::test]
async fn a_second_file_replaces_the_first() -> Result<()> {
    let page = Page::with_sample("nvidia/libdemo.so").await?;
    page.press("Kernels").await?;
    page.type_into("#filter", "reverse_tile").await?;
    page.choose_file(&sample("amd/libtwo-zstd.so")).await?;
    page.expect_text(".file-name", "libtwo-zstd.so").await?;
    page.expect_text(".sentence", "AMD target").await?;
    page.press("Kernels").await?;
    page.expect(&column("kind"), |kinds| !kinds.is_empty() && kinds.iter().all(|kind| kind == "amdgpu")).await?;
    Ok(())
}

#[tokio::test]
async fn cancel_ends_a_read_and_the_next_one_works() -> Result<()> {
    let page = Page::new().await?;
    // Workers that hear nothing keep the read unfinished for as long as the test needs.
    page.client
        .execute("window.post = Worker.prototype.postMessage; Worker.prototype.postMessage = () => {}", Vec::new())
        .await?;
    page.press("Try an example").await?;
    page.expect_state("reading").await?;
    page.expect_text(".progress", "Looking for GPU code").await?;
    page.press("Cancel").await?;
    page.expect_state("empty").await?;

    page.client.execute("Worker.prototype.postMessage = window.post", Vec::new()).await?;
    page.press("Try an example").await?;
    page.expect_state("done").await
}

#[tokio::test]
async fn back_and_forward_restore_the_tab_and_its_filters() -> Result<()> {
    let page = Page::with_sample("nvidia/libdemo.so").await?;
    page.type_into("#tab-overview", &Key::Right).await?;
    page.click("option[value=ptx]").await?;
    page.expect_text("#count", "10 rows").await?;
    page.client.back().await?;
    page.expect_text(&column("kind"), "cubin").await?;
    page.expect_text("option:checked", "All kinds").await?;
    page.client.back().await?;
    page.expect_count(".sentence", 1).await?;
    page.client.forward().await?;
    page.client.forward().await?;
    page.expect_text("#count", "10 rows").await
}

#[tokio::test]
async fn back_and_forward_restore_the_search_and_the_sort() -> Result<()> {
    let page = Page::with_sample("nvidia/kernels_sm80_abi7.cubin").await?;
    let sorted_and_filtered = async || page.expect(&column("shared_bytes"), |cells| cells == ["1,024", "512"]).await;
    page.press("Kernels").await?;
    page.type_into("#filter", "reverse_tile").await?;
    page.click("[role=columnheader][data-field=shared_bytes] button").await?;
    sorted_and_filtered().await?;
    page.press("Size").await?;
    page.expect_count("#sizes", 1).await?;
    page.client.back().await?;
    sorted_and_filtered().await?;
    page.expect_count("[data-field=shared_bytes][aria-sort=descending]", 1).await?;
    assert_eq!(
        page.client.execute("return document.querySelector('#filter').value", Vec::new()).await?,
        "reverse_tile"
    );
    page.client.forward().await?;
    page.expect_count("#sizes", 1).await
}

#[tokio::test]
async fn the_header_fits_a_narrow_window() -> Result<()> {
    let page = Page::with_sample("nvidia/libdemo.so").await?;
    page.expect_count(".digest", 1).await?;
    page.client.set_window_size(800, 600).await?;
    let cut = "return [...document.querySelectorAll('.header button, .file-name')]
        .filter((part) => part.getBoundingClientRect().right > innerWidth || part.scrollWidth > part.offsetWidth)
        .map((part) => part.textContent)";
    assert_eq!(page.client.execute(cut, Vec::new()).await?, serde_json::json!([]));
    Ok(())
}

#[tokio::test]
async fn a_chosen_theme_outlasts_a_reload() -> Result<()> {
    let page = Page::new().await?;
    page.press("Theme: system").await?;
    page.press("Theme: light").await?;
    page.client.refresh().await?;
    page.expect_count(":root[data-theme=dark]", 1).await
}
