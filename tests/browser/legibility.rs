//! What is on the screen can be told apart and found, and says nothing false, in each browser.

use anyhow::Result;
use fantoccini::Locator;
use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};
use fantoccini::key::Key;

use crate::harness::{Engine, Page, column, sample};

crate::in_each_browser!(
    names_keep_what_differs_and_columns_widen,
    a_narrowed_column_keeps_its_numbers_whole,
    a_leap_draws_its_screen_and_then_the_rows_around,
    a_diff_tells_names_apart_and_keeps_its_selection_in_view,
    search_finds_what_is_shown_and_loops_are_listed,
    a_banner_and_its_command_fit_what_is_open,
    a_double_click_saves_once
);

fn module(body: &str) -> String {
    format!(".version 8.0\n.target sm_80\n{body}")
}

async fn drag_edge(page: &Page, field: &str, x: f64) -> Result<()> {
    let element = page.client.find(Locator::Css(&format!("[data-field={field}] .grip"))).await?;
    let drag = MouseActions::new("mouse".into())
        .then(PointerAction::MoveToElement { element, duration: None, x: -1.0, y: 0.0 })
        .then(PointerAction::Down { button: MOUSE_BUTTON_LEFT })
        .then(PointerAction::MoveTo { duration: None, x, y: 200.0 })
        .then(PointerAction::Up { button: MOUSE_BUTTON_LEFT });
    Ok(page.client.perform_actions(drag).await?)
}

async fn kernels_of(engine: Engine, body: &str) -> Result<Page> {
    let page = Page::blank(engine).await?;
    page.drop_file("k.ptx", module(body).as_bytes()).await?;
    page.expect_state("done").await?;
    page.press("Kernels").await?;
    Ok(page)
}

async fn names_keep_what_differs_and_columns_widen(engine: Engine) -> Result<()> {
    let kernel = |number| format!(".entry {}_{number}_of_several() {{ ret; }}\n", "a_long_start".repeat(30));
    let page = kernels_of(engine, &(1..4).map(kernel).collect::<String>()).await?;
    // What differs in each name that is inside its cell's padding.
    let seen = format!(
        "return [...document.querySelectorAll('{}')].filter((cell) => {{
            const text = document.createRange();
            text.selectNodeContents(cell);
            return text.getBoundingClientRect().right <= cell.getBoundingClientRect().right - 7.5;
        }}).map((cell) => cell.textContent.match(/^a_long_start.*….*_(\\d)_/)?.[1]).join()",
        column("demangled")
    );
    page.expect_script(&seen, "1,2,3").await?;

    drag_edge(&page, "demangled", 304.0).await?;
    let edge =
        format!("return Math.round(document.querySelector('{}').getBoundingClientRect().right)", column("demangled"));
    page.expect_script(&edge, 304).await?;
    page.expect_script(&seen, "1,2,3").await
}

async fn a_narrowed_column_keeps_its_numbers_whole(engine: Engine) -> Result<()> {
    let page = kernels_of(engine, ".entry k() { .shared .b8 tile[49152]; ret; }").await?;
    page.expect_text(&column("shared_bytes"), "49,152").await?;
    drag_edge(&page, "shared_bytes", 10.0).await?;
    page.expect_script("return document.querySelector('.table').getAttribute('style').includes('40px')", true).await?;
    let cell = format!("const cell = document.querySelector('{}');", column("shared_bytes"));
    page.expect_script(&format!("{cell} return cell.scrollWidth <= cell.clientWidth"), true).await
}

async fn a_leap_draws_its_screen_and_then_the_rows_around(engine: Engine) -> Result<()> {
    let kernel = |number| format!(".entry k{number}() {{ ret; }}\n");
    let page = kernels_of(engine, &(0..2000).map(kernel).collect::<String>()).await?;
    // This one is drawn once the list has been laid out, which scrolls it to its start.
    page.expect_text("#rows-20", "k20").await?;
    page.script(
        "const list = document.querySelector('#rows');
        window.firstRows = new Set();
        new MutationObserver(() => firstRows.add(list.querySelector('.virtual-row').id))
            .observe(list, { childList: true, subtree: true });
        list.scrollTop = 1000 * 24;",
    )
    .await?;
    page.expect_text("#rows-1000", "k1000").await?;
    page.expect_text("#rows-988", "k988").await?;
    page.expect_script("return [...firstRows].slice(-2).join()", "rows-1000,rows-988").await
}

async fn a_diff_tells_names_apart_and_keeps_its_selection_in_view(engine: Engine) -> Result<()> {
    let side = |last: &str| {
        let kernel = |number| format!(".entry {}_{number}_of_many() {{ {last}; }}\n", "a_long_start".repeat(30));
        module(&(100..200).map(kernel).collect::<String>())
    };
    let page = Page::blank(engine).await?;
    page.drop_file("new.ptx", side("ret").as_bytes()).await?;
    page.expect_state("done").await?;
    page.press("Diff").await?;
    page.expect_text(".message", "What changed?").await?;
    page.drop_on(".diff", &[("old.ptx", side("exit").as_bytes())]).await?;
    page.expect_text("#changes-1 .name", "_101_").await?;

    page.click("#changes-0").await?;
    page.type_into("#changes", &Key::End).await?;
    page.expect_count("#changes-99[aria-selected=true]", 1).await?;
    page.press("Size").await?;
    page.press("Diff").await?;
    page.expect_text(".diff-texts", "exit").await?;
    let in_view = "const bottom = (selector) => document.querySelector(selector)?.getBoundingClientRect().bottom;
        return bottom('#changes-99') <= bottom('#changes') + 1";
    page.expect_script(in_view, true).await
}

async fn search_finds_what_is_shown_and_loops_are_listed(engine: Engine) -> Result<()> {
    let ptx = module(
        ".entry _Z20a_kernel_of_long_namePf(.param .u64 _Z20a_kernel_of_long_namePf_param_0)\n{\n.reg .b64 %rd1;\n.reg .pred %p1;
        ld.param.u64 \t%rd1, [_Z20a_kernel_of_long_namePf_param_0];
        again:
        bar.sync \t0;
        @%p1 bra again;
        ret;\n}\n",
    );
    let page = Page::blank(engine).await?;
    page.drop_file("k.ptx", ptx.as_bytes()).await?;
    page.expect_state("done").await?;
    page.press("Code").await?;
    page.expect_text("#loops", "8 again at depth 1").await?;
    for (text, line) in [("bar.sync 0", "Line 9"), ("[param_0]", "Line 7")] {
        page.type_into(".viewer #filter", text).await?;
        page.expect("#lines [data-mark=match]", |marked| marked.concat().replace(' ', "") == text.replace(' ', ""))
            .await?;
        page.expect_text(".cursor-status", line).await?;
        page.keys(&Key::Backspace.repeat(text.len())).await?;
        page.expect_count("#lines [data-mark=match]", 0).await?;
    }
    page.type_into("#lines", "l").await?;
    page.expect_text(".cursor-status", "Line 8").await
}

async fn a_banner_and_its_command_fit_what_is_open(engine: Engine) -> Result<()> {
    // Its cubin is made one for sm_52, which is not decoded.
    let mut old = std::fs::read(sample("nvidia/kernels_sm80_abi7.cubin"))?;
    old[48] = 52;
    let page = Page::blank(engine).await?;
    page.drop_files(&[("old one.cubin", &old), ("k.ptx", module(".entry other() { ret; }").as_bytes())]).await?;
    page.expect_state("done").await?;
    page.press("sm_52").await?;
    page.click("#rows-0").await?;
    page.press("How to disassemble").await?;
    page.expect_text(".disassembly pre", "fatlens extract k.ptx 'old one.cubin' --object").await?;

    let cubin = page.script("return new URLSearchParams(location.hash).get('kernel')").await?;
    page.press("See the file").await?;
    page.expect_text("#function h2", "other").await?;
    page.script(&format!("location.hash = location.hash.replace(/&place=.*/, '') + '&kernel=' + {cubin}")).await?;
    page.expect_script("return /kernel=.*place=/.test(location.hash)", true).await?;
    page.expect_text("#function h2", "other").await?;
    page.expect_count(".disassembly", 0).await
}

async fn a_double_click_saves_once(engine: Engine) -> Result<()> {
    let page = Page::reading(engine, "nvidia/after.so").await?;
    page.press("Kernels").await?;
    page.expect_text(&column("demangled"), "mirror").await?;
    page.script(
        "window.saved = [];
        HTMLAnchorElement.prototype.click = function () { saved.push(this.download); };
        const button = [...document.querySelectorAll('button')].find((one) => one.textContent === 'Export report');
        const click = (detail) => button.dispatchEvent(new MouseEvent('click', { detail, bubbles: true }));
        click(1);
        return new Promise((done) => setTimeout(() => done(click(2))));",
    )
    .await?;
    page.expect_script("return saved.length > 0", true).await?;
    page.press("Export CSV").await?;
    page.expect_script("return saved.join()", "after.so.report.json,after.so.kernels.csv").await
}

#[tokio::test]
async fn a_narrow_window_keeps_the_tabs_and_cancel_during_a_read() -> Result<()> {
    let page = Page::new().await?;
    page.client.set_window_size(400, 800).await?;
    // Workers that hear nothing never end their read.
    page.script(
        "document.querySelector('.app').style.width = '400px';
        MessageChannel = class extends MessageChannel { get port2() { return new (Object.getPrototypeOf(this.constructor))().port2; } };",
    )
    .await?;
    page.choose_file(&sample("nvidia/after.so")).await?;
    let fits = "const box = (selector) => document.querySelector(selector)?.getBoundingClientRect();
        return box('#cancel')?.right <= 400 && box('[role=tablist]').width > 300";
    page.expect_script(fits, true).await
}
