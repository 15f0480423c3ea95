//! `evoku pit`: a match between two players.

use super::{
    interrupt,
    options::DeviceOption,
    output::{self, Answer},
    referee::{MatchOptions, Referee},
};
use crate::{
    Error, Result,
    core::{
        arena::{
            PairResult, elo,
            sprt::{Sprt, SprtEnding},
        },
        record_files::Recorder,
        registry::Registry,
    },
};
use serde_json::{Value, json};
use std::path::PathBuf;

const DEFAULT_GAMES: u64 = 1000;
/// A sequential test usually stops long before this many games.
const DEFAULT_SPRT_GAMES: u64 = 100_000;
const MAX_SPRT_ELO: f64 = 1000.0;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku pit champion classic --games 2000\n  \
                  evoku pit RUN RUN:10 --sprt\n  \
                  evoku pit champion engine:./pbrain-pela --move-time 1s --state match.state\n  \
                  evoku pit champion@2threads champion --clock 10s+0.1s\n  \
                  evoku pit champion classic --opening-rule swap2\n  \
                  evoku pit champion@2 classic@4")]
pub(super) struct Args {
    /// A genome file, a run folder, RUN:GENERATION, champion, classic, random or engine:COMMAND;
    /// add @4, @100ms or @10s+0.1s for its own depth or clock, and @2threads or @256MB for its
    /// threads or table. Without a limit, it gets its opponent's clock
    a: String,
    /// Its opponent
    b: String,
    /// Games to play [default: 1000, or with --sprt at most 100000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    games: Option<u64>,
    /// Stop once it is known whether A is LOW or HIGH Elo stronger [default: 0,20]
    #[arg(long, value_name = "LOW,HIGH", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "0,20", value_parser = parse_sprt)]
    sprt: Option<[f64; 2]>,
    #[command(flatten)]
    options: MatchOptions,
    #[command(flatten)]
    device: DeviceOption,
    /// Save the games in a new file: .sgf or .psq for gomoku, .pdn for draughts, .pgn for othello,
    /// .txt for any game
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

fn parse_sprt(text: &str) -> Result<[f64; 2]> {
    let (low, high) = text.split_once(',').unwrap_or_default();
    let bound = |text: &str| text.trim().parse::<f64>().ok();
    match [low, high].map(bound) {
        [Some(low), Some(high)] if -MAX_SPRT_ELO <= low && low < high && high <= MAX_SPRT_ELO => {
            Ok([low, high])
        }
        _ => Err(Error::argument("these are not Elo bounds").fix(format!(
            "write two rising numbers from -{MAX_SPRT_ELO} to {MAX_SPRT_ELO}, as in --sprt=0,20"
        ))),
    }
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    registry.device.choose(args.device.device);
    let mut referee = Referee::new(registry, &args.options, &[args.a, args.b])?;
    let default_games = args.sprt.map_or(DEFAULT_GAMES, |_| DEFAULT_SPRT_GAMES);
    let games = args.games.unwrap_or(default_games);
    let create_recorder =
        |path| Recorder::create(registry, path, &referee.start, games.next_multiple_of(2));
    let mut recorder = args.record.as_deref().map(create_recorder).transpose()?;
    let contest = referee.contest(games, recorder.is_some())?;

    let openings = contest.conditions.openings.count();
    let start_test = |bounds| Sprt::new(bounds, openings, referee.is_repeatable());
    let mut sprt = args.sprt.map(start_test);

    // With `--state` the record is written only once the match is over. A match that goes on would
    // otherwise find its own half-written record in the way.
    let holds_back = recorder.is_some() && args.options.state.is_some();
    let mut held_back = Vec::new();
    let [a, b] = [0, 1].map(|player| referee.players[player].spec.label.clone());
    let mut record = |pair: &PairResult| match &mut recorder {
        Some(recorder) => recorder.add(pair, [&a, &b]),
        None => Ok(()),
    };
    // A failure to record stops the match, but is reported only after the result so far.
    let mut recorded = Ok(());

    let table = referee.play(&contest, &[[0, 1]], &mut |pair| {
        if let Some(sprt) = &mut sprt {
            sprt.add(&pair);
        }
        if holds_back {
            held_back.push(pair);
        } else {
            recorded = record(&pair);
        }
        recorded.is_ok() && sprt.as_ref().and_then(Sprt::ending).is_none()
    })?;
    if !interrupt::is_requested() {
        recorded = recorded.and_then(|()| held_back.iter().try_for_each(record));
    } else if !held_back.is_empty() {
        output::note("The record is written once the match is over; --state has its games.");
    }

    let tally = table.first_tally();
    let (low, high) = tally.interval();
    let (sprt_json, sprt_line) = sprt.as_ref().map(sprt_result).unzip();
    let [a, b] = [0, 1].map(|player| &referee.players[player]);
    let fields = json!({
        "games": tally.games(),
        "elo": tally.elo(),
        "elo_low": elo(low),
        "elo_high": elo(high),
        "moves": tally.moves(),
        "device": registry.device.name(),
        "forfeits": a.forfeits + b.forfeits,
        "time_losses": a.time_losses + b.time_losses,
        "overruns": a.times.overruns.saturating_add(b.times.overruns),
        "players": [a.to_json(referee.has_clock()), b.to_json(referee.has_clock())],
        "sprt": sprt_json,
    });

    let [games, wins, draws, losses] =
        [tally.games(), tally.wins(), tally.draws(), tally.losses()].map(output::count);
    let distinct = output::count(tally.distinct_games());
    let [elo, low, high] = [tally.score(), low, high].map(elo_text);
    let [a, b] = [a, b].map(|player| format!("{} ({})", player.spec.label, player.search()));
    let mut lines = vec![
        format!("{a} against {b}"),
        referee.describe(),
        format!("games  {games}: {wins} won, {draws} drawn, {losses} lost; {distinct} distinct"),
        format!("score  {}", output::score(tally)),
        format!("Elo    {elo} (95%: {low} to {high})"),
    ];
    lines.extend(sprt_line);
    let answer = referee.answer(output::with_tally(fields, tally), lines);
    Ok(answer.then(recorded.and(interrupt::check())))
}

/// The Elo difference for a score. It is infinite for a score of 0 or 1.
fn elo_text(score: f64) -> String {
    let elo = elo(score).unwrap_or(f64::INFINITY.copysign(score - 0.5));
    format!("{elo:+.0}")
}

/// How the test stands, as JSON and in words.
fn sprt_result(sprt: &Sprt) -> (Value, String) {
    let Sprt { low, high, .. } = sprt;
    let accepts = |bound, other| format!("{bound:+} Elo is accepted over {other:+}");
    let repeats =
        "undecided: further games would only repeat these; use more --openings, or --epsilon";
    let forfeits = "undecided: too many games were forfeited";
    let (accepted, gave_up, verdict) = match sprt.ending() {
        Some(SprtEnding::AcceptedHigh) => (Some("high"), None, accepts(high, low)),
        Some(SprtEnding::AcceptedLow) => (Some("low"), None, accepts(low, high)),
        Some(SprtEnding::NothingNew) => (None, Some("repeats"), repeats.to_owned()),
        Some(SprtEnding::Forfeits) => (None, Some("forfeits"), forfeits.to_owned()),
        None => (None, None, "undecided; allow more --games".to_owned()),
    };
    let llr = sprt.log_likelihood_ratio();
    let json =
        json!({"low": low, "high": high, "llr": llr, "accepted": accepted, "gave_up": gave_up});
    let line = match sprt.forfeited_pairs {
        0 => format!("SPRT   {verdict}"),
        pairs => format!("SPRT   {verdict} (pairs left out for a forfeit: {pairs})"),
    };
    (json, line)
}
