//! `inspect --history` on runs of a game that is built to cycle, to improve, or to be pure luck.
//!
//! Two cards are dealt at random. Each side then picks a number, and a last move shows who has won.
//! A search of one move cannot see that far, so the second to pick cannot answer the first.

use crate::{
    Test, example,
    scratch::{Scratch, assert_contains, assert_contains_all},
};
use evoku::{
    Error, ErrorKind, GameNetwork, GameSpec, Registry,
    eval::{Evaluator, Model, Score},
    game::{Diagram, Game, Look, Notation, Outcome, Side},
};
use serde_json::{Value, json};
use std::{cmp::Ordering, process::ExitCode};

pub const TESTS: &[Test] = &[
    ("history::finds_the_cycle", finds_the_cycle),
    ("history::finds_none_in_progress", finds_none_in_progress),
    ("history::finds_none_in_luck", finds_none_in_luck),
];

/// How many cards there are, and how many numbers.
const CHOICES: u8 = 60;
const SHOW: u8 = 0;

#[derive(Clone, Copy)]
enum Rule {
    /// The numbers are rock, paper and scissors in turn.
    Circle,
    /// The higher number wins.
    Ladder,
    /// The cards and the numbers are hashed.
    Luck,
}

#[derive(Clone)]
struct Picking {
    rule: Rule,
    /// The two cards, the first side's number, the second side's, and the show.
    moves: Vec<u8>,
}

impl Game for Picking {
    type Move = u8;
    type Undo = ();

    fn side_to_move(&self) -> Side {
        Side::BOTH[self.moves.len() % 2]
    }

    fn outcome(&self) -> Option<Outcome> {
        let [_, _, first, second, SHOW] = self.moves[..] else {
            return None;
        };
        let lead = match self.rule {
            Rule::Circle => ((first + CHOICES - second + 1) % 3).cmp(&1),
            Rule::Ladder => first.cmp(&second),
            Rule::Luck => (crc32fast::hash(&self.moves) % 1001).cmp(&500),
        };
        Some(match lead {
            Ordering::Greater => Outcome::Win(Side::First),
            Ordering::Equal => Outcome::Draw,
            Ordering::Less => Outcome::Win(Side::Second),
        })
    }

    fn legal_moves(&self, moves: &mut Vec<u8>) {
        match self.moves.len() {
            0..4 => moves.extend(0..CHOICES),
            4 => moves.push(SHOW),
            _ => {}
        }
    }

    fn play_unchecked(&mut self, mv: u8) {
        self.moves.push(mv);
    }

    fn undo(&mut self, _: u8, (): ()) {
        self.moves.pop();
    }

    fn key(&self) -> u64 {
        let append = |key: u64, &mv: &u8| key << 8 | u64::from(mv);
        self.moves.iter().fold(1, append)
    }
}

impl Notation for Picking {
    fn write_move(&self, mv: u8) -> String {
        mv.to_string()
    }

    fn read_move<'a>(&self, _: &'a str) -> evoku::Result<(u8, &'a str)> {
        Err(Error::new(ErrorKind::Notation, "nobody types this game"))
    }

    fn diagram(&self) -> Diagram {
        Diagram::new(Look::Stones, 1)
    }

    fn path(&self, _: u8) -> Vec<usize> {
        vec![0]
    }
}

/// A genome is one gene, which names the number that it always picks.
struct Favourites;

#[derive(Clone)]
struct Favourite(Score);

impl Model<Picking> for Favourites {
    type Evaluator = Favourite;

    fn gene_count(&self) -> usize {
        1
    }

    fn compile(&self, genes: &[f32]) -> Favourite {
        Favourite(10 + genes.first().map_or(0, |gene| gene.round() as Score))
    }
}

impl Evaluator<Picking> for Favourite {
    /// The further the last pick is from the favourite, the better for the other side.
    fn score(&mut self, position: &Picking) -> Score {
        let last = position.moves.last().copied().unwrap_or_default();
        (Score::from(last) - self.0).abs()
    }
}

const DEFAULTS: &str = r#"
generations = 20
population = { size = 6 }
tournament = { hall_of_fame = 0 }
selection = { parents = 2, elites = 1 }
mutation = { sigma = 1.0, decay_generations = 0 }
challenge = { candidate = "winner", games = 4 }
measure = { games = 0 }
"#;

pub(crate) fn main() -> ExitCode {
    let mut registry = Registry::new();
    for (name, rule) in [
        ("circle", Rule::Circle),
        ("ladder", Rule::Ladder),
        ("luck", Rule::Luck),
    ] {
        let moves = Vec::new();
        let spec = GameSpec::new(name, Picking { rule, moves })
            .network("favourite", |_, _| Ok(GameNetwork::new(Favourites)))
            .search(1, 0)
            .opening_plies(2)
            .config(name, DEFAULTS);
        registry.add_game(spec);
    }
    evoku::cli::run(&registry)
}

/// Trains a game in `run`, and returns the history of its champions.
fn history_of(settings: &str) -> (Scratch, Value) {
    let scratch = Scratch::for_program(|| example("rock_paper_scissors"));
    scratch.run(&format!("train {settings} --out run"));
    let history = scratch.json("inspect run --history --games 60");
    assert_eq!(history["generations"].as_array().unwrap().len(), 8);
    (scratch, history)
}

/// How many of the 56 triples are a circle by their bare scores.
fn circles_in_scores(history: &Value) -> usize {
    let leads = |a: usize, b: usize| history["scores"][a][b].as_f64().unwrap() > 0.5;
    let triples = (0..512).map(|number| [number / 64, number / 8 % 8, number % 8]);
    let circles = triples.filter(|&[a, b, c]| leads(a, b) && leads(b, c) && leads(c, a));
    circles.count() / 3
}

fn finds_the_cycle() {
    let (scratch, history) = history_of("circle");

    // The genes tell what each champion picks, and so what the measures must be.
    let pick = |generation: &Value| {
        let file = format!("run/champions/{:06}.genome", generation.as_u64().unwrap());
        (scratch.genes(&file)[0].round() as i32).rem_euclid(3)
    };
    let generations = history["generations"].as_array().unwrap();
    let picks: Vec<i32> = generations.iter().map(pick).collect();
    let count = |sign: i32| picks.iter().filter(|&&pick| pick == sign % 3).count();
    let circles = count(0) * count(1) * count(2);
    let forgotten = count(picks[7] + 1);
    assert!(circles > 0 && forgotten > 0, "{picks:?}");
    let measure = |name: &str| history[name].as_f64().unwrap();
    assert!((measure("cycles") - circles as f64 / 56.0).abs() < 1e-9);
    assert!((measure("forgetting") - forgotten as f64 / 7.0).abs() < 1e-9);

    let measures = [
        &format!("{circles} of 56 triples")[..],
        &format!("{forgotten} of 7 earlier champions"),
        history["verdict"].as_str().unwrap(),
        "A cycle: ",
    ];
    assert_contains_all(&scratch.run("inspect run --history --games 60"), &measures);
    scratch.run("report run --games 60");
    let page = scratch.text("run/report.html");
    assert_contains_all(&page, &measures);
    assert_contains(&page, r#"<path class="upset""#);
}

fn finds_none_in_progress() {
    let (scratch, history) = history_of("ladder");
    assert_eq!([&history["cycles"], &history["forgetting"]], [0.0, 0.0]);
    let last_row = json!([true, true, true, true, true, true, true, false]);
    assert_eq!(history["beats"][7], last_row);

    scratch.run("report run --games 60");
    let page = scratch.text("run/report.html");
    assert_contains(&page, "No earlier champion beats a later one.");
    assert!(!page.contains(r#"<path class="upset""#));
}

fn finds_none_in_luck() {
    let (_, history) = history_of("luck --set challenge.games=0 --set mutation.sigma=3");
    assert!(circles_in_scores(&history) > 0);
    assert_eq!([&history["cycles"], &history["forgetting"]], [0.0, 0.0]);
}
