use super::{
    Decision, DynEvaluator, DynSearcher, Limit, Settings, Step, Tuning, score, solve,
    state::{BareSearcher, MAX_PLY, Searcher},
};
use crate::{
    core::{
        engine::Engine,
        eval::{Evaluator, Model, Score},
        game::{
            Game, Notation, Outcome, Side, Tactics, moves_of,
            notation::play_moves,
            play_line,
            properties::{config, random_line},
        },
        random::mix,
    },
    games::{
        draughts::rules::Draughts,
        gomoku::{
            eval::{BoardNetwork, PatternNetwork, StoneNetwork, classic, tests::random_genes},
            rules::{
                Gomoku, Rule,
                naive::{Grid, RULES, random_position},
            },
        },
        othello::rules::Othello,
        tictactoe::rules::TicTacToe,
    },
};
use proptest::{prelude::*, sample::select};
use std::collections::{HashMap, HashSet};

const PATIENCE: Limit = Limit::Nodes(u64::MAX);

/// Scores by a hash of the position, which gives move ordering no help.
#[derive(Clone)]
pub(super) struct Scrambled;

impl<G: Game> Evaluator<G> for Scrambled {
    fn score(&mut self, position: &G) -> Score {
        (mix(position.key()) % 200) as Score - 100
    }
}

/// Minimax over the same tree, with no pruning, no shortcut and every evaluation from scratch.
struct Minimax<E> {
    evaluator: E,
    root: Side,
    beam: usize,
}

impl<E> Minimax<E> {
    fn value<G: Game>(&mut self, position: &G, depth: u8, ply: usize) -> Score
    where
        E: Evaluator<G>,
    {
        if let Some(outcome) = position.outcome() {
            return score::finished(position, outcome, ply);
        }
        self.evaluator.reset(position, self.root);
        if depth == 0 && (position.is_quiet() || ply >= MAX_PLY) {
            return self.evaluator.score(position);
        }
        let mut moves = Vec::new();
        match position.tactics() {
            Tactics::Win(_, plies) => return score::win(1, ply + usize::from(plies)),
            Tactics::Forced(mv) => moves.push(mv),
            Tactics::Open => position.candidates(&mut moves),
        }
        let mut ranks = vec![0; moves.len()];
        self.evaluator
            .rank(&mut position.clone(), &moves, &mut ranks);
        let mut ranked: Vec<_> = moves.into_iter().zip(ranks).collect();
        ranked.sort_by_key(|&(_, rank)| -rank);
        if self.beam > 0 {
            ranked.truncate(self.beam);
        }
        ranked
            .into_iter()
            .map(|(mv, _)| -self.value(&after(position, mv), depth.saturating_sub(1), ply + 1))
            .max()
            .unwrap()
    }
}

pub(super) fn after<G: Game>(position: &G, mv: G::Move) -> G {
    let mut next = position.clone();
    next.play_unchecked(mv);
    next
}

/// Runs one search of `position` from a fresh start.
fn search<G: Game>(
    evaluator: impl Evaluator<G>,
    position: &G,
    settings: Settings,
) -> Decision<G::Move> {
    let mut searcher = DynEvaluator::new(evaluator).searcher(position, position.side_to_move());
    searcher.go(&settings, None, None).unwrap()
}

pub(super) fn after_line<G: Game>(position: &G, line: &[G::Move]) -> G {
    let mut end = position.clone();
    play_line(&mut end, line);
    end
}

fn check_against_minimax<G: Game>(
    evaluator: impl Evaluator<G>,
    position: &G,
    depth: u8,
    beam: usize,
) {
    let root = position.side_to_move();
    let mut searcher = DynEvaluator::new(evaluator.clone()).searcher(position, root);
    let found = searcher
        .go(&Settings::depth(depth).with_beam(beam), None, None)
        .unwrap();
    let mut minimax = Minimax {
        evaluator,
        root,
        beam,
    };
    assert_eq!(found.score, minimax.value(position, depth, 0));
    if position.tactics() == Tactics::Open {
        assert_eq!(
            found.score,
            -minimax.value(&after(position, found.best), depth - 1, 1)
        );
    }

    // A trace searches the same tree, unless it has a forced result to prove.
    let mut meets_result = false;
    let traced = searcher.trace(depth, beam, &mut |step| {
        meets_result |= matches!(step, Step::Leave { score } if score::is_decided(score));
    });
    let line = &traced.unwrap().lines[0];
    assert!(meets_result || (line.moves[0], line.score) == (found.best, found.score));
}

/// The position this many plies before the end of a random game.
pub(super) fn before_the_end<G: Game + Default>(seed: u64, plies: usize) -> G {
    let line = random_line::<G>(seed).0;
    after_line(&G::default(), &line[..line.len().saturating_sub(plies)])
}

/// The margin of best play, by trying every line. `known` holds those found so far.
pub(super) fn best_margin<G: Game>(position: &G, known: &mut HashMap<u64, i32>) -> i32 {
    if let Some(outcome) = position.outcome() {
        return outcome.sign(position.side_to_move()) * position.margin();
    }
    if let Some(&margin) = known.get(&position.key()) {
        return margin;
    }
    let margin_of = |mv| -best_margin(&after(position, mv), known);
    let best = moves_of(position).into_iter().map(margin_of).max().unwrap();
    known.insert(position.key(), best);
    best
}

fn exact<G: Game>(position: &G) -> i32 {
    best_margin(position, &mut HashMap::new())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, ..config() })]

    #[test]
    fn alpha_beta_equals_minimax_in_gomoku(
        rule in select(&RULES[..]),
        plies in 1..50usize,
        depth in 1..=4u8,
        beam in 1..5usize,
        seed: u64,
    ) {
        let position = random_position(15, rule, plies, seed);
        let stones = StoneNetwork::stones(10, true);
        let board = BoardNetwork { hidden: 10 };
        let patterns = PatternNetwork { hidden: 2 };
        let stones = stones.compile(&random_genes(&stones, seed));
        let board = board.compile(&random_genes(&board, seed));
        let patterns = patterns.compile(&random_genes(&patterns, seed));

        check_against_minimax(classic(), &position, depth, beam);
        check_against_minimax(stones, &position, depth, beam);
        check_against_minimax(board, &position, depth, beam);
        check_against_minimax(patterns, &position, depth, beam);
        check_against_minimax(classic(), &random_position(6, rule, plies, seed), 2, 0);
    }

    #[test]
    fn alpha_beta_equals_minimax_in_the_other_games(
        plies in 1..40usize,
        depth in 1..=4u8,
        beam in select(&[0, 0, 3][..]),
        seed: u64,
    ) {
        check_against_minimax(Scrambled, &before_the_end::<Othello>(seed, plies), depth, beam);
        check_against_minimax(Scrambled, &before_the_end::<Draughts>(seed, plies + 10), depth, beam);
        check_against_minimax(Scrambled, &before_the_end::<TicTacToe>(seed, plies), depth, beam);
    }

    #[test]
    fn the_solver_and_the_full_search_find_exact_endgames(
        plies in 1..9usize,
        seed: u64,
    ) {
        let position = before_the_end::<Othello>(seed, plies);
        prop_assume!(position.remaining_plies() < Some(9));
        let margin = exact(&position);

        let (solution, _) = solve(&position, PATIENCE).unwrap();
        prop_assert_eq!(score::margin(solution.score), margin);
        let end = after_line(&position, &solution.moves);
        let sign = end.outcome().unwrap().sign(position.side_to_move());
        prop_assert_eq!(sign * end.margin(), margin);

        let found = search(Scrambled, &position, Settings::nodes(200_000));
        prop_assert_eq!(-exact(&after(&position, found.best)), margin);
    }

    #[test]
    fn any_budget_gives_the_same_legal_move_twice(
        rule in select(&RULES[..]),
        size in 5..=20u8,
        plies in 0..60usize,
        nodes in 1..3000u64,
        seed: u64,
    ) {
        let position = random_position(size, rule, plies, seed);
        let full = Settings::nodes(nodes).with_beam(8);
        let guarded = Settings::depth(2).with_beam(8).with_threats(true);
        for settings in [full, guarded] {
            let found = search(classic(), &position, settings);
            prop_assert_eq!(found, search(classic(), &position, settings));
            prop_assert_eq!(position.check(found.best), Ok(()));
        }
    }
}

/// Plays the threat search's moves against every legal reply, judged by the naive rules alone.
fn confirm_win(position: &Gomoku, prover: &mut BareSearcher<Gomoku>, confirmed: &mut HashSet<u64>) {
    let attacker = position.side_to_move();
    let grid = Grid::of(position);
    if !grid.five_makers(attacker).is_empty() || !confirmed.insert(position.key()) {
        return;
    }
    prover.position.clone_from(position);
    let proof = prover.prove(8, u64::MAX);
    let attack = proof.expect("a reply escapes the claimed win").mv;
    assert!(grid.legal(attacker).contains(&attack));
    let attacked = after(position, attack);
    let grid = Grid::of(&attacked);
    let replies = grid.legal(!attacker);
    let fives = grid.five_makers(attacker);
    assert!(!replies.is_empty() && grid.five_makers(!attacker).is_empty());
    // A reply that leaves a five to make needs no playing out.
    for reply in replies
        .into_iter()
        .filter(|reply| fives.iter().all(|five| five == reply))
    {
        confirm_win(&after(&attacked, reply), prover, confirmed);
    }
}

#[test]
fn every_claimed_forced_win_survives_every_reply() {
    for rule in RULES {
        let mut by_fours = 0;
        let mut by_threes = 0;
        for seed in 0..150 {
            let plies = 14 + seed as usize % 24;
            let position = random_position(9 + (seed % 3) as u8, rule, plies, seed);
            let mut prover = Searcher::new(&position, (), Tuning::default());
            let Some(proof) = prover.bare().prove(3, 2000) else {
                continue;
            };
            confirm_win(&position, prover.bare(), &mut HashSet::new());
            prover.position = position;
            match prover.bare().prove(0, 2000) {
                Some(_) => by_fours += usize::from(proof.plies > 3),
                None => by_threes += 1,
            }
        }
        assert!(
            by_fours >= 5 && by_threes >= 5,
            "{rule}: too few claims ({by_fours}, {by_threes}) to mean anything"
        );
    }
}

/// A number below `count`, drawn from the seed.
pub(super) fn draw(seed: u64, index: u64, count: u64) -> u64 {
    mix(seed ^ mix(index)) % count
}

/// A searcher whose search genes are drawn from the seed, up to `spread` from zero.
pub(super) fn random_searcher<G: Game>(
    position: &G,
    seed: u64,
    spread: u64,
    gives_chance: bool,
) -> Box<dyn DynSearcher<G>> {
    let gene = |index| draw(seed, index, 200 * spread) as f32 / 100.0 - spread as f32;
    let genes: Vec<f32> = (0..Tuning::MOST_GENES as u64).map(gene).collect();
    let tuning = Tuning::from_genes(&genes, gives_chance);
    let evaluator = DynEvaluator::new(Scrambled).with_tuning(tuning);
    evaluator.searcher(position, position.side_to_move())
}

/// The full search with a chance of winning, and with settings that prune far more than is wise.
fn reckless_search<G: Game>(position: &G, nodes: u64, seed: u64) -> Decision<G::Move> {
    let mut searcher = random_searcher(position, seed, 3, true);
    let settings = Settings::nodes(nodes).with_beam(8);
    searcher.go(&settings, None, None).unwrap()
}

#[test]
fn with_whole_iterations_a_search_gives_what_a_search_to_its_depth_does() {
    let position = random_position(9, RULES[0], 6, 1);
    let search = |settings: Settings| {
        let mut searcher = random_searcher(&position, 1, 1, true);
        let found = searcher.go(&settings.for_training(), None, None).unwrap();
        (found.nodes, found.score, found.best)
    };
    let whole = Settings::nodes(500).with_whole_iterations(true);
    let by_nodes = search(whole);
    assert!(by_nodes.0 > search(Settings::nodes(500)).0);
    // The budget stays the same, as it also sizes the table and the share for proofs.
    let by_depth = |depth| search(whole.with_depth_cap(depth));
    let first_long_enough = (2..30).map(by_depth).find(|found| found.0 >= 500);
    assert_eq!(Some(by_nodes), first_long_enough);
}

#[test]
fn no_settings_make_the_full_search_claim_a_false_result() {
    let mut claims = 0;
    for seed in 0..300 {
        // On this board the solver can tell the truth.
        let rule = RULES[seed as usize % RULES.len()];
        let position = random_position(6, rule, 22 + seed as usize % 5, seed);
        if position.tactics() != Tactics::Open {
            continue;
        }
        let found = reckless_search(&position, 3000, seed);
        assert_eq!(position.check(found.best), Ok(()));
        if score::is_decided(found.score) {
            let (after_move, _) = solve(&after(&position, found.best), PATIENCE).unwrap();
            assert_eq!(
                -score::margin(after_move.score),
                found.score.signum(),
                "seed {seed}"
            );
            assert_eq!(
                score::margin(solve(&position, PATIENCE).unwrap().0.score),
                found.score.signum()
            );
            claims += 1;
        }
    }
    assert!(claims >= 10, "{claims} claims are too few to mean anything");
}

#[test]
fn no_settings_keep_the_full_search_from_an_exact_endgame() {
    for seed in 0..30 {
        let position = before_the_end::<Othello>(seed, 7);
        if position.remaining_plies() < Some(9) {
            let found = reckless_search(&position, 200_000, seed);
            assert_eq!(-exact(&after(&position, found.best)), exact(&position));
        }
    }
}

#[test]
fn the_full_search_prunes_as_its_game_needs_unless_it_is_given_a_beam() {
    let position = random_position(15, Rule::Freestyle, 4, 1);
    let found = |settings| search(classic(), &position, settings);
    let usual = Settings::nodes(20_000);
    assert_eq!(found(usual), found(usual.with_beam(8)));
    let depth_reached = |settings| {
        let mut depth = 0;
        let mut engine = Engine::new(classic(), &position);
        engine.go(&settings, |info| depth = info.depth).unwrap();
        depth
    };
    assert!(depth_reached(usual) > depth_reached(usual.with_beam(0)));

    let position = before_the_end::<Othello>(1, 30);
    assert_eq!(
        search(Scrambled, &position, usual),
        search(Scrambled, &position, usual.with_beam(0))
    );
}

#[test]
fn a_combination_is_a_four_that_makes_a_three_and_a_four_three_comes_first() {
    let mut position = Gomoku::default();
    // Black has three on row 8, an open two on the h-file, and a closed two on the i-file.
    play_moves(
        &mut position,
        "e8 d8 f8 a1 g8 o1 i9 i11 i10 a15 h9 o15 h10 a3",
    )
    .unwrap();
    let mut moves = Vec::new();
    position.combinations(None, &mut moves);
    let names: Vec<String> = moves.iter().map(|&mv| position.write_move(mv)).collect();
    assert_eq!(names, ["h8", "i8"]);
}

#[test]
fn threat_search_sees_a_double_three_for_either_side() {
    let mut position = Gomoku::new(15, Rule::Freestyle).unwrap();
    play_moves(&mut position, "f8 a1 g8 a15 h9 o1 h10").unwrap();
    let search = |position: &Gomoku, threats| {
        search(
            Scrambled,
            position,
            Settings::depth(1).with_threats(threats),
        )
    };
    play_moves(&mut position, "o15").unwrap();
    assert!(!score::is_decided(search(&position, false).score));
    let attack = search(&position, true);
    assert_eq!(attack.score, score::win(1, 5));
    assert!(search(&after(&position, attack.best), true).score < -score::win(1, 9));
}

#[test]
fn tic_tac_toe_is_a_draw_and_the_first_endgame_is_won_by_18() {
    let (solution, _) = solve(&TicTacToe::default(), PATIENCE).unwrap();
    let end = after_line(&TicTacToe::default(), &solution.moves);
    assert_eq!(
        (score::margin(solution.score), end.outcome()),
        (0, Some(Outcome::Draw))
    );

    // Position 1 of the French Othello Federation's endgame set.
    let text = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X";
    let position = Othello::default().read_position(text).unwrap();
    let (solution, _) = solve(&position, PATIENCE).unwrap();
    assert_eq!(
        (
            score::margin(solution.score),
            position.write_move(solution.moves[0])
        ),
        (18, "g8".to_owned())
    );
}
