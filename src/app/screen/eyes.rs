//! Reads positions and moves off pictures of one board.

use super::{
    grid::Grid,
    image::Image,
    looks::{Looks, Sight},
    patch::Patch,
};
use crate::{
    Error, ErrorKind, Result,
    core::game::{Game, Notation, Piece, Side, notation::write_square},
    games::draughts::rules::{Draughts, Move},
};

/// A picture whose squares have changed by less than this is still.
const STILLNESS: f32 = 1.5;
/// The board is there while all but a few light squares are this close to their first look.
const LIGHT_TOLERANCE: f32 = 20.0;
const MOST_ODD_LIGHT_SQUARES: usize = 4;

/// Every square of one picture, in a diagram's order: from a8.
#[derive(Clone)]
pub(crate) struct Glance(Vec<Patch>);

pub(crate) struct Eyes {
    grid: Grid,
    looks: Looks,
    /// The side whose men start at the bottom.
    pub bottom: Side,
    first: Glance,
}

fn is_dark(cell: &usize) -> bool {
    (cell / 8 + cell % 8) % 2 == 1
}

fn dark_cells() -> impl Iterator<Item = usize> {
    (0..64).filter(is_dark)
}

fn square_name(cell: usize) -> String {
    write_square(cell as u8 % 8, 7 - cell as u8 / 8)
}

/// A diagram's cell as the picture has it.
fn as_shown(cell: usize, bottom: Side) -> usize {
    if bottom == Side::First {
        cell
    } else {
        63 - cell
    }
}

/// Every line of up to `plies` moves with the position that it reaches, the shortest first.
fn lines(position: &Draughts, plies: usize) -> Vec<(Vec<Move>, Draughts)> {
    let (mut lines, mut next) = (vec![(Vec::new(), position.clone())], 0);
    while let Some((line, reached)) = lines
        .get(next)
        .filter(|(line, _)| line.len() < plies)
        .cloned()
    {
        let mut moves = Vec::new();
        reached.legal_moves(&mut moves);
        lines.extend(moves.into_iter().map(|mv| {
            let mut after = reached.clone();
            after.play_unchecked(mv);
            ([&line[..], &[mv]].concat(), after)
        }));
        next += 1;
    }
    lines
}

impl Glance {
    fn take(image: &Image, grid: &Grid, bottom: Side) -> Self {
        Self(
            (0..64)
                .map(|cell| Patch::take(image, grid, as_shown(cell, bottom)))
                .collect(),
        )
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .all(|(a, b)| a.distance(b) < STILLNESS)
    }
}

impl Eyes {
    /// Finds the board and learns its look from a picture of `position`, or of one move later.
    pub(crate) fn open(image: &Image, position: &Draughts) -> Result<Self> {
        let grid = Grid::find(image)?;
        let glances = Side::BOTH.map(|bottom| (bottom, Glance::take(image, &grid, bottom)));
        for (_, shown) in lines(position, 1) {
            let cells = shown.diagram().cells;
            for &(bottom, ref first) in &glances {
                let squares: Vec<_> = dark_cells()
                    .map(|cell| (&first.0[cell], cells[cell]))
                    .collect();
                let eyes = Looks::learn(&squares).map(|looks| Self {
                    grid,
                    looks,
                    bottom,
                    first: first.clone(),
                });
                if let Some(eyes) = eyes.filter(|eyes| {
                    eyes.disagreements(&eyes.sights(&eyes.first), &shown)
                        .is_empty()
                }) {
                    return Ok(eyes);
                }
            }
        }
        Err(Error::new(
            ErrorKind::Player,
            "the board does not show the starting position",
        )
        .fix("start a new game there, or say what it shows with --position"))
    }

    /// Finds the board in a picture of an unknown position. The side that stands lower is at the bottom.
    pub(crate) fn guess(image: &Image, bottom: Option<Side>) -> Result<Self> {
        let grid = Grid::find(image)?;
        let upright = Glance::take(image, &grid, Side::First);
        let looks = Looks::guess(
            &dark_cells()
                .map(|cell| &upright.0[cell])
                .collect::<Vec<_>>(),
        )
        .ok_or_else(|| {
            Error::new(
                ErrorKind::Player,
                "the two sides' pieces cannot be told apart",
            )
            .fix("give a picture of the opening position first")
        })?;
        let mean_row = |side: Side| {
            let is_own = |&cell: &usize| {
                looks
                    .read(&upright.0[cell])
                    .flatten()
                    .is_some_and(|piece| piece.side == side)
            };
            let rows: Vec<usize> = dark_cells().filter(is_own).map(|cell| cell / 8).collect();
            rows.iter().sum::<usize>() as f32 / rows.len() as f32
        };
        let bottom = bottom.unwrap_or(if mean_row(Side::Second) > mean_row(Side::First) {
            Side::Second
        } else {
            Side::First
        });
        Ok(Self {
            first: Glance::take(image, &grid, bottom),
            grid,
            looks,
            bottom,
        })
    }

    pub(crate) fn glance(&self, image: &Image) -> Glance {
        Glance::take(image, &self.grid, self.bottom)
    }

    /// The centre of a diagram's cell in the picture.
    pub(super) fn centre(&self, cell: usize) -> (usize, usize) {
        let (x, y) = self.grid.point(as_shown(cell, self.bottom), (0.0, 0.0));
        (x as usize, y as usize)
    }

    /// Whether the board is still where it was.
    pub(super) fn sees_board(&self, glance: &Glance) -> bool {
        let is_odd =
            |&cell: &usize| glance.0[cell].rough_distance(&self.first.0[cell]) > LIGHT_TOLERANCE;
        (0..64).filter(|cell| !is_dark(cell)).filter(is_odd).count() <= MOST_ODD_LIGHT_SQUARES
    }

    fn sights(&self, glance: &Glance) -> Vec<(usize, Sight)> {
        dark_cells()
            .map(|cell| (cell, self.looks.read(&glance.0[cell])))
            .collect()
    }

    fn disagreements(&self, sights: &[(usize, Sight)], position: &Draughts) -> Vec<usize> {
        let cells = position.diagram().cells;
        sights
            .iter()
            .filter(|&&(cell, sight)| !self.looks.agrees(sight, cells[cell]))
            .map(|&(cell, _)| cell)
            .collect()
    }

    /// The legal moves, `plies` at most, that lead from `position` to what is shown.
    pub(crate) fn moves_since(
        &self,
        glance: &Glance,
        position: &Draughts,
        plies: usize,
    ) -> Option<Vec<Move>> {
        let sights = self.sees_board(glance).then(|| self.sights(glance))?;
        let is_shown = |reached: &Draughts| self.disagreements(&sights, reached).is_empty();
        // Nearly always nothing has happened, and then no line needs making.
        if is_shown(position) {
            return Some(Vec::new());
        }
        lines(position, plies)
            .into_iter()
            .find(|(_, reached)| is_shown(reached))
            .map(|(line, _)| line)
    }

    /// Learns any new king of `position`, which the glance shows.
    pub(crate) fn learn_kings(&mut self, glance: &Glance, position: &Draughts) {
        for (patch, piece) in glance.0.iter().zip(position.diagram().cells) {
            if let Some(Piece {
                side,
                is_king: true,
            }) = piece
            {
                self.looks.learn_king(side, patch);
            }
        }
    }

    /// Why the glance shows neither `position` nor a legal move from it.
    pub(super) fn objection(&self, glance: &Glance, position: &Draughts) -> Error {
        let sights = self.sights(glance);
        let odd = self.disagreements(&sights, position);
        let names = odd
            .iter()
            .map(|&cell| square_name(cell))
            .collect::<Vec<_>>()
            .join(", ");
        let problem = match () {
            () if !self.sees_board(glance) => {
                "cannot read the board: it has moved, or is covered".to_owned()
            }
            () if sights
                .iter()
                .any(|(cell, sight)| sight.is_none() && odd.contains(cell)) =>
            {
                format!("cannot read the board at {names}")
            }
            () => format!(
                "the board has changed at {names}, which is no legal move in Russian draughts"
            ),
        };
        Error::new(ErrorKind::Player, problem)
    }

    /// The position that is shown, whatever led to it.
    pub(crate) fn position(&self, glance: &Glance, side_to_move: Side) -> Result<Draughts> {
        let unreadable = |place: String| {
            Error::new(ErrorKind::Player, format!("cannot read the board{place}"))
                .fix("show it uncovered, and in the same place in every picture")
        };
        let mut pieces = [Vec::new(), Vec::new()];
        for (cell, sight) in self
            .sees_board(glance)
            .then(|| self.sights(glance))
            .ok_or_else(|| unreadable(String::new()))?
        {
            if let Some(Piece { side, is_king }) =
                sight.ok_or_else(|| unreadable(format!(" at {}", square_name(cell))))?
            {
                let is_crowned = is_king || cell / 8 == [0, 7][side.index()];
                pieces[side.index()].push(format!(
                    "{}{}",
                    if is_crowned { "K" } else { "" },
                    square_name(cell)
                ));
            }
        }
        let [white, black] = pieces.map(|squares| squares.join(","));
        Draughts::default().read_position(&format!(
            "{}:W{white}:B{black}",
            ["W", "B"][side_to_move.index()]
        ))
    }
}
