//! The GPU's games against the CPU's. These need an adapter, and a software driver will do.

mod failures;

use super::{BINDINGS, GomokuGpu, SHARED_SOURCES};
use crate::{
    core::{
        arena::scattered_opening,
        config::Network,
        device::{Goal, GpuPlayer, Job, Played, Task},
        engine::Engine,
        game::{Game, Side, Tactics},
        random::{Stream, Streams},
        search::{DynEvaluator, Settings},
    },
    games::gomoku::{
        eval::{gpu::GpuWeights, tests::candidates},
        rules::{Cell, Gomoku, Rule, naive::RULES},
        spec,
    },
};
use rand::seq::{IndexedRandom, SliceRandom};
use std::sync::{LazyLock, atomic::AtomicBool};

/// The tests share it, so that each shader is compiled once.
static GPU: LazyLock<GomokuGpu> = LazyLock::new(GomokuGpu::default);

struct Player {
    network: Network,
    genes: Vec<f32>,
    depth: u8,
    beam: usize,
    evaluator: DynEvaluator<Gomoku>,
}

impl Player {
    /// It searches to depth 2 with a beam of 4. `gene` makes each gene from its index.
    fn new(kind: &str, hidden: usize, gene: impl FnMut(usize) -> f32) -> Self {
        let network = Network {
            kind: kind.to_owned(),
            hidden,
            ..Network::default()
        };
        let built = spec().build_network(&network, &Gomoku::default());
        let model = built.unwrap().model;
        let genes: Vec<f32> = (0..model.gene_count).map(gene).collect();
        Self {
            evaluator: model.evaluator(&genes),
            network,
            genes,
            depth: 2,
            beam: 4,
        }
    }

    fn random(kind: &str, hidden: usize, sigma: f32, stream: &mut Stream) -> Self {
        Self::new(kind, hidden, |_| sigma * stream.normal() as f32)
    }

    fn searching(self, depth: u8, beam: usize) -> Self {
        Self {
            depth,
            beam,
            ..self
        }
    }

    fn search(&self, position: &Gomoku) -> (Cell, i32) {
        let settings = Settings::depth(self.depth).with_beam(self.beam);
        let mut engine = Engine::searching(self.evaluator.clone(), position);
        let found = engine
            .choose(&settings, &mut stream(0), None, None)
            .unwrap();
        (found.mv, found.score.unwrap())
    }
}

fn stream(index: u64) -> Stream {
    Streams([7; 3]).get(index)
}

/// So many random moves that make no four, or as many as can be found. Such boards are crowded with
/// threes, overlines in the making and fouls.
fn crowded(start: &Gomoku, plies: usize, stream: &mut Stream) -> Vec<Cell> {
    let mut position = start.clone();
    let mut line = Vec::new();
    for _ in 0..4 * plies {
        let cell = *candidates(&position).choose(stream).unwrap();
        let mut after = position.clone();
        after.play_unchecked(cell);
        let is_quiet = || !matches!(after.tactics(), Tactics::Forced(_));
        if line.len() < plies && after.outcome().is_none() && is_quiet() {
            position = after;
            line.push(cell);
        }
    }
    line
}

/// An even number of stones, taken at random from a full board that has no three in a row.
fn quiet(start: &Gomoku, plies: usize, stream: &mut Stream) -> Vec<Cell> {
    let is_black = |cell: &Cell| (cell.column() / 2 + cell.row()).is_multiple_of(2);
    let (mut black, mut white): (Vec<_>, Vec<_>) = start.cells().partition(is_black);
    for cells in [&mut black, &mut white] {
        cells.shuffle(stream);
    }
    let turns = black.into_iter().zip(white).take(plies / 2);
    turns.flat_map(<[Cell; 2]>::from).collect()
}

/// Each opening is played by the next two players, in a ring.
fn on_gpu(
    start: &Gomoku,
    players: &[Player],
    openings: &[Vec<Cell>],
    goal: Goal,
    buffer_words: usize,
) -> Vec<Option<Played<Gomoku>>> {
    let entered = players.iter().map(|player| {
        Some(GpuPlayer {
            network: &player.network,
            genes: &player.genes,
            depth: player.depth,
            beam: player.beam,
        })
    });
    let tasks = openings.iter().enumerate().map(|(index, opening)| Task {
        players: [index, index + 1].map(|player| player % players.len()),
        opening,
    });
    let job = Job {
        start,
        players: &Vec::from_iter(entered),
        tasks: &Vec::from_iter(tasks),
        goal,
        interrupt: &AtomicBool::new(false),
    };
    GPU.play_within(&job, buffer_words).unwrap()
}

/// Expects the GPU to play every task itself, with the CPU's moves and the CPU's score.
fn assert_same(start: &Gomoku, players: &[Player], openings: &[Vec<Cell>], goal: Goal) {
    // Room for a few players, so that the job is split.
    let played = on_gpu(start, players, openings, goal, 6 * GpuWeights::MOST_WORDS);
    assert_eq!(played.len(), openings.len());
    let board = format!("{} {}", start.rule(), start.size());
    for (index, (opening, played)) in openings.iter().zip(played).enumerate() {
        let mut position = start.clone();
        for &cell in opening {
            position.play(cell).unwrap();
        }
        let case = format!("task {index}, {board}: {opening:?}");
        let played = played.unwrap_or_else(|| panic!("{case} was given up"));
        for (number, &cell) in played.moves.iter().enumerate() {
            let side = position.side_to_move().index();
            let (best, score) = players[(index + side) % players.len()].search(&position);
            assert_eq!(cell, best, "{case}, then {:?}", &played.moves[..number]);
            assert!(
                goal == Goal::Finish || played.score == score,
                "{case}: {} for {score}",
                played.score
            );
            position.play(cell).unwrap();
        }
        match goal {
            Goal::Finish => assert!(position.outcome().is_some(), "{case}"),
            Goal::Judge => assert_eq!(played.moves.len(), 1, "{case}"),
        }
    }
}

/// Compares whole games under each rule on a small board, and searches on large ones.
fn assert_same_everywhere(players: &[Player]) {
    let mut stream = stream(1);
    for (rule, [small, large]) in RULES.into_iter().zip([[6, 20], [5, 15], [7, 12]]) {
        for (size, goal) in [(small, Goal::Finish), (large, Goal::Judge)] {
            let start = Gomoku::new(size, rule).unwrap();
            let draw = |plies| scattered_opening(&start, plies, &mut stream).unwrap().0;
            // Each player moves first once: task `n` gives the first side to player `n`.
            let openings: Vec<_> = (0..players.len())
                .map(|index| 2 * (index % 5))
                .map(draw)
                .collect();
            assert_same(&start, players, &openings, goal);
        }
    }
}

/// Genomes of one network: ordinary ones with several searches, and then extreme ones.
fn varied_players(kind: &str, hidden: usize, sigma: f32) -> Vec<Player> {
    let mut stream = stream(2);
    let mut random = |sigma| Player::random(kind, hidden, sigma, &mut stream);
    let wild = [f32::NAN, f32::INFINITY, -1e30, 0.0, 0.3, -2.0, 1e-3];
    vec![
        random(sigma),
        random(sigma).searching(1, 0),
        random(sigma).searching(3, 2),
        random(sigma).searching(1, 11),
        random(300.0),
        random(1e-4),
        Player::new(kind, hidden, |_| 0.0).searching(1, 3),
        Player::new(kind, hidden, |index| wild[index % wild.len()]),
    ]
}

#[test]
fn the_gpu_plays_window_and_stones_as_the_cpu_does() {
    let mut players = varied_players("window", 10, 0.7);
    let mut stream = stream(3);
    players.extend([
        Player::random("window", 22, 0.7, &mut stream),
        Player::random("window", 10, 1e-40, &mut stream),
        Player::random("stones", 16, 0.7, &mut stream),
    ]);
    assert_same_everywhere(&players);
}

#[test]
fn the_gpu_plays_free_window_as_the_cpu_does_with_offsets_or_without() {
    let mut players = varied_players("free-window", 10, 0.4);
    let mut stream = stream(4);
    let only_shared = |index| {
        if index < 24 {
            stream.normal() as f32
        } else {
            0.0
        }
    };
    players.push(Player::new("free-window", 10, only_shared));
    players.push(Player::random("free-window", 16, 0.4, &mut stream));
    players.push(Player::random("free-window", 8, 1e-40, &mut stream));
    assert_same_everywhere(&players);
}

#[test]
fn the_gpu_plays_lines_as_the_cpu_does() {
    assert_same_everywhere(&varied_players("lines", 16, 0.2));
}

#[test]
fn the_gpu_plays_lines_of_every_width() {
    let mut stream = stream(5);
    let players = [32, 48, 64].map(|channels| Player::random("lines", channels, 0.2, &mut stream));
    let start = Gomoku::default();
    let openings = [4, 10, 20].map(|plies| crowded(&start, plies, &mut stream));
    assert_same(&start, &players, &openings, Goal::Judge);
}

#[test]
fn the_gpu_knows_the_tactics_and_fouls_of_crowded_boards() {
    let mut stream = stream(6);
    let players = [Player::random("window", 8, 0.7, &mut stream).searching(1, 0)];
    for (rule, size, count) in [
        (Rule::Freestyle, 20, 2),
        (Rule::Standard, 9, 20),
        (Rule::Renju, 9, 60),
    ] {
        let start = Gomoku::new(size, rule).unwrap();
        let cells = start.size().pow(2);
        let draw = |index| crowded(&start, cells / 4 + index * cells / count / 2, &mut stream);
        let openings: Vec<_> = (0..count).map(draw).collect();
        assert_same(&start, &players, &openings, Goal::Finish);
    }
}

#[test]
fn the_gpu_searches_the_largest_board_at_its_fullest() {
    let mut stream = stream(9);
    let start = Gomoku::new(20, Rule::Standard).unwrap();
    for (kind, hidden) in [("window", 256), ("free-window", 16), ("lines", 16)] {
        let players = [Player::random(kind, hidden, 0.3, &mut stream).searching(1, 0)];
        let openings = [40, 340, 396].map(|plies| quiet(&start, plies, &mut stream));
        assert_same(&start, &players, &openings, Goal::Judge);
    }
}

#[test]
fn a_search_goes_on_over_many_dispatches_of_the_gpu() {
    let mut stream = stream(7);
    let players = [Player::random("window", 10, 0.7, &mut stream).searching(6, 3)];
    let start = Gomoku::default();
    let openings = [3, 6].map(|plies| crowded(&start, plies, &mut stream));
    assert_same(&start, &players, &openings, Goal::Judge);
}

#[test]
fn the_gpu_leaves_weights_that_it_might_flush_to_zero_to_the_cpu() {
    let mut stream = stream(8);
    let players = [0.2, 1e-20, 0.2].map(|sigma| Player::random("lines", 16, sigma, &mut stream));
    let start = Gomoku::default();
    let played = on_gpu(&start, &players, &vec![vec![]; 3], Goal::Judge, 1 << 20);
    let is_played: Vec<bool> = played.iter().map(Option::is_some).collect();
    assert_eq!(is_played, [false, false, true]);
}

/// The board for `parts.wgsl`, which tries the parts of the shaders that whole games seldom reach.
const PARTS_SIZE: u8 = 11;

/// Runs an entry point on a renju board. Returns a word for each of the `inputs`, and whether each
/// workgroup gave up.
fn run_part(entry_point: &str, inputs: &[u32], workgroups: usize) -> (Vec<u32>, Vec<bool>) {
    let context = GPU.context().unwrap();
    // The shaders as far as the rules of renju, and the entry points of these tests.
    let source = SHARED_SOURCES[..4].concat() + include_str!("tests/parts.wgsl");
    let kernel = context.kernel(&source, entry_point, &[("IS_RENJU", 1.0)], BINDINGS);
    let buffers = [
        context.upload(&[0, PARTS_SIZE.into(), 1, 0, 0, 0, 0]),
        context.upload(inputs),
        context.buffer(0),
        context.buffer(0),
        context.buffer(inputs.len()),
        context.buffer(0),
        context.buffer(2 * workgroups),
    ];
    context.dispatch(&kernel.unwrap(), &buffers.each_ref(), workgroups);
    let reports = context.read(&buffers[6]).unwrap();
    let has_given_up = reports.chunks(2).map(|item| item[1] == u32::MAX);
    (context.read(&buffers[4]).unwrap(), has_given_up.collect())
}

#[test]
fn the_gpu_tells_false_threes_from_true_ones() {
    let start = Gomoku::new(PARTS_SIZE, Rule::Renju).unwrap();
    let mut stream = stream(10);
    // With many black stones and few white ones, threes depend on each other.
    let draw = |_| {
        let stones = start.cells().filter_map(|cell| match stream.below(24) {
            0..6 => Some((cell, Side::First)),
            6 => Some((cell, Side::Second)),
            _ => None,
        });
        let board = start.with_stones(&Vec::from_iter(stones), Side::First).ok();
        board.filter(|board| board.outcome().is_none())
    };
    let boards: Vec<Gomoku> = (0..300).filter_map(draw).collect();
    let cells = || {
        boards
            .iter()
            .flat_map(|board| board.cells().map(move |cell| (board, cell)))
    };

    let contents =
        cells().map(|(board, cell)| board.stone(cell).map_or(0, |side| side.index() as u32 + 1));
    let (fouls, has_given_up) = run_part("mark_fouls", &Vec::from_iter(contents), boards.len());
    assert!(!has_given_up.contains(&true));
    for ((board, cell), is_foul) in cells().zip(fouls) {
        assert_eq!(
            is_foul == 1,
            board.foul(cell).is_some(),
            "{cell} in {board:?}"
        );
    }
}

#[test]
fn the_gpu_gives_up_just_when_its_driver_cuts_a_loop_short() {
    for turns in [60_000, 200_000] {
        let (counts, has_given_up) = run_part("count_up", &[turns], 1);
        assert_eq!(has_given_up, [counts != [turns]]);
    }
}
