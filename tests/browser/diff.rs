//! The Diff tab.

use anyhow::Result;
use fantoccini::key::Key;

use crate::harness::{Page, sample};

#[tokio::test]
async fn a_second_file_is_compared_and_the_first_stays_open() -> Result<()> {
    let page = Page::with_sample("nvidia/after.so").await?;
    page.press("Diff").await?;
    page.expect_text(".message", "What changed?").await?;
    page.drop_on(".diff", &[("notes.txt", b"no GPU code")]).await?;
    page.expect_text(".diff .banner", "The second file was not read").await?;

    page.type_into("#other-file", &sample("nvidia/before.so").to_string_lossy()).await?;
    page.expect_text(".diff-summary", "Lost sm_75.").await?;
    page.expect_text("#changes-0", "48 → 32").await?;
    page.click("#changes-0").await?;
    page.expect_text(".diff-texts", "SASS for sm_80 → sm_80").await?;
    page.type_into("#filter", "added").await?;
    page.expect("#changes [role=row][id]", |rows| rows.len() == 3 && rows.iter().all(|row| row.contains("added")))
        .await?;
    page.type_into("#filter", &Key::Backspace.repeat(5)).await?;
    page.press("Export JSON").await?;
    assert_eq!(page.download_json("after.so.diff.json").await?["rows"][0]["name"], "mirror");

    page.press("Swap").await?;
    page.expect_text(".diff-summary", "Gained sm_75.").await?;
    page.press("Kernels").await?;
    page.expect_text("#rows", "added").await?;
    page.press("Diff").await?;
    page.expect_text("#changes-0", "32 → 48").await
}
