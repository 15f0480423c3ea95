//! The generation loop: ask, play, tell, measure, save.
//!
//! ```
//! use evoku::{config::Config, train::Trainer};
//!
//! let mut trainer = Trainer::new(&Config::parse("generations = 2\npopulation.size = 4")?)?;
//! while let Some(metrics) = trainer.step()? {
//!     println!("generation {}: {:?} against classic", metrics.generation, metrics.score);
//! }
//! assert_eq!(trainer.generation(), 2);
//! # Ok::<(), evoku::Error>(())
//! ```

mod hall_of_fame;
mod health;
mod plan;
mod preview;
mod run;
mod runner;
mod start;
mod strategy;
mod tournament;
mod trainer;

pub(crate) use health::Symptom;
pub(crate) use plan::Plan;
pub(crate) use preview::Preview;
pub(crate) use run::{Ending, Event, Listener, Run};
pub(crate) use runner::Work;
#[cfg(any(test, feature = "mpi"))]
pub(crate) use runner::{Batch, GameRunner, Pairing, PlayPairing, Seat};
pub use trainer::Trainer;
