//! The course of a game that is played to be learned from: how it begins, and when it ends.
//!
//! A network that always plays its best moves meets the same few positions again and again, and
//! learns those by heart. So a game may begin with some *sampled* moves, which are drawn from the
//! network's ranking with no search. They cost next to nothing, and lead to positions that are new
//! but plausible. The moves of a decided or a long drawn game teach little, so it may be cut short.

use super::conditions::Conditions;
use crate::core::{
    game::{Outcome, Side},
    random::Stream,
};

/// A game counts as decided once a search's value is beyond these log-odds, a chance of 97%.
const DECIDED: f32 = 3.5;
/// The same for its first search, where the fault lies with moves that nobody searched.
const DECIDED_AT_ONCE: f32 = 2.5;
/// The chance that a long or decided game is cut short at each searched move.
const CUT_CHANCE: f64 = 0.15;
/// The share of games that are never cut short. Real results anchor the values of all the others.
const WHOLE_SHARE: f64 = 0.1;

/// What chance has settled for one game.
pub(super) struct Course {
    /// Moves are sampled until the game has so many plies.
    pub sampled_until: usize,
    /// The plies after which it may be cut short, unless it is to be played to its end.
    cut_after: Option<usize>,
    has_searched: bool,
}

impl Course {
    /// For a game whose opening has so many plies. It draws nothing for a setting that is off.
    pub(super) fn draw(conditions: &Conditions, plies: usize, stream: &mut Stream) -> Self {
        let sampled = match conditions.sampled_plies {
            0 => 0,
            most => stream.below(most + 1),
        };
        let may_be_cut = conditions.cut_after > 0 && stream.uniform() >= WHOLE_SHARE;
        Self {
            sampled_until: plies + sampled,
            cut_after: may_be_cut.then_some(conditions.cut_after),
            has_searched: false,
        }
    }

    /// The result of a game that is to end here, after so many plies, where a search has found this
    /// value for the `mover`. The cut is left to chance, so that some games show how things go on.
    pub(super) fn cut_short(
        &mut self,
        plies: usize,
        mover: Side,
        value: f32,
        stream: &mut Stream,
    ) -> Option<Outcome> {
        let cut_after = self.cut_after?;
        let win = Outcome::Win(if value > 0.0 { mover } else { !mover });
        let is_first = !std::mem::replace(&mut self.has_searched, true);
        if is_first && value.abs() >= DECIDED_AT_ONCE {
            return Some(win);
        }
        let outcome = if value.abs() >= DECIDED {
            win
        } else if plies >= cut_after {
            Outcome::Draw
        } else {
            return None;
        };
        (stream.uniform() < CUT_CHANCE).then_some(outcome)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::{Purpose, Streams};
    use std::collections::BTreeSet;

    /// A thousand courses after an opening of four plies, and the stream that drew them.
    fn courses(sampled_plies: usize, cut_after: usize) -> (Vec<Course>, Stream) {
        let conditions = Conditions {
            sampled_plies,
            cut_after,
            ..Conditions::random_openings(0)
        };
        let mut stream = Streams::new(1, 0, Purpose::Tournament).get(0);
        let draw = |_| Course::draw(&conditions, 4, &mut stream);
        (Vec::from_iter((0..1000).map(draw)), stream)
    }

    /// The results of those that are cut short at a search with this value.
    fn cuts(cut_after: usize, has_searched: bool, plies: usize, value: f32) -> Vec<Outcome> {
        let (courses, mut stream) = courses(0, cut_after);
        let cut = |course| {
            let mut course = Course {
                has_searched,
                ..course
            };
            course.cut_short(plies, Side::Second, value, &mut stream)
        };
        courses.into_iter().filter_map(cut).collect()
    }

    #[test]
    fn any_number_of_moves_up_to_the_most_is_sampled() {
        let (courses, _) = courses(3, 0);
        let ends = courses.iter().map(|course| course.sampled_until);
        assert_eq!(BTreeSet::from_iter(ends), BTreeSet::from([4, 5, 6, 7]));
    }

    #[test]
    fn only_a_long_or_decided_game_is_cut_short_and_only_sometimes() {
        assert_eq!(cuts(0, true, 100, f32::INFINITY), []);
        assert_eq!(cuts(40, true, 39, 3.0), []);
        for (plies, value, outcome) in [
            (40, 3.0, Outcome::Draw),
            (10, 4.0, Outcome::Win(Side::Second)),
            (50, f32::NEG_INFINITY, Outcome::Win(Side::First)),
        ] {
            let cuts = cuts(40, true, plies, value);
            assert!((100..170).contains(&cuts.len()));
            assert!(cuts.iter().all(|&cut| cut == outcome));
        }
    }

    #[test]
    fn a_game_that_begins_decided_is_cut_at_once_unless_it_is_to_be_whole() {
        assert_eq!(cuts(40, false, 10, 2.0), []);
        let cuts = cuts(40, false, 10, -3.0);
        assert!((870..930).contains(&cuts.len()));
        assert!(cuts.iter().all(|&cut| cut == Outcome::Win(Side::First)));
    }
}
