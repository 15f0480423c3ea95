//! `evoku rank`: a round-robin or a gauntlet among any players, with a cross-table and Elo ratings.

use super::{
    interrupt,
    output::{self, Answer},
    referee::{MatchOptions, MatchPlayer, Referee},
};
use crate::{
    Error, Result,
    core::{
        arena::{CrossTable, Share, rating::Rating, schedule},
        registry::Registry,
    },
};
use serde_json::{Value, json};
use std::ops::ControlFlow;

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

/// One player's line of the ranking.
struct RatedPlayer<'a> {
    /// Its place among the arguments, and so in the cross-table.
    index: usize,
    player: &'a MatchPlayer,
    rating: Rating,
    /// How it did against each player that it met, in the order of the ranking.
    shares: Vec<Option<Share>>,
    /// The mean of those.
    score: f64,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    let count = args.players.len();
    if !(2..=MAX_PLAYERS).contains(&count) {
        let problem = format!("a ranking takes 2 to {MAX_PLAYERS} players, not {count}");
        return Err(Error::argument(problem).fix("name them as in `evoku rank RUN classic random`"));
    }
    let meetings: Vec<[usize; 2]> = if args.gauntlet {
        schedule::gauntlet(count).collect()
    } else {
        schedule::round_robin(count).collect()
    };
    let mut referee = Referee::new(registry, &args.options, &args.players)?;
    let contest = referee.contest(args.games, false)?;
    let status =
        |table: &CrossTable| format!("{} games in each meeting", table.games_per_meeting());
    let go_on = &mut |_| ControlFlow::Continue(());
    let table = referee.play(&contest, &meetings, status, go_on)?;

    let pairs = table.games_per_meeting() / 2;
    if pairs == 0 {
        output::note("Interrupted before every two players had met.");
        return Err(interrupt::error());
    }
    let counts = table.tallies().map(|(_, tally)| tally.independent_pairs());
    let distinct = counts.fold(f64::INFINITY, f64::min) as u64;
    if distinct * 2 < pairs {
        output::warn(format_args!(
            "in one meeting only {distinct} of the {pairs} pairs of games differ, \
             and the intervals count only those"
        ));
    }

    let standings = standings(&referee.players, &table);
    let answer = if args.json {
        Answer::json(to_json(&standings, &table, referee.has_clock()))
    } else {
        let mut lines = vec![heading(&referee, &table, args.gauntlet)];
        lines.extend(tables(&standings));
        referee.answer(lines)
    };
    Ok(answer.then(interrupt::check()))
}

/// The strongest first.
fn standings<'a>(players: &'a [MatchPlayer], table: &CrossTable) -> Vec<RatedPlayer<'a>> {
    let ratings = table.ratings();
    let mut order: Vec<usize> = (0..players.len()).collect();
    order.sort_by(|&a, &b| ratings[b].elo.total_cmp(&ratings[a].elo));
    let standing = |&index: &usize| {
        let met = (0..players.len()).filter_map(|other| table.share(index, other));
        let scores: Vec<f64> = met.map(|share| share.score).collect();
        RatedPlayer {
            index,
            player: &players[index],
            rating: ratings[index],
            shares: Vec::from_iter(order.iter().map(|&other| table.share(index, other))),
            score: scores.iter().sum::<f64>() / scores.len() as f64,
        }
    };
    order.iter().map(standing).collect()
}

/// Which kind of bound a rating is, after a clean sweep.
fn bound(Rating { low, high, .. }: Rating) -> Option<&'static str> {
    match (low.is_infinite(), high.is_infinite()) {
        (true, _) => Some("upper"),
        (_, true) => Some("lower"),
        _ => None,
    }
}

fn total_games(table: &CrossTable) -> u64 {
    table.tallies().map(|(_, tally)| tally.games()).sum()
}

fn to_json(standings: &[RatedPlayer<'_>], table: &CrossTable, shows_times: bool) -> Value {
    let player = |standing: &RatedPlayer<'_>| {
        let score = |share: &Option<Share>| share.map(|share| share.score);
        let mut object = standing.player.to_json(shows_times);
        object["elo"] = standing.rating.elo.into();
        // An infinite end becomes null.
        object["elo_low"] = standing.rating.low.into();
        object["elo_high"] = standing.rating.high.into();
        object["bound"] = bound(standing.rating).into();
        object["score"] = standing.score.into();
        object["scores"] = standing.shares.iter().map(score).collect();
        object
    };
    let place_of = |index| standings.iter().position(|other| other.index == index);
    let meeting = |(players, tally): ([usize; 2], _)| {
        output::with_tally(json!({"players": players.map(place_of)}), tally)
    };
    json!({
        "games": total_games(table),
        "games_per_meeting": table.games_per_meeting(),
        "players": Value::from_iter(standings.iter().map(player)),
        "meetings": Value::from_iter(table.tallies().map(meeting)),
    })
}

fn heading(referee: &Referee<'_>, table: &CrossTable, is_gauntlet: bool) -> String {
    let conditions = referee.describe();
    let [each, all] = [table.games_per_meeting(), total_games(table)].map(output::count);
    let who = if is_gauntlet {
        &format!("{} and each other player", referee.players[0].label)
    } else {
        "every two players"
    };
    format!("{conditions}; {each} games between {who}, {all} in all")
}

/// The lines of the ratings, of the cross-table, and of their legend.
fn tables(standings: &[RatedPlayer<'_>]) -> Vec<String> {
    let name_width = |standing: &RatedPlayer<'_>| standing.player.label.chars().count();
    let width = standings
        .iter()
        .map(name_width)
        .fold("player".len(), usize::max);
    let columns = String::from_iter((1..=standings.len()).map(|place| format!("{place:7} ")));
    let mut ratings = vec![format!(
        "\n #  {:width$}     Elo  {:^14}  score  search",
        "player", "95%"
    )];
    let mut scores = vec![format!("\n    {:width$}{}", "", columns.trim_end())];

    for (standing, place) in standings.iter().zip(1..) {
        let MatchPlayer { label, search, .. } = standing.player;
        let Rating { elo, low, high } = standing.rating;
        let name = format!("{place:2}  {label:width$}");
        let rating = match (low.is_infinite(), high.is_infinite()) {
            (true, _) => format!("<{high:+.0}"),
            (_, true) => format!(">{low:+.0}"),
            _ => format!("{elo:+.0}"),
        };
        let score = standing.score;
        ratings.push(format!(
            "{name}  {rating:>6}  {low:+5.0} to {high:+5.0}  {score:.3}  {search}"
        ));
        let cells: String = standing.shares.iter().copied().map(cell).collect();
        scores.push(name + cells.trim_end());
    }

    let has_bound = |standing: &RatedPlayer<'_>| bound(standing.rating).is_some();
    let zero = if standings.iter().any(has_bound) {
        "A clean sweep gives only a bound (< or >); Elo is relative to the mean of the rest.\n"
    } else {
        "Elo is relative to the field's mean. "
    };
    let legend = format!("\n{zero}A cell is the row's score; * is beyond noise (95%).");
    [ratings, scores, vec![legend]].concat()
}

fn cell(share: Option<Share>) -> String {
    match share {
        Some(share) if share.is_clear_win() || share.is_clear_loss() => {
            format!("{:7.3}*", share.score)
        }
        Some(share) => format!("{:7.3} ", share.score),
        None => format!("{:>7} ", "-"),
    }
}
