//! Reviews whole games between unequal players, and holds each better move against a longer search.

use super::review;
use crate::core::{
    game::{Game, MoveIndex},
    position::Position,
    random::mix,
    record::Record,
    registry::Registry,
    search::{Limit, Query, Settings, score},
    spec::Source,
};
use rayon::prelude::*;
use std::ops::ControlFlow;

const DEALT: usize = 4;

/// A game of the champion against `classic` looking one ply ahead, who change sides with the seed.
fn unequal_game(start: Position, seed: u64) -> Record<Position> {
    let players = [
        (Source::champion(), 2),
        (Source::HandWritten("classic".to_owned()), 1),
    ];
    let mut position = start.clone();
    let mut moves = Vec::new();
    while position.outcome().is_none() {
        let (source, depth) = &players[(moves.len() + seed as usize) % 2];
        let mut engine = position.analysis_engine(source).unwrap();
        let mv = if moves.len() < DEALT {
            let ranked = engine.ranked_moves().unwrap();
            ranked[mix(mix(seed) ^ moves.len() as u64) as usize % ranked.len()].0
        } else {
            engine
                .go(&settings(&start, Limit::Depth(*depth)), |_| {})
                .unwrap()
        };
        position.play_unchecked(mv);
        moves.push(mv);
    }
    Record {
        dealt: DEALT,
        ..Record::new(start, moves)
    }
}

fn settings(position: &Position, limit: Limit) -> Settings {
    position
        .info()
        .play_defaults
        .settings(Some(limit))
        .with_quick_tables()
}

/// Reviews one game, checks its better moves, and returns their number.
fn check_review(game: &Record<Position>, nodes: u64, case: &str) -> usize {
    let judge = Source::champion();
    let short = settings(&game.start, Limit::Nodes(nodes));
    let long = settings(&game.start, Limit::Nodes(10 * nodes));
    let reviewed = review(game, &judge, &short, &mut |_| ControlFlow::Continue(())).unwrap();
    let plies = reviewed.iter().map(|judged| judged.ply);
    assert!(plies.eq(DEALT + 1..=game.moves.len()), "{case}");

    let mut better_moves = 0;
    for judged in reviewed {
        let better = judged.best_line[0];
        let case = format!("{case}, ply {}", judged.ply);
        assert_eq!(better != judged.played, judged.mark().is_some(), "{case}");
        if better == judged.played {
            continue;
        }
        assert!(judged.explanation().is_some(), "{case}");
        assert!(judged.loss() >= 0.0, "{case}");

        // The opponent's winning score, which is the higher the sooner it wins.
        let refutation = |mv: MoveIndex| {
            let mut position = game.position_after(judged.ply - 1);
            position.play_unchecked(mv);
            let mut engine = position.analysis_engine(&judge).unwrap();
            let found = engine.score_moves(&long, &Query::best(1)).ok()?;
            Some(found.lines[0].score).filter(|&score| score::is_win(score))
        };
        if let Some(of_better) = refutation(better) {
            let of_played = refutation(judged.played);
            assert!(of_played >= Some(of_better), "{case}: {judged:?}");
        }
        better_moves += 1;
    }
    better_moves
}

/// Half the games are gomoku, and the rest Othello and draughts.
fn check_reviews(games: u64, nodes: u64) {
    let registry = Registry::built_in();
    let check_game = |seed: u64| {
        let name = ["gomoku", "othello", "gomoku", "draughts"][(seed / 2 % 4) as usize];
        let game = unequal_game(registry.usual_start(Some(name)).unwrap(), seed);
        check_review(&game, nodes, &format!("{name}, seed {seed}"))
    };
    let better_moves: usize = (0..games).into_par_iter().map(check_game).sum();
    println!("{games} games, {better_moves} better moves checked");
    assert!(
        better_moves as u64 >= games,
        "{better_moves} are too few to mean anything"
    );
}

#[test]
fn a_better_move_survives_a_search_ten_times_as_long() {
    check_reviews(8, 500);
}

#[test]
#[ignore = "slow; .ci/long runs it"]
fn a_better_move_survives_a_search_ten_times_as_long_in_200_games() {
    check_reviews(200, 5_000);
}
