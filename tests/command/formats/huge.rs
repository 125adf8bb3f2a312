use anyhow::Result;
use serde_json::Value;

use crate::harness::*;

#[test]
fn a_fatbin_past_4_gib_reads_as_it_does_alone() -> Result<()> {
    let file = sparse::library()?;
    let words = "objects --json --strict --fields kind,target,kernel_count,sha256,location.offset";
    let list = |input: Input| input.run(words).json()["rows"].take();
    let (huge, alone) = (list(Input::at(file.path())), list(Input::new(sparse::FATBIN)));
    assert!(rows(&alone).iter().any(|object| object["kernel_count"].as_u64() > Some(0)));

    let facts = |object: &Value, base: u64| {
        let offset = base + object["location"]["offset"].as_u64().unwrap();
        (offset, ["kind", "target", "kernel_count", "sha256"].map(|field| object[field].clone()))
    };
    let at = |base| rows(&alone).iter().map(move |object| facts(object, base));
    let found: Vec<_> = rows(&huge).iter().map(|object| facts(object, 0)).collect();
    assert_eq!(found, sparse::FATBIN_OFFSETS.into_iter().flat_map(at).collect::<Vec<_>>());
    Ok(())
}
