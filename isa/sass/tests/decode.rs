//! The decoder against nvdisasm's text, and on words that it must not claim to know.

use std::collections::HashMap;

use fatlens_sass::{Decoder, Word};

const INSTRUCTIONS: &str = include_str!("instructions.txt");

fn text(decoder: &Decoder, word: u128, address: u64) -> Option<String> {
    let mut text = Vec::new();
    decoder.decode(Word(word), address)?.write(&mut text);
    Some(String::from_utf8(text).unwrap())
}

fn each_instruction(mut check: impl FnMut(&Decoder, u128, u64, &str)) {
    let mut decoders = HashMap::new();
    for line in INSTRUCTIONS.lines().skip(1) {
        let [target, address, word, text] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let decoder = decoders.entry(target).or_insert_with(|| Decoder::new(target.parse().unwrap()).unwrap());
        check(decoder, u128::from_str_radix(word, 16).unwrap(), u64::from_str_radix(address, 16).unwrap(), text);
    }
    assert_eq!(decoders.len(), 15);
}

#[test]
fn text_is_nvdisasms() {
    each_instruction(|decoder, word, address, theirs| {
        assert_eq!(text(decoder, word, address).as_deref(), Some(theirs))
    });
}

#[test]
fn the_schedule_does_not_change_the_text() {
    each_instruction(|decoder, word, address, theirs| {
        assert_eq!(text(decoder, word ^ 0x1_ffff << 105, address).as_deref(), Some(theirs));
    });
}

#[test]
fn a_bit_that_no_listing_explains_makes_a_word_unknown() {
    each_instruction(|decoder, word, address, theirs| {
        for bit in [104, 126, 127] {
            assert_eq!(text(decoder, word ^ 1 << bit, address), None, "{theirs}, bit {bit}");
        }
    });
}

#[test]
fn an_unknown_word_keeps_its_mnemonic_if_its_opcode_has_only_one() {
    let (decoder, exit) = (Decoder::new(90).unwrap(), 0x000fea0003800000000000000000794d);
    assert_eq!(text(&decoder, exit, 0).as_deref(), Some("EXIT"));
    assert_eq!(decoder.mnemonic(Word(exit | 1 << 127)), Some("EXIT"));
    assert_eq!(decoder.mnemonic(Word(0)), None);
}

#[test]
fn only_targets_that_were_observed_are_read() {
    assert!([70, 72, 75, 80, 89, 90, 101, 110, 121].into_iter().all(|target| Decoder::new(target).is_some()));
    assert!([0, 62, 91, 130].into_iter().all(|target| !Decoder::knows(target) && Decoder::new(target).is_none()));
}
