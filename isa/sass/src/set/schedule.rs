//! An instruction's schedule as text.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::names::write_decimal;
use crate::Schedule;

fn awaited(schedule: Schedule) -> impl Iterator<Item = u8> {
    (0..6).filter(move |barrier| schedule.awaited >> barrier & 1 == 1)
}

/// Whether it has nothing to say, as in padding.
pub fn is_empty(schedule: Schedule) -> bool {
    matches!(schedule, Schedule { stall: 0, yields: true, write_barrier: None, read_barrier: None, awaited: 0 })
}

/// Appends `stall=4 yield wr=0 rd=1 wait=2,3`, without what does not apply.
#[inline]
pub fn write(schedule: Schedule, text: &mut Vec<u8>) {
    text.extend_from_slice(b"stall=");
    write_decimal(schedule.stall.into(), text);
    if schedule.yields {
        text.extend_from_slice(b" yield");
    }
    for (name, barrier) in [(b" wr=", schedule.write_barrier), (b" rd=", schedule.read_barrier)] {
        if let Some(barrier) = barrier {
            text.extend_from_slice(name);
            text.push(b'0' + barrier);
        }
    }
    if schedule.awaited != 0 {
        text.extend_from_slice(b" wait=");
        awaited(schedule).for_each(|barrier| text.extend_from_slice(&[b'0' + barrier, b',']));
        text.pop();
    }
}

pub fn explain(schedule: Schedule) -> String {
    let plural = |count: usize| if count == 1 { "" } else { "s" };
    let (awaited, stall): (Vec<String>, _) = (awaited(schedule).map(|one| one.to_string()).collect(), schedule.stall);
    let clauses = [
        (!awaited.is_empty()).then(|| format!("waits for barrier{} {}", plural(awaited.len()), awaited.join(", "))),
        schedule.read_barrier.map(|barrier| format!("holds barrier {barrier} until its operands are read")),
        schedule.write_barrier.map(|barrier| format!("holds barrier {barrier} until its result is written")),
        Some(format!("stalls its warp for {stall} cycle{}", plural(stall.into()))),
        schedule.yields.then(|| "lets another warp go next".into()),
    ];
    format!("It {}", clauses.into_iter().flatten().collect::<Vec<_>>().join("; "))
}
