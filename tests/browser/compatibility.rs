//! The Compatibility tab.

use anyhow::Result;

use crate::harness::Page;

#[tokio::test]
async fn a_typed_card_gets_its_verdict_and_its_missing_kernels() -> Result<()> {
    let page = Page::with_sample("amd/libtwo-zstd.so").await?;
    page.press("Compatibility").await?;
    page.expect_text(".toolbar", "Verdicts are static").await?;
    page.type_into("#filter", "RX 7900 XTX").await?;
    page.expect_text(".sentence", "(gfx1100): partial").await?;
    page.expect_text(".reasons", "1 of 2 units").await?;
    page.expect(".missing li", |names| names == ["fill", "tally"]).await?;

    page.click("[aria-label='gfx1032: none']").await?;
    page.expect_text(".reasons", "--offload-arch=gfx1032").await
}

#[tokio::test]
async fn an_ambiguous_name_offers_cards_and_a_driver_can_be_too_old() -> Result<()> {
    let page = Page::with_sample("nvidia/kernels.o").await?;
    page.press("Compatibility").await?;
    page.type_into("#filter", "rtx 6000").await?;
    page.press("RTX PRO 6000 Blackwell").await?;
    page.expect_text(".sentence", "(sm_120): jit").await?;
    page.type_into("#driver", "580.65").await?;
    page.expect_text(".reasons", "PTX 9.2 needs 595").await
}
