//! Positions that one `lines` genome learns in a second on one thread, its Adam steps included.
//!
//! `torch_lines.py` drives it with arguments, and reads JSON:
//!
//! - `workload CHANNELS BATCH`: the first genes, the positions, and the loss of the first steps.
//! - `rate CHANNELS BATCH`: the positions learned in a second.

use evoku::catalog::LinesLearner;
use serde_json::json;
use std::{
    error::Error,
    time::{Duration, Instant},
};

const POSITIONS: usize = 4096;
const LEARNING_RATE: f64 = 0.01;
const COMPARED_STEPS: usize = 16;
const LEAST_TIME: Duration = Duration::from_millis(500);

fn positions_a_second(channels: usize, batch_size: usize) -> evoku::Result<f64> {
    let mut learner = LinesLearner::new(channels, POSITIONS)?;
    let began = Instant::now();
    let mut learned = 0;
    while began.elapsed() < LEAST_TIME {
        learner.step(batch_size, LEARNING_RATE);
        learned += batch_size;
    }
    Ok(learned as f64 / began.elapsed().as_secs_f64())
}

fn workload(channels: usize, batch_size: usize) -> evoku::Result<serde_json::Value> {
    let mut learner = LinesLearner::new(channels, POSITIONS)?;
    let genes = learner.genes.clone();
    let losses: Vec<f32> = (0..COMPARED_STEPS)
        .map(|_| learner.step(batch_size, LEARNING_RATE))
        .collect();
    Ok(json!({
        "genes": genes,
        "positions": learner.positions,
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
