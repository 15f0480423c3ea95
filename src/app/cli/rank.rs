//! `evoku rank`: a round-robin or a gauntlet among any players, with a cross-table and Elo ratings.

use super::{
    interrupt,
    output::{self, Answer},
    referee::{MatchOptions, Referee},
};
use crate::{
    Error, Result,
    core::{
        arena::{CrossTable, Share, rating::Rating, schedule},
        registry::Registry,
    },
};
use serde_json::{Value, json};

const MAX_PLAYERS: usize = 32;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku rank champion classic classic@4 random\n  \
                  evoku rank RUN RUN:50 RUN:10 --games 2000")]
pub(super) struct Args {
    /// Two or more of: a genome file, a run folder, RUN:GENERATION, champion, classic, random or
    /// engine:COMMAND; add @4, @100ms or @10s+0.1s for a player's own depth or clock, and
    /// @2threads or @256MB for its threads or table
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
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    let count = args.players.len();
    if !(2..=MAX_PLAYERS).contains(&count) {
        let problem = format!("a ranking takes 2 to {MAX_PLAYERS} players, not {count}");
        return Err(Error::argument(problem).fix("name them as in `evoku rank RUN classic random`"));
    }
    let meetings: Vec<[usize; 2]> = if args.gauntlet {
        (1..count).map(|other| [0, other]).collect()
    } else {
        schedule::round_robin(count).collect()
    };
    let mut referee = Referee::new(registry, &args.options, &args.players)?;
    let contest = referee.contest(args.games, false)?;
    let table = referee.play(&contest, &meetings, &mut |_| true)?;

    let ratings = table.ratings();
    let mut order: Vec<usize> = Vec::new();
    for (player, rating) in ratings.iter().enumerate() {
        let place = order.partition_point(|&other| ratings[other].elo >= rating.elo);
        order.insert(place, player);
    }
    let list = RatingList {
        referee: &referee,
        table: &table,
        ratings,
        order,
    };
    let [each, all] = [table.games_per_meeting(), list.games()].map(output::count);
    let who = if args.gauntlet {
        &format!("{} and each other player", referee.players[0].spec.label)
    } else {
        "every two players"
    };
    let conditions = referee.describe();
    let heading = format!("{conditions}; {each} games between {who}, {all} in all");
    let answer = referee.answer(list.to_json(), vec![heading, list.to_text()]);
    Ok(answer.then(interrupt::check()))
}

/// A finished tournament. A player's number is its place among the arguments.
struct RatingList<'a> {
    referee: &'a Referee<'a>,
    table: &'a CrossTable,
    ratings: Vec<Rating>,
    /// The players, the strongest first.
    order: Vec<usize>,
}

impl RatingList<'_> {
    fn games(&self) -> u64 {
        self.table.tallies().map(|(_, tally)| tally.games()).sum()
    }

    /// A player's row of the cross-table.
    fn shares(&self, player: usize) -> impl Iterator<Item = Option<Share>> {
        self.order
            .iter()
            .map(move |&other| self.table.share(player, other))
    }

    /// A player's mean score against those that it met.
    fn score(&self, player: usize) -> f64 {
        let total: f64 = self.shares(player).flatten().map(|share| share.score).sum();
        total / self.shares(player).flatten().count() as f64
    }

    fn to_json(&self) -> Value {
        let player_json = |&player: &usize| {
            let rating = self.ratings[player];
            let mut object = self.referee.players[player].to_json(self.referee.has_clock());
            object["elo"] = rating.elo.into();
            // An infinite end becomes null.
            object["elo_low"] = rating.low.into();
            object["elo_high"] = rating.high.into();
            object["bound"] = bound(rating).map(|(kind, _)| kind).into();
            object["score"] = self.score(player).into();
            object["scores"] = self
                .shares(player)
                .map(|share| Some(share?.score))
                .collect();
            object
        };
        let place_of = |player| self.order.iter().position(|&other| other == player);
        let meeting_json = |(players, tally): ([usize; 2], _)| {
            output::with_tally(json!({"players": players.map(place_of)}), tally)
        };
        json!({
            "games": self.games(),
            "games_per_meeting": self.table.games_per_meeting(),
            "players": Value::from_iter(self.order.iter().map(player_json)),
            "meetings": Value::from_iter(self.table.tallies().map(meeting_json)),
        })
    }

    /// The ratings, the cross-table, and their legend.
    fn to_text(&self) -> String {
        let headings = [" #", "player", "   Elo", "     95%", "score", "search"];
        let mut ratings = vec![headings.map(str::to_owned).to_vec()];
        let mut scores = vec![vec![String::new(); 2]];
        for (&player, place) in self.order.iter().zip(1..) {
            let rating @ Rating { elo, low, high } = self.ratings[player];
            let elo = bound(rating).map_or(format!("{elo:+.0}"), |(_, text)| text);
            let entered = &self.referee.players[player];
            let name = vec![format!("{place:2}"), entered.spec.label.clone()];
            let details = vec![
                format!("{elo:>6}"),
                format!("{low:+5.0} to {high:+5.0}"),
                format!("{:.3}", self.score(player)),
                entered.search(),
            ];
            ratings.push([name.clone(), details].concat());
            scores[0].push(format!("{place:5}"));
            scores.push([name, self.shares(player).map(cell).collect()].concat());
        }

        let zero = if self.ratings.iter().any(|&rating| bound(rating).is_some()) {
            "A clean sweep gives only a bound (< or >); Elo is relative to the mean of the rest.\n"
        } else {
            "Elo is relative to the field's mean. "
        };
        let legend = format!("{zero}A cell is the row's score; * is beyond noise (95%).");
        let [ratings, scores] = [ratings, scores].map(|rows| output::table(&rows));
        format!("\n{ratings}\n\n{scores}\n\n{legend}")
    }
}

/// After a clean sweep a rating is only a bound: its kind, and how it is written.
fn bound(Rating { low, high, .. }: Rating) -> Option<(&'static str, String)> {
    match (low.is_infinite(), high.is_infinite()) {
        (true, _) => Some(("upper", format!("<{high:+.0}"))),
        (_, true) => Some(("lower", format!(">{low:+.0}"))),
        _ => None,
    }
}

fn cell(share: Option<Share>) -> String {
    let Some(share) = share else {
        return "    -".to_owned();
    };
    let is_clear = share.is_clear_win() || share.is_clear_loss();
    format!("{:.3}{}", share.score, if is_clear { "*" } else { " " })
}
