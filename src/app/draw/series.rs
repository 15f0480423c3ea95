//! A quantity by generation, reduced to a bounded number of points.

use std::collections::BTreeMap;

pub(crate) const MOST_POINTS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Point {
    pub generation: f64,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// Averages neighbours until few enough are left. The first and last points stay as they are.
pub(crate) fn bucketed(points: &[Point]) -> Vec<Point> {
    let [first, middle @ .., last] = points else {
        return points.to_vec();
    };
    let average = |bucket: &[Point]| {
        let mean =
            |part: fn(&Point) -> f64| bucket.iter().map(part).sum::<f64>() / bucket.len() as f64;
        Point {
            generation: mean(|point| point.generation),
            value: mean(|point| point.value),
            low: mean(|point| point.low),
            high: mean(|point| point.high),
        }
    };
    let buckets = middle
        .chunks(middle.len().div_ceil(MOST_POINTS - 2).max(1))
        .map(average);
    [*first].into_iter().chain(buckets).chain([*last]).collect()
}

/// The mean, lowest and highest value of the runs that reached each generation.
pub(crate) fn across(runs: &[Vec<Point>]) -> Vec<Point> {
    let mut values: BTreeMap<u32, Vec<f64>> = BTreeMap::new();
    runs.iter().flatten().for_each(|point| {
        values
            .entry(point.generation as u32)
            .or_default()
            .push(point.value)
    });
    let point = |(generation, values): (u32, Vec<f64>)| Point {
        generation: generation.into(),
        value: values.iter().sum::<f64>() / values.len() as f64,
        low: values.iter().copied().fold(f64::INFINITY, f64::min),
        high: values.iter().copied().fold(f64::NEG_INFINITY, f64::max),
    };
    values.into_iter().map(point).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(count: u32, value: f64) -> Vec<Point> {
        (1..=count)
            .map(|generation| Point {
                generation: generation.into(),
                value,
                low: value,
                high: value,
            })
            .collect()
    }

    #[test]
    fn any_run_is_few_points_with_the_same_ends() {
        for count in [0, 1, 2, 200, 201, 1_000_000] {
            let all = line(count, 0.5);
            let few = bucketed(&all);
            assert!(few.len() <= MOST_POINTS && (all.len() > MOST_POINTS || few == all));
            assert_eq!((few.first(), few.last()), (all.first(), all.last()));
        }
    }

    #[test]
    fn a_shorter_run_counts_only_as_far_as_it_went() {
        let spread = across(&[line(1, 0.25), line(2, 0.75)]);
        assert_eq!(
            spread[0],
            Point {
                generation: 1.0,
                value: 0.5,
                low: 0.25,
                high: 0.75
            }
        );
        assert_eq!(spread[1], line(2, 0.75)[1]);
    }
}
