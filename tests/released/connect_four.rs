// Defines Connect Four, evolves an evaluator for it by self-play, and pits that against the one it
// began with.
//
// `cargo run --release --example connect_four`

use evoku::{
    arena::{Contestant, Match},
    config::Config,
    eval::{Inputs, Model, SigmoidNetwork},
    game::{Game, Outcome, Side},
    search::Settings,
    train::Trainer,
};

const COLUMNS: usize = 7;
const ROWS: usize = 6;
/// A spare bit above each column keeps lines from wrapping into the next.
const STRIDE: usize = ROWS + 1;

#[derive(Clone, Default)]
struct ConnectFour {
    discs: [u64; 2],
    heights: [usize; COLUMNS],
    plies: usize,
}

impl Game for ConnectFour {
    /// A column.
    type Move = usize;
    type Undo = ();

    fn side_to_move(&self) -> Side {
        Side::BOTH[self.plies % 2]
    }

    fn outcome(&self) -> Option<Outcome> {
        let last = !self.side_to_move();
        let has_four = [1, STRIDE - 1, STRIDE, STRIDE + 1].into_iter().any(|step| {
            let pairs = self.discs[last.index()] & self.discs[last.index()] >> step;
            pairs & pairs >> (2 * step) != 0
        });
        if has_four {
            Some(Outcome::Win(last))
        } else {
            (self.plies == COLUMNS * ROWS).then_some(Outcome::Draw)
        }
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
}

impl Inputs for ConnectFour {
    const INPUTS: usize = COLUMNS * ROWS;

    fn inputs(&self, side: Side, mut set: impl FnMut(usize, i8)) {
        for (column, &height) in self.heights.iter().enumerate() {
            for row in 0..height {
                let is_own = self.discs[side.index()] >> (column * STRIDE + row) & 1 == 1;
                set(column * ROWS + row, if is_own { 1 } else { -1 });
            }
        }
    }
}

const CONFIG: &str = r#"
generations = 40
population = { size = 64, initial_sigma = 0.1 }
search = { depth = 2, beam = 0 }
tournament = { format = "sampled", sample = 8, rounds = 1, opening_plies = 4, hall_of_fame = 0 }
strategy = { kind = "antithetic", learning_rate = 2.0 }
mutation = { sigma = 0.1, decay_generations = 0 }
challenge = { candidate = "mean", games = 10 }
measure = { games = 0 }
"#;

fn main() -> evoku::Result<()> {
    let network = SigmoidNetwork::<ConnectFour>::new(4);
    let player = |genes: &[f32]| Contestant::new(network.compile(genes), Settings::depth(2));

    let mut trainer = Trainer::with_model(
        &Config::parse(CONFIG)?,
        ConnectFour::default(),
        network.clone(),
    )?;
    let untrained = player(trainer.best_genes());
    while trainer.step()?.is_some() {}
    let evolved = player(trainer.best_genes());

    for (name, opponent) in [
        ("random moves", Contestant::random()),
        ("random weights", untrained),
    ] {
        let tally = Match::new(ConnectFour::default())
            .games(1000)
            .play(&evolved, &opponent)?;
        let (low, high) = tally.interval();
        println!(
            "against {name}: {:.3} (95%: {low:.3} to {high:.3})",
            tally.score()
        );
    }
    Ok(())
}
