//! `evoku rank`: a round-robin among any players, with a cross-table and Elo ratings.

use super::{
    interrupt, output,
    players::{MatchOptions, Named, Seated},
    progress::Progress,
};
use crate::{
    Error, Result,
    core::{
        arena::{CrossTable, Tally, rating::Rating},
        game::{Outcome, Side},
        registry::{BuiltIn, with_game},
    },
};
use serde_json::{Value, json};
use std::ops::ControlFlow;

const MOST_PLAYERS: usize = 32;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evoku rank champion classic classic@4 random\n  evoku rank RUN RUN:50 RUN:10 --games 2000"
)]
pub(super) struct Args {
    /// Two or more of: a genome file, a run folder, RUN:GENERATION, champion, classic, random or
    /// engine:COMMAND; add @4 or @100ms for a player's own depth or clock
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<String>,
    /// Games between every two players
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    games: u64,
    #[command(flatten)]
    options: MatchOptions,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// One player's line of the ranking.
struct Standing {
    /// Its place among the arguments, and so in the cross-table.
    index: usize,
    name: String,
    search: String,
    trained_against: Vec<String>,
    caveat: Option<String>,
    rating: Rating,
    score: f64,
    forfeits: u64,
}

pub(super) fn run(args: Args) -> Result<()> {
    if !(2..=MOST_PLAYERS).contains(&args.players.len()) {
        return Err(Error::argument(format!(
            "a ranking takes 2 to {MOST_PLAYERS} players, not {}",
            args.players.len()
        ))
        .fix("name them as in `evoku rank RUN classic random`"));
    }
    let players = args
        .players
        .iter()
        .map(|name| Named::find(name))
        .collect::<Result<Vec<_>>>()?;
    args.options.threads.start()?;
    let setup = args.options.setup(&players)?;
    let (standings, table) = with_game!(setup, start => play(&args, &players, &start))?;
    let games = table.games_per_meeting();
    if games == 0 {
        output::note("Interrupted before every two players had met.");
        return Err(interrupt::error());
    }
    if table.distinct_openings() * 4 < games {
        let (distinct, all) = (table.distinct_openings(), games / 2);
        output::warn(format_args!(
            "only {distinct} of the {all} openings differ, and the ratings count only those"
        ));
    }
    match args.json {
        true => output::result(as_json(&standings, &table))?,
        false => output::result(as_text(
            &format!("{setup}; {}", args.options.describe()),
            &standings,
            &table,
        ))?,
    }
    if interrupt::is_requested() {
        Err(interrupt::error())
    } else {
        Ok(())
    }
}

/// The standings, strongest first, and the table.
fn play<G: BuiltIn>(
    args: &Args,
    players: &[Named],
    start: &G,
) -> Result<(Vec<Standing>, CrossTable)> {
    let seated = players
        .iter()
        .map(|player| args.options.seat(player, start))
        .collect::<Result<Vec<_>>>()?;
    let contestants: Vec<_> = seated
        .iter()
        .map(|player| player.contestant.clone())
        .collect();
    let (contest, count) = (args.options.contest(start, args.games)?, players.len());
    let mut progress = Progress::new(
        "game",
        0,
        args.games.next_multiple_of(2) * (count * (count - 1) / 2) as u64,
    );
    let (mut played, mut forfeits) = (0, vec![0; count]);
    interrupt::watch();
    let table = contest.round_robin(&contestants, &mut |[a, b], pair| {
        if interrupt::is_requested() {
            return ControlFlow::Break(());
        }
        for (game, [first, second]) in pair.iter().zip([[a, b], [b, a]]) {
            let Some(reason) = &game.forfeit else {
                continue;
            };
            let loser = if game.outcome == Outcome::Win(Side::First) {
                second
            } else {
                first
            };
            forfeits[loser] += 1;
            if forfeits[loser] == 1 {
                progress.warn(format_args!(
                    "{} forfeited a game: {reason}",
                    seated[loser].label
                ));
            }
        }
        played += 2;
        progress.update(played, || format!("{count} players"));
        ControlFlow::Continue(())
    })?;
    let standing = |(index, (player, rating)): (usize, (&Seated<G>, Rating))| Standing {
        index,
        name: player.label.clone(),
        search: player.search.clone(),
        trained_against: player.trained_against.clone(),
        caveat: player.caveat(),
        rating,
        score: (0..count)
            .filter_map(|other| Some(table.share(index, other)?.score))
            .sum::<f64>()
            / (count - 1) as f64,
        forfeits: forfeits[index],
    };
    let mut standings: Vec<Standing> = seated
        .iter()
        .zip(table.ratings())
        .enumerate()
        .map(standing)
        .collect();
    standings.sort_by(|a, b| b.rating.elo.total_cmp(&a.rating.elo));
    Ok((standings, table))
}

fn total_games(table: &CrossTable) -> u64 {
    table.tallies().map(|(_, tally)| tally.games()).sum()
}

fn as_json(standings: &[Standing], table: &CrossTable) -> Value {
    let player = |player: &Standing| {
        let share = |opponent: &Standing| {
            table
                .share(player.index, opponent.index)
                .map(|share| share.score)
        };
        json!({
            "name": player.name,
            "search": player.search,
            "trained_against": player.trained_against,
            "elo": player.rating.elo,
            "elo_low": player.rating.low,
            "elo_high": player.rating.high,
            "score": player.score,
            "scores": standings.iter().map(share).collect::<Vec<_>>(),
            "forfeits": player.forfeits,
        })
    };
    let meeting = |(players, tally): ([usize; 2], &Tally)| {
        json!({
            "players": players.map(|index| standings.iter().position(|player| player.index == index)),
            "wins": tally.wins(),
            "draws": tally.draws(),
            "losses": tally.losses(),
            "score": tally.score(),
            "score_low": tally.interval().0,
            "score_high": tally.interval().1,
            "distinct_games": tally.distinct_games(),
        })
    };
    json!({
        "games": total_games(table),
        "games_per_meeting": table.games_per_meeting(),
        "players": standings.iter().map(player).collect::<Vec<_>>(),
        "meetings": table.tallies().map(meeting).collect::<Vec<_>>(),
    })
}

fn as_text(conditions: &str, standings: &[Standing], table: &CrossTable) -> String {
    let width = standings
        .iter()
        .map(|player| player.name.chars().count())
        .fold("player".len(), usize::max);
    let (each, all) = (
        output::count(table.games_per_meeting()),
        output::count(total_games(table)),
    );
    let mut lines = vec![
        format!("{conditions}; {each} games between every two players, {all} in all"),
        format!(
            "\n #  {:width$}    Elo  {:^14}  score  search",
            "player", "95%"
        ),
    ];
    for (
        Standing {
            name,
            rating: Rating { elo, low, high },
            score,
            search,
            ..
        },
        place,
    ) in standings.iter().zip(1..)
    {
        lines.push(format!(
            "{place:2}  {name:width$}  {elo:+5.0}  {low:+5.0} to {high:+5.0}  {score:.3}  {search}"
        ));
    }
    let columns: String = (1..=standings.len())
        .map(|place| format!("{place:7} "))
        .collect();
    lines.push(format!("\n    {:width$}{columns}", ""));
    for (player, place) in standings.iter().zip(1..) {
        let cell = |opponent: &Standing| match table.share(player.index, opponent.index) {
            Some(share) if share.is_clear_win() || share.is_clear_loss() => {
                format!("{:7.3}*", share.score)
            }
            Some(share) => format!("{:7.3} ", share.score),
            None => format!("{:>7} ", "-"),
        };
        lines.push(format!(
            "{place:2}  {:width$}{}",
            player.name,
            standings.iter().map(cell).collect::<String>()
        ));
    }
    lines.push("\nElo is relative to the field's mean. A cell is the row's score; * is beyond noise (95%).".to_owned());
    for Standing {
        name,
        forfeits,
        caveat,
        ..
    } in standings
    {
        lines.extend(
            (*forfeits > 0)
                .then(|| format!("{name} forfeited {forfeits} games, which count as losses.")),
        );
        lines.extend(caveat.clone());
    }
    lines
        .iter()
        .map(|line| line.trim_end())
        .collect::<Vec<_>>()
        .join("\n")
}
