//! The result of a match, as text and as JSON.

use crate::{
    app::cli::{output, players::MatchPlayer},
    core::arena::{
        Tally, elo,
        sprt::{Decision, Sprt},
    },
};
use serde_json::{Value, json};

/// A match as the first player sees it.
pub(super) struct Summary<'a> {
    pub players: &'a [MatchPlayer; 2],
    pub tally: &'a Tally,
    pub sprt: Option<Sprt>,
    pub forfeits: u64,
}

impl Summary<'_> {
    pub(super) fn to_json(&self) -> Value {
        let tally = self.tally;
        let (low, high) = tally.interval();
        let fields = json!({
            "games": tally.games(),
            "elo": tally.elo(),
            "elo_low": elo(low),
            "elo_high": elo(high),
            "moves": tally.moves(),
            "forfeits": self.forfeits,
            "players": self.players.each_ref().map(player_json),
            "sprt": self.sprt.map(|sprt| sprt_json(sprt, tally)),
        });
        output::with_tally(fields, tally)
    }

    pub(super) fn to_text(&self, conditions: &str) -> String {
        let [a, b] = self.players;
        let tally = self.tally;
        let games = output::count(tally.games());
        let wins = output::count(tally.wins());
        let draws = output::count(tally.draws());
        let losses = output::count(tally.losses());
        let distinct = output::count(tally.distinct_games());
        let (low, high) = tally.interval();

        let mut lines = vec![
            format!(
                "{} ({}) against {} ({})",
                a.label, a.search, b.label, b.search
            ),
            conditions.to_owned(),
            format!(
                "games  {games}: {wins} won, {draws} drawn, {losses} lost; {distinct} distinct"
            ),
            format!("score  {}", output::score(tally)),
            format!(
                "Elo    {} (95%: {} to {})",
                elo_text(tally.score()),
                elo_text(low),
                elo_text(high)
            ),
        ];
        if let Some(sprt) = self.sprt {
            lines.push(format!("SPRT   {}", sprt_text(sprt, tally)));
        }
        lines.extend(a.caveat());
        lines.extend(b.caveat());
        lines.join("\n")
    }
}

fn player_json(player: &MatchPlayer) -> Value {
    json!({
        "name": player.label,
        "search": player.search,
        "trained_against": player.trained_against,
    })
}

fn sprt_json(sprt: Sprt, tally: &Tally) -> Value {
    let accepted = match sprt.decide(tally) {
        Some(Decision::High) => Some("high"),
        Some(Decision::Low) => Some("low"),
        None => None,
    };
    json!({
        "low": sprt.low,
        "high": sprt.high,
        "llr": sprt.log_likelihood_ratio(tally),
        "accepted": accepted,
    })
}

fn sprt_text(sprt: Sprt, tally: &Tally) -> String {
    let Sprt { low, high } = sprt;
    match sprt.decide(tally) {
        Some(Decision::High) => format!("{high:+} Elo is accepted over {low:+}"),
        Some(Decision::Low) => format!("{low:+} Elo is accepted over {high:+}"),
        None => "undecided; allow more --games".to_owned(),
    }
}

/// The Elo difference for a score. It is infinite for a score of 0 or 1.
fn elo_text(score: f64) -> String {
    match elo(score) {
        Some(elo) => format!("{elo:+.0}"),
        None if score > 0.5 => "+inf".to_owned(),
        None => "-inf".to_owned(),
    }
}
