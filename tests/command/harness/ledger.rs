//! Every byte belongs to exactly one row, whatever the input.

use serde_json::{Value, json};

use super::{Input, find, rows};

#[track_caller]
pub fn assert_adds_up(input: &Input, report: &Value) {
    let file_size = &report["artifact"]["file_size"];
    let size = input.run("size --ledger --json").json();
    let stored: u64 = rows(&size["rows"]).iter().filter_map(|row| row["stored_bytes"].as_u64()).sum();
    assert_eq!([&json!(stored), &size["total_bytes"], &size["ledgers"][0]["total_bytes"]], [file_size; 3]);
    for ledger in rows(&size["ledgers"]) {
        let end = rows(&ledger["rows"]).iter().fold(0, |position, row| {
            assert_eq!(row["offset"], position, "{row}");
            position + row["size"].as_u64().unwrap()
        });
        assert_eq!(ledger["total_bytes"], end);
        if let Some(id) = ledger["container_id"].as_str() {
            let decoded = &find(&report["objects"], json!({"id": id}))["decoded_size"];
            assert!(decoded.is_null() || *decoded == end, "object {id} has {decoded} bytes, and its ledger {end}");
        }
    }
}
