//! `evoku pit`: a match between two players.

mod summary;

use super::{
    interrupt, output,
    players::{MatchOptions, ResolvedPlayer},
    progress::Progress,
};
use crate::{
    Error, Result,
    core::{
        arena::sprt::Sprt,
        registry::{Recorder, Registry},
    },
};
use std::{ops::ControlFlow, path::PathBuf};
use summary::Summary;

const DEFAULT_GAMES: u64 = 1000;
/// A sequential test usually stops long before this many games.
const DEFAULT_SPRT_GAMES: u64 = 100_000;
const MAX_SPRT_ELO: f64 = 1000.0;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku pit champion classic --games 2000\n  \
                  evoku pit RUN RUN:10 --sprt\n  \
                  evoku pit champion@2 classic@4")]
pub(super) struct Args {
    /// A genome file, a run folder, RUN:GENERATION, champion, classic, random or engine:COMMAND;
    /// add @4 or @100ms for its own depth or clock
    a: String,
    /// Its opponent
    b: String,
    /// Games to play [default: 1000, or with --sprt at most 100000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    games: Option<u64>,
    /// Stop once it is known whether A is LOW or HIGH Elo stronger [default: 0,20]
    #[arg(long, value_name = "LOW,HIGH", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "0,20", value_parser = parse_sprt)]
    sprt: Option<Sprt>,
    #[command(flatten)]
    options: MatchOptions,
    /// Save the games in a new file: .sgf or .psq for gomoku, .pdn for draughts, .pgn for othello,
    /// .txt for any game
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    fn game_limit(&self) -> u64 {
        match self.games {
            Some(games) => games,
            None if self.sprt.is_some() => DEFAULT_SPRT_GAMES,
            None => DEFAULT_GAMES,
        }
    }
}

fn parse_sprt(text: &str) -> Result<Sprt> {
    let bounds = text
        .split_once(',')
        .and_then(|(low, high)| Some((low.trim().parse().ok()?, high.trim().parse().ok()?)));
    match bounds {
        Some((low, high)) if -MAX_SPRT_ELO <= low && low < high && high <= MAX_SPRT_ELO => {
            Ok(Sprt { low, high })
        }
        _ => Err(Error::argument("these are not Elo bounds")
            .fix("write two rising numbers, as in --sprt=0,20")),
    }
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    let players = [
        ResolvedPlayer::find(registry, &args.a)?,
        ResolvedPlayer::find(registry, &args.b)?,
    ];
    args.options.threads.start()?;
    let start = &args.options.start(registry, &players)?;
    let mut lineup = start.lineup();
    let players = [
        args.options.enter(&players[0], start, &mut *lineup)?,
        args.options.enter(&players[1], start, &mut *lineup)?,
    ];
    let labels = players.each_ref().map(|player| player.label.as_str());

    let games = args.game_limit();
    let paired_games = games.next_multiple_of(2);
    let mut recorder = match &args.record {
        Some(path) => Some(Recorder::create(registry, path, start, paired_games)?),
        None => None,
    };
    let mut contest = args.options.build_match(start, games)?;
    contest.conditions.keeps_games = recorder.is_some();

    let mut progress = Progress::new("game", 0, paired_games);
    let mut forfeits = 0;
    // A failure to record stops the match, but is reported only after the result so far.
    let mut recorded = Ok(());
    interrupt::watch();
    let tally = contest.play_match(&*lineup, [0, 1], &mut |pair, tally| {
        if let Some(recorder) = &mut recorder {
            recorded = recorder.add(pair, labels);
        }
        for (forfeit, number) in pair.forfeits.iter().zip(tally.games() - 1..) {
            if let Some(reason) = forfeit {
                forfeits += 1;
                progress.warn(format_args!("game {number} was forfeited: {reason}"));
            }
        }
        progress.update(tally.games(), || format!("score {}", output::score(tally)));
        let is_decided = args.sprt.is_some_and(|sprt| sprt.decide(tally).is_some());
        if is_decided || recorded.is_err() || interrupt::is_requested() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    drop(progress);

    if tally.distinct_games() * 2 < tally.games() {
        output::warn(format_args!(
            "only {} of the games differ, and the interval counts only those",
            tally.distinct_games()
        ));
    }
    let summary = Summary {
        players: &players,
        tally: &tally,
        sprt: args.sprt,
        forfeits,
    };
    if args.json {
        output::result(summary.to_json())?;
    } else {
        let conditions = format!("{}; {}", start.title(), args.options.describe());
        output::result(summary.to_text(&conditions))?;
    }
    recorded?;
    interrupt::check()
}
