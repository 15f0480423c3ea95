//! Drives a strategy by hand: asks it for genomes, plays them, and tells it their fitness. The
//! genomes here are tic-tac-toe networks, but the fitness could be anything.
//!
//! `cargo run --release --example ask_and_tell`

use evoku::{
    Registry,
    arena::{Contestant, Match},
    eval::{Model, SigmoidNetwork},
    evolve::{Optimizer, Origin},
    game::tictactoe::TicTacToe,
    search::Settings,
};

const GENERATIONS: u64 = 40;
const POPULATION_SIZE: usize = 16;
const INITIAL_SIGMA: f64 = 0.5;
const SEED: u64 = 1;

pub(crate) fn main() -> evoku::Result<()> {
    let network = SigmoidNetwork::<TicTacToe>::new(4);
    // The fitness: a genome's share of the points against random moves.
    let score = |genes: &[f32], games: u64, seed: u64| -> evoku::Result<f64> {
        let player = Contestant::new(network.compile(genes), Settings::depth(1));
        let contest = Match::new(TicTacToe::default()).opening_plies(0);
        let tally = contest
            .games(games)
            .seed(seed)
            .play(&player, &Contestant::random())?;
        Ok(tally.score())
    };

    let registry = Registry::built_in();
    let config = registry.parse_config("strategy.kind = 'separable-cma'")?;
    let origin = Origin::random(POPULATION_SIZE, network.gene_count(), INITIAL_SIGMA);
    let mut optimizer = Optimizer::new(registry.strategy(&config)?, &origin, SEED)?;

    // Seed 0 is kept for these two measurements, so no genome is selected on their games.
    let mut best_guess = optimizer.ask()[0].clone();
    println!("before: {:.3}", score(&best_guess, 2000, 0)?);

    for generation in 1..=GENERATIONS {
        let mut fitness = Vec::new();
        for genes in optimizer.ask() {
            fitness.push(score(genes, 40, generation)?);
        }
        best_guess = optimizer.tell(&fitness)?;
    }

    println!("after: {:.3}", score(&best_guess, 2000, 0)?);
    Ok(())
}
