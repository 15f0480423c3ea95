use super::*;
use crate::{
    catalog,
    game::{gomoku::Gomoku, othello::Othello},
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
