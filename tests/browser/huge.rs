//! A file larger than wasm can address.

use anyhow::Result;

use crate::harness::{Page, column};
use crate::sparse;

#[tokio::test]
async fn a_fatbin_past_4_gib_gives_its_kernels_and_its_code() -> Result<()> {
    let (file, page) = (sparse::library()?, Page::new().await?);
    page.choose_file(file.path()).await?;
    page.expect_state("done").await?;
    page.expect_text(".header .badge", "read completely").await?;

    // The second unit is the far one.
    page.client.execute("location.hash = 'tab=kernels&object=1&kind=ptx'", Vec::new()).await?;
    page.expect(&column("kind"), |kinds| !kinds.is_empty() && kinds.iter().all(|kind| kind == "ptx")).await?;
    page.click(&column("demangled")).await?;
    page.press("Open PTX").await?;
    page.expect_text("#lines [aria-selected=true]", ".entry").await?;
    assert!(page.client.current_url().await?.as_str().contains("selected=1."));
    Ok(())
}
