//! Draughts moves such as `c3-d4` and `c3:e5:g7`, with row 1 at the bottom. They are also read
//! with numbers, as `22-18`, and in short, as `cd4`.

use super::numbering::{Numbering, begins_with_number, read_number};
use super::{Draughts, Move, geometry::square_name};
use crate::core::game::{
    Diagram, Game, Look, Notation, Outcome, Piece, Side, notation::read_square, refusal::refuse,
};
use crate::{Error, Result, core::error::excerpt};

/// What may stand between two squares. Any of them is read for a step or a capture.
pub(crate) const SEPARATORS: [char; 4] = ['-', ':', 'x', '×'];

impl Notation for Draughts {
    fn side_names(&self) -> [&'static str; 2] {
        ["White", "Black"]
    }

    fn write_move(&self, mv: Move) -> String {
        let names: Vec<String> = self.routes(mv)[0]
            .iter()
            .copied()
            .map(square_name)
            .collect();
        names.join(if mv.captured == 0 { "-" } else { ":" })
    }

    fn read_move<'a>(&self, text: &'a str) -> Result<(Move, &'a str)> {
        // A square alone is no move, but if its piece has none, that is the better reason.
        if let Ok(((column, row), "")) = read_square(text, 8)
            && let Some(reason) = self.why_immovable(row * 8 + column)
        {
            return Err(refuse(self, reason));
        }
        self.read_numbered_move(text, Numbering::default())
    }

    fn read_position(&self, text: &str) -> Result<Self> {
        Self::from_fen(text, Numbering::default())
    }

    fn diagram(&self) -> Diagram {
        let piece = |cell: usize| {
            let bit = 1 << flip_rows(cell);
            let side = Side::BOTH
                .into_iter()
                .find(|side| self.board.pieces[side.index()] & bit != 0)?;
            Some(Piece {
                side,
                is_king: self.board.kings & bit != 0,
            })
        };
        Diagram {
            look: Look::Men,
            size: 8,
            cells: (0..64).map(piece).collect(),
        }
    }

    fn path(&self, mv: Move) -> Vec<usize> {
        cells_of(&self.routes(mv)[0])
    }

    fn paths(&self, mv: Move) -> Vec<Vec<usize>> {
        self.routes(mv)
            .iter()
            .map(|route| cells_of(route))
            .collect()
    }

    fn end_reason(&self) -> Option<String> {
        let loser = self.side_names()[self.board.side.index()];
        Some(match self.outcome()? {
            Outcome::Draw => self.draw_reason(),
            Outcome::Win(_) if self.board.own() == 0 => format!("{loser} has no piece left"),
            Outcome::Win(_) => format!("{loser} cannot move"),
        })
    }
}

impl Draughts {
    /// Like [`Notation::read_move`], for a file that says how its squares are numbered.
    pub(crate) fn read_numbered_move<'a>(
        &self,
        text: &'a str,
        numbering: Numbering,
    ) -> Result<(Move, &'a str)> {
        if let Some((column, to, rest)) = split_short_move(text) {
            let written = &text[..text.len() - rest.len()];
            return Ok((self.only_move_from_column(column, to, written)?, rest));
        }
        let (route, rest) = read_route(text, numbering)?;
        let written = excerpt(&text[..text.len() - rest.len()]);
        match self.moves_along(&route)[..] {
            [mv] => Ok((mv, rest)),
            [] => {
                let reason = self.why_illegal(&route);
                Err(refuse(self, format!("`{written}` is illegal: {reason}")))
            }
            ref several => Err(self.ambiguity(&written, several)),
        }
    }

    /// The legal move that short notation means.
    fn only_move_from_column(&self, column: u8, to: u8, written: &str) -> Result<Move> {
        let mut moves = Vec::new();
        self.legal_moves(&mut moves);
        moves.retain(|mv| mv.from % 8 == column && mv.to == to);
        match moves[..] {
            [mv] => Ok(mv),
            [] => Err(refuse(self, format!("`{written}` is illegal"))),
            ref several => Err(self.ambiguity(written, several)),
        }
    }

    fn ambiguity(&self, written: &str, moves: &[Move]) -> Error {
        let routes: Vec<String> = moves.iter().map(|&mv| self.write_move(mv)).collect();
        let kind = if self.capturers == 0 {
            "moves"
        } else {
            "captures"
        };
        let problem = format!("`{written}` could be {} different {kind}", routes.len());
        let fix = format!("write every landing square: {}", routes.join(" or "));
        Error::notation(problem).fix(fix)
    }

    /// The start and every landing square, for each of a move's routes. There is at least one.
    fn routes(&self, mv: Move) -> Vec<Vec<u8>> {
        let mut routes = Vec::new();
        self.board.visit_routes(mv.from, |found, route| {
            if found == mv {
                routes.push(route.to_vec());
            }
        });
        if routes.is_empty() {
            routes.push(vec![mv.from, mv.to]);
        }
        routes
    }

    /// The legal move with exactly this route, or else those that a start and an end could mean.
    fn moves_along(&self, route: &[u8]) -> Vec<Move> {
        let mut moves = Vec::new();
        self.legal_moves(&mut moves);

        let mut exact = None;
        if self.capturers >> route[0] & 1 == 1 {
            self.board.visit_routes(route[0], |mv, found| {
                if exact.is_none() && found == route {
                    exact = Some(mv);
                }
            });
        }

        match exact {
            Some(exact) => moves.retain(|&mv| mv == exact),
            None => moves.retain(|mv| route == [mv.from, mv.to]),
        }
        moves
    }
}

/// Splits `cd4` or `c:e5` into the column that the piece leaves, its last square and the rest.
fn split_short_move(text: &str) -> Option<(u8, u8, &str)> {
    let from @ b'a'..=b'h' = text.bytes().next()? else {
        return None;
    };
    let rest = text[1..].strip_prefix(SEPARATORS).unwrap_or(&text[1..]);
    let ((column, row), rest) = read_square(rest, 8).ok()?;
    Some((from - b'a', row * 8 + column, rest))
}

/// Reads two or more squares. Two may be run together, as in `c3d4`.
fn read_route(text: &str, numbering: Numbering) -> Result<(Vec<u8>, &str)> {
    let (from, rest) = read_route_square(text, numbering)?;

    // The separator after the first square may be left out.
    let rest = rest.strip_prefix(SEPARATORS).unwrap_or(rest);
    if rest.is_empty() || rest.starts_with(char::is_whitespace) {
        let problem = format!("the move from {} has no end", square_name(from));
        let fix = "write a step as c3-d4 and a capture as c3:e5:g7, without spaces";
        return Err(Error::notation(problem).fix(fix));
    }
    let (second, mut rest) = read_route_square(rest, numbering)?;

    let mut route = vec![from, second];
    while let Some(next) = rest.strip_prefix(SEPARATORS) {
        let (square, after) = read_route_square(next, numbering)?;
        route.push(square);
        rest = after;
    }
    Ok((route, rest))
}

/// Reads one square of a route, and returns the text after it.
fn read_route_square(text: &str, numbering: Numbering) -> Result<(u8, &str)> {
    if begins_with_number(text) {
        let (number, rest) = read_number(text)?;
        return Ok((numbering.square(number), rest));
    }
    let fix = "write a step as c3-d4 and a capture as c3:e5:g7, with squares from a1 to h8";
    let ((column, row), rest) = read_square(text, 8).map_err(|error| error.fix(fix))?;
    Ok((row * 8 + column, rest))
}

/// The diagram's cells along a route.
fn cells_of(route: &[u8]) -> Vec<usize> {
    route
        .iter()
        .map(|&square| flip_rows(square.into()))
        .collect()
}

/// Turns a square into a diagram's cell and back. Squares count from the bottom row and cells from
/// the top, so the three bits of the row are inverted.
fn flip_rows(index: usize) -> usize {
    index ^ 0b111_000
}
