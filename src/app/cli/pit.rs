//! `evoku pit`: a match between two players.

mod summary;

use super::{
    interrupt,
    options::DeviceOption,
    output,
    referee::{MatchOptions, Referee, Scorer},
};
use crate::{
    Error, Result,
    core::{
        arena::{
            PairResult, Tally,
            sprt::{Sprt, SprtProgress},
        },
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
                  evoku pit champion engine:./pbrain-pela --move-time 1s --state match.state\n  \
                  evoku pit champion@2 classic@4")]
pub(super) struct Args {
    /// A genome file, a run folder, RUN:GENERATION, champion, classic, random or engine:COMMAND;
    /// add @4 or @100ms for its own depth or clock. Without a limit, it gets its opponent's clock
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
    #[command(flatten)]
    device: DeviceOption,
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
        Some((low, high)) if low < high => Err(Error::argument(format!(
            "the bounds must lie within the limit of -{MAX_SPRT_ELO} to {MAX_SPRT_ELO} Elo"
        ))
        .fix("write smaller ones, as in --sprt=-100,0")),
        _ => Err(Error::argument("these are not Elo bounds")
            .fix("write two rising numbers, as in --sprt=0,20")),
    }
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    registry.device.choose(args.device.device);
    let mut referee = Referee::new(registry, &args.options, &[args.a.clone(), args.b.clone()])?;
    let games = args.game_limit();
    referee.check_device(args.record.is_some())?;
    let create_recorder = |path: &PathBuf| {
        Recorder::create(registry, path, &referee.start, games.next_multiple_of(2))
    };
    let recorder = args.record.as_ref().map(create_recorder).transpose()?;
    let mut contest = referee.contest(games)?;
    contest.conditions.keeps_games = recorder.is_some();

    let openings = contest.conditions.openings.count();
    let start_test = |sprt| SprtProgress::new(sprt, openings, referee.is_repeatable());
    let mut scorer = MatchScorer {
        tally: Tally::default(),
        sprt: args.sprt.map(start_test),
        recorder,
        labels: [0, 1].map(|player| referee.players[player].label.clone()),
        held_back: args.options.state.as_ref().map(|_| Vec::new()),
        recorded: Ok(()),
    };
    referee.play(&contest, &[[0, 1]], &mut scorer)?;
    scorer.record_held_back();

    let tally = &scorer.tally;
    if tally.games() == 0 {
        return Err(interrupt::error());
    }
    if tally.distinct_games() * 2 < tally.games() {
        output::warn(format_args!(
            "only {} of the games differ, and the interval counts only those",
            tally.distinct_games()
        ));
    }
    let summary = Summary {
        referee: &referee,
        device: registry.device.name(),
        tally,
        sprt: scorer.sprt.as_ref(),
    };
    if args.json {
        output::result(summary.to_json())?;
    } else {
        referee.print(&summary.to_text())?;
    }
    scorer.recorded?;
    interrupt::check()
}

/// The first player's results, and the games for `--record`.
struct MatchScorer {
    tally: Tally,
    sprt: Option<SprtProgress>,
    recorder: Option<Recorder>,
    labels: [String; 2],
    /// With `--state` the record is written only once the match is over. A match that goes on
    /// would otherwise find its own half-written record in the way.
    held_back: Option<Vec<PairResult>>,
    /// A failure to record stops the match, but is reported only after the result so far.
    recorded: Result<()>,
}

impl MatchScorer {
    fn record(&mut self, pair: PairResult) {
        let Some(recorder) = self.recorder.as_mut().filter(|_| self.recorded.is_ok()) else {
            return;
        };
        match &mut self.held_back {
            Some(pairs) => pairs.push(pair),
            None => self.recorded = recorder.add(&pair, self.labels.each_ref().map(String::as_str)),
        }
    }

    fn record_held_back(&mut self) {
        let pairs = self.held_back.take().unwrap_or_default();
        if !interrupt::is_requested() {
            pairs.into_iter().for_each(|pair| self.record(pair));
        } else if !pairs.is_empty() {
            output::note("The record is written once the match is over; --state has its games.");
        }
    }
}

impl Scorer for MatchScorer {
    fn add(&mut self, pair: PairResult) -> ControlFlow<()> {
        self.tally.add(&pair);
        if let Some(sprt) = &mut self.sprt {
            sprt.add(&pair);
        }
        self.record(pair);

        let ending = self.sprt.as_ref().and_then(SprtProgress::ending);
        if ending.is_some() || self.recorded.is_err() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn status(&self) -> String {
        format!("score {}", output::score(&self.tally))
    }
}
