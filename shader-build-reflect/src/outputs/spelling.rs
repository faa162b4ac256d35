//! Finds the name that a misspelt one was meant to be.

/// Longer names are not compared, which bounds the quadratic cost.
const MAX_LENGTH: usize = 128;

/// The candidate closest to `wanted`, if one is close enough to be a slip. Ties go to the first.
pub fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_of(wanted, &mut candidates.into_iter())
}

fn nearest_of<'a>(wanted: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    if wanted.len() > MAX_LENGTH {
        return None;
    }
    let allowed = (wanted.len() + 1) / 3;
    candidates
        .filter(|candidate| *candidate != wanted && candidate.len().abs_diff(wanted.len()) <= allowed)
        .map(|candidate| (distance(wanted.as_bytes(), candidate.as_bytes()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// Edit distance in which letter case is free and swapping neighbours costs one.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let same = |i: usize, j: usize| a[i].eq_ignore_ascii_case(&b[j]);
    let mut before = vec![0; b.len() + 1];
    let mut previous: Vec<usize> = (0..=b.len()).collect();
    let mut row = vec![0; b.len() + 1];
    for i in 0..a.len() {
        row[0] = i + 1;
        for j in 0..b.len() {
            row[j + 1] = (previous[j] + usize::from(!same(i, j))).min(previous[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j) {
                row[j + 1] = row[j + 1].min(before[j - 1] + 1);
            }
        }
        (before, previous, row) = (previous, row, before);
    }
    previous[b.len()]
}
