//! Draughts moves such as `c3-d4` and `c3:e5:g7`, with row 1 at the bottom.

use super::{Draughts, Move, fen, geometry::square_name};
use crate::core::game::{
    Diagram, Game, Look, Notation, Piece, Side, notation::read_square, refusal::refuse,
};
use crate::{Error, Result, core::error::excerpt};

/// What may stand between two squares. Any of them is read for a step or a capture.
const SEPARATORS: [char; 4] = ['-', ':', 'x', '×'];

impl Notation for Draughts {
    fn side_names(&self) -> [&'static str; 2] {
        ["White", "Black"]
    }

    fn write_move(&self, mv: Move) -> String {
        let names: Vec<String> = self.route(mv).into_iter().map(square_name).collect();
        names.join(if mv.captured == 0 { "-" } else { ":" })
    }

    fn read_move<'a>(&self, text: &'a str) -> Result<(Move, &'a str)> {
        let (route, rest) = read_route(text)?;
        let written = excerpt(&text[..text.len() - rest.len()]);
        match self.moves_along(&route)[..] {
            [mv] => Ok((mv, rest)),
            [] => {
                let reason = self.why_illegal(&route);
                Err(refuse(self, format!("`{written}` is illegal: {reason}")))
            }
            ref several => {
                let routes: Vec<String> = several.iter().map(|&mv| self.write_move(mv)).collect();
                let problem = format!("`{written}` could be {} different captures", routes.len());
                let fix = format!("write every landing square: {}", routes.join(" or "));
                Err(Error::notation(problem).fix(fix))
            }
        }
    }

    fn read_position(&self, text: &str) -> Result<Self> {
        fen::read(text).map(Self::new)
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
        self.route(mv)
            .into_iter()
            .map(|square| flip_rows(square.into()))
            .collect()
    }
}

impl Draughts {
    /// The start and every landing square, by the first route if there are several.
    fn route(&self, mv: Move) -> Vec<u8> {
        let mut first = None;
        self.board.visit_routes(mv.from, |found, route| {
            if found == mv {
                first.get_or_insert_with(|| route.to_vec());
            }
        });
        first.unwrap_or_else(|| vec![mv.from, mv.to])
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

    /// Why no legal move follows `route`.
    fn why_illegal(&self, route: &[u8]) -> String {
        let from = route[0];
        if self.board.own() >> from & 1 == 0 {
            return format!(
                "{} has no piece on {}",
                self.side_names()[self.board.side.index()],
                square_name(from)
            );
        }
        if self.capturers == 0 {
            return format!("the piece on {} cannot move there", square_name(from));
        }
        let mut stops_short = false;
        self.board
            .visit_routes(from, |_, found| stops_short |= found.starts_with(route));
        if stops_short {
            "the capture must go on".to_owned()
        } else {
            "a capture is compulsory, and this is not one".to_owned()
        }
    }
}

/// Reads two or more squares. Two may be run together, as in `c3d4`.
fn read_route(text: &str) -> Result<(Vec<u8>, &str)> {
    let (from, rest) = read_route_square(text)?;

    // The separator after the first square may be left out.
    let rest = rest.strip_prefix(SEPARATORS).unwrap_or(rest);
    if rest.is_empty() || rest.starts_with(char::is_whitespace) {
        let problem = format!("the move from {} has no end", square_name(from));
        let fix = "write a step as c3-d4 and a capture as c3:e5:g7, without spaces";
        return Err(Error::notation(problem).fix(fix));
    }
    let (second, mut rest) = read_route_square(rest)?;

    let mut route = vec![from, second];
    while let Some(next) = rest.strip_prefix(SEPARATORS) {
        let (square, after) = read_route_square(next)?;
        route.push(square);
        rest = after;
    }
    Ok((route, rest))
}

/// Reads one square of a route, and returns the text after it.
fn read_route_square(text: &str) -> Result<(u8, &str)> {
    let fix = "write a step as c3-d4 and a capture as c3:e5:g7, with squares from a1 to h8";
    let ((column, row), rest) = read_square(text, 8).map_err(|error| error.fix(fix))?;
    Ok((row * 8 + column, rest))
}

/// Turns a square into a diagram's cell and back. Squares count from the bottom row and cells from
/// the top, so the three bits of the row are inverted.
fn flip_rows(index: usize) -> usize {
    index ^ 0b111_000
}
