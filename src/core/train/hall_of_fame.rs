//! Keeps a bounded set of past champions that spans the whole run.

use crate::core::store::Champion;

/// Admits a champion. Once the hall is full, the member whose neighbours are closest in time
/// leaves, so the oldest and the newest stay.
pub(super) fn admit(hall: &mut Vec<Champion>, champion: Champion, capacity: usize) {
    hall.push(champion);
    while hall.len() > capacity {
        let gap = |&index: &usize| {
            hall[index + 1]
                .generation
                .abs_diff(hall[index - 1].generation)
        };
        hall.remove((1..hall.len() - 1).min_by_key(gap).unwrap_or(0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_hall_spans_the_run() {
        let mut hall = Vec::new();
        (1..=1000).for_each(|generation| {
            admit(
                &mut hall,
                Champion {
                    generation,
                    genes: Vec::new(),
                },
                8,
            )
        });
        assert_eq!(
            (hall.len(), hall[0].generation, hall[7].generation),
            (8, 1, 1000)
        );
        assert!(
            hall.windows(2)
                .all(|pair| pair[1].generation - pair[0].generation <= 300)
        );
    }
}
