//! Positions that one `lines` genome learns in a second on one thread, its Adam steps included.
//!
//! `torch_lines.py` drives it with arguments, and reads JSON:
//!
//! - `workload CHANNELS BATCH`: the first genes, the positions, and the loss of the first steps.
//! - `rate CHANNELS BATCH`: the positions learned in a second.

use chacha20::ChaCha8Rng;
use evoku::{
    catalog::{self, LinesLearner},
    eval::{Example, Gradient},
    game::{Game, Outcome, gomoku::Gomoku},
    search::Settings,
};
use rand::{
    SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_distr::{Distribution, StandardNormal};
use serde_json::json;
use std::{
    error::Error,
    time::{Duration, Instant},
};

const POSITIONS: usize = 4096;
const OPENING_PLIES: usize = 4;
const INITIAL_SIGMA: f32 = 0.5;
const LEARNING_RATE: f64 = 0.01;
const COMPARED_STEPS: usize = 16;
const LEAST_TIME: Duration = Duration::from_millis(500);

/// The features and the target of each position.
type Positions = Vec<(Vec<u16>, f32)>;

/// A random genome, and shuffled positions from `classic`'s games against itself.
fn prepare(channels: usize) -> evoku::Result<(LinesLearner, Positions)> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut draw = || INITIAL_SIGMA * Distribution::<f32>::sample(&StandardNormal, &mut random);
    let learner = LinesLearner::new(channels, &mut draw)?;

    let mut positions = Vec::new();
    while positions.len() < POSITIONS {
        positions.extend(play_game(&*learner.gradient, &mut random)?);
    }
    positions.shuffle(&mut random);
    positions.truncate(POSITIONS);
    Ok((learner, positions))
}

/// Each searched position of one game, with the result as the target.
fn play_game(gradient: &dyn Gradient<Gomoku>, random: &mut ChaCha8Rng) -> evoku::Result<Positions> {
    let mut engine = catalog::engine("classic", &Gomoku::default())?;
    for _ in 0..OPENING_PLIES {
        let mut moves = Vec::new();
        engine.position().opening_moves(&mut moves);
        engine.play(*moves.choose(random).expect("the board has room"))?;
    }

    let mut encoded = Vec::new();
    while engine.position().outcome().is_none() {
        let best = engine.go(&Settings::depth(2).with_beam(8), |_| {})?;
        let mut features = Vec::new();
        gradient.encode(engine.position(), best, &mut features);
        encoded.push((features, engine.position().side_to_move()));
        engine.play(best)?;
    }

    let with_target = |(features, mover)| match engine.position().outcome() {
        Some(Outcome::Win(winner)) => (features, f32::from(winner == mover)),
        _ => (features, 0.5),
    };
    Ok(encoded.into_iter().map(with_target).collect())
}

/// The positions in batches, again and again.
fn batches(positions: &Positions, size: usize) -> impl Iterator<Item = Vec<Example<'_>>> {
    positions.chunks(size).cycle().map(|batch| {
        let batch = batch.iter();
        batch
            .map(|(features, target)| Example::new(features, *target))
            .collect()
    })
}

fn positions_a_second(channels: usize, batch_size: usize) -> evoku::Result<f64> {
    let (mut learner, positions) = prepare(channels)?;
    let began = Instant::now();
    let mut learned = 0;
    for batch in batches(&positions, batch_size).take_while(|_| began.elapsed() < LEAST_TIME) {
        learner.step(&batch, LEARNING_RATE);
        learned += batch.len();
    }
    Ok(learned as f64 / began.elapsed().as_secs_f64())
}

fn workload(channels: usize, batch_size: usize) -> evoku::Result<serde_json::Value> {
    let (mut learner, positions) = prepare(channels)?;
    let genes = learner.genes.clone();
    let losses: Vec<f32> = batches(&positions, batch_size)
        .take(COMPARED_STEPS)
        .map(|batch| learner.step(&batch, LEARNING_RATE))
        .collect();
    Ok(json!({
        "genes": genes,
        "positions": positions,
        "learning_rate": LEARNING_RATE,
        "losses": losses,
    }))
}

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo passes `--bench` to every benchmark.
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();

    match arguments.as_slice() {
        [task, channels, batch_size] if task == "workload" => {
            println!("{}", workload(channels.parse()?, batch_size.parse()?)?);
        }
        [task, channels, batch_size] if task == "rate" => {
            let rate = positions_a_second(channels.parse()?, batch_size.parse()?)?;
            println!("{rate}");
        }
        _ => {
            println!("Positions learned a second on one thread");
            for channels in [16, 32, 64] {
                for batch_size in [32, 256] {
                    let rate = positions_a_second(channels, batch_size)?;
                    println!("  {channels} channels, batches of {batch_size:>3}: {rate:>7.0}");
                }
            }
        }
    }
    Ok(())
}
