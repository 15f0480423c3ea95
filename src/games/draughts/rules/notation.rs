//! Draughts moves such as `c3-d4` and `c3:e5:g7`, with row 1 at the bottom. They are also read
//! with numbers, as `22-18`, and in short, as `cd4`.

use super::board::{DARK, Direction, crowning_row};
use super::fen::{Numbering, square_name};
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
            && moves_of(self).iter().all(|mv| mv.from != from)
        {
            return Err(refuse(self, self.why_illegal(&[from])));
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
            let captures = self.captures_from(route[0]);
            match captures.iter().find(|(_, found)| *found == route) {
                Some((capture, _)) => moves.retain(|mv| mv == capture),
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
            _ => {
                let routes: Vec<String> = moves.iter().map(|&mv| self.write_move(mv)).collect();
                let problem = format!("`{written}` could be {} different moves", routes.len());
                let fix = format!("write every square: {}", routes.join(" or "));
                Err(Error::notation(problem).fix(fix))
            }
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

    /// The start and every landing square, for each of a move's routes. There is at least one.
    fn routes(&self, mv: Move) -> Vec<Vec<u8>> {
        let mut captures = self.captures_from(mv.from);
        captures.retain(|&(capture, _)| capture == mv);
        if captures.is_empty() {
            return vec![vec![mv.from, mv.to]];
        }
        captures.into_iter().map(|(_, route)| route).collect()
    }

    /// Every route along which a piece on this square can capture, with the move that it makes.
    fn captures_from(&self, from: u8) -> Vec<(Move, Vec<u8>)> {
        let mut captures = Vec::new();
        if self.capturers >> from & 1 == 1 {
            let add = |mv, route: &[u8]| captures.push((mv, route.to_vec()));
            self.board.visit_routes(from, add);
        }
        captures
    }

    /// Why no legal move follows `route`, which may be a square alone.
    fn why_illegal(&self, route: &[u8]) -> String {
        let start = square_name(route[0]);
        let side = self.side_names()[self.board.side.index()];
        match route {
            _ if self.board.own() >> route[0] & 1 == 0 => format!("{side} has no piece on {start}"),
            [_] if self.is_quiet() => format!("the piece on {start} is blocked"),
            _ if self.is_quiet() => format!("the piece on {start} cannot move there"),
            [_] => format!("a capture is compulsory, and the piece on {start} has none"),
            _ if self.capturers >> route[0] & 1 == 0 => NO_CAPTURE.to_owned(),
            _ => self.why_no_capture(route),
        }
    }

    /// For a piece that can capture: the fault in the first jump that no legal capture shares.
    fn why_no_capture(&self, route: &[u8]) -> String {
        let captures = self.captures_from(route[0]);
        for length in 1..route.len() {
            let so_far = &route[..length];
            let onward = captures
                .iter()
                .filter_map(|(_, legal)| legal.strip_prefix(so_far)?.first());
            let landings = onward.fold(0u64, |landings, next| landings | 1 << next);
            if landings >> route[length] & 1 == 1 {
                continue;
            }

            let [from, to] = [route[length - 1], route[length]].map(square_name);
            return match self.why_no_jump(so_far, route[length], landings) {
                _ if landings == 0 => format!("the capture ends on {from}"),
                Some(reason) => reason,
                // Two squares may be meant as the ends of a longer capture.
                None if route.len() == 2 => {
                    format!("a capture is compulsory, and none from {from} ends on {to}")
                }
                None => format!("the piece cannot jump from {from} to {to}"),
            };
        }
        "the capture must go on".to_owned()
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

        let landings = landings & direction.slide(here, DARK);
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
        let rule = "a king must land where its capture goes on";
        Some(format!("{rule}, which is on {}", names.join(" or ")))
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

/// Reads two or more squares. The first two may be run together, as in `c3d4`.
fn read_route(text: &str, numbering: Numbering) -> Result<(Vec<u8>, &str)> {
    let fix = "write a step as c3-d4 and a capture as c3:e5:g7, from a1 to h8 and with no spaces";
    let read_square = |text| numbering.read_square(text).map_err(|error| error.fix(fix));

    let (from, rest) = read_square(text)?;
    let mut next = rest.strip_prefix(SEPARATORS).unwrap_or(rest);
    if next.is_empty() || next.starts_with(char::is_whitespace) {
        let problem = format!("the move from {} has no end", square_name(from));
        return Err(Error::notation(problem).fix(fix));
    }

    let mut route = vec![from];
    loop {
        let (square, rest) = read_square(next)?;
        route.push(square);
        match rest.strip_prefix(SEPARATORS) {
            Some(after) => next = after,
            None => return Ok((route, rest)),
        }
    }
}
