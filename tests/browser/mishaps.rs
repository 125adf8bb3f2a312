//! Bad files and bad luck leave a message and a page that works.

use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Result;
use fatlens_core::Options;
use serde_json::Value;

use crate::damaged;
use crate::harness::{Engine, Page, built_url, column, sample};
use crate::pack::tar;

async fn still_works(page: &Page) -> Result<()> {
    page.choose_file(&sample("nvidia/after.so")).await?;
    page.expect_text(".sentence", "3 kernels").await
}

fn module(kernels: impl IntoIterator<Item = String>) -> String {
    let entries = kernels.into_iter().map(|name| format!(".entry {name}() {{ ret; }}\n"));
    entries.fold(".version 8.0\n.target sm_80\n".into(), |text, entry| text + &entry)
}

#[tokio::test]
async fn damaged_files_give_the_same_report_in_wasm_as_on_this_machine() -> Result<()> {
    let mut files = Vec::new();
    for (name, sound) in damaged::samples() {
        files.extend((100..106).map(|seed| (format!("{name}.{seed}"), damaged::copy(&sound, seed))));
    }
    // On both sides of the depth that is demangled, which a worker's small stack must hold.
    let nested = |depth| format!("_Z1fI{}i{}Evv", "1aI".repeat(depth), "E".repeat(depth));
    let pointers = |depth| format!("_Z1f{}i", "P".repeat(depth));
    let negations = |depth| format!("_Z1fIX{}Li1EEEvv", "ng".repeat(depth));
    let deep = (1..250).chain([10_000]).flat_map(|depth| [nested(depth), pointers(depth), negations(depth)]);
    files.push(("deep.ptx".into(), module(deep).into()));
    let archive = tar(&files);

    let page = Page::with_content("damaged.tar", &archive).await?;
    page.press("Export report").await?;
    let mut options = Options::default();
    options.digests = true;
    let native: String = fatlens_core::inspect("damaged.tar", archive.as_slice(), &options)?.json().collect();
    let exported = page.download("damaged.tar.report.json").await?;
    assert_eq!(exported.lines().zip(native.lines()).find(|(a, b)| a != b), None);
    assert!(exported.len() == native.len() && native.contains("\"malformed\""));
    for (tab, content) in [("Kernels", "#rows"), ("Compatibility", "table"), ("Runtime", ".binary"), ("Size", "#sizes")]
    {
        page.press(tab).await?;
        page.expect(content, |found| !found.is_empty()).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_worker_that_runs_out_of_memory_says_so() -> Result<()> {
    // 64 MiB for each wasm memory.
    let page = Page::with_flag("--js-flags=--wasm-max-mem-pages=1024").await?;
    let path = page.folder().join("many.ptx");
    fs::write(&path, module((0..250_000).map(|number| format!("k{number}"))))?;
    page.choose_file(&path).await?;
    page.expect_text("[role=alert]", "run out of the memory").await?;
    page.expect_state("failed").await?;
    still_works(&page).await
}

#[tokio::test]
async fn a_file_that_vanishes_before_it_is_read_says_so() -> Result<()> {
    let page = Page::new().await?;
    let path = page.folder().join("gone.so");
    fs::copy(sample("nvidia/libdemo.so"), &path)?;
    // The workers hear nothing until the file is gone.
    let hold = "const [post, held] = [Worker.prototype.postMessage, []];
        Worker.prototype.postMessage = function (...message) { held.push([this, message]); };
        window.release = () => {
            Worker.prototype.postMessage = post;
            held.forEach(([worker, message]) => post.apply(worker, message));
        };
        addEventListener('change', (event) => event.target.files[0].size, true);";
    page.client.execute(hold, Vec::new()).await?;
    page.choose_file(&path).await?;
    page.expect_state("reading").await?;
    fs::remove_file(&path)?;
    page.client.execute("release()", Vec::new()).await?;
    page.expect_text("[role=alert]", "changed or moved").await?;
    still_works(&page).await
}

#[tokio::test]
async fn a_file_that_changes_once_read_keeps_its_rows_and_is_not_exported() -> Result<()> {
    for engine in [Engine::Chromium, Engine::Firefox] {
        let page = Page::open(engine, &built_url()?).await?;
        let path = page.folder().join("changing.ptx");
        fs::write(&path, module(["before".into()]))?;
        page.choose_file(&path).await?;
        page.expect_count(".digest", 1).await?;
        fs::write(&path, module(["latter".into()]))?;
        fs::File::options().write(true).open(&path)?.set_modified(UNIX_EPOCH + Duration::from_secs(1 << 30))?;
        page.press("Export report").await?;
        page.expect_text("[role=alert]", "has changed").await?;
        page.press("Kernels").await?;
        page.expect_text(&column("demangled"), "before").await?;
        still_works(&page).await?;
    }
    Ok(())
}

#[tokio::test]
async fn names_that_look_like_markup_stay_text() -> Result<()> {
    const MARKUP: &str = "<b id=x>";
    let mut cubin = fs::read(sample("nvidia/kernels_sm80_abi7.cubin"))?;
    let name = b"stack_array";
    while let Some(at) = cubin.windows(name.len()).position(|window| window == name) {
        cubin[at..][..MARKUP.len()].copy_from_slice(MARKUP.as_bytes());
    }
    let page = Page::with_content(&format!("{MARKUP}.tar"), &tar(&[(MARKUP, cubin)])).await?;
    page.expect_text(".file-name", MARKUP).await?;
    for (tab, place) in [
        ("Overview", "main"),
        ("Objects", &column("member")),
        ("Compatibility", "main table"),
        ("Kernels", &column("demangled")),
    ] {
        page.press(tab).await?;
        page.expect_text(place, MARKUP).await?;
        assert_eq!(page.client.execute("return document.querySelector('#x')", Vec::new()).await?, Value::Null, "{tab}");
    }
    Ok(())
}
