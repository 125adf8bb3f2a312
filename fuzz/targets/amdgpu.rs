//! AMD machine code. The first byte chooses the processor.
#![no_main]

use std::sync::LazyLock;

use fatlens_amdgpu::{CodeObject, Decoder, MachineCode, Piece, Processor, Wave};
use fatlens_isa::{Code, InstructionSet, Item, Skimmed};
use libfuzzer_sys::fuzz_target;

const PROCESSORS: [&str; 8] = ["gfx803", "gfx908", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1201", "gfx1250"];

static DECODERS: LazyLock<Vec<Decoder>> = LazyLock::new(|| {
    let both_waves = |processor| [Wave::Wave32, Wave::Wave64].map(|wave| Decoder::new(processor, wave).unwrap());
    PROCESSORS.into_iter().flat_map(both_waves).chain(Decoder::true16("gfx1250", Wave::Wave32)).collect()
});

static SETS: LazyLock<[MachineCode; 8]> = LazyLock::new(|| {
    PROCESSORS.map(|name| MachineCode::new(Processor::new(name, Wave::Wave32).unwrap().into(), CodeObject::default()))
});

fuzz_target!(|input: &[u8]| {
    let Some((&choice, mut bytes)) = input.split_first() else { return };
    check_function(&SETS[usize::from(choice) % SETS.len()], Code { address: 0, bytes });
    let decoder = &DECODERS[usize::from(choice) % DECODERS.len()];
    while !bytes.is_empty() {
        let size = check(decoder, bytes).unwrap_or_else(|| decoder.unknown_size(bytes));
        assert!(size > 0);
        bytes = &bytes[size..];
    }
});

/// Skimming finds the instructions that opening does, also when it has seen them before.
fn check_function(set: &MachineCode, code: Code<'_>) {
    let opened = Skimmed::by_opening(set, code);
    for skimmed in set.skim(&[code; 2]) {
        assert_eq!((&skimmed.addresses, skimmed.unknown), (&opened.addresses, opened.unknown));
    }
    set.references(code, &mut |reference| assert!(opened.addresses.contains(&reference.address)));
    set.open(code, &mut |item| {
        let Item::Instruction(instruction) = item else { return };
        set.feature(instruction);
        assert!(!set.explain(instruction).is_empty());
    });
}

/// The pieces make the text and name each operand once, and nothing after the instruction counts.
fn check(decoder: &Decoder, bytes: &[u8]) -> Option<usize> {
    let decoded = decoder.decode(bytes)?;
    let (mut text, mut joined, mut alone, mut operands) = (String::new(), String::new(), String::new(), Vec::new());
    decoded.write_to(&mut text);
    decoded.spell(&mut |piece, part| {
        joined += part;
        if let Piece::Operand(index) = piece {
            operands.push(index);
        }
    });
    assert_eq!(text, joined);
    assert!(text.starts_with(decoded.mnemonic()) && !text.is_empty());
    assert!(operands.into_iter().eq(0..decoded.operands().len()));
    decoder.decode(&bytes[..decoded.size()]).unwrap().write_to(&mut alone);
    assert_eq!(text, alone);
    Some(decoded.size())
}
