//! The result of a match, as text and as JSON.

use crate::{
    app::cli::{output, referee::Referee},
    core::arena::{
        Tally, elo,
        sprt::{Decision, Ending, Sprt, SprtProgress},
    },
};
use serde_json::{Value, json};

/// A match as the first player sees it.
pub(super) struct Summary<'a> {
    pub referee: &'a Referee<'a>,
    /// `cpu`, or the name of the adapter that played.
    pub device: String,
    pub tally: &'a Tally,
    pub sprt: Option<&'a SprtProgress>,
}

impl Summary<'_> {
    pub(super) fn to_json(&self) -> Value {
        let tally = self.tally;
        let (low, high) = tally.interval();
        let players = &self.referee.players;
        let shows_times = self.referee.has_clock();
        let fields = json!({
            "games": tally.games(),
            "elo": tally.elo(),
            "elo_low": elo(low),
            "elo_high": elo(high),
            "moves": tally.moves(),
            "device": self.device,
            "forfeits": players.iter().map(|player| player.forfeits).sum::<u64>(),
            "overruns": players.iter().map(|player| player.times.overruns).fold(0, u64::saturating_add),
            "players": Value::from_iter(players.iter().map(|player| player.to_json(shows_times))),
            "sprt": self.sprt.map(sprt_json),
        });
        output::with_tally(fields, tally)
    }

    pub(super) fn to_text(&self) -> String {
        let [a, b] = [0, 1].map(|player| &self.referee.players[player]);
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
            self.referee.describe(),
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
            lines.push(format!("SPRT   {}", sprt_text(sprt)));
        }
        lines.join("\n")
    }
}

fn sprt_json(progress: &SprtProgress) -> Value {
    let (accepted, gave_up) = match progress.ending() {
        Some(Ending::Decided(Decision::High)) => (Some("high"), None),
        Some(Ending::Decided(Decision::Low)) => (Some("low"), None),
        Some(Ending::NothingNew) => (None, Some("repeats")),
        Some(Ending::Forfeits) => (None, Some("forfeits")),
        None => (None, None),
    };
    json!({
        "low": progress.sprt.low,
        "high": progress.sprt.high,
        "llr": progress.log_likelihood_ratio(),
        "accepted": accepted,
        "gave_up": gave_up,
    })
}

fn sprt_text(progress: &SprtProgress) -> String {
    let Sprt { low, high } = progress.sprt;
    let verdict = match progress.ending() {
        Some(Ending::Decided(Decision::High)) => &format!("{high:+} Elo is accepted over {low:+}"),
        Some(Ending::Decided(Decision::Low)) => &format!("{low:+} Elo is accepted over {high:+}"),
        Some(Ending::NothingNew) => {
            "undecided: further games would only repeat these; use more --openings, or --epsilon"
        }
        Some(Ending::Forfeits) => "undecided: too many games were forfeited",
        None => "undecided; allow more --games",
    };
    match progress.forfeited_pairs() {
        0 => verdict.to_owned(),
        pairs => format!("{verdict} (pairs left out for a forfeit: {pairs})"),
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
