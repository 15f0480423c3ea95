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

mod advice;
mod algorithm;
mod inputs;
mod tournament;

mod generation;
mod trainer;

#[cfg(feature = "python")]
mod fitness_function;
mod history;
mod plan;
mod replay;
mod resume;
mod run;

pub(crate) use advice::{advise, settings_in_effect};
#[cfg(feature = "python")]
pub(crate) use fitness_function::FitnessFunction;
pub(crate) use generation::{Entrant, Meeting};
pub(crate) use history::{
    ChampionTable, OnProgress, RunHistory, USUAL_CHAMPIONS, USUAL_GAMES, play_all,
};
pub(crate) use inputs::{adopt_from_ancestor, command_of, is_reproducible, players_after};
pub(crate) use plan::Plan;
pub(crate) use replay::RunReplay;
pub(crate) use resume::{Amendment, Rewind};
pub(crate) use run::{Ending, Run};
pub(crate) use tournament::measure_conditions;
pub use trainer::Trainer;
pub(crate) use trainer::Work;
