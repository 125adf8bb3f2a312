//! What instructions mean. `registers.txt` has words of our own kernels, each with what `nvdisasm -plr` marks as read
//! and as written. The example `registers` writes it.

mod uses;

use std::collections::HashMap;

use fatlens_isa::{Flow, Part, Value};
use fatlens_sass::fitting::FAMILIES;
use fatlens_sass::meaning::{self, Meaning};
use fatlens_sass::{Decoded, Decoder, Word};

use crate::uses::{Sample, Uses, Verdict};

fn decoders() -> HashMap<u16, Decoder> {
    let targets = FAMILIES.iter().flat_map(|family| family.targets);
    targets.map(|&target| (target, Decoder::new(target).unwrap())).collect()
}

fn samples() -> impl Iterator<Item = Sample<'static>> {
    include_str!("registers.txt").lines().map(|line| Sample::parse(line).expect(line))
}

fn text(decoded: &Decoded<'_>) -> String {
    let mut text = Vec::new();
    decoded.write(&mut text);
    String::from_utf8(text).unwrap()
}

#[test]
fn registers_are_those_that_the_vendor_marks() {
    let (decoders, mut meaning, mut unknown) = (decoders(), Meaning::default(), 0);
    for sample in samples() {
        let Some(decoded) = decoders[&sample.target].decode(sample.word, 0) else {
            unknown += 1;
            continue;
        };
        meaning.read(&decoded, sample.target);
        let verdict = sample.judge(&meaning);
        assert!(verdict < Verdict::NotUnderstood, "{verdict:?}: {sample}, but fatlens {}", Uses::of(&meaning));
    }
    // A new fit may lose a rare word, which is no fault of the rules.
    assert!(unknown * 20 < samples().count(), "{unknown} words are not decoded");
}

#[test]
fn every_mnemonic_has_rules_and_a_hint() {
    for decoder in decoders().values() {
        let missing: Vec<&str> = decoder.mnemonics().filter(|mnemonic| !meaning::knows(mnemonic)).collect();
        assert_eq!(missing, [""; 0]);
    }
}

/// Each sample, and each word that differs from one in a single bit.
#[test]
fn all_views_of_a_word_agree() {
    let (decoders, mut meaning) = (decoders(), Meaning::default());
    for sample in samples() {
        let words = (0..=128).map(|bit| Word(sample.word.0 ^ 1u128.unbounded_shl(bit)));
        for decoded in words.filter_map(|word| decoders[&sample.target].decode(word, 0x100)) {
            meaning.read(&decoded, sample.target);
            let (text, mut joined) = (text(&decoded), String::new());
            let mut spelled = vec![String::new(); meaning.operands().len()];
            meaning::spell(&decoded, &mut |part, piece| {
                joined.push_str(piece);
                if let Part::Operand(index) = part {
                    spelled[index].push_str(piece);
                }
            });
            assert_eq!(joined, text);
            for (operand, spelled) in meaning.operands().iter().zip(spelled) {
                let is_right = match operand.value {
                    Value::Register(used) => {
                        spelled.trim_start_matches(char::is_alphabetic).parse() == Ok(used.register.first)
                    }
                    Value::Constant { bank, .. } => spelled.starts_with(&format!("c[{bank:#x}][")),
                    _ => !spelled.is_empty(),
                };
                assert!(is_right, "{text}: {spelled} is not {operand:?}");
            }
            assert_eq!(meaning::flow(&decoded), meaning.flow(), "{text}");
            assert_ne!(meaning.flow(), Flow::Unknown, "{text}");
            assert!(!meaning::explain(&decoded).is_empty(), "{text}");
        }
    }
}
