//! NVIDIA machine code. The first byte chooses the target.
#![no_main]

use std::sync::LazyLock;

use fatlens_isa::{Code, Disassembler, InstructionSet, Item, Part, Skimmed};
use fatlens_sass::cubin::Cubin;
use fatlens_sass::{Decoder, MachineCode};
use libfuzzer_sys::fuzz_target;

static SETS: LazyLock<[MachineCode; 6]> = LazyLock::new(|| {
    let set = |target| MachineCode::new(Decoder::new(target).unwrap().into(), target, Cubin::default());
    [70, 75, 86, 90, 100, 120].map(set)
});

// The listing, the rows and the pieces have the same text, and skimming finds what opening does.
fuzz_target!(|input: &[u8]| {
    let Some((&choice, bytes)) = input.split_first() else { return };
    let (set, code) = (&SETS[usize::from(choice) % SETS.len()], Code { address: 0, bytes });
    let (mut listing, mut texts) = (Vec::new(), Vec::new());
    let counts = set.write_listing(code, &mut listing);
    assert_eq!(counts, set.rows(code, 0..usize::MAX, &mut |row| texts.push(row.text.to_owned())));
    assert!(listing.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n')));

    let mut lines = str::from_utf8(&listing).unwrap().lines().zip(texts);
    set.open(code, &mut |item| {
        let Item::Instruction(instruction) = item else { return };
        let ((line, text), mut joined) = (lines.next().unwrap(), String::new());
        set.spell(instruction, &mut |part, piece| {
            assert!(!matches!(part, Part::Operand(_) | Part::Guard) || instruction.operand(part).is_some());
            joined += piece;
        });
        assert!(joined == text && line.contains(&text), "{joined} in {line}");
        set.remarks(instruction, &mut |_, piece| assert!(line.contains(piece)));
        assert!(!set.explain(instruction).is_empty());
    });
    assert!(lines.next().is_none());

    let [mut skimmed, mut opened] = [set.skim(&[code]).remove(0), Skimmed::by_opening(set, code)];
    for found in [&mut skimmed, &mut opened] {
        found.jump_targets.retain(|target| found.addresses.binary_search(target).is_ok());
        found.jump_targets.sort_unstable();
        found.jump_targets.dedup();
    }
    assert_eq!(skimmed, opened);
});
