//! Registers Connect Four, and so gets the whole command line for it. `docs/library.md` explains
//! each part.
//!
//! ```sh
//! cargo run --release --example connect_four -- train --out four
//! cargo run --release --example connect_four -- pit four classic
//! cargo run --release --example connect_four -- play four
//! ```

use evoku::{
    Error, ErrorKind, GameSpec, Registry,
    eval::{Evaluator, Inputs, Score},
    game::{Diagram, Game, Look, Notation, Outcome, Side},
};
use std::process::ExitCode;

const COLUMNS: usize = 7;
const ROWS: usize = 6;
/// The bits of a column. A spare one on top keeps lines from wrapping into the next column.
const STRIDE: usize = ROWS + 1;

#[derive(Clone, Default)]
struct ConnectFour {
    /// Each side's discs, with a bit for each cell.
    discs: [u64; 2],
    heights: [usize; COLUMNS],
    plies: usize,
}

impl ConnectFour {
    /// The column and row of each of a side's discs.
    fn discs_of(&self, side: Side) -> impl Iterator<Item = (usize, usize)> {
        let mut remaining = self.discs[side.index()];
        std::iter::from_fn(move || {
            let bit = remaining.trailing_zeros() as usize;
            remaining &= remaining.checked_sub(1)?;
            Some((bit / STRIDE, bit % STRIDE))
        })
    }

    fn has_four(&self, side: Side) -> bool {
        let discs = self.discs[side.index()];
        // A step up, along either diagonal, or to the right.
        [1, STRIDE - 1, STRIDE + 1, STRIDE].into_iter().any(|step| {
            let pairs = discs & (discs >> step);
            pairs & (pairs >> (2 * step)) != 0
        })
    }
}

impl Game for ConnectFour {
    /// A column.
    type Move = usize;
    type Undo = ();

    fn side_to_move(&self) -> Side {
        Side::BOTH[self.plies % 2]
    }

    fn outcome(&self) -> Option<Outcome> {
        let last_mover = !self.side_to_move();
        if self.has_four(last_mover) {
            return Some(Outcome::Win(last_mover));
        }
        (self.plies == COLUMNS * ROWS).then_some(Outcome::Draw)
    }

    fn legal_moves(&self, moves: &mut Vec<usize>) {
        if self.outcome().is_none() {
            moves.extend((0..COLUMNS).filter(|&column| self.heights[column] < ROWS));
        }
    }

    fn play_unchecked(&mut self, column: usize) {
        self.discs[self.plies % 2] ^= 1 << (column * STRIDE + self.heights[column]);
        self.heights[column] += 1;
        self.plies += 1;
    }

    fn undo(&mut self, column: usize, (): ()) {
        self.plies -= 1;
        self.heights[column] -= 1;
        self.discs[self.plies % 2] ^= 1 << (column * STRIDE + self.heights[column]);
    }

    /// The sum carries within a column and never out of it, so no two positions share one.
    fn key(&self) -> u64 {
        self.discs[0] + (self.discs[0] | self.discs[1])
    }

    /// Optional: with this, a match counts an opening and its mirror image as one.
    fn symmetric_key(&self) -> u64 {
        let key = self.key();
        let column = |index: usize| key >> (index * STRIDE) & ((1 << STRIDE) - 1);
        let mirrored = (0..COLUMNS).fold(0, |mirrored, index| mirrored << STRIDE | column(index));
        key.min(mirrored)
    }
}

/// A move is the letter of its column.
impl Notation for ConnectFour {
    fn write_move(&self, column: usize) -> String {
        char::from(b'a' + column as u8).to_string()
    }

    fn read_move<'a>(&self, text: &'a str) -> evoku::Result<(usize, &'a str)> {
        let mut columns = Vec::new();
        self.legal_moves(&mut columns);
        for column in columns {
            if let Some(rest) = text.strip_prefix(&self.write_move(column)) {
                return Ok((column, rest));
            }
        }
        let error = Error::new(ErrorKind::Notation, "no disc can be dropped there");
        Err(error.fix("write a column from a to g that is not full"))
    }

    /// Diagrams are square, so the top row stays empty.
    fn diagram(&self) -> Diagram {
        let mut diagram = Diagram::new(Look::Stones, COLUMNS);
        for side in Side::BOTH {
            for (column, row) in self.discs_of(side) {
                diagram.put(column, row, side);
            }
        }
        diagram
    }

    fn path(&self, column: usize) -> Vec<usize> {
        vec![self.diagram().cell(column, self.heights[column])]
    }
}

/// The network sees each cell as 1 for its own disc, -1 for the opponent's and 0 if it is empty.
impl Inputs for ConnectFour {
    const INPUTS: usize = COLUMNS * ROWS;

    fn inputs(&self, side: Side, mut set: impl FnMut(usize, i8)) {
        for (owner, value) in [(side, 1), (!side, -1)] {
            for (column, row) in self.discs_of(owner) {
                set(column * ROWS + row, value);
            }
        }
    }
}

/// A hand-written yardstick: a disc is worth more the nearer it is to the middle column.
#[derive(Clone)]
struct Classic;

impl Evaluator<ConnectFour> for Classic {
    fn score(&mut self, position: &ConnectFour) -> Score {
        const WORTH: [Score; COLUMNS] = [1, 2, 3, 4, 3, 2, 1];
        let total = |side| -> Score {
            let discs = position.discs_of(side);
            discs.map(|(column, _)| WORTH[column]).sum()
        };
        let side = position.side_to_move();
        total(side) - total(!side)
    }
}

/// What differs from evoku's defaults.
const DEFAULTS: &str = r#"
generations = 100
network = { hidden = 4 }
population = { size = 64, initial_sigma = 0.1 }
tournament = { format = "sampled", sample = 8, hall_of_fame = 0 }
strategy = { kind = "antithetic" }
mutation = { sigma = 0.1, decay_generations = 0 }
"#;

pub(crate) fn main() -> ExitCode {
    let spec = GameSpec::new("connect-four", ConnectFour::default())
        .label("Connect Four")
        .sigmoid_network("board")
        .hand_written("classic", || Classic)
        .config("default", DEFAULTS);

    let mut registry = Registry::new();
    registry.add_game(spec);
    evoku::cli::run(&registry)
}
