//! `evoku pit`: a match between two players.

use super::{
    interrupt, output,
    players::{MatchOptions, Named, Seated},
    progress::Progress,
};
use crate::{
    Error, Result,
    core::{
        arena::{
            Tally, elo,
            sprt::{Decision, Sprt},
        },
        registry::{BuiltIn, Recorder, with_game},
    },
};
use serde_json::json;
use std::{ops::ControlFlow, path::PathBuf};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evoku pit champion classic --games 2000\n  evoku pit RUN RUN:10 --sprt\n  evoku pit champion@2 classic@4"
)]
pub(super) struct Args {
    /// A genome file, a run folder, RUN:GENERATION, champion, classic, random or engine:COMMAND; add
    /// @4 or @100ms for its own depth or clock
    a: String,
    /// Its opponent
    b: String,
    /// Games to play [default: 1000, or with --sprt at most 100000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    games: Option<u64>,
    /// Stop once it is known whether A is LOW or HIGH Elo stronger [default: 0,20]
    #[arg(long, value_name = "LOW,HIGH", num_args = 0..=1, require_equals = true, default_missing_value = "0,20", value_parser = parse_sprt)]
    sprt: Option<Sprt>,
    #[command(flatten)]
    options: MatchOptions,
    /// Save the games in a new file: .sgf or .psq for gomoku, .pdn for draughts, .txt for any game
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn parse_sprt(text: &str) -> Result<Sprt> {
    let bounds = text
        .split_once(',')
        .and_then(|(low, high)| Some((low.trim().parse().ok()?, high.trim().parse().ok()?)));
    match bounds {
        Some((low, high)) if -1000.0 <= low && low < high && high <= 1000.0 => {
            Ok(Sprt { low, high })
        }
        _ => Err(Error::argument("these are not Elo bounds")
            .fix("write two rising numbers, as in --sprt=0,20")),
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    let players = [Named::find(&args.a)?, Named::find(&args.b)?];
    args.options.threads.start()?;
    with_game!(args.options.setup(&players)?, start => pit(&args, &players, &start))
}

fn pit<G: BuiltIn>(args: &Args, players: &[Named; 2], start: &G) -> Result<()> {
    let seated = [
        args.options.seat(&players[0], start)?,
        args.options.seat(&players[1], start)?,
    ];
    let games = args
        .games
        .unwrap_or(if args.sprt.is_some() { 100_000 } else { 1000 });
    let create = |path| Recorder::create(path, start, games.next_multiple_of(2));
    let mut recorder = args.record.as_deref().map(create).transpose()?;
    let contest = args.options.contest(start, games)?;
    let mut progress = Progress::new("game", 0, games.next_multiple_of(2));
    let (mut forfeits, mut recorded) = (0, Ok(()));
    interrupt::watch();
    let tally = contest.play_watched(
        seated.each_ref().map(|player| &player.contestant),
        &mut |pair, tally| {
            if let Some(recorder) = &mut recorder {
                recorded =
                    recorder.add(pair, seated.each_ref().map(|player| player.label.as_str()));
            }
            for (game, number) in pair.iter().zip(tally.games() - 1..) {
                if let Some(reason) = &game.forfeit {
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
        },
    )?;
    drop(progress);
    if tally.distinct_games() * 2 < tally.games() {
        output::warn(format_args!(
            "only {} of the games differ, and the interval counts only those",
            tally.distinct_games()
        ));
    }
    match args.json {
        true => output::result(as_json(args, &seated, &tally, forfeits))?,
        false => output::result(as_text(
            args,
            &args.options.setup(players)?.to_string(),
            &seated,
            &tally,
        ))?,
    }
    recorded?;
    if interrupt::is_requested() {
        Err(interrupt::error())
    } else {
        Ok(())
    }
}

fn as_json<G: BuiltIn>(
    args: &Args,
    seated: &[Seated<G>; 2],
    tally: &Tally,
    forfeits: u64,
) -> serde_json::Value {
    let (low, high) = tally.interval();
    let player = |player: &Seated<G>| json!({"name": player.label, "search": player.search, "trained_against": player.trained_against});
    let sprt = |sprt: Sprt| {
        let accepted = sprt.decide(tally).map(|decision| {
            if decision == Decision::High {
                "high"
            } else {
                "low"
            }
        });
        json!({"low": sprt.low, "high": sprt.high, "llr": sprt.log_likelihood_ratio(tally), "accepted": accepted})
    };
    json!({
        "games": tally.games(),
        "wins": tally.wins(),
        "draws": tally.draws(),
        "losses": tally.losses(),
        "score": tally.score(),
        "score_low": low,
        "score_high": high,
        "elo": tally.elo(),
        "elo_low": elo(low),
        "elo_high": elo(high),
        "distinct_games": tally.distinct_games(),
        "moves": tally.moves(),
        "forfeits": forfeits,
        "players": seated.each_ref().map(player),
        "sprt": args.sprt.map(sprt),
    })
}

fn as_text<G: BuiltIn>(args: &Args, setup: &str, [a, b]: &[Seated<G>; 2], tally: &Tally) -> String {
    let as_elo = |score: f64| {
        elo(score).map_or_else(
            || if score > 0.5 { "+inf" } else { "-inf" }.to_owned(),
            |elo| format!("{elo:+.0}"),
        )
    };
    let ((low, high), [games, wins, draws, losses, distinct]) = (
        tally.interval(),
        [
            tally.games(),
            tally.wins(),
            tally.draws(),
            tally.losses(),
            tally.distinct_games(),
        ]
        .map(output::count),
    );
    let mut lines = vec![
        format!(
            "{} ({}) against {} ({})",
            a.label, a.search, b.label, b.search
        ),
        format!("{setup}; {}", args.options.describe()),
        format!("games  {games}: {wins} won, {draws} drawn, {losses} lost; {distinct} distinct"),
        format!("score  {}", output::score(tally)),
        format!(
            "Elo    {} (95%: {} to {})",
            as_elo(tally.score()),
            as_elo(low),
            as_elo(high)
        ),
    ];
    lines.extend(args.sprt.map(|sprt| match sprt.decide(tally) {
        Some(Decision::High) => {
            format!("SPRT   {:+} Elo is accepted over {:+}", sprt.high, sprt.low)
        }
        Some(Decision::Low) => {
            format!("SPRT   {:+} Elo is accepted over {:+}", sprt.low, sprt.high)
        }
        None => "SPRT   undecided; allow more --games".to_owned(),
    }));
    lines.extend([a, b].into_iter().filter_map(Seated::caveat));
    lines.join("\n")
}
