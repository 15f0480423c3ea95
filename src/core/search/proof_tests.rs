//! Checks what analysis calls forced or exact against searches of every move.
//!
//! The checks use a game's legal moves and results, and trust nothing else. They share no code with
//! the searches.

use super::{
    DynEvaluator, Limit, Query, Settings, Variation, Variations,
    score::Verdict,
    solve,
    tests::{Scrambled, after, after_line, before_the_end, best_margin, draw, random_searcher},
};
use crate::{
    core::{
        game::{Force, Game, Outcome, Side, Tactics, moves_of},
        random::mix,
    },
    games::{
        draughts::rules::Draughts,
        gomoku::rules::{
            Gomoku,
            naive::{RULES, random_position},
        },
        othello::rules::Othello,
        tictactoe::rules::TicTacToe,
    },
};
use std::collections::HashMap;

/// A claim that takes more positions than this to check is counted as unchecked.
const MOST_CHECKED_NODES: u64 = 300_000;

/// A game as a newcomer might define it: with no slots, and with candidates that miss good moves.
#[derive(Clone)]
struct Careless<G>(G);

impl<G: Game> Game for Careless<G> {
    type Move = G::Move;
    type Undo = G::Undo;

    fn side_to_move(&self) -> Side {
        self.0.side_to_move()
    }
    fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }
    fn legal_moves(&self, moves: &mut Vec<G::Move>) {
        self.0.legal_moves(moves);
    }
    fn play_unchecked(&mut self, mv: G::Move) -> G::Undo {
        self.0.play_unchecked(mv)
    }
    fn undo(&mut self, mv: G::Move, undo: G::Undo) {
        self.0.undo(mv, undo);
    }
    fn key(&self) -> u64 {
        self.0.key()
    }
    fn remaining_plies(&self) -> Option<usize> {
        self.0.remaining_plies()
    }
    fn candidates(&self, moves: &mut Vec<G::Move>) {
        moves.extend(moves_of(&self.0).into_iter().take(2));
    }
}

/// Holds claims against the truth, and counts them.
#[derive(Default)]
struct Checker {
    /// Whether the positions are so near the end that every line can be played out.
    is_near_the_end: bool,
    margins: HashMap<u64, i32>,
    nodes: u64,
    confirmed: usize,
    unchecked: usize,
}

impl Checker {
    /// Whether `winner` can force a win within so many plies, unless the nodes run out.
    fn wins_within<G: Game>(&mut self, position: &mut G, winner: Side, plies: i32) -> Option<bool> {
        if let Some(outcome) = position.outcome() {
            return Some(outcome == Outcome::Win(winner));
        }
        if plies <= 0 {
            return Some(false);
        }
        self.nodes = self.nodes.checked_sub(1)?;

        // The hints only put likely moves first. Every legal move follows them.
        let mut moves = Vec::new();
        match position.tactics() {
            Tactics::Win(mv, _) | Tactics::Forced(mv) => moves.push(mv),
            Tactics::Open => position.threats(Force::Threatening, &mut moves),
        }
        let mut legal = moves_of(position);
        legal.sort_by_key(|mv| !moves.contains(mv));

        // The winner needs one move that wins, and the loser one that does not lose.
        let is_winner = position.side_to_move() == winner;
        for mv in legal {
            let undo = position.play_unchecked(mv);
            let wins = self.wins_within(position, winner, plies - 1);
            position.undo(mv, undo);
            if wins? == is_winner {
                return Some(is_winner);
            }
        }
        Some(!is_winner)
    }

    /// Checks a verdict that was given for `side`, `plies_before` this position.
    fn check<G: Game>(
        &mut self,
        position: &G,
        side: Side,
        plies_before: i32,
        verdict: Verdict,
        case: &str,
    ) {
        let (margin, plies, is_exact) = match verdict {
            Verdict::Decided {
                margin,
                plies,
                is_exact,
            } => (margin, plies, is_exact),
            Verdict::Draw => (0, 0, true),
            _ => return,
        };
        if self.is_near_the_end {
            let sign = Outcome::Win(side).sign(position.side_to_move());
            let truth = sign * best_margin(position, &mut self.margins);
            let is_bound = truth.signum() == margin.signum() && truth.abs() >= margin.abs();
            let holds = truth == margin || (is_bound && !is_exact);
            assert!(holds, "{case}: {verdict}, but the margin is {truth}");
        }

        let mut is_confirmed = self.is_near_the_end;
        if margin.abs() == 1 {
            let winner = if margin > 0 { side } else { !side };
            self.nodes = MOST_CHECKED_NODES;
            let wins = self.wins_within(&mut position.clone(), winner, plies - plies_before);
            assert_ne!(wins, Some(false), "{case}: {verdict} is refuted");
            is_confirmed |= wins.is_some();
        }
        if is_confirmed {
            self.confirmed += 1;
        } else {
            self.unchecked += 1;
        }
    }

    /// Checks each line for its move, and the first for the position too.
    fn check_lines<G: Game>(&mut self, position: &G, lines: &[Variation<G::Move>], case: &str) {
        let side = position.side_to_move();
        for (place, line) in lines.iter().enumerate() {
            let verdict = Verdict::of_line(line, 1.0);
            self.check(&after(position, line.moves[0]), side, 1, verdict, case);
            if place == 0 {
                self.check(position, side, 0, verdict, case);
            }
        }
    }

    /// Runs every kind of search on a position, with settings drawn from the seed.
    fn check_searches<G: Game>(&mut self, position: &G, seed: u64) {
        self.margins.clear();
        let side = position.side_to_move();
        let draw = |index, count| draw(seed, index, count);
        let searcher = || random_searcher(position, seed, 2, draw(100, 2) == 0);

        let depth = 1 + draw(101, 6) as u8;
        let beam = 1 + draw(102, 3) as usize;
        let plain = Settings::depth(depth).with_beam(beam);
        let full = Settings::nodes(10 << draw(103, 10)).with_beam(draw(104, 2) as usize);
        let full = full.with_quick_tables();
        let whole_width = Settings::depth(depth.min(3));
        let shared = Settings {
            limit: Limit::Nodes(2000),
            ..full.with_threads(3)
        };
        for settings in [plain, plain.with_threats(true), whole_width, full, shared] {
            let query = Query::best(1 + draw(105, 3) as usize);
            let case = format!("seed {seed}, {settings}");
            // The lines of each iteration are shown too.
            let mut shown = Vec::new();
            let show = &mut |found: &Variations<_>| shown.push(found.lines.clone());
            let found = searcher().variations(&settings, query, show);
            shown.push(found.unwrap().lines);
            shown.dedup();
            for lines in shown {
                self.check_lines(position, &lines, &case);
            }
        }

        let traced = searcher().trace(depth, beam, &mut |_| {}).unwrap();
        self.check_lines(position, &traced.lines, &format!("seed {seed}, trace"));

        if let Some((solution, _)) = solve(position, Limit::Nodes(3000)) {
            // The solver does not say how long a win takes, and sees no further than this.
            let verdict = Verdict::Decided {
                margin: super::score::margin(solution.score),
                plies: 60,
                is_exact: true,
            };
            self.check(position, side, 0, verdict, &format!("seed {seed}, solver"));
        }
    }
}

/// Checks `count` positions, and that enough claims were made and confirmed to mean something.
fn check_game<G: Game>(name: &str, count: u64, is_near_the_end: bool, position: impl Fn(u64) -> G) {
    let mut checker = Checker {
        is_near_the_end,
        ..Checker::default()
    };
    for seed in 0..count {
        checker.check_searches(&position(seed), seed);
    }
    let Checker {
        confirmed,
        unchecked,
        ..
    } = checker;
    println!(
        "{name}: {count} positions, {confirmed} claims confirmed, {unchecked} too long to check"
    );
    assert!(confirmed as u64 >= count && confirmed > unchecked, "{name}");
}

/// The first position from this seed on that has few enough moves left.
fn late<G: Game>(seed: u64, is_late: impl Fn(&G) -> bool, position: impl Fn(u64) -> G) -> G {
    let positions = (0..).map(|attempt| position(mix(seed) ^ attempt));
    positions.into_iter().find(is_late).unwrap()
}

fn late_gomoku(seed: u64) -> Gomoku {
    let rule = RULES[seed as usize % RULES.len()];
    let is_late = |position: &Gomoku| position.stones().count() >= 26;
    late(seed, is_late, |seed| {
        // Play that avoids fours leaves drawn boards, so the last moves are any at all.
        let mut position = random_position(6, rule, 20, seed);
        while position.stones().count() < 26 + seed as usize % 3 {
            let moves = moves_of(&position);
            let next = after(
                &position,
                moves[mix(seed ^ position.key()) as usize % moves.len()],
            );
            if next.outcome().is_some() {
                break;
            }
            position = next;
        }
        position
    })
}

fn check_every_game(count: u64) {
    check_game("gomoku endings", count, true, late_gomoku);
    check_game("gomoku middle games", count / 4, false, |seed| {
        random_position(
            8,
            RULES[seed as usize % RULES.len()],
            20 + seed as usize % 20,
            seed,
        )
    });
    check_game("Othello", count, true, |seed| {
        let is_late = |position: &Othello| position.remaining_plies() < Some(10);
        late(seed, is_late, |seed| {
            before_the_end(seed, 1 + seed as usize % 9)
        })
    });
    check_game("draughts", count, false, |seed| {
        before_the_end::<Draughts>(seed, 1 + seed as usize % 10)
    });
    let tictactoe = |seed| before_the_end::<TicTacToe>(seed, 1 + seed as usize % 7);
    check_game("tic-tac-toe", count, true, tictactoe);
    check_game("a careless game", count, true, |seed| {
        Careless(tictactoe(seed))
    });
}

#[test]
fn no_search_gives_a_false_verdict_or_margin() {
    check_every_game(30);
}

#[test]
#[ignore = "slow; .ci/long runs it"]
fn no_search_gives_a_false_verdict_or_margin_in_2000_positions_of_each_game() {
    check_every_game(2000);
}

#[test]
fn a_game_without_slots_gets_true_variations() {
    let mut forced_lines = 0;
    for seed in 0..40 {
        let position = Careless(before_the_end::<TicTacToe>(seed, 4));
        let side = position.side_to_move();
        let mut searcher = DynEvaluator::new(Scrambled).searcher(&position, side);
        let go_on = &mut |_: &_| {};
        let found = searcher.variations(&Settings::nodes(100_000), Query::best(1), go_on);
        let line = &found.unwrap().lines[0];
        if let Verdict::Decided { margin, .. } = Verdict::new(line.score, 1.0) {
            let end = after_line(&position, &line.moves);
            assert_eq!(
                end.outcome().map(|outcome| outcome.sign(side)),
                Some(margin),
                "seed {seed}"
            );
            forced_lines += usize::from(line.moves.len() > 2);
        }
    }
    assert!(
        forced_lines >= 5,
        "{forced_lines} lines are too few to mean anything"
    );
}
