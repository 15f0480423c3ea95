//! Draughts moves such as `c3-d4` and `c3:e5:g7`, with row 1 at the bottom. They are also read
//! with numbers, as `22-18`, and in short, as `cd4`.

use super::board::{DARK, Direction, crowning_row};
use super::fen::{Numbering, begins_with_number, read_number, square_name};
use super::{Draughts, Move};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{
            Diagram, Game, Look, Notation, Outcome, moves_of,
            notation::{read_bit, refuse},
            squares,
        },
    },
};

/// What may stand between two squares. Any of them is read for a step or a capture.
pub(crate) const SEPARATORS: [char; 4] = ['-', ':', 'x', '×'];
const NO_CAPTURE: &str = "a capture is compulsory, and this is not one";

impl Notation for Draughts {
    fn write_move(&self, mv: Move) -> String {
        write_route(mv, &self.routes(mv)[0])
    }

    fn read_move<'a>(&self, text: &'a str) -> Result<(Move, &'a str)> {
        // A square alone is no move, but if its piece has none, that is the better reason.
        if let Ok((from, "")) = read_bit(text, 8)
            && let Some(reason) = self.why_immovable(from)
        {
            return Err(refuse(self, reason));
        }
        self.read_numbered_move(text, Numbering::default())
    }

    fn read_position(&self, text: &str) -> Result<Self> {
        Self::from_fen(text, Numbering::default())
    }

    fn diagram(&self) -> Diagram {
        Diagram::of_bitboards(Look::Men, 8, self.board.pieces, self.board.kings)
    }

    fn path(&self, mv: Move) -> Vec<usize> {
        self.paths(mv).swap_remove(0)
    }

    fn paths(&self, mv: Move) -> Vec<Vec<usize>> {
        // Squares count from the bottom row and cells from the top, so the row's bits are inverted.
        let cell = |square: &u8| usize::from(square ^ 0b111_000);
        let cells = |route: &Vec<u8>| route.iter().map(cell).collect();
        self.routes(mv).iter().map(cells).collect()
    }

    fn end_reason(&self) -> Option<String> {
        let loser = self.side_names()[self.board.side.index()];
        Some(match self.outcome()? {
            Outcome::Draw => match self.clocks.reached_limit(&self.board) {
                Some((plies, what)) => format!("{what} for {} moves each", plies / 2),
                None => "the same position has stood three times".to_owned(),
            },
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
        let mut moves = moves_of(self);
        let mut reason = String::new();
        let rest = if let Some((column, to, rest)) = split_short_move(text) {
            moves.retain(|mv| mv.from % 8 == column && mv.to == to);
            rest
        } else {
            let (route, rest) = read_route(text, numbering)?;
            // Two squares that are no move's whole route may be the ends of longer ones.
            match self.capture_along(&route) {
                Some(capture) => moves.retain(|&mv| mv == capture),
                None => moves.retain(|mv| route == [mv.from, mv.to]),
            }
            if moves.is_empty() {
                reason = format!(": {}", self.why_illegal(&route));
            }
            rest
        };

        let written = excerpt(&text[..text.len() - rest.len()]);
        match moves[..] {
            [mv] => Ok((mv, rest)),
            [] => Err(refuse(self, format!("`{written}` is illegal{reason}"))),
            _ => Err(self.ambiguity(&written, &moves)),
        }
    }

    /// Writes a move with its first and last square alone, unless another move has the same two.
    pub(crate) fn write_move_briefly(&self, mv: Move) -> String {
        let is_rival = |other: Move| other != mv && (other.from, other.to) == (mv.from, mv.to);
        if !moves_of(self).into_iter().any(is_rival) {
            return write_route(mv, &[mv.from, mv.to]);
        }
        // A king that goes straight on must be said to land just behind the piece that it took,
        // which is the route with the shortest hops first.
        let length = |hop: &[u8]| (hop[0] / 8).abs_diff(hop[1] / 8);
        let hops = |route: &Vec<u8>| route.windows(2).map(length).collect::<Vec<_>>();
        let route = self.routes(mv).into_iter().min_by_key(hops);
        write_route(mv, &route.unwrap_or_default())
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

    /// The capture that has exactly this route, if any.
    fn capture_along(&self, route: &[u8]) -> Option<Move> {
        let mut capture = None;
        if self.capturers >> route[0] & 1 == 1 {
            self.board.visit_routes(route[0], |mv, found| {
                if found == route {
                    capture.get_or_insert(mv);
                }
            });
        }
        capture
    }
}

fn write_route(mv: Move, route: &[u8]) -> String {
    let names: Vec<String> = route.iter().copied().map(square_name).collect();
    names.join(if mv.captured == 0 { "-" } else { ":" })
}

/// Splits `cd4` or `c:e5` into the column that the piece leaves, its last square and the rest.
fn split_short_move(text: &str) -> Option<(u8, u8, &str)> {
    let from @ b'a'..=b'h' = text.bytes().next()? else {
        return None;
    };
    let rest = text[1..].strip_prefix(SEPARATORS).unwrap_or(&text[1..]);
    let (to, rest) = read_bit(rest, 8).ok()?;
    Some((from - b'a', to, rest))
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
    read_bit(text, 8).map_err(|error| error.fix(fix))
}

/// Why a move is illegal, in words.
impl Draughts {
    /// Why no legal move begins on this square, if none does.
    fn why_immovable(&self, from: u8) -> Option<String> {
        if moves_of(self).iter().any(|mv| mv.from == from) {
            return None;
        }
        let square = square_name(from);
        Some(match self.missing_piece(from) {
            Some(reason) => reason,
            None if self.capturers == 0 => format!("the piece on {square} is blocked"),
            None => format!("a capture is compulsory, and the piece on {square} has none"),
        })
    }

    /// Why no legal move follows `route`, which has two or more squares.
    fn why_illegal(&self, route: &[u8]) -> String {
        let from = route[0];
        if let Some(reason) = self.missing_piece(from) {
            return reason;
        }
        if self.capturers == 0 {
            return format!("the piece on {} cannot move there", square_name(from));
        }
        if self.capturers >> from & 1 == 0 {
            return NO_CAPTURE.to_owned();
        }

        // The fault lies in the first jump that no legal capture shares.
        for length in 1..route.len() {
            let (so_far, to) = (&route[..length], route[length]);
            let landings = self.landings_after(so_far);
            if landings == 0 {
                return format!("the capture ends on {}", square_name(so_far[length - 1]));
            }
            if landings >> to & 1 == 0 {
                let reason = self.why_no_jump(so_far, to, landings);
                return reason.unwrap_or_else(|| no_such_jump(route, length));
            }
        }
        "the capture must go on".to_owned()
    }

    /// Says so if the side to move has no piece on this square.
    fn missing_piece(&self, square: u8) -> Option<String> {
        let side = self.side_names()[self.board.side.index()];
        let is_missing = self.board.own() >> square & 1 == 0;
        is_missing.then(|| format!("{side} has no piece on {}", square_name(square)))
    }

    /// The squares on which a legal capture that begins with `so_far` can land next.
    fn landings_after(&self, so_far: &[u8]) -> u64 {
        let mut landings = 0;
        self.board.visit_routes(so_far[0], |_, route| {
            if let Some([next, ..]) = route.strip_prefix(so_far) {
                landings |= 1 << next;
            }
        });
        landings
    }

    /// The rule that forbids going on to `to` along a diagonal, instead of to one of `landings`.
    fn why_no_jump(&self, so_far: &[u8], to: u8, landings: u64) -> Option<String> {
        let (start, here, target) = (1 << so_far[0], 1 << so_far.last()?, 1 << to);
        let leads_to_target = |direction: &Direction| direction.slide(here, DARK) & target != 0;
        let direction = Direction::ALL.into_iter().find(leads_to_target)?;
        let empty = self.board.empty() | start;
        if so_far.len() == 1 && direction.slide(here, empty) & target != 0 {
            return Some(NO_CAPTURE.to_owned());
        }

        let ahead = direction.slide(here, DARK);
        let landings = landings & ahead;
        let jumped = direction.step(here | direction.slide(here, empty)) & !empty;
        if landings == 0 || direction.slide(jumped, empty) & target == 0 {
            return None;
        }
        let row = crowning_row(self.board.side);
        let is_crowned = so_far.iter().any(|square| row >> square & 1 == 1);
        if self.board.kings & start == 0 && !is_crowned {
            return Some("a man lands just behind the piece it takes".to_owned());
        }
        let names: Vec<String> = squares(landings).map(square_name).collect();
        Some(format!(
            "a king must land where its capture goes on, which is on {}",
            names.join(" or ")
        ))
    }
}

/// For a route whose first `length` squares are legal, and whose next is not.
fn no_such_jump(route: &[u8], length: usize) -> String {
    let [from, to] = [route[length - 1], route[length]].map(square_name);
    // Two squares may be meant as the ends of a longer capture.
    if route.len() == 2 {
        format!("a capture is compulsory, and none from {from} ends on {to}")
    } else {
        format!("the piece cannot jump from {from} to {to}")
    }
}
