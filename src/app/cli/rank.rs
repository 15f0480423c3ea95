//! `evoku rank`: a round-robin among any players, with a cross-table and Elo ratings.

mod summary;

use super::{
    interrupt, output,
    players::{MatchOptions, MatchPlayer, ResolvedPlayer},
    progress::Progress,
};
use crate::{
    Error, Result,
    core::{
        arena::CrossTable,
        registry::{Position, Registry},
    },
};
use std::ops::ControlFlow;
use summary::RankedPlayer;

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
    /// Games between every two players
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
    let players = args
        .players
        .iter()
        .map(|name| ResolvedPlayer::find(registry, name))
        .collect::<Result<Vec<_>>>()?;
    args.options.threads.start()?;
    let start = args.options.start(registry, &players)?;
    let (ranking, table) = play(&args, &players, &start)?;
    let games = table.games_per_meeting();
    if games == 0 {
        output::note("Interrupted before every two players had met.");
        return Err(interrupt::error());
    }
    if table.distinct_openings() * 4 < games {
        let distinct = table.distinct_openings();
        let all = games / 2;
        output::warn(format_args!(
            "only {distinct} of the {all} openings differ, and the ratings count only those"
        ));
    }

    if args.json {
        output::result(summary::to_json(&ranking, &table))?;
    } else {
        let conditions = format!("{}; {}", start.title(), args.options.describe());
        output::result(summary::to_text(&conditions, &ranking, &table))?;
    }
    interrupt::check()
}

/// Plays the round-robin. Returns the players, strongest first, and the cross-table.
fn play(
    args: &Args,
    players: &[ResolvedPlayer],
    start: &Position,
) -> Result<(Vec<RankedPlayer>, CrossTable)> {
    let mut lineup = start.lineup();
    let players = players
        .iter()
        .map(|player| args.options.enter(player, start, &mut *lineup))
        .collect::<Result<Vec<_>>>()?;
    let contest = args.options.build_match(start, args.games)?;

    let count = players.len();
    let meetings = (count * (count - 1) / 2) as u64;
    let mut progress = Progress::new("game", 0, args.games.next_multiple_of(2) * meetings);
    let mut played = 0;
    let mut forfeits = vec![0; count];
    interrupt::watch();
    let table = contest.play_round_robin(&*lineup, count, &mut |[a, b], pair| {
        if interrupt::is_requested() {
            return ControlFlow::Break(());
        }
        for (forfeit, half_points) in pair.forfeits.iter().zip(pair.half_points) {
            let Some(reason) = forfeit else {
                continue;
            };
            let loser = if half_points == 0 { a } else { b };
            forfeits[loser] += 1;
            if forfeits[loser] == 1 {
                progress.warn(format_args!(
                    "{} forfeited a game: {reason}",
                    players[loser].label
                ));
            }
        }
        played += 2;
        progress.update(played, || format!("{count} players"));
        ControlFlow::Continue(())
    })?;

    Ok((rank_players(&players, &table, &forfeits), table))
}

fn rank_players(
    players: &[MatchPlayer],
    table: &CrossTable,
    forfeits: &[u64],
) -> Vec<RankedPlayer> {
    let mut ranking = Vec::new();
    for (index, (player, rating)) in players.iter().zip(table.ratings()).enumerate() {
        let shares = (0..players.len()).filter_map(|other| table.share(index, other));
        let total_score: f64 = shares.map(|share| share.score).sum();
        ranking.push(RankedPlayer {
            index,
            name: player.label.clone(),
            search: player.search.clone(),
            trained_against: player.trained_against.clone(),
            caveat: player.caveat(),
            rating,
            score: total_score / (players.len() - 1) as f64,
            forfeits: forfeits[index],
        });
    }
    ranking.sort_by(|a, b| b.rating.elo.total_cmp(&a.rating.elo));
    ranking
}
