//! Counts what a kernel's instructions use of the hardware.

use alloc::collections::BTreeMap;

use fatlens_isa::{Code, Element, Feature, Flow, Instruction, InstructionSet, Item, OperationKind, StateSpace, Work};

use super::body::Body;
use crate::report::{Kernel, LoadWidth, TensorUse, Uses};

fn is_local(instruction: &Instruction<'_>) -> bool {
    instruction.effect.is_some_and(|effect| effect.touches(StateSpace::Local))
}

pub fn of(set: &dyn InstructionSet, code: Code<'_>, kernel: &Kernel) -> Uses {
    let (mut uses, mut tensor, mut widths) = (Uses::default(), BTreeMap::new(), BTreeMap::new());
    let (mut loads, mut stores, mut has_generic) = (0, 0, false);
    set.open(code, &mut |item| {
        let Item::Instruction(instruction) = item else { return };
        uses.instructions += 1;
        uses.unknown_instructions += u32::from(instruction.work == Work::Unknown);
        uses.calls += u32::from(matches!(instruction.flow, Flow::Call | Flow::IndirectCall));
        match set.feature(instruction) {
            Some(Feature::Matrix(unit, element)) => {
                *tensor.entry((unit, element)).or_default() += 1;
                uses.tensor_instructions += 1;
                uses.fp64 += u32::from(element == Element::F64);
            }
            Some(Feature::BulkCopy) => uses.tma_copies += 1,
            Some(Feature::AsyncCopy) => uses.async_copies += 1,
            Some(Feature::Double) => uses.fp64 += 1,
            Some(Feature::Spill) | None => {}
        }
        let Some(effect) = instruction.effect else { return };
        has_generic |= matches!(instruction.work, Work::OtherMemory) || instruction.mnemonic.starts_with("buffer_");
        match (effect.kind, effect.from) {
            (OperationKind::Atomic, _) => uses.atomics += 1,
            (OperationKind::Load, Some(StateSpace::Global)) => {
                uses.global_loads += 1;
                effect.bytes.into_iter().for_each(|bytes| *widths.entry(bytes).or_default() += 1);
            }
            (_, Some(StateSpace::Local)) => loads += 1,
            _ => stores += u32::from(is_local(instruction)),
        }
    });
    uses.tensor = tensor.into_iter().map(|((unit, element), count)| TensorUse { unit, element, count }).collect();
    uses.widest_global_load = widths.keys().next_back().copied();
    uses.global_load_widths = widths.into_iter().rev().map(|(bytes, count)| LoadWidth { bytes, count }).collect();

    let (mut in_loops, mut spills) = (0, 0);
    if loads + stores > 0 {
        let body = Body::alone(set, code);
        let looped =
            body.instructions().filter(|(place, one)| is_local(one) && body.blocks[place.block].loop_depth > 0);
        for (_, instruction) in looped {
            in_loops += 1;
            spills += u32::from(set.feature(&instruction) == Some(Feature::Spill));
        }
    } else if has_generic && uses.calls == 0 && kernel.private_bytes.is_some_and(|bytes| bytes > 0) {
        // It has a stack, so one of those may reach it.
        return uses;
    }
    Uses {
        local_loads: Some(loads),
        local_stores: Some(stores),
        local_in_loops: Some(in_loops),
        spills_in_loops: (in_loops == 0 || kernel.spills.instructions.is_some()).then_some(spills),
        ..uses
    }
}
