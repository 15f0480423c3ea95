//! The result of a round-robin, as text and as JSON.

use crate::{
    app::cli::output,
    core::arena::{CrossTable, Tally, rating::Rating},
};
use serde_json::{Value, json};

/// One player's line of the ranking.
pub(super) struct RankedPlayer {
    /// Its place among the arguments, and so in the cross-table.
    pub index: usize,
    pub name: String,
    pub search: String,
    pub trained_against: Vec<String>,
    pub caveat: Option<String>,
    pub rating: Rating,
    /// Its mean score against the others.
    pub score: f64,
    pub forfeits: u64,
}

fn total_games(table: &CrossTable) -> u64 {
    table.tallies().map(|(_, tally)| tally.games()).sum()
}

pub(super) fn to_json(ranking: &[RankedPlayer], table: &CrossTable) -> Value {
    let player = |player: &RankedPlayer| {
        let share = |opponent: &RankedPlayer| {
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
            "scores": ranking.iter().map(share).collect::<Vec<_>>(),
            "forfeits": player.forfeits,
        })
    };
    let meeting = |(players, tally): ([usize; 2], &Tally)| {
        let place_of = |index| ranking.iter().position(|player| player.index == index);
        output::with_tally(json!({"players": players.map(place_of)}), tally)
    };
    json!({
        "games": total_games(table),
        "games_per_meeting": table.games_per_meeting(),
        "players": ranking.iter().map(player).collect::<Vec<_>>(),
        "meetings": table.tallies().map(meeting).collect::<Vec<_>>(),
    })
}

pub(super) fn to_text(conditions: &str, ranking: &[RankedPlayer], table: &CrossTable) -> String {
    let name_width = ranking
        .iter()
        .map(|player| player.name.chars().count())
        .fold("player".len(), usize::max);
    let each = output::count(table.games_per_meeting());
    let all = output::count(total_games(table));

    let mut lines = vec![format!(
        "{conditions}; {each} games between every two players, {all} in all"
    )];
    lines.extend(rating_lines(ranking, name_width));
    lines.extend(cross_table_lines(ranking, table, name_width));
    lines.extend(footnotes(ranking));

    let trimmed: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
    trimmed.join("\n")
}

fn rating_lines(ranking: &[RankedPlayer], width: usize) -> Vec<String> {
    let mut lines = vec![format!(
        "\n #  {:width$}    Elo  {:^14}  score  search",
        "player", "95%"
    )];
    for (player, place) in ranking.iter().zip(1..) {
        let Rating { elo, low, high } = &player.rating;
        lines.push(format!(
            "{place:2}  {:width$}  {elo:+5.0}  {low:+5.0} to {high:+5.0}  {:.3}  {}",
            player.name, player.score, player.search
        ));
    }
    lines
}

fn cross_table_lines(ranking: &[RankedPlayer], table: &CrossTable, width: usize) -> Vec<String> {
    let columns: String = (1..=ranking.len())
        .map(|place| format!("{place:7} "))
        .collect();
    let mut lines = vec![format!("\n    {:width$}{columns}", "")];
    for (player, place) in ranking.iter().zip(1..) {
        let mut line = format!("{place:2}  {:width$}", player.name);
        for opponent in ranking {
            line += &match table.share(player.index, opponent.index) {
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

fn footnotes(ranking: &[RankedPlayer]) -> Vec<String> {
    let legend = "\nElo is relative to the field's mean. \
                  A cell is the row's score; * is beyond noise (95%).";
    let mut lines = vec![legend.to_owned()];
    for player in ranking {
        if player.forfeits > 0 {
            lines.push(format!(
                "{} forfeited {} games, which count as losses.",
                player.name, player.forfeits
            ));
        }
        lines.extend(player.caveat.clone());
    }
    lines
}
