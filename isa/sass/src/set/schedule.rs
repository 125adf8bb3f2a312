//! An instruction's schedule as text.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::Schedule;
use crate::text::{append, append_decimal};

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
    append_decimal(schedule.stall, text);
    append(b" yield", 6 * usize::from(schedule.yields), text);
    for (mut named, barrier) in [(*b" wr=0", schedule.write_barrier), (*b" rd=0", schedule.read_barrier)] {
        named[4] += barrier.unwrap_or(0);
        append(&named, 5 * usize::from(barrier.is_some()), text);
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
