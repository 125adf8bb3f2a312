//! What the fitter concludes, and what it must not, from an invented instruction set.

use fatlens_sass::Word;
use fatlens_sass::fitting::Family;

use crate::listing::Sample;
use crate::table::{self, Decoders};

/// The opcode 0x221, unguarded, with the registers R1 and R2.
const ADD: u128 = 0x0201_7221;

/// Fits to `examples`, each a target, a word and its text, and reads another word.
fn read(examples: &[(u16, u128, &str)], target: u16, word: u128) -> Option<String> {
    let samples: Vec<_> =
        examples.iter().map(|&(target, word, text)| Sample { target, address: 0, word: Word(word), text }).collect();
    let family = Family::of(80).unwrap();
    let decoders = Decoders::new(family, &table::fit(family, &samples).unwrap()).unwrap();
    assert_eq!(decoders.score(samples.iter().copied()).equal, samples.len());
    let mut text = Vec::new();
    decoders.of(target).unwrap().decode(Word(word), 0)?.write(&mut text);
    Some(String::from_utf8(text).unwrap())
}

#[test]
fn registers_are_read_from_their_fields() {
    assert_eq!(read(&[(80, ADD, "ADD R1, R2")], 80, 0xffc8_7221).as_deref(), Some("ADD R200, RZ"));
}

#[test]
fn registers_that_were_always_equal_are_not_told_apart() {
    let examples = [(80, 0x0101_7221, "ADD R1, R1"), (80, 0x0202_7221, "ADD R2, R2")];
    assert_eq!(read(&examples, 80, 0x0303_7221).as_deref(), Some("ADD R3, R3"));
    assert_eq!(read(&examples, 80, ADD), None);
}

#[test]
fn modifiers_of_separate_fields_mix() {
    let examples = [
        (80, ADD, "ADD R1, R2"),
        (80, ADD | 1 << 72, "ADD R1, -R2"),
        (80, ADD | 1 << 77, "ADD.SAT R1, R2"),
        (80, ADD | 1 << 80, "ADD.FTZ R1, R2"),
        (80, ADD | 1 << 80 | 1 << 77, "ADD.FTZ.SAT R1, R2"),
    ];
    assert_eq!(read(&examples, 80, ADD | 1 << 80 | 1 << 77 | 1 << 72).as_deref(), Some("ADD.FTZ.SAT R1, -R2"));
}

#[test]
fn values_of_one_field_do_not_mix() {
    let examples =
        [(80, ADD, "ADD R1, R2"), (80, ADD | 1 << 78, "ADD.RM R1, R2"), (80, ADD | 2 << 78, "ADD.RP R1, R2")];
    assert_eq!(read(&examples, 80, ADD | 3 << 78), None);
}

#[test]
fn a_top_bit_that_was_never_set_is_not_taken_for_a_sign() {
    let examples = [(80, 0x25_0001_7802, "MOV R1, 0x25")];
    assert_eq!(read(&examples, 80, 0x7fff_ffff_0001_7802).as_deref(), Some("MOV R1, 0x7fffffff"));
    assert_eq!(read(&examples, 80, 0xffff_ffff_0001_7802), None);
}

#[test]
fn an_offset_of_zero_may_be_left_out() {
    let examples = [(80, 0x1000_0201_7984, "LDS R1, [R2+0x10]")];
    assert_eq!(read(&examples, 80, 0x2000_0201_7984).as_deref(), Some("LDS R1, [R2+0x20]"));
    assert_eq!(read(&examples, 80, 0x0201_7984), None);
}

#[test]
fn a_form_learns_modifiers_from_one_that_leaves_an_operand_out() {
    let examples = [
        (80, 0x1000_0201_7984, "LDS R1, [R2+0x10]"),
        (80, 0x0201_7984, "LDS R1, [R2]"),
        (80, 0x0201_7984 | 1 << 73, "LDS.64 R1, [R2]"),
    ];
    assert_eq!(read(&examples, 80, 0x1000_0201_7984 | 1 << 73).as_deref(), Some("LDS.64 R1, [R2+0x10]"));
}

#[test]
fn each_target_keeps_its_own_spelling_and_borrows_none() {
    let examples = [(80, ADD, "ADD R1, R2"), (86, ADD, "ADD.F32 R1, R2")];
    assert_eq!(read(&examples, 80, 0x0403_7221).as_deref(), Some("ADD R3, R4"));
    assert_eq!(read(&examples, 86, 0x0403_7221).as_deref(), Some("ADD.F32 R3, R4"));
    assert_eq!(read(&examples, 89, ADD), None);
}

#[test]
fn a_predicate_seen_as_never_may_be_left_out_as_always() {
    let with = |predicate: u128| ADD | predicate << 87;
    let examples =
        [(80, with(1), "ADD R1, R2, P1"), (80, with(9), "ADD R1, R2, !P1"), (80, with(15), "ADD R1, R2, !PT")];
    assert_eq!(read(&examples, 80, with(10)).as_deref(), Some("ADD R1, R2, !P2"));
    assert_eq!(read(&examples, 80, with(7)), None);
}
