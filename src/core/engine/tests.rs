use super::*;
use crate::{
    catalog,
    core::search::score::margin,
    game::{
        Notation, gomoku::Gomoku, moves_of, othello::Othello, play_moves, tictactoe::TicTacToe,
    },
};
use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
    time::Duration,
};

/// The move of a search, and the last depth that it reported.
fn search<G: Game>(engine: &mut Engine<G>, limits: &Settings) -> (G::Move, u8) {
    let mut depth = 0;
    let best = engine.go(limits, |info| depth = info.depth).unwrap();
    (best, depth)
}

/// Random moves that leave the game unfinished.
fn opening<G: Game>(start: &G, plies: usize, seed: u64) -> Vec<G::Move> {
    let mut random = Player::Random.engine(start).unwrap().with_seed(seed);
    for _ in 0..plies {
        let mv = random.go(&Settings::depth(1), |_| {}).unwrap();
        random.play(mv).unwrap();
    }
    random.moves
}

/// The nodes that a search takes to finish depth 6.
fn nodes_to_depth(engine: &mut Engine<Othello>) -> u64 {
    let mut nodes = None;
    let note = |info: &Variations<_>| nodes = nodes.or((info.depth == 6).then_some(info.nodes));
    engine.go(&Settings::nodes(50_000), note).unwrap();
    nodes.unwrap()
}

#[test]
fn it_keeps_its_table_only_while_the_game_goes_on() {
    let start = Othello::default();
    let mut moves = opening(&start, 12, 1);
    let mut engine = catalog::engine("classic", &start).unwrap();
    engine.set_position(&start, &moves).unwrap();
    let found = engine.go(&Settings::nodes(50_000), |info| {
        moves.truncate(12);
        moves.extend(info.lines[0].moves.iter().take(2));
    });
    assert_eq!((found.unwrap(), moves.len()), (moves[12], 14));

    let mut fresh = catalog::engine("classic", &start).unwrap();
    fresh.set_position(&start, &moves).unwrap();
    let from_nothing = nodes_to_depth(&mut fresh);

    engine.set_position(&start, &moves).unwrap();
    assert!(nodes_to_depth(&mut engine) < from_nothing);
    engine.new_game();
    engine.set_position(&start, &moves).unwrap();
    assert_eq!(nodes_to_depth(&mut engine), from_nothing);
    engine.set_position(&start, &moves[..3]).unwrap();
    engine.set_position(&start, &moves).unwrap();
    assert_eq!(nodes_to_depth(&mut engine), from_nothing);
}

fn check_analysis_against_play<G: Game>(start: G, plies: usize) {
    for seed in 0..12 {
        let moves = opening(&start, plies, seed);
        for limits in [
            Settings::nodes(300 + 250 * seed),
            Settings::depth(3).with_beam(6),
        ] {
            let mut engine = catalog::engine("classic", &start).unwrap();
            engine.set_position(&start, &moves).unwrap();
            let played = engine.go(&limits, |_| {}).unwrap();
            engine.new_game();
            engine.set_position(&start, &moves).unwrap();
            let found = engine.analyze(&limits, 1, |_| {}).unwrap();
            assert_eq!(found.lines.len(), 1);
            assert_eq!(found.lines[0].moves[0], played, "seed {seed}, {limits}");
        }
    }
}

#[test]
fn analysis_gives_the_move_that_is_played() {
    check_analysis_against_play(Gomoku::default(), 6);
    check_analysis_against_play(Othello::default(), 20);
    check_analysis_against_play(Othello::default(), 52);
}

#[test]
fn a_stop_ends_any_one_search_with_a_legal_move() {
    let start = Othello::default();
    let mut engine = catalog::engine("classic", &start).unwrap();
    engine
        .set_position(&start, &opening(&start, 10, 2))
        .unwrap();
    for endless in [
        Settings::infinite(),
        Settings::depth(32),
        Settings::nodes(u64::MAX),
        Settings::infinite().with_threads(3),
        Settings::clock(Duration::MAX, Duration::MAX),
    ] {
        engine.stopper().stop();
        let (best, _) = search(&mut engine, &endless);
        assert!(engine.position().clone().play(best).is_ok());

        let stopper = engine.stopper();
        stopper.stop();
        assert!(engine.analyze(&endless, 2, |_| {}).is_ok());
        // Its search is over, so it cannot touch the next.
        stopper.stop();
        assert!(search(&mut engine, &Settings::nodes(5000)).1 > 3);
    }
}

#[test]
fn an_illegal_move_is_refused_and_the_moves_before_it_stand() {
    let start = Gomoku::default();
    let first = opening(&start, 1, 3)[0];
    let mut engine = catalog::engine("random", &start).unwrap();
    assert!(engine.set_position(&start, &[first, first]).is_err());
    assert_eq!(engine.position().move_count(), 224);
    assert!(engine.analyze(&Settings::depth(1), 1, |_| {}).is_err());
}

#[test]
fn analysis_on_a_time_keeps_its_table_when_moves_are_taken_back() {
    let start = Othello::default();
    let moves = opening(&start, 13, 1);
    let mut engine = catalog::engine("classic", &start).unwrap();
    let nodes_at = |engine: &mut Engine<Othello>, plies| {
        engine.set_position(&start, &moves[..plies]).unwrap();
        let found = engine.analyze(&Settings::infinite().with_depth_cap(6), 2, |_| {});
        let Variations { depth, nodes, .. } = found.unwrap();
        assert_eq!(depth, 6);
        nodes
    };
    let from_nothing = nodes_at(&mut engine, 12);
    nodes_at(&mut engine, 13);
    assert!(nodes_at(&mut engine, 12) < from_nothing / 4);
    engine.new_game();
    assert!(nodes_at(&mut engine, 12) > from_nothing / 2);
}

#[test]
fn every_search_shows_the_move_that_it_gives() {
    // An open position, a forced block, a win by threats, and a five to complete.
    for line in [
        "h8 i9",
        "a1 h8 b1 h9 c1 j8 d1",
        "f8 a1 g8 a15 h9 o1 h10 o15",
        "a1 h8 b1 h9 c1 j8 d1 j9",
    ] {
        let mut position = Gomoku::default();
        play_moves(&mut position, line).unwrap();
        for limits in [
            Settings::depth(2),
            Settings::nodes(3000),
            Settings::nodes(3000).with_threads(2),
            Settings::clock(Duration::ZERO, Duration::ZERO),
            Settings::nodes(u64::MAX).with_move_cap(Duration::from_millis(2)),
        ] {
            let mut engine = catalog::engine("classic", &position).unwrap();
            let mut shown = Vec::new();
            let best = engine.go(&limits, |info| shown.clone_from(&info.lines));
            assert_eq!(shown[0].moves[0], best.unwrap(), "{line}, {limits}");
            let found = engine.analyze(&limits, 2, |info| shown.clone_from(&info.lines));
            assert_eq!(shown, found.unwrap().lines, "{line}, {limits}");
        }
    }
}

/// Counts the positions that it and its clones score on the search's own threads.
#[derive(Clone)]
struct Counter(Arc<AtomicU64>);

impl Evaluator<Othello> for Counter {
    fn score(&mut self, position: &Othello) -> Score {
        let is_helper = thread::current().name() == Some("search");
        self.0.fetch_add(is_helper.into(), Relaxed);
        position.move_count() as Score
    }
}

fn wait_until(is_done: impl Fn() -> bool) {
    let waits = (0..60_000).take_while(|_| !is_done());
    assert!(
        waits
            .inspect(|_| thread::sleep(Duration::from_millis(1)))
            .count()
            < 60_000
    );
}

#[test]
fn helpers_search_until_the_leader_ends() {
    let scored = Arc::new(AtomicU64::new(0));
    let mut engine = Engine::new(Counter(scored.clone()), &Othello::default());
    let stopper = engine.stopper();
    let mut nodes = 0;
    let found = engine.go(&Settings::infinite().with_threads(3), |info| {
        wait_until(|| scored.load(Relaxed) > 5000);
        nodes = info.nodes;
        // The first report counted its nodes before the wait.
        if info.depth > 2 {
            stopper.stop();
        }
    });
    assert!(found.is_ok() && nodes > 2000, "{nodes}");
    // This test, the engine's player and its searcher are left.
    wait_until(|| Arc::strong_count(&scored) == 3);
}

#[test]
#[ignore = "slow; .ci/long runs it"]
fn new_helpers_carry_on_when_the_table_of_an_infinite_search_grows() {
    let scored = Arc::new(AtomicU64::new(0));
    let mut engine = Engine::new(Counter(scored.clone()), &Othello::default());
    let stopper = engine.stopper();
    let limits = Settings::infinite().with_threads(2).with_memory(40 << 20);
    let mut nodes = 0;
    let found = engine.analyze(&limits, 1, |info| {
        assert!(info.nodes >= nodes, "{} after {nodes}", info.nodes);
        // The second stage begins once the leader has searched about half of this.
        if nodes > 600_000 {
            let before = scored.load(Relaxed);
            wait_until(|| scored.load(Relaxed) > before);
            stopper.stop();
        }
        nodes = info.nodes;
    });
    assert!(found.is_ok());
    wait_until(|| Arc::strong_count(&scored) == 3);
}

#[test]
fn pondering_fills_the_table_and_ends_with_the_next_move() {
    let scored = Arc::new(AtomicU64::new(0));
    let start = Othello::default();
    let mut engine = Engine::new(Counter(scored.clone()), &start);
    let has_ended = || Arc::strong_count(&scored) == 3;
    engine
        .set_position(&start, &opening(&start, 12, 1))
        .unwrap();
    let mut line = Vec::new();
    let limits = Settings::infinite().with_depth_cap(3);
    engine
        .go(&limits, |info| line.clone_from(&info.lines[0].moves))
        .unwrap();
    engine.play(line[0]).unwrap();

    let limits = limits.with_depth_cap(6);
    engine.ponder(&limits);
    wait_until(has_ended);
    engine.play(line[1]).unwrap();
    let mut nodes = 0;
    let best = engine.go(&limits, |info| nodes = info.nodes).unwrap();
    assert!(nodes < scored.load(Relaxed) / 2, "{nodes} and {scored:?}");

    engine.play(best).unwrap();
    engine.ponder(&Settings::nodes(u64::MAX));
    assert!(has_ended());
    engine.ponder(&Settings::infinite().with_threads(2));
    assert!(!has_ended());
    engine.play(moves_of(engine.position())[0]).unwrap();
    wait_until(has_ended);

    engine.ponder(&Settings::infinite());
    drop(engine);
    wait_until(|| Arc::strong_count(&scored) == 1);
}

#[test]
fn a_player_stops_deepening_at_the_end_of_the_game() {
    let mut engine = catalog::engine("classic", &TicTacToe::default()).unwrap();
    let clock = Settings::clock(Duration::from_secs(3600), Duration::ZERO);
    let mut depth = 0;
    engine.go(&clock, |info| depth = info.depth).unwrap();
    assert!((9..=18).contains(&depth), "{depth}");
}

#[test]
fn a_games_own_solver_serves_every_search_but_trainings() {
    // Position 1 of the French Othello Federation's endgame set.
    let text = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X";
    let position = Othello::default().read_position(text).unwrap();
    let engine = || catalog::engine("classic", &position).unwrap();

    let limits = Settings::nodes(100_000);
    for limits in [limits, Settings::infinite().with_threads(2)] {
        let lines = engine().analyze(&limits, 3, |_| {}).unwrap().lines;
        assert!(lines.iter().all(|line| line.is_exact));
        let margins: Vec<_> = lines.iter().map(|line| margin(line.score)).collect();
        assert_eq!(margins, [18, 12, 6]);
    }

    let is_solved = |limits| {
        let mut is_exact = false;
        let note = |info: &Variations<_>| is_exact = info.lines[0].is_exact;
        engine().go(&limits, note).unwrap();
        is_exact
    };
    assert!(is_solved(limits));
    assert!(!is_solved(limits.for_training()));
}
