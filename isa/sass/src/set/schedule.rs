//! An instruction's schedule as text.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::Schedule;
use crate::text::{Short, Writer};

fn awaited(schedule: Schedule) -> impl Iterator<Item = u8> {
    (0..6).filter(move |barrier| schedule.awaited >> barrier & 1 == 1)
}

/// Whether it has nothing to say, as in padding.
pub fn is_empty(schedule: Schedule) -> bool {
    matches!(schedule, Schedule { stall: 0, yields: true, write_barrier: None, read_barrier: None, awaited: 0 })
}

const fn digit(number: usize) -> [u8; 1] {
    [b'0' + number as u8]
}

/// By the stall count, and then by whether it yields.
static STALLS: [[Short; 2]; 16] = {
    let (mut table, mut stall) = ([[Short::new(b""); 2]; 16], 0);
    while stall < 16 {
        let text = Short::new(if stall < 10 { b"stall=" } else { b"stall=1" }).and(&digit(stall % 10));
        table[stall] = [text, text.and(b" yield")];
        stall += 1;
    }
    table
};

/// For each mask, `0,2,3`.
static AWAITED: [Short; 64] = {
    let (mut table, mut mask) = ([Short::new(b""); 64], 1usize);
    while mask < 64 {
        let last = mask.ilog2() as usize;
        let others = mask - (1 << last);
        table[mask] = table[others].and(if others == 0 { b"" } else { b"," }).and(&digit(last));
        mask += 1;
    }
    table
};

/// `stall=4 yield wr=0 rd=1 wait=2,3`, without what does not apply.
#[inline(always)]
pub fn push(schedule: Schedule, text: &mut Writer<'_>) {
    text.push_short(&STALLS[usize::from(schedule.stall)][usize::from(schedule.yields)]);
    for (named, barrier) in [(b" wr=0   ", schedule.write_barrier), (b" rd=0   ", schedule.read_barrier)] {
        let numbered = u64::from_le_bytes(*named) + (u64::from(barrier.unwrap_or(0)) << 32);
        text.push_first(&numbered.to_le_bytes(), 5 * usize::from(barrier.is_some()));
    }
    text.push_first(b" wait=  ", 6 * usize::from(schedule.awaited != 0));
    text.push_short(&AWAITED[usize::from(schedule.awaited)]);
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
