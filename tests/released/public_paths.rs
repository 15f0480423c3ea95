//! Uses every released public path, method and trait implementation, so that none can be lost.

use crate::support::fixture;
use evoku::{
    Error, ErrorKind, Result,
    arena::{Contestant, Match, Tally},
    catalog::{baseline, contestant},
    config::Config,
    eval::{Evaluator, Inputs, Model, SCORE_LIMIT, Score, SigmoidEvaluator, SigmoidNetwork},
    game::{
        Force, Game, Outcome, Side, Tactics,
        draughts::{self, Draughts},
        gomoku::{Cell, Gomoku, Rule},
        othello::{self, Othello},
        tictactoe::{self, TicTacToe},
    },
    search::Settings,
    store::{Genome, Metrics},
    train::Trainer,
};
use serde::{Serialize, de::DeserializeOwned};
use std::{
    fmt::{Debug, Display},
    fs,
    hash::Hash,
    process::ExitCode,
    time::Duration,
};

/// Compiles only if each of the types has all of the bounds.
macro_rules! assert_implements {
    ($($type:ty),+ => $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

assert_implements!(Side, Outcome, Cell => Copy + Debug + Eq + Hash + Send + Sync);
assert_implements!(Force, Tactics<Cell>, Rule => Copy + Debug + Eq + Send + Sync);
assert_implements!(Settings, ErrorKind => Copy + Debug + Eq + Send + Sync);
assert_implements!(othello::Move, draughts::Move, tictactoe::Move => Copy + Debug + Eq);
assert_implements!(Gomoku, Othello, Draughts, TicTacToe => Game + Debug + Default + Eq);
assert_implements!(Othello, Draughts, TicTacToe => Inputs);
assert_implements!(<Gomoku as Game>::Undo, <Othello as Game>::Undo => Debug);
assert_implements!(<Draughts as Game>::Undo => Debug);
assert_implements!(Cell => Ord);
assert_implements!(Cell, Rule, Settings, Config => Display);
assert_implements!(Rule, Config, Metrics => Serialize + DeserializeOwned);
assert_implements!(Config, Metrics, Genome => Clone + Debug + PartialEq + Send + Sync);
assert_implements!(Rule, Tally => Clone + Debug + Default + Send + Sync);
assert_implements!(Error => std::error::Error + Clone + Eq + Send + Sync + 'static);
assert_implements!(Contestant<Gomoku>, Match<Gomoku> => Clone + Send + Sync);
assert_implements!(SigmoidNetwork<Othello> => Model<Othello, Evaluator = SigmoidEvaluator>);
assert_implements!(SigmoidNetwork<Othello> => Clone + Debug);
assert_implements!(SigmoidEvaluator => Evaluator<Othello> + Debug);
assert_implements!(Trainer => Send);

const _: [fn() -> ExitCode; 2] = [evoku::cli::main, evoku::cli::brain_main];

/// A user's game that overrides every released item of `Game`. Players take one or two stones from
/// a heap, and whoever takes the last one wins.
#[derive(Clone)]
struct Nim {
    stones: u8,
    side: Side,
}

const NIM: Nim = Nim {
    stones: 7,
    side: Side::First,
};

impl Game for Nim {
    type Move = u8;
    type Undo = ();
    const TACTICS_FORESEE_THE_END: bool = false;

    fn side_to_move(&self) -> Side {
        self.side
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.stones == 0).then_some(Outcome::Win(!self.side))
    }

    fn legal_moves(&self, moves: &mut Vec<u8>) {
        moves.extend(1..=self.stones.min(2));
    }

    fn play_unchecked(&mut self, taken: u8) {
        self.stones -= taken;
        self.side = !self.side;
    }

    fn undo(&mut self, taken: u8, (): ()) {
        self.stones += taken;
        self.side = !self.side;
    }

    fn key(&self) -> u64 {
        2 * u64::from(self.stones) + self.side.index() as u64
    }

    fn play(&mut self, taken: u8) -> Result<()> {
        self.check(taken)?;
        self.play_unchecked(taken);
        Ok(())
    }

    fn check(&self, taken: u8) -> Result<()> {
        if self.is_candidate(taken) {
            Ok(())
        } else {
            Err(Error::new(ErrorKind::Notation, "take one or two"))
        }
    }

    fn move_count(&self) -> usize {
        self.stones.min(2).into()
    }

    fn margin(&self) -> i32 {
        1
    }

    fn remaining_plies(&self) -> Option<usize> {
        Some(self.stones.into())
    }

    fn is_quiet(&self) -> bool {
        true
    }

    fn tactics(&self) -> Tactics<u8> {
        match self.stones {
            1 => Tactics::Forced(1),
            2 => Tactics::Win(2, 1),
            _ => Tactics::Open,
        }
    }

    fn candidates(&self, moves: &mut Vec<u8>) {
        self.legal_moves(moves);
    }

    fn is_candidate(&self, taken: u8) -> bool {
        (1..=self.stones.min(2)).contains(&taken)
    }

    fn opening_moves(&self, moves: &mut Vec<u8>) {
        self.legal_moves(moves);
    }

    fn move_slot(taken: u8) -> usize {
        taken.into()
    }

    fn threats(&self, _: Force, _: &mut Vec<u8>) {}

    fn defences(&self, _: &mut Vec<u8>) -> bool {
        false
    }
}

/// A user's evaluator that overrides every released item of `Evaluator`. It holds the score of a
/// heap that is a multiple of three, which is lost for the side to move.
#[derive(Clone)]
struct Threes(Score);

impl Evaluator<Nim> for Threes {
    const RANK_IS_SCORE: bool = true;

    fn score(&mut self, position: &Nim) -> Score {
        if position.stones.is_multiple_of(3) {
            self.0
        } else {
            -self.0
        }
    }

    fn reset(&mut self, _: &Nim, _: Side) {}

    fn make(&mut self, position: &mut Nim, taken: u8) {
        position.play_unchecked(taken);
    }

    fn advance(&mut self, position: &mut Nim, taken: u8) {
        self.make(position, taken);
    }

    fn unmake(&mut self, position: &mut Nim, taken: u8, (): ()) {
        position.undo(taken, ());
    }

    fn score_after(&mut self, position: &mut Nim, taken: u8) -> Score {
        self.make(position, taken);
        let score = -self.score(position);
        self.unmake(position, taken, ());
        score
    }

    fn rank(&mut self, position: &mut Nim, moves: &[u8], ranks: &mut [Score]) {
        for (&taken, rank) in moves.iter().zip(ranks) {
            *rank = self.score_after(position, taken);
        }
    }

    fn rank_highest(&mut self, position: &mut Nim, moves: &[u8], ranks: &mut [Score]) {
        self.rank(position, moves, ranks);
    }

    fn unit(&self) -> f64 {
        1.0
    }
}

struct OneGene;

impl Model<Nim> for OneGene {
    type Evaluator = Threes;

    fn gene_count(&self) -> usize {
        1
    }

    fn compile(&self, genes: &[f32]) -> Threes {
        Threes((100.0 * genes[0]) as Score)
    }

    fn genes_per_neuron(&self) -> usize {
        1
    }
}

#[test]
fn errors() {
    use ErrorKind::*;

    for kind in [
        Argument, Config, Notation, Unreadable, Damaged, WrongFile, Newer,
    ] {
        assert!(kind.is_bad_input());
    }
    for kind in [Locked, System, Player, Interrupted] {
        assert!(!kind.is_bad_input());
    }

    let result: Result<(), Error> = Err(Error::new(Player, "it left"));
    assert!(result.is_err_and(|error| error.kind() == Player && error.to_string() == "it left"));
}

#[test]
fn sides_and_outcomes() {
    const SECOND: usize = Side::Second.index();
    assert_eq!(Side::BOTH[SECOND], !Side::First);
    assert_eq!(Outcome::Win(Side::First).sign(Side::Second), -1_i32);
    assert_eq!(Outcome::Draw.sign(Side::First), 0);
    assert_ne!(Force::Forcing, Force::Threatening);
}

#[test]
fn gomoku() -> Result<()> {
    let cell = Cell::new(2_u8, 3_u8).unwrap();
    assert_eq!([cell.column(), cell.row()], [2_usize, 3]);

    let mut position = Gomoku::new(9_u8, Rule::Renju)?;
    position.play(cell)?;
    assert_eq!(position.size(), 9_usize);
    assert_eq!(position.rule(), Rule::Renju);
    assert_eq!(position.stone(cell), Some(Side::First));

    assert_eq!(Rule::default(), Rule::Freestyle);
    assert_eq!(Rule::Standard.to_string(), "standard");
    assert_eq!(serde_json::to_value(Rule::Renju).unwrap(), "renju");
    Ok(())
}

#[test]
fn every_game_has_its_moves_and_named_players() -> Result<()> {
    fn check<G: Game<Move = M> + Default, M>(first_moves: usize) -> Result<()> {
        let start = G::default();
        assert_eq!(start.move_count(), first_moves);

        let classic = contestant("classic", &start, Settings::depth(1))?;
        let champion = contestant::<G>("champion", &start, Settings::depth(1))?;
        let tally = Match::new(start).games(2).play(&classic, &champion)?;
        assert_eq!(tally.games(), 2);
        Ok(())
    }

    check::<Gomoku, Cell>(225)?;
    check::<Othello, othello::Move>(4)?;
    check::<Draughts, draughts::Move>(7)?;
    check::<TicTacToe, tictactoe::Move>(9)
}

#[test]
fn a_users_evaluator_plays_matches() -> Result<()> {
    let every_limit = [
        Settings::depth(2_u8).with_beam(4_usize),
        Settings::nodes(100_u64).with_threats(true),
        Settings::move_time(Duration::from_millis(1)),
    ];
    for settings in every_limit {
        let perfect = Contestant::new(Threes(-SCORE_LIMIT / 2), settings);
        let contest = Match::new(NIM)
            .games(20_u64)
            .seed(3_u64)
            .opening_plies(0_usize);
        let tally: Tally = contest.play(&perfect, &Contestant::random())?;

        assert_eq!(tally.wins() + tally.draws() + tally.losses(), 20_u64);
        assert!(tally.wins() >= 10, "the first player has a forced win");
        assert!(tally.distinct_games() <= tally.games());
        assert!(tally.moves() > tally.games());
        let (low, high): (f64, f64) = tally.interval();
        assert!((low..=high).contains(&tally.score()));
        assert!(tally.elo().is_none_or(|elo| elo >= 0.0));
    }
    Ok(())
}

#[test]
fn a_users_model_trains() -> Result<()> {
    let config = Config::parse("generations = 1")?
        .with("population.size=4")?
        .with("measure.games=0")?;
    let mut trainer = Trainer::with_model(&config, NIM, OneGene)?;
    assert!(trainer.step()?.is_some());
    assert_eq!(trainer.best_genes().len(), 1);
    assert_eq!(trainer.best_genome(), None);
    Ok(())
}

#[test]
fn the_sigmoid_network_has_a_gene_for_each_weight_and_bias() {
    let network = SigmoidNetwork::<TicTacToe>::new(2_usize);
    assert_eq!(network.gene_count(), 2 * (TicTacToe::INPUTS + 2) + 1);
}

#[test]
fn a_version_1_config_reads_in_every_way() -> Result<()> {
    for game in ["gomoku", "othello", "draughts", "tictactoe"] {
        let path = fixture(&format!("configs/{game}.toml"));
        let text = fs::read_to_string(&path).unwrap();
        let config = Config::load(&path)?;

        assert_eq!(Config::parse(&text)?, config);
        assert_eq!(Config::parse(&config.to_string())?, config);
        assert_eq!(toml::from_str::<Config>(&text).unwrap(), config);
        let json = serde_json::to_string(&config).unwrap();
        assert_eq!(serde_json::from_str::<Config>(&json).unwrap(), config);
    }
    for name in [
        "default",
        "quick",
        "dense",
        "original",
        "othello",
        "draughts",
        "tictactoe",
    ] {
        Config::load(name)?;
    }
    Ok(())
}

#[test]
fn a_trainer_gives_the_released_metrics_and_genome() -> Result<()> {
    let run = fixture("runs/gomoku-cma");
    let mut trainer = Trainer::new(&Config::load(run.join("config.toml"))?)?;

    let mut released_rows = csv::Reader::from_path(run.join("metrics.csv")).unwrap();
    for row in released_rows.deserialize() {
        assert_same_metrics(&trainer.step()?.unwrap(), &row.unwrap());
    }
    assert_eq!(trainer.step()?, None);
    assert_eq!(trainer.generation(), 4_u32);

    let released = Genome::load(run.join("best.genome"))?;
    assert_eq!(trainer.best_genes(), released.genes());
    assert_eq!(
        trainer.best_genome().unwrap().generation(),
        released.generation()
    );
    Ok(())
}

fn assert_same_metrics(found: &Metrics, released: &Metrics) {
    let counts = |row: &Metrics| -> [u64; 2] { [row.games, row.distinct_games] };
    let generations = |row: &Metrics| -> [u32; 2] { [row.generation, row.best_generation] };
    // The file rounds these, each to the places given here.
    let fractions = |row: &Metrics| {
        format!(
            "{:.2} {:.6} {:.4} {:.4?}",
            row.mean_game_length,
            row.diversity,
            row.top_fitness,
            [
                row.challenge_score,
                row.score,
                row.score_low,
                row.score_high
            ],
        )
    };

    assert_eq!(counts(found), counts(released));
    assert_eq!(generations(found), generations(released));
    assert_eq!(fractions(found), fractions(released));
}

#[test]
fn a_genome_is_saved_and_plays() -> Result<()> {
    let genome = Genome::load(fixture("runs/gomoku-genetic-opponents/best.genome"))?;
    let bytes: Vec<u8> = genome.to_bytes();
    assert_eq!(Genome::from_bytes(&bytes)?, genome);

    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("copy.genome");
    genome.save(&path)?;
    assert_eq!(Genome::load(&path)?, genome);

    let start = Gomoku::default();
    let plain: Contestant<Gomoku> = baseline(&genome, Settings::depth(1)).unwrap();
    let saved = contestant(path.to_str().unwrap(), &start, Settings::depth(1))?;
    assert_eq!(Match::new(start).games(2).play(&plain, &saved)?.games(), 2);
    Ok(())
}
