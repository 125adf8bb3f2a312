use serde_json::{Value, json};

use crate::build::cubin::Cubin;
use crate::build::elf::{Elf, PROGBITS, Section};
use crate::harness::*;

const MANY_SECTIONS: usize = 66_000;

fn figures() -> Value {
    json!({
        "name": "kernel",
        "registers": {"physical": 24, "vgpr": null},
        "shared_bytes": 1280,
        "reserved_shared_bytes": 1024,
        "private_bytes": 16,
        "code_bytes": 128,
        "parameters": [{"ordinal": 0, "offset": 0, "size": 8}, {"ordinal": 1, "offset": 8, "size": 4}],
    })
}

#[track_caller]
fn assert_read_as(elf: &Elf, inspection: &str, kernels: Value) {
    let expected = json!({"objects": [{"inspection": inspection}], "kernels": kernels});
    assert_has(&Input::new(elf.bytes()).report(), expected);
}

#[test]
fn a_figure_leads_to_the_bytes_that_it_came_from() {
    let cubin = Cubin::default().bytes();
    let report = Input::new(&cubin).report();
    assert_has(&report["kernels"], json!([figures()]));
    let source = &report["kernels"][0]["sources"]["registers"];
    assert_has(source, json!({"container_id": report["objects"][0]["id"], "section_name": ".nv.info"}));
    let [offset, size] = ["offset", "size"].map(|field| source[field].as_u64().unwrap() as usize);
    assert!(cubin[offset..offset + size].windows(4).any(|word| word == 24u32.to_le_bytes()));
}

#[test]
fn a_large_parameter_is_read_from_a_v2_record() {
    let cubin = Cubin { parameter_sizes: vec![20_000], ..Cubin::default() };
    let kernel = json!({"parameter_count": 1, "parameter_bytes": 20_000, "parameters": [{"size": 20_000}]});
    assert_read_as(&cubin.elf(), "complete", json!([kernel]));
}

#[test]
fn section_indexes_past_sixteen_bits_are_followed() {
    let elf = Cubin { filler_sections: MANY_SECTIONS, ..Cubin::default() }.elf();
    let section = |name: &str| {
        let index = elf.sections.iter().position(|section| section.name == name).unwrap() + 1;
        json!({"section_index": index, "section_name": name})
    };
    let mut kernel = figures();
    kernel["location"] = section(".text.kernel");
    kernel["sources"] = json!({
        "parameters": section(".nv.info.kernel"),
        "registers": section(".nv.info"),
        "shared": section(".nv.shared.kernel"),
    });
    assert_read_as(&elf, "complete", json!([kernel]));
}

#[test]
fn a_short_table_of_section_indexes_is_malformed() {
    let mut elf = Cubin { filler_sections: MANY_SECTIONS, ..Cubin::default() }.elf();
    elf.section(".symtab_shndx").data.truncate(4);
    assert_has(&Input::new(elf.bytes()).report()["objects"], json!([{"inspection": "malformed"}]));
}

#[test]
fn a_kernel_is_listed_without_section_names() {
    let elf = Elf { lacks_section_names: true, ..Cubin::default().elf() };
    assert_read_as(&elf, "partial", json!([{"name": "kernel"}]));
}

#[test]
fn without_symbols_no_kernel_can_be_told_from_a_function() {
    let mut elf = Cubin::default().elf();
    *elf.section(".symtab") = Section::new(".filler", PROGBITS, Vec::new());
    assert_read_as(&elf, "partial", json!([]));
}

#[test]
fn a_register_record_may_be_above_the_section_header_but_not_below() {
    let with = |section_registers| Cubin { architecture: 80, section_registers, ..Cubin::default() }.elf();
    assert_read_as(&with(16), "complete", json!([{"registers": {"physical": 24}}]));
    assert_read_as(&with(32), "partial", json!([{"name": "kernel"}]));
}
