//! The quick way through a function agrees with the full one.

use std::sync::Arc;

use fatlens_amdgpu::{MachineCode, Processor, Wave};
use fatlens_isa::{Code, InstructionSet, Skimmed};

fn skim(words: &[u32]) -> Skimmed {
    let set = MachineCode::new(Arc::new(Processor::new("gfx90a", Wave::Wave64).unwrap()), Default::default());
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let function = Code { address: 0x100, bytes: &bytes };
    // The second time, it has seen the instructions.
    assert_eq!(set.skim(&[function; 2]), [(); 2].map(|()| Skimmed::by_opening(&set, function)));
    set.skim(&[function]).remove(0)
}

#[test]
fn branches_have_targets_and_calls_have_none() {
    // s_cbranch_scc0 2; s_call_b64 s[30:31], 0; no instruction; s_branch 65532
    let skimmed = skim(&[0xbf84_0002, 0xba9e_0000, 0xbfff_0000, 0xbf82_fffc]);
    assert_eq!((skimmed.addresses.len(), skimmed.jump_targets, skimmed.unknown), (4, vec![0x10c, 0x100], 1));
}

#[test]
fn a_far_jump_has_its_target() {
    // s_getpc_b64 s[4:5]; s_add_u32 s4, s4, 12; s_addc_u32 s5, s5, 0; s_setpc_b64 s[4:5]; s_endpgm
    assert_eq!(skim(&[0xbe84_1c00, 0x8004_8c04, 0x8205_8005, 0xbe80_1d04, 0xbf81_0000]).jump_targets, [0x110]);
}
