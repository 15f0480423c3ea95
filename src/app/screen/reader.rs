//! Reads positions and moves off pictures of one board.
//!
//! A move is never read from the squares that changed. Instead every legal move is tried, until
//! one leads to a position that agrees with the picture on every dark square.

use super::{
    grid::BoardGrid,
    image::Image,
    stop,
    templates::{Patch, Reading, Templates},
};
use crate::{
    Error, Result,
    core::game::{Game, Notation, Piece, Side, moves_of, notation::write_square, play_line},
    games::draughts::rules::{Draughts, Move},
};

/// A picture whose squares have changed by less than this is still.
const STILL_TOLERANCE: f32 = 1.5;
/// The board is there while all but a few light squares are this close to the first snapshot.
const LIGHT_TOLERANCE: f32 = 20.0;
const MAX_CHANGED_LIGHT_SQUARES: usize = 4;

/// Every square of one picture, in a diagram's order: from a8.
pub(super) type Snapshot = [Patch; 64];

/// Knows where one board is in a picture, and how its pieces look.
pub(crate) struct BoardReader {
    grid: BoardGrid,
    templates: Templates,
    /// The side whose men start at the bottom.
    pub bottom: Side,
    /// The picture in which the board was found.
    first: Snapshot,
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

/// Where the picture shows a diagram's cell. With Black at the bottom, the board is turned round.
fn as_shown(cell: usize, bottom: Side) -> usize {
    [cell, 63 - cell][bottom.index()]
}

/// Every line of up to `plies` moves with the position that it reaches, the shortest first.
fn lines(position: &Draughts, plies: usize) -> Vec<(Vec<Move>, Draughts)> {
    let mut lines = vec![(Vec::new(), position.clone())];
    let mut next = 0;
    while let Some((line, reached)) = lines.get(next).cloned()
        && line.len() < plies
    {
        for mv in moves_of(&reached) {
            let mut after = reached.clone();
            after.play_unchecked(mv);
            lines.push(([&line[..], &[mv]].concat(), after));
        }
        next += 1;
    }
    lines
}

/// The side whose pieces stand lower on average, in a snapshot taken with White at the bottom.
fn lower_side(templates: &Templates, upright: &Snapshot) -> Side {
    let mut rows = [Vec::new(), Vec::new()];
    for cell in dark_cells() {
        if let Reading::Known(Some(piece)) = templates.read(&upright[cell]) {
            rows[piece.side.index()].push(cell / 8);
        }
    }
    let [white, black] = rows.map(|rows| rows.iter().sum::<usize>() as f32 / rows.len() as f32);
    Side::BOTH[usize::from(black > white)]
}

fn take_snapshot(image: &Image, grid: &BoardGrid, bottom: Side) -> Snapshot {
    std::array::from_fn(|cell| Patch::take(image, grid, as_shown(cell, bottom)))
}

/// Whether no square differs visibly between the two.
pub(super) fn is_still(before: &Snapshot, now: &Snapshot) -> bool {
    (0..64).all(|cell| now[cell].distance(&before[cell]) < STILL_TOLERANCE)
}

impl BoardReader {
    /// Finds the board and learns its templates from a picture of `position`, or of one move later.
    pub(crate) fn open(image: &Image, position: &Draughts) -> Result<Self> {
        let grid = BoardGrid::find(image)?;
        let glances = Side::BOTH.map(|bottom| (bottom, take_snapshot(image, &grid, bottom)));
        for (_, shown) in lines(position, 1) {
            let cells = shown.diagram().cells;
            for &(bottom, ref first) in &glances {
                let squares = Vec::from_iter(dark_cells().map(|cell| (&first[cell], cells[cell])));
                let Some(templates) = Templates::learn(&squares) else {
                    continue;
                };
                let reader = Self {
                    grid,
                    templates,
                    bottom,
                    first: first.clone(),
                };
                if reader.moves_since(first, &shown, 0).is_some() {
                    return Ok(reader);
                }
            }
        }
        let fix = "start a new game there, or say what it shows with --position";
        Err(stop("the board does not show the starting position").fix(fix))
    }

    /// Finds the board in a picture of an unknown position. Unless `bottom` is given, the side
    /// that stands lower is taken to have started there.
    pub(crate) fn guess(image: &Image, bottom: Option<Side>) -> Result<Self> {
        let grid = BoardGrid::find(image)?;
        let upright = take_snapshot(image, &grid, Side::First);
        let patches: Vec<_> = dark_cells().map(|cell| &upright[cell]).collect();
        let Some(templates) = Templates::guess(&patches) else {
            let fix = "give a picture of the opening position first";
            return Err(stop("the two sides' pieces cannot be told apart").fix(fix));
        };

        let bottom = bottom.unwrap_or_else(|| lower_side(&templates, &upright));
        Ok(Self {
            first: take_snapshot(image, &grid, bottom),
            grid,
            templates,
            bottom,
        })
    }

    pub(super) fn snapshot(&self, image: &Image) -> Snapshot {
        take_snapshot(image, &self.grid, self.bottom)
    }

    /// The centre of a diagram's cell in the picture.
    pub(super) fn centre(&self, cell: usize) -> (usize, usize) {
        let (x, y) = self.grid.point(as_shown(cell, self.bottom), (0.0, 0.0));
        (x as usize, y as usize)
    }

    /// Each dark cell with what it shows, unless the board is no longer where it was. No piece stands
    /// on a light square, so those change only when the board moves or is covered.
    pub(super) fn readings(&self, snapshot: &Snapshot) -> Result<Vec<(usize, Reading)>> {
        let change = |cell: usize| snapshot[cell].median_distance(&self.first[cell]);
        let changed = (0..64).filter(|cell| !is_dark(cell) && change(*cell) > LIGHT_TOLERANCE);
        if changed.count() > MAX_CHANGED_LIGHT_SQUARES {
            return Err(stop("cannot read the board: it has moved, or is covered"));
        }
        let read = |cell: usize| (cell, self.templates.read(&snapshot[cell]));
        Ok(dark_cells().map(read).collect())
    }

    /// The readings that do not show what `position` has on their cells.
    fn mismatches(
        &self,
        readings: &[(usize, Reading)],
        position: &Draughts,
    ) -> Vec<(usize, Reading)> {
        let cells = position.diagram().cells;
        let mut wrong = readings.to_vec();
        wrong.retain(|&(cell, reading)| !self.templates.agrees(reading, cells[cell]));
        wrong
    }

    /// The legal moves, `plies` at most, that lead from `position` to what is shown.
    pub(super) fn moves_since(
        &self,
        snapshot: &Snapshot,
        position: &Draughts,
        plies: usize,
    ) -> Option<Vec<Move>> {
        let readings = self.readings(snapshot).ok()?;
        let mut lines = lines(position, plies).into_iter();
        let (line, _) =
            lines.find(|(_, reached)| self.mismatches(&readings, reached).is_empty())?;
        Some(line)
    }

    /// Brings `position` up to date with a screenshot. If no two moves explain the picture, it is
    /// read as a new position with `side` to move.
    pub(crate) fn follow(
        &mut self,
        image: &Image,
        position: &mut Draughts,
        side: Side,
    ) -> Result<()> {
        let snapshot = self.snapshot(image);
        match self.moves_since(&snapshot, position, 2) {
            Some(moves) => play_line(position, &moves),
            None => *position = self.position(&snapshot, side)?,
        }
        self.learn_kings(&snapshot, position);
        Ok(())
    }

    /// Learns any new king of `position`, which the snapshot shows.
    pub(super) fn learn_kings(&mut self, snapshot: &Snapshot, position: &Draughts) {
        for (patch, piece) in snapshot.iter().zip(position.diagram().cells) {
            if let Some(king) = piece.filter(|piece| piece.is_king) {
                self.templates.learn_king(king.side, patch);
            }
        }
    }

    /// Why the snapshot shows neither `position` nor a legal move from it.
    pub(super) fn mismatch_error(&self, snapshot: &Snapshot, position: &Draughts) -> Error {
        let wrong = match self.readings(snapshot) {
            Ok(readings) => self.mismatches(&readings, position),
            Err(error) => return error,
        };
        let names: Vec<_> = wrong.iter().map(|&(cell, _)| square_name(cell)).collect();
        let names = names.join(", ");
        let is_unreadable = wrong.iter().any(|(_, shown)| *shown == Reading::Unknown);
        stop(if is_unreadable {
            format!("cannot read the board at {names}")
        } else {
            format!("the board has changed at {names}, which is no legal move in Russian draughts")
        })
    }

    /// The position that is shown, whatever led to it.
    pub(super) fn position(&self, snapshot: &Snapshot, side_to_move: Side) -> Result<Draughts> {
        let fix = "show it uncovered, and in the same place in every picture";
        let mut pieces = [Vec::new(), Vec::new()];
        for (cell, reading) in self.readings(snapshot).map_err(|error| error.fix(fix))? {
            let name = square_name(cell);
            let Reading::Known(content) = reading else {
                return Err(stop(format!("cannot read the board at {name}")).fix(fix));
            };
            if let Some(Piece { side, is_king }) = content {
                // A man on its last row is a king, even if its crown has yet to be drawn.
                let is_on_last_row = cell / 8 == [0, 7][side.index()];
                let crown = if is_king || is_on_last_row { "K" } else { "" };
                pieces[side.index()].push(format!("{crown}{name}"));
            }
        }

        let turn = ["W", "B"][side_to_move.index()];
        let [white, black] = pieces.map(|squares| squares.join(","));
        Draughts::default().read_position(&format!("{turn}:W{white}:B{black}"))
    }
}
