//! Stable sorting that is compiled once.
//!
//! The standard sort is compiled anew for each type and closure, which would add a twelfth to the code that a
//! user's first build compiles. These functions sort indices instead, and then move the items.

use std::cmp::Ordering;

/// Sorts `items` in their own order.
pub fn ascending<T: Ord>(items: &mut [T]) {
    by(items, T::cmp);
}

/// Sorts `items` in the order of their keys.
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

/// Sorts `items` with a comparison.
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (a, b) in sorting_swaps(items.len(), &|a, b| compare(&items[a], &items[b])) {
        items.swap(a, b);
    }
}

fn sorting_swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return swaps;
    }
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    // Each swap along a cycle of the permutation puts one item in its place.
    for start in 0..count {
        let mut at = start;
        while let source = std::mem::replace(&mut sources[at], at)
            && source != start
        {
            swaps.push((at, source));
            at = source;
        }
    }
    swaps
}

#[test]
fn it_agrees_with_the_standard_sort() {
    // Every list of five keys below four. The second number shows stability.
    for digits in 0..4_u32.pow(5) {
        let mut ours: Vec<_> = (0..5).map(|at| (digits >> (2 * at) & 3, at)).collect();
        let mut standard = ours.clone();
        by_key(&mut ours, |it| it.0);
        standard.sort_by_key(|it| it.0);
        assert_eq!(ours, standard);
    }
}
