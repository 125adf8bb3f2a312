//! What instructions mean. `registers.txt` has words of our own kernels, each with what `nvdisasm -plr` marks as read
//! and as written. The example `registers` writes it.

mod uses;

use std::collections::HashMap;

use fatlens_isa::StateSpace::{Const, Generic, Global, Local, Shared};
use fatlens_isa::{Access, Effect, Flow, OperationKind, Part, Register, RegisterFile, RegisterUse, Value, Work};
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
                assert!(!(joined.ends_with('-') && piece.starts_with(char::is_numeric)), "{text}: a sign is lost");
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
                    Value::Integer(number) if spelled.contains("0x") => {
                        let sign = if number < 0 { "-" } else { "" };
                        spelled == format!("{sign}{:#x}", number.unsigned_abs()) || spelled == format!("{number:#x}")
                    }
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

/// Gives `check` a word that is printed as `printed`, with its meaning.
fn with(decoder: &Decoder, word: u128, printed: &str, check: impl FnOnce(&Decoded<'_>, &Meaning)) {
    let (decoded, mut meaning) = (decoder.decode(Word(word), 0).expect(printed), Meaning::default());
    assert_eq!(text(&decoded), printed);
    meaning.read(&decoded, 0);
    check(&decoded, &meaning);
}

fn used(file: RegisterFile, first: u16, count: u16, access: Access) -> RegisterUse {
    RegisterUse { register: Register::new(file, first, count), access }
}

#[test]
fn only_transfers_of_control_have_a_flow() {
    let decoders = decoders();
    for (target, word, printed, flow) in [
        (80, 0x000fea00038000000000004000000947, "@P0 BRA 0x50", Flow::Jump),
        (80, 0x000fea00008000000000002000000947, "@P0 BRA P1, 0x30", Flow::Branch),
        (80, 0x000fec000b80000000000f427f007947, "BRA.DIV ~URZ, 0xf50", Flow::Branch),
        (90, 0x000fea000b8000000000000108047547, "BRA.U !UP0, 0x20", Flow::Branch),
        (80, 0x000fec000383fffffffffd2002007949, "BRX R2 -0x2e0", Flow::IndirectJump),
        (80, 0x000fc00003c000000000000000007943, "CALL.ABS.NOINC 0x0", Flow::Call),
        (80, 0x004fea0003c000000000000002007343, "CALL.ABS.NOINC R2", Flow::IndirectCall),
        (90, 0x004fec0003c3fffffffffffc14347950, "RET.REL.NODEC R20 -0x320", Flow::Return),
        (80, 0x000fea0003800000000000000000794d, "EXIT", Flow::Exit),
        // `brkpt` compiles to the same word as `trap`, and goes on.
        (80, 0x002fea0000300000000000040000795c, "BPT.TRAP 0x1", Flow::Next),
        (80, 0x000fe200038000000000009000007945, "BSSY B0, 0xa0", Flow::Next),
        (90, 0x001fea0003c00000000000000f087348, "WARPSYNC.COLLECTIVE R15, 0x30", Flow::Next),
    ] {
        with(&decoders[&target], word, printed, |_, meaning| assert_eq!(meaning.flow(), flow, "{printed}"));
    }
}

#[test]
fn work_and_effects_are_as_in_ptx() {
    let decoder = Decoder::new(90).unwrap();
    let (load, copy) = (|space, bytes| Some(Effect::load(space, Some(bytes))), Effect::copy);
    let combine = Effect { kind: OperationKind::Atomic, ..copy(Shared, Global, None) };
    #[rustfmt::skip]
    let cases = [
        (0x000ea8000c1e1d000000100414107981, "LDG.E.128 R16, desc[UR4][R20.64+0x10]", Work::Global, load(Global, 16)),
        (0x000ee2000c10110010ec200654557980, "LD.E.U8 R85, desc[UR6][R84.64+0x10ec20]", Work::OtherMemory, load(Generic, 1)),
        (0x010e6800000002000006c0000404783b, "LDSM.16.M88.4 R4, [R4+0x6c0]", Work::Shared, load(Shared, 16)),
        (0x000e22000000080000d6a8000d0d7b82, "LDC R13, c[0x3][R13+0x5aa0]", Work::Constant, load(Const, 4)),
        (0x000fe80000100a00f20be0ff30007387, "STL.64 [R48+-0xdf420], RZ", Work::Local, Some(Effect::store(Local, Some(8)))),
        (0x0003e2000800040900000006110073ba, "UBLKCP.G.S [UR6], [UR17], UR9", Work::Global, Some(copy(Shared, Global, None))),
        (0x0001e4000800020400000008060073ba, "UBLKCP.S.G [UR8], [UR6], UR4", Work::Global, Some(copy(Global, Shared, None))),
        (0x0011d8000800800000000020080073b6, "UTMAREDG.2D.ADD [UR32], [UR8]", Work::Global, Some(combine)),
        (0x000fc800000000000000003f0000791a, "DEPBAR {5,4,3,2,1,0}", Work::Sync, Some(Effect::SYNC)),
        (0x0002a400000e00000c201f0011047f89, "SHFL.BFLY PT, R4, R17, 0x1, 0x1f", Work::Exchange, Some(Effect::EXCHANGE)),
        (0x044fec000000181c00000004201c723c, "HMMA.16816.F32 R28, R32.reuse, R4, R28", Work::Tensor, None),
        (0x020fe4000000020000000008130b7236, "VIADD.16x2 R11, R19, R8", Work::Packed, None),
        (0x000fe400078e00ff000000ffff037224, "IMAD.MOV.U32 R3, RZ, RZ, RZ", Work::Scalar, None),
    ];
    for (word, printed, work, effect) in cases {
        with(&decoder, word, printed, |_, it| assert_eq!((it.work(), it.effect()), (work, effect), "{printed}"));
    }
}

#[test]
fn operands_have_their_places() {
    use RegisterFile::{General, Uniform};
    let decoder = Decoder::new(90).unwrap();
    let places = |meaning: &Meaning| -> Vec<_> {
        meaning.operands().iter().map(|one| (one.position, one.is_address, one.value)).collect()
    };
    let read = |file, first, count| Value::Register(used(file, first, count, Access::Read));
    let written = |first, count| (0, false, Value::Register(used(General, first, count, Access::Write)));
    with(&decoder, 0x000ea8000c1e1d000000100414107981, "LDG.E.128 R16, desc[UR4][R20.64+0x10]", |_, meaning| {
        let [descriptor, base, offset] =
            [read(Uniform, 4, 2), read(General, 20, 2), Value::Integer(16)].map(|value| (1, true, value));
        assert_eq!(places(meaning), [written(16, 4), descriptor, base, offset]);
    });
    with(&decoder, 0x000e22000000080000d6a8000d0d7b82, "LDC R13, c[0x3][R13+0x5aa0]", |_, meaning| {
        let constant = Value::Constant { bank: 3, offset: 0x5aa0 };
        assert_eq!(places(meaning), [written(13, 1), (1, false, constant), (1, true, read(General, 13, 1))]);
    });
    with(&decoder, 0x000fc800000000000000003f0000791a, "DEPBAR {5,4,3,2,1,0}", |_, meaning| {
        assert_eq!(places(meaning), [5, 4, 3, 2, 1, 0].map(|number| (0, false, Value::Integer(number))));
    });
}

/// The vendor's life ranges do not show these.
#[test]
fn a_mask_picks_the_predicates_of_pr() {
    let decoder = Decoder::new(90).unwrap();
    let predicate = |number, access| used(RegisterFile::Predicate, number, 1, access);
    with(&decoder, 0x000fe200000000000000000f06007804, "R2P PR, R6, 0xf", |_, meaning| {
        assert_eq!(meaning.implied(), [0, 1, 2, 3].map(|number| predicate(number, Access::Write)));
    });
    with(&decoder, 0x000fc4000000000000000020ff367803, "P2R R54, PR, RZ, 0x20", |_, meaning| {
        assert_eq!(meaning.implied(), [predicate(5, Access::Read)]);
    });
}

#[test]
fn hints_tell_what_modifiers_add() {
    let decoder = Decoder::new(90).unwrap();
    for (word, printed, hint) in [
        (
            0x0003e8000b901c5e000003a046457fae,
            "LDGSTS.E.BYPASS.128 [R69], desc[UR30][R70.64+0x3a0]",
            "Starts to copy 16 bytes from global memory to shared memory; past L1",
        ),
        (0x000e2200000021000000000000007919, "S2R R0, SR_TID.X", "Reads a special register; this one is threadIdx"),
    ] {
        with(&decoder, word, printed, |decoded, _| assert_eq!(meaning::explain(decoded), hint));
    }
}

/// Tables of one form stand for a later fit that knows more than the rules.
#[test]
fn what_the_rules_do_not_understand_may_use_any_register() {
    for printed in ["NOVEL 0x1", "HMMA.NOVEL 0x1"] {
        let decoder = Decoder::from_table(&format!("{:032x} {printed}\n\n", 0x123), 90).unwrap();
        with(&decoder, 0x7123, printed, |decoded, meaning| {
            assert_eq!([meaning.flow(), meaning::flow(decoded)], [Flow::Unknown; 2]);
        });
    }
}
