//! A seeded walk of clicks, keys, Back, Forward and new files. After each step, its address is opened afresh beside it.

use std::cell::RefCell;
use std::env;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fantoccini::key::Key;
use serde_json::Value;

use crate::harness::{Engine, Page, eventually, sample};

crate::in_each_browser!(no_view_differs_from_its_address_opened_afresh);

const FILES: [&str; 3] = ["nvidia/libdemo.a", "amd/libtwo-zstd.so", "nvidia/features_sm86_lineinfo.cubin"];

/// The address, and all text and fields but the rows that scrolling decides on. Null while something is being worked out.
const VIEW: &str = "
    const panel = document.querySelector('body[data-state=done] main');
    if (!panel?.textContent || panel.querySelector('progress')) return null;
    const copy = panel.cloneNode(true);
    copy.querySelectorAll('.virtual-row:not([aria-selected=true]), .beside .virtual-row, svg').forEach((row) => row.remove());
    const fields = [...panel.querySelectorAll('input:not([type=file]), select')].map((one) => one.checked || one.value);
    return [location.hash, `${document.querySelector('.tab-bar').textContent} ${fields} ${copy.textContent}`];";

/// Clicks one thing of the kind that the first number picks.
const CLICK: &str = "
    const kinds = ['[role=tab]', 'main a[href]', '.virtual-row', 'main [type=checkbox]', '#member, .chip, [aria-pressed]',
        '[role=columnheader] button, .jumps button, #operations tbody tr, #lines .register, .compatibility td button, .plot > span'];
    const present = kinds.map((kind) => document.querySelectorAll(kind)).filter((all) => all.length);
    const all = present[KIND % present.length];
    all[WHICH % all.length].click();";

async fn settled(page: &Page) -> Result<Value> {
    let last = RefCell::new(Value::Null);
    eventually("a view that stays", async || {
        tokio::time::sleep(Duration::from_millis(50)).await;
        let view = page.script(VIEW).await?;
        ensure!(last.replace(view.clone()) == view && !view.is_null(), "it is {view}");
        Ok(view)
    })
    .await
}

async fn open(page: &Page, file: &str) -> Result<()> {
    page.script("document.querySelector('main').dataset.old = ''").await?;
    page.choose_file(&sample(file)).await?;
    page.expect_count("body[data-state=done] main:not([data-old])", 1).await
}

/// `FATLENS_WALK_STEPS` asks for a longer one.
async fn no_view_differs_from_its_address_opened_afresh(engine: Engine) -> Result<()> {
    let steps = env::var("FATLENS_WALK_STEPS").map_or(Ok(30), |steps| steps.parse())?;
    let (walker, fresh, mut random) =
        (Page::blank(engine).await?, Page::blank(engine).await?, fastrand::Rng::with_seed(engine as u64));
    let (mut file, mut addresses) = (FILES[0], Vec::new());
    open(&walker, file).await?;
    // Otherwise Back could leave the page.
    walker.script(&"history.pushState(null, '');".repeat(10)).await?;
    for step in 0..steps {
        match random.u8(..20) {
            0 => {
                file = FILES[random.usize(..FILES.len())];
                open(&walker, file).await?;
            }
            1..3 => _ = walker.script("history.back()").await?,
            3 => _ = walker.script("history.forward()").await?,
            4..9 => {
                let keys: [&str; 12] = [
                    "2",
                    "4",
                    "7",
                    "r",
                    "l",
                    "n",
                    " ",
                    &Key::Down,
                    &Key::Down,
                    &Key::Enter,
                    &Key::Backspace,
                    &Key::Escape,
                ];
                walker.keys(keys[random.usize(..keys.len())]).await?;
            }
            _ => {
                _ = walker
                    .script(
                        &CLICK
                            .replace("KIND", &random.u16(..).to_string())
                            .replace("WHICH", &random.u16(..).to_string()),
                    )
                    .await?
            }
        }
        let opened = RefCell::new(Value::Null);
        let agree = async || {
            let view = settled(&walker).await?;
            if opened.replace(view[0].clone()) != view[0] {
                open(&fresh, file).await?;
                fresh.script(&format!("location.replace({})", view[0])).await?;
            }
            let afresh = settled(&fresh).await?;
            ensure!(view == afresh, "the walk shows\n{view}\nand afresh it is\n{afresh}");
            Ok(())
        };
        eventually(file, agree).await.with_context(|| format!("step {step}, after {addresses:#?}"))?;
        addresses.push(opened.into_inner().to_string());
    }
    addresses.dedup();
    ensure!(addresses.len() > steps / 3, "the walk hardly moved: {addresses:#?}");
    Ok(())
}
