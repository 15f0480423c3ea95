//! Draws the `lines` network: what it makes of a few stones in a row.

use super::{
    evaluator::LinesEvaluator,
    pattern::{PATTERNS, REACH},
};
use crate::{
    core::{
        eval::{
            Evaluator,
            figure::{
                Arrangement, Drawing, Figure, LineCell, PieceLine, Table, TableCell, colour_scale,
            },
        },
        game::{Look, Piece, Side},
    },
    games::gomoku::rules::{Cell, Gomoku},
};

/// How many patterns are shown for each number of stones.
const SHOWN: usize = 5;

/// The column and row of the middle of the default board.
const CENTRE: usize = 7;

const NOTE: &str = "The patterns of one to four black stones that the network ranks highest for \
    the empty cell (the red dot), each set alone in the middle of the board. The first two columns \
    are the log-odds that Black wins, with Black to move and with Black waiting. The last two are \
    the cell's rank as Black's attack and as White's defence.";

/// The cells of a pattern from left to right, with the empty cell in the middle.
type Stones = [Option<Side>; 2 * REACH + 1];

/// What the network makes of one pattern.
struct Judgement {
    stones: Stones,
    /// Black's log-odds, with each side to move.
    values: [f32; 2],
    /// The rank of the empty cell as each side's move.
    ranks: [f32; 2],
}

pub(super) fn draw(mut evaluator: LinesEvaluator) -> Drawing {
    let mut judgements: Vec<Judgement> = PATTERNS
        .rays
        .iter()
        .filter_map(|&rays| judge(&mut evaluator, stones_of(rays)))
        .collect();
    judgements.sort_by(|a, b| b.ranks[0].total_cmp(&a.ranks[0]));

    let mut shown = Vec::new();
    for count in (1..=4).rev() {
        let has_count = |judgement: &&Judgement| black_count(&judgement.stones) == count;
        shown.extend(judgements.iter().filter(has_count).take(SHOWN));
    }
    let value_scale = colour_scale(shown.iter().flat_map(|judgement| judgement.values));
    let rank_scale = colour_scale(shown.iter().flat_map(|judgement| judgement.ranks));

    let mut rows = Vec::new();
    for judgement in shown {
        let mut row = vec![TableCell::Line(piece_line(&judgement.stones))];
        for (values, scale) in [
            (judgement.values, value_scale),
            (judgement.ranks, rank_scale),
        ] {
            row.extend(values.map(|value| TableCell::Heat { value, scale }));
        }
        rows.push(row);
    }

    let headings = vec!["pattern", "to move", "waiting", "attack", "defence"];
    Drawing {
        note: NOTE.to_owned(),
        arrangement: Arrangement::Stacked,
        figures: vec![Figure::Table(Table { headings, rows })],
    }
}

/// Black's stones in a pattern, with a white stone where a ray is cut short.
fn stones_of([left, right]: [usize; 2]) -> Stones {
    let stone_at = |ray: usize, distance: usize| {
        let is_marked = ray >> distance & 1 == 1;
        let is_end = distance == ray.ilog2() as usize;
        is_marked.then_some(if is_end { Side::Second } else { Side::First })
    };
    let mut stones = Stones::default();
    for distance in 0..REACH {
        stones[REACH - 1 - distance] = stone_at(left, distance);
        stones[REACH + 1 + distance] = stone_at(right, distance);
    }
    stones
}

fn black_count(stones: &Stones) -> usize {
    let is_black = |stone: &&Option<Side>| **stone == Some(Side::First);
    stones.iter().filter(is_black).count()
}

/// Evaluates a board that holds only these stones.
fn judge(evaluator: &mut LinesEvaluator, stones: Stones) -> Option<Judgement> {
    let mut placed = Vec::new();
    for (index, stone) in stones.into_iter().enumerate() {
        if let Some(side) = stone {
            placed.push((Cell::at(CENTRE - REACH + index, CENTRE), side));
        }
    }

    let unit = evaluator.unit() as f32;
    let mut values = [0.0; 2];
    let mut ranks = [0.0; 2];
    for side in Side::BOTH {
        let mut position = Gomoku::default().with_stones(&placed, side).ok()?;
        evaluator.reset(&position, side);
        let value = evaluator.score(&position) as f32 / unit;
        values[side.index()] = if side == Side::First { value } else { -value };

        let mut rank = [0];
        evaluator.rank(&mut position, &[Cell::at(CENTRE, CENTRE)], &mut rank);
        ranks[side.index()] = rank[0] as f32 / unit;
    }
    Some(Judgement {
        stones,
        values,
        ranks,
    })
}

fn piece_line(stones: &Stones) -> PieceLine {
    let mut label = String::new();
    let mut cells = Vec::new();
    for (index, &stone) in stones.iter().enumerate() {
        let (symbol, cell) = match stone {
            Some(Side::First) => ('X', LineCell::Piece(Piece::plain(Side::First))),
            Some(Side::Second) => ('O', LineCell::Piece(Piece::plain(Side::Second))),
            None if index == REACH => ('*', LineCell::Marked),
            None => ('.', LineCell::Empty),
        };
        label.push(symbol);
        cells.push(cell);
    }
    PieceLine {
        label,
        look: Look::Stones,
        cells,
    }
}
