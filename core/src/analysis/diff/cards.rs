//! The cards that ran the old build, and do not run the new one.

use super::{Sides, members};
use crate::analysis::cards::Card;
use crate::analysis::compatibility::{Library, Verdict, libraries};
use crate::base::prelude::*;
use crate::base::target::Vendor;
use crate::report::{Report, Selection};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StoppedCard {
    pub gpu: String,
    pub target: String,
}

/// One card stands for each generation. It stops if any library that both sides have stops, or if none is left for it.
pub fn that_stop(reports: Sides<&Report>, selection: &Selection) -> Vec<StoppedCard> {
    let all = reports.map(|report| libraries(report, selection));
    let named = all.as_ref().zip(reports).map(|(libraries, report)| {
        let with_path = |library| (path_of(library, report), library);
        libraries.iter().map(with_path).collect::<alloc::collections::BTreeMap<_, _>>()
    });
    let pairs = members::pair(named.as_ref().map(|libraries| libraries.keys().copied().collect()));
    let stops = |card: &Card| {
        let verdict =
            |library: &Library<'_>| library.is_for(card.gpu.vendor()).then(|| library.verdict(&card.gpu, None));
        let runs = |library| matches!(verdict(library), Some(Verdict::Native | Verdict::Jit));
        let fails = |library| matches!(verdict(library), None | Some(Verdict::Partial | Verdict::None));
        pairs.iter().any(|(before, after)| runs(named.before[before]) && fails(named.after[after]))
            || (all.before.iter().any(runs) && all.after.iter().all(fails))
    };
    let cards = [Vendor::Nvidia, Vendor::Amd, Vendor::Ascend].into_iter().flat_map(Card::generations);
    cards
        .filter(|card| selection.admits_target(Some(&card.gpu.to_string())))
        .filter(stops)
        .map(|card| StoppedCard { target: card.gpu.to_string(), gpu: card.name })
        .collect()
}

fn path_of<'a>(library: &'a Library<'_>, report: &'a Report) -> &'a str {
    library.member.as_deref().unwrap_or(&report.artifact.name)
}
