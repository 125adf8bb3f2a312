//! Where you are is one value, tied to the open file: in each browser, nothing loses it or the focus.

use std::fs;

use anyhow::Result;
use fantoccini::key::Key;

use crate::harness::{Engine, Page, column, sample};

crate::in_each_browser!(
    back_does_not_put_one_files_filters_on_another,
    each_tab_is_as_it_was_left,
    a_header_or_a_link_keeps_the_library,
    keys_always_reach_something
);

async fn back_does_not_put_one_files_filters_on_another(engine: Engine) -> Result<()> {
    let page = Page::reading(engine, "amd/libtwo-zstd.so").await?;
    page.press("gfx942").await?;
    page.click(&column("demangled")).await?;
    page.press("Size").await?;
    page.choose_file(&sample("nvidia/after.so")).await?;
    page.expect_text(".sentence", "3 kernels").await?;
    page.script("history.back(); return new Promise((done) => addEventListener('popstate', () => done()))").await?;
    page.expect_script("return location.hash", "#tab=overview").await?;
    page.press("Kernels").await?;
    page.expect_text(&column("demangled"), "mirror").await
}

async fn each_tab_is_as_it_was_left(engine: Engine) -> Result<()> {
    let page = Page::reading(engine, "nvidia/libdemo.so").await?;
    page.press("Size").await?;
    page.click("#what-if [value=sm_80]").await?;
    page.press("sm_90").await?;
    page.press("Kernels").await?;
    page.press("cubin").await?;
    page.expect(&column("kind"), |kinds| !kinds.is_empty() && kinds.iter().all(|kind| kind == "cubin")).await?;
    page.click("#rows-0").await?;
    page.type_into("#block", "64").await?;
    page.click("#rows-1").await?;
    page.expect_count("#rows-1[aria-selected=true]", 1).await?;
    page.expect_text(".occupancy", "64 threads").await?;

    page.press("Code").await?;
    page.expect_text(".cursor-status", "Line 1").await?;
    page.type_into(".viewer #filter", "%tid.x").await?;
    page.expect_text("#lines [aria-selected=true] [data-mark=match]", "%tid.x").await?;
    page.click("#lines [aria-selected=true] .register").await?;
    page.expect_count("#pick", 1).await?;
    page.type_into("#go-to-line", &format!("3{}", Key::Enter)).await?;
    page.expect_text(".cursor-status", "Line 3").await?;

    page.press("Size").await?;
    page.expect_count("#what-if [value=sm_80]:checked", 1).await?;
    page.press("Kernels").await?;
    page.expect_text(".occupancy", "64 threads").await?;
    page.press("Code").await?;
    page.expect_text(".cursor-status", "Line 3").await?;
    page.expect_count("#pick", 1).await?;
    page.expect_script("return document.querySelector('#filter').value", "%tid.x").await?;
    page.click("#back").await?;
    page.expect_text("#lines [aria-selected=true]", "%tid.x").await
}

async fn a_header_or_a_link_keeps_the_library(engine: Engine) -> Result<()> {
    let page = Page::reading(engine, "nvidia/libdemo.a").await?;
    page.click("#members a").await?;
    page.press("Kernels").await?;
    page.type_into("#filter", "add_one").await?;
    page.expect(&column("demangled"), |names| !names.is_empty() && names.iter().all(|name| name.contains("add_one")))
        .await?;
    page.click("#rows-0").await?;
    page.click(".detail a.kind").await?;
    page.expect_count("#tab-objects[aria-selected=true], #member", 2).await?;

    page.drop_file("api.h", &fs::read(sample("runtime/hip_runtime_api.h"))?).await?;
    page.expect_text("#coverage h2", "8 APIs").await?;
    page.press("Kernels").await?;
    page.expect_script("return document.querySelector('#filter')?.value", "add_one").await?;

    // The second file is chosen and its tab left in one task, so its read cannot have ended.
    page.press("Diff").await?;
    page.expect_text(".message", "What changed?").await?;
    page.script(
        "const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(['.version 8.0\\n.target sm_70\\n.entry old() { ret; }'], 'old.ptx'));
        Object.assign(document.querySelector('#other-file'), { files: dataTransfer.files }).dispatchEvent(new Event('change', { bubbles: true }));
        document.querySelector('#tab-size').click();",
    )
    .await?;
    page.expect_count("#sizes", 1).await?;
    page.press("Diff").await?;
    page.expect_text("#sides", "old.ptx").await
}

async fn keys_always_reach_something(engine: Engine) -> Result<()> {
    let page = Page::reading(engine, "nvidia/kernels_sm80_abi7.cubin").await?;
    page.keys("2").await?;
    page.expect_count("#rows:focus", 1).await?;
    page.keys(&Key::Down).await?;
    page.click(".detail .source").await?;
    page.click("[aria-label='Close the hex view']").await?;
    page.expect_count(".source:focus", 1).await?;
    page.press("Open SASS").await?;
    let start = page.expect(".cursor-status", |texts| texts.iter().any(|text| !text.is_empty())).await?;
    // It comes late, and moves what is below it.
    page.expect_count("#peak", 1).await?;
    page.click("#operations tbody td + td").await?;
    page.expect(".cursor-status", |texts| texts != start).await?;

    page.script("document.querySelector('.inspector').scrollTop = 1e4").await?;
    page.keys("r").await?;
    page.expect_script("return document.querySelector('#pick')?.getBoundingClientRect().top > 0", true).await?;
    page.keys(&Key::Backspace).await?;
    page.expect(".cursor-status", |texts| texts == start).await?;
    page.client.back().await?;
    page.expect_count("#rows:focus", 1).await
}
