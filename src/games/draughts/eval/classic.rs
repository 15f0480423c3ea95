//! The hand-written draughts evaluator: material, kings, advancement, the back row and the centre.

use super::facing;
use crate::{
    core::{
        eval::{Evaluator, Score},
        game::{Game, Side},
        simd,
    },
    games::draughts::rules::{DARK, Draughts, LONG_DIAGONAL},
};

const MAN: Score = 100;
const KING: Score = 250;
/// A first king is worth more than later ones: it can hold a draw, or stop men from crowning.
const FIRST_KING: Score = 50;
const KING_ON_LONG_DIAGONAL: Score = 20;
/// A man's bonus on each row, from its own back row.
const ADVANCEMENT: [Score; 7] = [0, 0, 1, 3, 6, 14, 28];
/// c1, e1 and g1, while the opponent has no king. The man on a1 guards nothing.
const BACK_ROW: (u64, Score) = (0x54, 10);
/// c3, e3, d4, f4, c5, e5, d6 and f6.
const CENTRE: (u64, Score) = (0x0000_2814_2814_0000, 6);
const SIDES: (u64, Score) = (0x8181_8181_8181_8181, -4);
const LEFT_WING: u64 = 0x0f0f_0f0f_0f0f_0f0f;
/// For each man, beyond the first, by which one wing outnumbers the other.
const LOPSIDED: Score = -3;
/// For each step that a man has.
const STEP: Score = 2;
/// A lead in material counts this many pieces' share more with each piece gone, so the leader trades.
const TRADING: Score = 48;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Classic;

impl Evaluator<Draughts> for Classic {
    fn score(&mut self, position: &Draughts) -> Score {
        simd::dispatch(
            #[inline(always)]
            || {
                let side = position.side_to_move();
                let all = Side::BOTH.iter().fold(0, |all, &side| {
                    all | position.men(side) | position.kings(side)
                });
                let lead = material(position, side) - material(position, !side);
                lead + lead * (24 - count(all)) / TRADING + placement(position, side, all)
                    - placement(position, !side, all)
            },
        )
    }

    fn unit(&self) -> f64 {
        MAN.into()
    }
}

#[inline(always)]
fn count(squares: u64) -> Score {
    squares.count_ones() as Score
}

#[inline(always)]
fn material(position: &Draughts, side: Side) -> Score {
    let kings = count(position.kings(side));
    MAN * count(position.men(side)) + KING * kings + FIRST_KING * kings.min(1)
}

#[inline(always)]
fn placement(position: &Draughts, side: Side, all: u64) -> Score {
    let (men, empty) = (facing(side, position.men(side)), facing(side, DARK & !all));
    let on = |(squares, bonus): (u64, Score)| bonus * count(men & squares);
    let advancement: Score = (0..7)
        .map(|row| on((0xff << (8 * row), ADVANCEMENT[row])))
        .sum();
    let guard = if position.kings(!side) == 0 {
        on(BACK_ROW)
    } else {
        0
    };
    let imbalance = (count(men & LEFT_WING) - count(men & !LEFT_WING)).abs();
    advancement
        + guard
        + on(CENTRE)
        + on(SIDES)
        + LOPSIDED * (imbalance - 1).max(0)
        + STEP * (count(men << 7 & empty) + count(men << 9 & empty))
        + KING_ON_LONG_DIAGONAL * Score::from(position.kings(side) & LONG_DIAGONAL != 0)
}
