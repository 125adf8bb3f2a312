//! The lines of a listing, where they are not of the usual length.

use std::sync::Arc;

use fatlens_amdgpu::{CodeObject, MachineCode, Processor, Wave};
use fatlens_isa::{Code, Disassembler};

fn listing(address: u64, bytes: &[u8], labels: Vec<(u64, String)>) -> String {
    let set = MachineCode::new(
        Arc::new(Processor::new("gfx90a", Wave::Wave64).unwrap()),
        CodeObject { labels, ..Default::default() },
    );
    let mut text = Vec::new();
    set.write_listing(Code { address, bytes }, &mut text);
    String::from_utf8(text).unwrap()
}

#[test]
fn a_high_address_has_more_digits_and_a_cut_word_fewer() {
    let lines = [
        format!("\t{:59}// FFFFFFFFFFFC: BF810000\n", "s_endpgm"),
        format!("\t{:59}// 1000000000000: 9A0B0C\n", ".unknown 9A0B0C"),
    ];
    assert_eq!(listing(0xffff_ffff_fffc, &[0, 0, 0x81, 0xbf, 0x0c, 0x0b, 0x9a], Vec::new()), lines.concat());
}

#[test]
fn a_label_of_any_length_is_printed_whole() {
    let label = "x".repeat(5000);
    let line = format!("\ts_branch {label}// 000000000100: BF82FFFF\n");
    assert_eq!(listing(0x100, &[0xff, 0xff, 0x82, 0xbf], vec![(0x100, label)]), line);
}
