//! `evoku rank`: a round-robin or a gauntlet among any players, with a cross-table and Elo ratings.

mod summary;

use super::{
    interrupt, output,
    referee::{MatchOptions, Referee, Scorer},
};
use crate::{
    Error, Result,
    core::{
        arena::{CrossTable, PairResult, schedule},
        registry::Registry,
    },
};
use std::ops::ControlFlow;
use summary::Ranking;

const MAX_PLAYERS: usize = 32;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku rank champion classic classic@4 random\n  \
                  evoku rank RUN RUN:50 RUN:10 --games 2000")]
pub(super) struct Args {
    /// Two or more of: a genome file, a run folder, RUN:GENERATION, champion, classic, random or
    /// engine:COMMAND; add @4 or @100ms for a player's own depth or clock
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<String>,
    /// Play only the first player against each of the others
    #[arg(long)]
    gauntlet: bool,
    /// Games between every two players that meet
    #[arg(long, value_name = "N", default_value_t = 400)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=100_000))]
    games: u64,
    #[command(flatten)]
    options: MatchOptions,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    if !(2..=MAX_PLAYERS).contains(&args.players.len()) {
        return Err(Error::argument(format!(
            "a ranking takes 2 to {MAX_PLAYERS} players, not {}",
            args.players.len()
        ))
        .fix("name them as in `evoku rank RUN classic random`"));
    }
    let count = args.players.len();
    let meetings: Vec<[usize; 2]> = if args.gauntlet {
        schedule::gauntlet(count).collect()
    } else {
        schedule::round_robin(count).collect()
    };
    let mut referee = Referee::new(registry, &args.options, &args.players)?;
    let contest = referee.contest(args.games)?;
    let mut table = CrossTable::new(count, &meetings);
    referee.play(&contest, &meetings, &mut table)?;

    let pairs = table.games_per_meeting() / 2;
    if pairs == 0 {
        output::note("Interrupted before every two players had met.");
        return Err(interrupt::error());
    }
    let distinct = table.fewest_distinct_pairs();
    if distinct * 2 < pairs {
        output::warn(format_args!(
            "in one meeting only {distinct} of the {pairs} pairs of games differ, \
             and the intervals count only those"
        ));
    }

    let ranking = Ranking::new(&referee, &table);
    if args.json {
        output::result(ranking.to_json())?;
    } else {
        referee.print(&ranking.to_text(args.gauntlet))?;
    }
    interrupt::check()
}

impl Scorer for CrossTable {
    fn add(&mut self, pair: PairResult) -> ControlFlow<()> {
        CrossTable::add(self, pair);
        ControlFlow::Continue(())
    }

    fn status(&self) -> String {
        format!("{} games in each meeting", self.games_per_meeting())
    }
}
