//! Cuts names to the width of a column.

use core::ops::Range;

use super::short_names::own_name;
use crate::base::elision::{NamePiece, name_pieces};
use crate::base::prelude::*;

/// Each name in `room` characters. It keeps the start of its function's own name, then what tells it from the others, and
/// then as much as fits from its own name on.
pub fn fitted_names(names: &[&str], room: usize) -> Vec<String> {
    let is_short = |name: &str| name.len() <= room || name.chars().count() <= room;
    let pieces = if names.iter().all(|name| is_short(name)) { Vec::new() } else { name_pieces(names) };
    let fit =
        |(index, &name): (usize, &&str)| if is_short(name) { name.into() } else { fitted(name, &pieces[index], room) };
    names.iter().enumerate().map(fit).collect()
}

fn fitted(name: &str, pieces: &[NamePiece<'_>], room: usize) -> String {
    // Other text, such as an instruction, is known by its start.
    let has_own = name.contains(['<', '(', '/']) || name.contains("::");
    let own = has_own.then(|| own_name(name)).filter(|own| !own.is_empty()).unwrap_or(0..name.len());
    let head = own.start..name.floor_char_boundary(own.end.min(own.start + room / 3));
    let tail = name.ceil_char_boundary(own.end.saturating_sub(room / 3).max(own.start))..own.end;
    let mut end = name.len();
    // From the end, where it parts from its nearest neighbours.
    let telling = pieces.iter().rev().filter_map(|piece| {
        end -= piece.text.len();
        piece.is_telling.then_some(end..end + piece.text.len())
    });
    let mut kept = Kept { name, ranges: Vec::new() };
    for range in [head.clone()].into_iter().chain(telling).chain([own, tail]) {
        kept = Some(kept.with(range)).filter(|more| more.width() <= room).unwrap_or(kept);
    }
    while let spare @ 1.. = room.saturating_sub(kept.width()) {
        let Range { start, end } = kept.ranges.iter().find(|range| range.end >= head.end).unwrap_or(&head).clone();
        let grown = kept.with(match end < name.len() {
            true => start..name.floor_char_boundary(end + spare),
            false => name.ceil_char_boundary(start.saturating_sub(spare))..end,
        });
        if grown.ranges == kept.ranges || grown.width() > room {
            break;
        }
        kept = grown;
    }
    kept.parts().collect()
}

/// What is shown of a name.
#[derive(Clone)]
struct Kept<'a> {
    name: &'a str,
    /// In order, and apart.
    ranges: Vec<Range<usize>>,
}

impl Kept<'_> {
    fn with(&self, Range { start, end }: Range<usize>) -> Self {
        if start == end {
            return self.clone();
        }
        // An ellipsis for one letter would save nothing.
        let mut new = if start == 1 { 0 } else { start }..if end + 1 == self.name.len() { end + 1 } else { end };
        let first = self.ranges.iter().take_while(|range| range.end + 1 < new.start).count();
        let joined = first..self.ranges.iter().take_while(|range| range.start <= new.end + 1).count();
        for range in &self.ranges[joined.clone()] {
            new = new.start.min(range.start)..new.end.max(range.end);
        }
        Self { name: self.name, ranges: [&self.ranges[..first], &[new], &self.ranges[joined.end..]].concat() }
    }

    fn parts(&self) -> impl Iterator<Item = &str> {
        let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
        let starts_late = self.ranges.first().is_none_or(|first| first.start > 0);
        let parts = self
            .ranges
            .iter()
            .flat_map(move |range| [&self.name[range.clone()], ellipsis(range.end < self.name.len())]);
        core::iter::once(ellipsis(starts_late)).chain(parts)
    }

    fn width(&self) -> usize {
        self.parts().map(|part| part.chars().count()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fitted_name_keeps_its_own_name_and_what_differs() {
        let names = ["float", "double"]
            .map(|of| format!("void at::native::(anonymous namespace)::fill<128, 4, Functor<{of}>>(int)"));
        assert_eq!(fitted_names(&[&names[0], &names[1]], 20), ["…fill<128, 4,…float…", "…fill<128, 4…double…"]);
        assert_eq!(fitted_names(&["lib/python3/libk.so", "k"], 12), ["…on3/libk.so", "k"]);
    }

    #[test]
    fn what_differs_outlasts_the_end_of_a_long_own_name() {
        let names = ["vectorized_elementwise<float>", "vectorized_elementwise<double>"];
        for (name, end) in fitted_names(&names, 24).iter().zip(["float>", "double>"]) {
            assert!(name.starts_with("vector") && name.ends_with(end), "{name}");
        }
    }

    #[test]
    fn any_name_fits_any_room_and_keeps_its_letters_in_order() {
        let mut random = fastrand::Rng::with_seed(1);
        let words = ["a", "Bc", "128", "_", "::", "<", ">", "(", "/", " ", "é", "名"];
        for room in (1..40).cycle().take(2000) {
            let mut name = || String::from_iter((0..random.usize(..30)).map(|_| words[random.usize(..words.len())]));
            let start = name();
            let names = [(); 4].map(|()| start.clone() + &name());
            for (name, fitted) in names.iter().zip(fitted_names(&names.each_ref().map(String::as_str), room)) {
                assert!(fitted.chars().count() <= room, "{fitted} in {room}");
                assert!(!fitted.contains("……"), "{fitted}");
                let rest = fitted.split('…').try_fold(&name[..], |rest, part| Some(rest.split_once(part)?.1));
                assert!(rest.is_some(), "{fitted} of {name}");
            }
        }
    }
}
