//! A stable sort whose code all types share. The standard one adds 7 kB to the page for each place that calls it.

use core::cmp::Ordering;

use super::prelude::Vec;

/// For all but the longest lists, where the standard sort is about twice as fast.
pub trait Sorting<T> {
    fn order_with(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_with(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_with(T::cmp);
    }
}

impl<T> Sorting<T> for [T] {
    fn order_with(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        if self.is_sorted_by(|a, b| compare(a, b).is_le()) {
            return;
        }
        let sources = sources(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        permute(sources, &mut |a, b| self.swap(a, b));
    }
}

/// Sorted, and each once. A `BTreeSet` would add as much to the page as the standard sort.
pub fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.order();
    items.dedup();
    items
}

/// For each position, where its item is now.
#[inline(never)]
fn sources(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    sources
}

#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        while sources[place] != start {
            swap(place, sources[place]);
            place = core::mem::replace(&mut sources[place], place);
        }
        sources[place] = place;
    }
}

#[test]
fn it_gives_the_order_of_the_standard_stable_sort() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in 0..200 {
        let mut ours = Vec::from_iter((0..count).map(|position| (random.u8(..20), position)));
        let mut expected = ours.clone();
        ours.order_by(|(key, _)| *key);
        expected.sort_by_key(|(key, _)| *key);
        assert_eq!(ours, expected);
    }
}
