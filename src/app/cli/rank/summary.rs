//! The result of a tournament, as text and as JSON.

use crate::{
    app::cli::{
        output,
        referee::{MatchPlayer, Referee},
    },
    core::arena::{CrossTable, Tally, rating::Rating},
};
use serde_json::{Value, json};

/// One player's line of the ranking.
struct Standing<'a> {
    /// Its place among the arguments, and so in the cross-table.
    index: usize,
    player: &'a MatchPlayer,
    rating: Rating,
    /// Its mean score against those that it met.
    score: f64,
}

pub(super) struct Ranking<'a> {
    referee: &'a Referee<'a>,
    table: &'a CrossTable,
    /// The strongest first.
    standings: Vec<Standing<'a>>,
}

impl Standing<'_> {
    /// Which kind of bound its rating is, after a clean sweep.
    fn bound(&self) -> Option<&'static str> {
        if self.rating.low.is_infinite() {
            Some("upper")
        } else if self.rating.high.is_infinite() {
            Some("lower")
        } else {
            None
        }
    }
}

impl<'a> Ranking<'a> {
    pub(super) fn new(referee: &'a Referee<'a>, table: &'a CrossTable) -> Self {
        let players = &referee.players;
        let mut standings = Vec::new();
        for (index, (player, rating)) in players.iter().zip(table.ratings()).enumerate() {
            let shares = (0..players.len()).filter_map(|other| table.share(index, other));
            let scores: Vec<f64> = shares.map(|share| share.score).collect();
            standings.push(Standing {
                index,
                player,
                rating,
                score: scores.iter().sum::<f64>() / scores.len() as f64,
            });
        }
        standings.sort_by(|a, b| b.rating.elo.total_cmp(&a.rating.elo));
        Self {
            referee,
            table,
            standings,
        }
    }

    fn total_games(&self) -> u64 {
        self.table.tallies().map(|(_, tally)| tally.games()).sum()
    }

    pub(super) fn to_json(&self) -> Value {
        let standings = &self.standings;
        let player = |standing: &Standing<'_>| {
            let score = |opponent: &Standing<'_>| {
                let share = self.table.share(standing.index, opponent.index);
                share.map(|share| share.score)
            };
            let mut object = standing.player.to_json(self.referee.has_clock());
            object["elo"] = standing.rating.elo.into();
            // An infinite end becomes null.
            object["elo_low"] = standing.rating.low.into();
            object["elo_high"] = standing.rating.high.into();
            object["bound"] = standing.bound().into();
            object["score"] = standing.score.into();
            object["scores"] = standings.iter().map(score).collect();
            object
        };
        let meeting = |(players, tally): ([usize; 2], &Tally)| {
            let place_of = |index| {
                standings
                    .iter()
                    .position(|standing| standing.index == index)
            };
            output::with_tally(json!({"players": players.map(place_of)}), tally)
        };
        json!({
            "games": self.total_games(),
            "games_per_meeting": self.table.games_per_meeting(),
            "players": standings.iter().map(player).collect::<Vec<_>>(),
            "meetings": self.table.tallies().map(meeting).collect::<Vec<_>>(),
        })
    }

    pub(super) fn to_text(&self, is_gauntlet: bool) -> String {
        let players = &self.referee.players;
        let name_width = players
            .iter()
            .map(|player| player.label.chars().count())
            .fold("player".len(), usize::max);
        let each = output::count(self.table.games_per_meeting());
        let all = output::count(self.total_games());
        let who = if is_gauntlet {
            &format!("{} and each other player", players[0].label)
        } else {
            "every two players"
        };

        let conditions = self.referee.describe();
        let mut lines = vec![format!(
            "{conditions}; {each} games between {who}, {all} in all"
        )];
        lines.extend(self.rating_lines(name_width));
        lines.extend(self.cross_table_lines(name_width));
        lines.push(self.legend());

        let trimmed: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
        trimmed.join("\n")
    }

    fn rating_lines(&self, width: usize) -> Vec<String> {
        let mut lines = vec![format!(
            "\n #  {:width$}     Elo  {:^14}  score  search",
            "player", "95%"
        )];
        for (standing, place) in self.standings.iter().zip(1..) {
            let Rating { elo, low, high } = standing.rating;
            let rating = if low.is_infinite() {
                format!("<{high:+.0}")
            } else if high.is_infinite() {
                format!(">{low:+.0}")
            } else {
                format!("{elo:+.0}")
            };
            let MatchPlayer { label, search, .. } = standing.player;
            lines.push(format!(
                "{place:2}  {label:width$}  {rating:>6}  {low:+5.0} to {high:+5.0}  {:.3}  {search}",
                standing.score
            ));
        }
        lines
    }

    fn cross_table_lines(&self, width: usize) -> Vec<String> {
        let columns: String = (1..=self.standings.len())
            .map(|place| format!("{place:7} "))
            .collect();
        let mut lines = vec![format!("\n    {:width$}{columns}", "")];
        for (standing, place) in self.standings.iter().zip(1..) {
            let mut line = format!("{place:2}  {:width$}", standing.player.label);
            for opponent in &self.standings {
                line += &match self.table.share(standing.index, opponent.index) {
                    Some(share) if share.is_clear_win() || share.is_clear_loss() => {
                        format!("{:7.3}*", share.score)
                    }
                    Some(share) => format!("{:7.3} ", share.score),
                    None => format!("{:>7} ", "-"),
                };
            }
            lines.push(line);
        }
        lines
    }

    fn legend(&self) -> String {
        let has_bound = |standing: &Standing<'_>| standing.bound().is_some();
        let zero = if self.standings.iter().any(has_bound) {
            "A clean sweep gives only a bound (< or >); Elo is relative to the mean of the rest.\n"
        } else {
            "Elo is relative to the field's mean. "
        };
        format!("\n{zero}A cell is the row's score; * is beyond noise (95%).")
    }
}
