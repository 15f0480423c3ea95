//! The rules again, cell by cell and sharing no code with the real ones, for tests to compare with.

use super::{Cell, Gomoku, Rule};
use crate::core::{
    game::{Game, Side},
    random::mix,
};

const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];
pub(crate) const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];

type Point = (i32, i32);

#[derive(Clone)]
pub(crate) struct Grid {
    size: i32,
    rule: Rule,
    cells: [[Option<Side>; 20]; 20],
}

fn point(cell: Cell) -> Point {
    (cell.column() as i32, cell.row() as i32)
}

fn step((x, y): Point, (dx, dy): Point, steps: i32) -> Point {
    (x + dx * steps, y + dy * steps)
}

impl Grid {
    pub(crate) fn of(position: &Gomoku) -> Self {
        let mut grid = Self {
            size: position.size() as i32,
            rule: position.rule(),
            cells: [[None; 20]; 20],
        };
        for cell in position.cells() {
            grid.set(point(cell), position.stone(cell));
        }
        grid
    }

    /// The outer `None` is off the board.
    pub(crate) fn get(&self, (x, y): Point) -> Option<Option<Side>> {
        ((0..self.size).contains(&x) && (0..self.size).contains(&y))
            .then(|| self.cells[y as usize][x as usize])
    }

    fn set(&mut self, (x, y): Point, stone: Option<Side>) {
        self.cells[y as usize][x as usize] = stone;
    }

    /// Places a stone, calls `visit`, and removes the stone.
    fn with<T>(&mut self, at: Point, side: Side, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.set(at, Some(side));
        let result = visit(self);
        self.set(at, None);
        result
    }

    /// How far a row of `side`'s stones runs behind and ahead of a point.
    fn run(&self, at: Point, direction: Point, side: Side) -> [i32; 2] {
        [-1, 1].map(|way| {
            (1..)
                .take_while(|&n| self.get(step(at, direction, way * n)) == Some(Some(side)))
                .count() as i32
        })
    }

    fn length(&self, at: Point, direction: Point, side: Side) -> i32 {
        1 + self.run(at, direction, side).iter().sum::<i32>()
    }

    pub(crate) fn wins(&self, cell: Cell, side: Side) -> bool {
        self.makes_five(point(cell), side)
    }

    fn makes_five(&self, at: Point, side: Side) -> bool {
        let overline_wins =
            self.rule == Rule::Freestyle || self.rule == Rule::Renju && side == Side::Second;
        DIRECTIONS
            .iter()
            .map(|&way| self.length(at, way, side))
            .any(|length| length == 5 || length > 5 && overline_wins)
    }

    fn empties(&self) -> impl Iterator<Item = Cell> {
        let cells = (0..self.size * self.size)
            .map(|index| Cell::at((index % self.size) as usize, (index / self.size) as usize));
        cells.filter(|&cell| self.get(point(cell)) == Some(None))
    }

    pub(crate) fn five_makers(&self, side: Side) -> Vec<Cell> {
        self.empties()
            .filter(|&cell| self.wins(cell, side))
            .collect()
    }

    pub(crate) fn legal(&self, side: Side) -> Vec<Cell> {
        let is_restricted = self.rule == Rule::Renju && side == Side::First;
        let mut grid = self.clone();
        self.empties()
            .filter(|&cell| !(is_restricted && grid.is_foul(point(cell))))
            .collect()
    }

    /// Whether a stone here leaves two cells that each complete a five.
    pub(crate) fn leaves_two_fives(&mut self, cell: Cell, side: Side) -> bool {
        self.with(point(cell), side, |grid| grid.five_makers(side).len() >= 2)
    }

    /// The steps from a black stone to the two ends of its row, where they complete exactly five.
    fn completions(&self, at: Point, direction: Point) -> Vec<i32> {
        let [behind, ahead] = self.run(at, direction, Side::First);
        let completes = |end: Point| {
            self.get(end) == Some(None) && self.length(end, direction, Side::First) == 5
        };
        [-behind - 1, ahead + 1]
            .into_iter()
            .filter(|&end| completes(step(at, direction, end)))
            .collect()
    }

    fn is_straight_four(&self, at: Point, direction: Point) -> bool {
        self.length(at, direction, Side::First) == 4 && self.completions(at, direction).len() == 2
    }

    /// Whether renju forbids a black stone here.
    fn is_foul(&mut self, at: Point) -> bool {
        const BLACK: Side = Side::First;
        if self.makes_five(at, BLACK) {
            return false;
        }
        self.with(at, BLACK, |grid| {
            let fours = |way| {
                if grid.is_straight_four(at, way) {
                    1
                } else {
                    grid.completions(at, way).len()
                }
            };
            let fours = DIRECTIONS.map(fours);
            if DIRECTIONS
                .iter()
                .any(|&way| grid.length(at, way, BLACK) > 5)
                || fours.iter().sum::<usize>() >= 2
            {
                return true;
            }
            let mut is_three = |way: Point| {
                let [behind, ahead] = grid.run(at, way, BLACK);
                [step(at, way, -behind - 1), step(at, way, ahead + 1)]
                    .into_iter()
                    .any(|end| {
                        grid.get(end) == Some(None)
                            && grid.with(end, BLACK, |grid| grid.is_straight_four(at, way))
                            && !grid.makes_five(end, BLACK)
                            && !grid.is_foul(end)
                    })
            };
            (0..4)
                .filter(|&index| fours[index] == 0 && is_three(DIRECTIONS[index]))
                .count()
                >= 2
        })
    }
}

/// An unfinished position after up to `plies` random moves near the stones, none of which leaves a
/// five to make.
pub(crate) fn random_position(size: u8, rule: Rule, plies: usize, mut seed: u64) -> Gomoku {
    let mut position = Gomoku::new(size, rule).unwrap();
    for _ in 0..plies {
        let mut moves = Vec::new();
        position.candidates(&mut moves);
        seed = mix(seed);
        let cell = moves[seed as usize % moves.len()];
        let side = position.side_to_move();
        let undo = position.play_unchecked(cell);
        if position.outcome().is_some() || !position.threat_lines.with_four[side.index()].is_empty()
        {
            position.undo(cell, undo);
        }
    }
    position
}
