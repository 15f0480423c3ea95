//! The library reads released files, and takes games and evaluators as the manual shows them.

use crate::support::fixture;
use evoku::{
    Result,
    arena::{Contestant, Match},
    catalog::contestant,
    config::Config,
    eval::{Evaluator, Model, SCORE_LIMIT, Score},
    game::{Game, Outcome, Side, gomoku::Gomoku},
    search::Settings,
    store::{Genome, Metrics},
    train::Trainer,
};
use std::{fs, time::Duration};

/// A user's game. Players take one or two stones from a heap, and whoever takes the last one wins.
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
}

/// A user's evaluator. It holds the score of a heap that is a multiple of three, which is lost for
/// the side to move.
#[derive(Clone)]
struct Threes(Score);

impl Evaluator<Nim> for Threes {
    fn score(&mut self, position: &Nim) -> Score {
        if position.stones.is_multiple_of(3) {
            self.0
        } else {
            -self.0
        }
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
}

#[test]
fn a_users_evaluator_plays_matches() -> Result<()> {
    let every_limit = [
        Settings::depth(2).with_beam(4),
        Settings::nodes(100).with_threats(true),
        Settings::move_time(Duration::from_millis(1)),
    ];
    for settings in every_limit {
        let perfect = Contestant::new(Threes(-SCORE_LIMIT / 2), settings);
        let contest = Match::new(NIM).games(20).seed(3).opening_plies(0);
        let tally = contest.play(&perfect, &Contestant::random())?;

        assert_eq!(tally.wins() + tally.draws() + tally.losses(), 20);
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
    assert_eq!(trainer.generation(), 4);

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
    let bytes = genome.to_bytes();
    assert_eq!(Genome::from_bytes(&bytes)?, genome);

    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("copy.genome");
    genome.save(&path)?;
    assert_eq!(Genome::load(&path)?, genome);

    let start = Gomoku::default();
    let classic = contestant("classic", &start, Settings::depth(1))?;
    let saved = contestant(path.to_str().unwrap(), &start, Settings::depth(1))?;
    assert_eq!(
        Match::new(start).games(2).play(&classic, &saved)?.games(),
        2
    );
    Ok(())
}
