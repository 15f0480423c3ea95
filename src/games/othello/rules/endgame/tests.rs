use crate::{
    core::{
        game::{Effort, Game, Notation, Solution, play_line, properties::random_line},
        search::{Limit, score, solve},
    },
    games::othello::rules::{Move, Othello},
};

/// Number 40 of the French Othello Federation's set, with 20 empty squares. A2 wins by 38.
const NUMBER_40: &str = "O--OOOOX-OOOOOOXOOXXOOOXOOXOOOXXOOOOOOXX---OOOOX----O--X-------- X";

fn solution(
    position: &Othello,
    nodes: u64,
    threads: usize,
    memory: usize,
) -> Option<Solution<Move>> {
    let mut effort = Effort::new(nodes, &|| false);
    effort.threads = threads;
    effort.memory = memory;
    position.solution(&effort)
}

/// A random game's position with so many plies to go, or its first.
fn ending(seed: u64, plies: usize) -> Othello {
    let (line, _) = random_line::<Othello>(seed);
    let mut position = Othello::default();
    play_line(&mut position, &line[..line.len().saturating_sub(plies)]);
    position
}

/// Expects an exact solution whose line is legal, and ends the game with this margin.
#[track_caller]
fn check(position: &Othello, found: &Solution<Move>, margin: i32) {
    let place = position.write_position();
    assert_eq!(
        (found.result.margin, found.is_best),
        (margin, true),
        "{place}"
    );
    let mut end = position.clone();
    for &mv in &found.line {
        end.play(mv).unwrap();
    }
    let sign = end.outcome().unwrap().sign(position.side_to_move());
    assert_eq!(sign * end.margin(), margin, "{place}");
    assert_eq!(found.result.plies, found.line.len());
}

/// The margin according to the solver that serves any game, and shares no code with this one.
fn true_margin(position: &Othello) -> i32 {
    score::margin(solve(position, Limit::Nodes(u64::MAX)).unwrap().0.score)
}

#[test]
fn it_agrees_with_the_generic_solver_whatever_its_table() {
    for seed in 0..390 {
        let position = ending(seed, 1 + seed as usize % 13);
        if position.remaining_plies() < Some(14) {
            let memory = [0, 1000, 1 << 20][seed as usize % 3];
            let found = solution(&position, u64::MAX, 1, memory).unwrap();
            check(&position, &found, true_margin(&position));
        }
    }
}

#[test]
fn threads_find_the_margin_that_one_does() {
    for seed in 0..3 {
        let position = ending(seed, 17);
        let [alone, together] =
            [1, 4].map(|threads| solution(&position, u64::MAX, threads, 1 << 20));
        check(&position, &together.unwrap(), alone.unwrap().result.margin);
    }
}

#[test]
fn a_small_effort_gives_a_true_bound_or_nothing() {
    let mut bounds = 0;
    for seed in 0..40 {
        let position = ending(seed, 13);
        let margin = solution(&position, u64::MAX, 1, 1 << 20)
            .unwrap()
            .result
            .margin;
        let Some(found) = solution(&position, 1000, 1, 1 << 20) else {
            continue;
        };
        let mut after = position.clone();
        after.play(found.line[0]).unwrap();
        assert!((found.result.margin..=margin).contains(&-true_margin(&after)));
        assert!(if found.is_best {
            found.result.margin == margin
        } else {
            found.result.margin > 0
        });
        bounds += usize::from(!found.is_best);
    }
    assert!(bounds > 0);
}

#[test]
fn it_spends_nothing_on_a_hopeless_position_and_stops_when_told() {
    let position = Othello::default().read_position(NUMBER_40).unwrap();
    let small = Effort::new(10_000, &|| false);
    assert_eq!((position.solution(&small), small.spent()), (None, 0));

    let mut stopped = Effort::new(u64::MAX, &|| true);
    stopped.threads = 3;
    assert_eq!(Othello::default().solution(&stopped), None);
    assert!(stopped.spent() < 100_000, "{}", stopped.spent());
}

#[test]
#[ignore = "takes seconds without optimisation"]
fn a_published_endgame_with_twenty_empty_squares_has_its_exact_score() {
    let position = Othello::default().read_position(NUMBER_40).unwrap();
    let found = solution(&position, u64::MAX, 2, 16 << 20).unwrap();
    assert_eq!(position.write_move(found.line[0]), "a2");
    check(&position, &found, 38);
}
