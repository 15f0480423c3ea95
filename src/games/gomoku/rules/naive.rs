//! The rules again, cell by cell and sharing no code with the real ones, for tests to compare with.

use super::{Cell, Gomoku, Rule};
use crate::core::{
    game::{Game, Side},
    random::mix,
};
use std::array::from_fn;

const BLACK: Side = Side::First;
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
        Self {
            size: position.size() as i32,
            rule: position.rule(),
            cells: from_fn(|row| from_fn(|column| position.stone(Cell::at(column, row)))),
        }
    }

    /// The outer `None` is off the board.
    pub(crate) fn get(&self, (x, y): Point) -> Option<Option<Side>> {
        ((0..self.size).contains(&x) && (0..self.size).contains(&y))
            .then(|| self.cells[y as usize][x as usize])
    }

    fn with(&self, (x, y): Point, side: Side) -> Self {
        let mut grid = self.clone();
        grid.cells[y as usize][x as usize] = Some(side);
        grid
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
            .filter(|&cell| self.makes_five(point(cell), side))
            .collect()
    }

    pub(crate) fn legal(&self, side: Side) -> Vec<Cell> {
        self.empties()
            .filter(|&cell| self.is_legal(cell, side))
            .collect()
    }

    /// The grid with one more stone.
    pub(crate) fn after(&self, cell: Cell, side: Side) -> Self {
        self.with(point(cell), side)
    }

    pub(crate) fn is_legal(&self, cell: Cell, side: Side) -> bool {
        let is_restricted = self.rule == Rule::Renju && side == Side::First;
        self.get(point(cell)) == Some(None) && !(is_restricted && self.is_foul(point(cell)))
    }

    pub(crate) fn completes_five(&self, cell: Cell, side: Side) -> bool {
        self.makes_five(point(cell), side)
    }

    pub(crate) fn has_move(&self, side: Side) -> bool {
        self.empties().any(|cell| self.is_legal(cell, side))
    }

    /// The cells that complete a five in a row with the stone on `cell`.
    pub(crate) fn five_makers_with(&self, cell: Cell, side: Side) -> Vec<Cell> {
        let mut makers = Vec::new();
        for way in DIRECTIONS {
            let [behind, ahead] = self.run(point(cell), way, side);
            for steps in [-behind - 1, ahead + 1] {
                let end = step(point(cell), way, steps);
                if self.get(end) == Some(None) && self.makes_five(end, side) {
                    makers.push(Cell::at(end.0 as usize, end.1 as usize));
                }
            }
        }
        makers
    }

    /// Whether a stone here leaves two cells that each complete a five.
    pub(crate) fn leaves_two_fives(&self, cell: Cell, side: Side) -> bool {
        self.with(point(cell), side).five_makers(side).len() >= 2
    }

    /// The empty cells at the two ends of the row through a black stone.
    fn open_ends(&self, at: Point, way: Point) -> impl Iterator<Item = Point> {
        let [behind, ahead] = self.run(at, way, BLACK);
        let ends = [step(at, way, -behind - 1), step(at, way, ahead + 1)];
        ends.into_iter().filter(|&end| self.get(end) == Some(None))
    }

    /// How many ends of the row through a black stone complete exactly five.
    fn completions(&self, at: Point, way: Point) -> usize {
        let completes = |&end: &Point| self.length(end, way, BLACK) == 5;
        self.open_ends(at, way).filter(completes).count()
    }

    fn is_straight_four(&self, at: Point, way: Point) -> bool {
        self.length(at, way, BLACK) == 4 && self.completions(at, way) == 2
    }

    /// Whether a legal move that is no five makes a straight four through a black stone.
    fn is_three(&self, at: Point, way: Point) -> bool {
        self.open_ends(at, way).any(|end| {
            self.with(end, BLACK).is_straight_four(at, way)
                && !self.makes_five(end, BLACK)
                && !self.is_foul(end)
        })
    }

    /// Whether renju forbids a black stone here.
    fn is_foul(&self, at: Point) -> bool {
        let grid = self.with(at, BLACK);
        let is_overline = |way| grid.length(at, way, BLACK) > 5;
        // A straight four is one four, though both of its ends complete it.
        let fours = |way| grid.completions(at, way) - usize::from(grid.is_straight_four(at, way));
        let is_three = |&way: &Point| fours(way) == 0 && grid.is_three(at, way);
        !self.makes_five(at, BLACK)
            && (DIRECTIONS.into_iter().any(is_overline)
                || DIRECTIONS.into_iter().map(fours).sum::<usize>() >= 2
                || DIRECTIONS.into_iter().filter(is_three).count() >= 2)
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
