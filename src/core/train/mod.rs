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
mod conditions;
mod games;
mod hall_of_fame;
mod health;
mod inputs;
mod schooling;
mod tournament;

mod engines;

mod change;
mod generation;
mod trainer;
mod tuning;

mod ancestors;
mod history;
#[cfg(feature = "python")]
mod judge;
mod memory;
mod plan;
mod preview;
mod start;

mod champions;
mod replay;

mod resume;
mod run;

pub(crate) use advice::{adjusted_defaults, advise, settings_in_effect};
pub(crate) use ancestors::adopt_from_ancestor;
pub(crate) use champions::{ChampionTable, USUAL_CHAMPIONS, USUAL_GAMES};
pub(crate) use conditions::of_measure as measure_conditions;
pub(crate) use games::Work;
pub(crate) use history::History;
pub(crate) use inputs::{command_of, players_after};
#[cfg(feature = "python")]
pub(crate) use judge::Judge;
pub(crate) use plan::Plan;
pub(crate) use preview::Preview;
pub(crate) use replay::{Entrant, Meeting, Replay};
pub(crate) use resume::{Amendment, Resumption, Rewind};
pub(crate) use run::{Ending, Event, Listener, Run};
pub use trainer::Trainer;
