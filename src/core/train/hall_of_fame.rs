//! Keeps a bounded set of past champions that spans the whole run.
//!
//! Every genome meets them too, so the population cannot forget how to beat its ancestors and go
//! round in circles (Rosin and Belew 1997).

use crate::core::state::Champion;

/// While the hall is too full, the member whose neighbours are closest in time leaves, so the
/// oldest and the newest stay.
pub(super) fn trim(hall: &mut Vec<Champion>, capacity: usize) {
    while hall.len() > capacity {
        let gap_without = |&index: &usize| {
            hall[index + 1]
                .generation
                .abs_diff(hall[index - 1].generation)
        };
        let least_missed = (1..hall.len() - 1).min_by_key(gap_without);
        hall.remove(least_missed.unwrap_or(0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_hall_spans_the_run() {
        let mut hall = Vec::new();
        for generation in 1..=1000 {
            let genes = Vec::new();
            hall.push(Champion { generation, genes });
            trim(&mut hall, 8);
        }
        assert_eq!(hall.len(), 8);
        assert_eq!(hall[0].generation, 1);
        assert_eq!(hall[7].generation, 1000);
        assert!(
            hall.windows(2)
                .all(|pair| pair[1].generation - pair[0].generation <= 300)
        );
    }
}
