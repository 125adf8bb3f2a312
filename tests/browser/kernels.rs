//! The table of kernels and its detail pane.

use std::fmt::Write;

use anyhow::Result;
use fantoccini::key::Key;

use crate::harness::{Page, column, sample};

const SELECTED_NAME: &str = "[aria-selected=true] [data-field=demangled]";

#[tokio::test]
async fn drop_filter_sort_open_the_ptx_and_export() -> Result<()> {
    let page = Page::new().await?;
    page.drop_file("libdemo.so", &std::fs::read(sample("nvidia/libdemo.so"))?).await?;
    page.expect_state("done").await?;
    page.press("Kernels").await?;

    page.click("option[value=sm_80]").await?;
    page.type_into("#filter", "REVERSE_tile").await?;
    page.expect_text("#count", "2 rows").await?;
    page.click("[role=columnheader][data-field=shared_bytes] button").await?;
    page.expect(&column("shared_bytes"), |cells| cells == ["1,024", "512"]).await?;
    page.click("[role=columnheader][aria-sort=descending] button").await?;
    page.expect(&column("shared_bytes"), |cells| cells == ["512", "1,024"]).await?;

    page.click(&column("demangled")).await?;
    page.expect_text(".detail .name", "demo::reverse_tile<double, 64>").await?;
    page.press("Open PTX").await?;
    page.expect_text("#lines [aria-selected=true]", "demo::reverse_tile<double, 64>").await?;
    page.click("#aligned").await?;
    page.expect_text("#lines [aria-selected=true]", ".entry _ZN4demo12reverse_tileIdLi64EEEvPT_").await?;

    page.client.back().await?;
    page.expect_text(SELECTED_NAME, "reverse_tile<double").await?;
    page.press("Export CSV").await?;
    let csv = page.download("libdemo.so.kernels.csv").await?;
    let lines: Vec<&str> = csv.lines().collect();
    assert_eq!(lines.len(), 3, "{csv}");
    assert!(lines[0].contains("shared_bytes") && lines[1].contains("reverse_tileId"), "{csv}");

    page.press("Export JSON").await?;
    let json = page.download_json("libdemo.so.kernels.json").await?;
    assert_eq!(json["total"], 2);
    assert_eq!([&json["rows"][0]["shared_bytes"], &json["rows"][1]["shared_bytes"]], [512, 1024]);
    Ok(())
}

#[tokio::test]
async fn a_kernel_shows_its_parameter_layout_and_where_its_figures_came_from() -> Result<()> {
    let page = Page::with_sample("nvidia/kernels_sm80_abi7.cubin").await?;
    page.press("Kernels").await?;
    page.type_into("#filter", "saxpy").await?;
    page.expect_count(&column("demangled"), 1).await?;
    page.click(&column("demangled")).await?;
    page.expect(".parameters td:nth-child(2)", |offsets| offsets == ["0", "4", "8", "16"]).await?;
    page.expect_text(".figures .source", ".nv.info.saxpy").await
}

#[tokio::test]
async fn a_filter_that_hides_every_row_says_so() -> Result<()> {
    let page = Page::with_sample("amd/libtwo-zstd.so").await?;
    page.press("Kernels").await?;
    page.type_into("#filter", "no such kernel").await?;
    page.expect_text(".message", "No kernels match the filters").await?;
    page.press("Clear the filters").await?;
    page.expect_text(&column("kind"), "amdgpu").await
}

#[tokio::test]
async fn a_long_table_draws_only_a_screenful_and_works_by_keyboard() -> Result<()> {
    let mut ptx = String::from(".version 8.0\n.target sm_80\n.address_size 64\n");
    (0..100_000).try_for_each(|number| writeln!(ptx, ".entry k{number}()\n{{\nret;\n}}"))?;
    let page = Page::with_content("many.ptx", ptx.as_bytes()).await?;
    page.type_into("body", "2").await?;
    page.expect_count("#rows[aria-rowcount='100001']", 1).await?;

    page.type_into("#rows", &Key::End).await?;
    page.expect_text(".detail h2", "k99999").await?;
    page.type_into("#rows", &Key::Up).await?;
    page.expect_text(SELECTED_NAME, "k99998").await?;
    page.expect("#rows [role=row]", |rows| rows.len() < 100).await?;

    page.type_into("#rows", &Key::Enter).await?;
    page.expect_text("#lines [aria-selected=true]", ".entry k99998()").await?;
    page.client.back().await?;
    page.expect_text(SELECTED_NAME, "k99998").await?;
    page.type_into("#rows", &Key::Escape).await?;
    page.expect_count(".detail", 0).await
}

#[tokio::test]
async fn a_pasted_name_is_found_a_wrong_one_gets_the_nearest_and_a_group_opens() -> Result<()> {
    let page = Page::with_sample("nvidia/kernels_sm90_abi8.cubin").await?;
    page.press("Kernels").await?;
    page.click("option[value=template]").await?;
    page.expect(&column("count"), |cells| cells.len() == 9 && cells[0] == "2").await?;
    page.click(&column("template")).await?;
    page.keys(&Key::Enter).await?;
    page.expect_text("#count", "2 rows").await?;

    let typed = |name: &str| format!("{}a{}{name}", Key::Control, Key::Null);
    page.type_into("#filter", &typed("void demo::reverse_tile<double, (int)64>(T1 *)")).await?;
    page.expect_text("#count", "1 row").await?;
    page.type_into("#filter", &typed("saxpi")).await?;
    page.click(".nearest a").await?;
    page.expect(&column("demangled"), |cells| cells == ["saxpy"]).await.map(drop)
}
