//! Past champions against each other: steady progress, or a run that goes in circles.

mod wins;

use super::{
    champions::Effort,
    html::{self, Fact},
    previous,
};
use crate::{
    Result,
    core::{
        arena::Share,
        config::Config,
        train::{ChampionTable, History, USUAL_CHAMPIONS},
    },
};
use maud::{Markup, html};
use std::ops::ControlFlow;

const TITLE: &str = "Past champions";
const NO_EARLIER_CHAMPION: &str = "There is no earlier champion to play against.";
const NOT_PLAYED: &str = "No games were played for this table; “evoku report RUN” plays them.";

/// Is called with the number of games played and the number planned. If it breaks, the report gets
/// no new cross-table.
pub(super) type OnProgress<'a> = dyn FnMut(u64, u64) -> ControlFlow<()> + 'a;

/// Plays a round robin between champions, and shows the results.
pub(super) fn section(
    history: &History,
    effort: Effort,
    on_progress: &mut OnProgress<'_>,
) -> Result<Markup> {
    let available = history.champion_generations().len();
    if available < 2 {
        return Ok(html::empty_section(TITLE, NO_EARLIER_CHAMPION));
    }
    let Some((count, games)) = effort.cross_table(available) else {
        return unplayed_section(history, effort);
    };
    match history.play_champions(count, games, on_progress)? {
        None => unplayed_section(history, effort),
        Some(table) if table.generations.len() < 2 => {
            Ok(html::empty_section(TITLE, NO_EARLIER_CHAMPION))
        }
        Some(table) => played_section(history, history.generation, &table),
    }
}

/// A table that was played at `generation`, as the numbers from which the next page draws it again.
/// The first ties them to the run.
fn to_text(history: &History, generation: u32, table: &ChampionTable) -> String {
    let mut numbers = vec![
        mark_of(history, generation),
        generation.into(),
        table.games as f64,
        table.generations.len() as f64,
    ];
    numbers.extend(table.generations.iter().copied().map(f64::from));
    for share in &table.shares {
        numbers.extend([share.score, share.low, share.high]);
    }
    let words: Vec<String> = numbers.iter().map(f64::to_string).collect();
    words.join(" ")
}

/// Reads the numbers of [`to_text`], if they are whole and tell of this run's past.
fn from_numbers(numbers: &[f64], history: &History) -> Option<(u32, ChampionTable)> {
    let (&[mark, generation, games, count], rest) = numbers.split_first_chunk()?;
    let (generation, count) = (generation as u32, count as usize);
    let (champions, shares) = rest.split_at_checked(count)?;
    let is_usable = (2..=USUAL_CHAMPIONS).contains(&count)
        && shares.len() == 3 * count * count
        && shares.iter().all(|share| (0.0..=1.0).contains(share))
        && generation <= history.generation
        && mark == mark_of(history, generation);
    let (shares, _) = shares.as_chunks();
    let share = |&[score, low, high]: &[f64; 3]| Share { score, low, high };
    let table = ChampionTable {
        generations: champions.iter().map(|&champion| champion as u32).collect(),
        games: games as u64,
        shares: shares.iter().map(share).collect(),
    };
    is_usable.then_some((generation, table))
}

/// A checksum of the settings with which the run reached this generation, whatever its length.
fn mark_of(history: &History, generation: u32) -> f64 {
    let config = history.config.as_of(generation).unwrap_or_default();
    let text = config.with_length_of(&Config::default()).to_string();
    crc32fast::hash(text.as_bytes()).into()
}

fn played_section(history: &History, generation: u32, table: &ChampionTable) -> Result<Markup> {
    let note = format!(
        "Played at generation {generation}. \
         The row's score against the column: {} games a cell at {}, from random openings \
         played with both colours. A champion beats another, and its cell is coloured, only if it \
         leads by more than luck allows: luck colours at most one whole table in twenty. Steady \
         progress is blue below the diagonal.",
        table.games,
        history.config.as_of(generation)?.search.settings(),
    );
    let contents = html! {
        div class="pair measures" {
            (wins::figure(table))
            (html::facts(&measures(table)))
        }
        div class="cross" { (grid(table)) }
        p class=(if table.upsets().is_empty() { "verdict" } else { "flag" }) { (table.verdict()) }
        div hidden data-results=(to_text(history, generation, table)) {}
    };
    Ok(html::section(TITLE, &note, contents))
}

fn measures(table: &ChampionTable) -> [Fact; 2] {
    let (circles, triples) = (table.circles().len(), table.triples());
    let (forgotten, earlier) = (table.forgotten().len(), table.generations.len() - 1);
    [
        Fact {
            name: "Cycles".to_owned(),
            value: format!("{:.3}", table.cycles()),
            remark: format!("{circles} of {triples} triples beat each other in a circle"),
        },
        Fact {
            name: "Forgetting".to_owned(),
            value: format!("{:.3}", table.forgetting()),
            remark: format!("{forgotten} of {earlier} earlier champions beat the last"),
        },
    ]
}

/// The table of the report that is being replaced, if it has one. A run's past does not change, so
/// that table stays true. It is dropped only on request.
fn unplayed_section(history: &History, effort: Effort) -> Result<Markup> {
    let numbers = previous::numbers(history, "data-results").filter(|_| effort != Effort::Games(0));
    match numbers.and_then(|numbers| from_numbers(&numbers, history)) {
        Some((generation, table)) => played_section(history, generation, &table),
        None => Ok(html::empty_section(TITLE, NOT_PLAYED)),
    }
}

/// The table of scores.
fn grid(table: &ChampionTable) -> Markup {
    let share = |player, opponent| (player != opponent).then(|| table.share(player, opponent));
    let labels: Vec<String> = table.generations.iter().map(u32::to_string).collect();
    let mut headings = vec!["gen."];
    headings.extend(labels.iter().map(String::as_str));

    let rows = labels.iter().enumerate().map(|(player, label)| {
        html! {
            th { (label) }
            @for opponent in 0..labels.len() {
                (cell(share(player, opponent), player < opponent))
            }
        }
    });
    html::table(&headings, rows)
}

/// One score. `is_earlier` says whether the row's champion came before the column's.
pub(super) fn cell(share: Option<Share>, is_earlier: bool) -> Markup {
    let Some(share) = share else {
        return html! { td class="self" {} };
    };

    let class = if share.is_clear_win() && is_earlier {
        "win setback"
    } else if share.is_clear_win() {
        "win"
    } else if share.is_clear_loss() {
        "loss"
    } else {
        "noise"
    };
    // The colour deepens from 15% for an even score to 55% for a clean sweep.
    let tint = 15.0 + 80.0 * (share.score - 0.5).abs();
    let interval = format!("95%: {:.2} to {:.2}", share.low, share.high);

    html! {
        td class=(class) style=(format!("--tint:{tint:.0}%")) title=(interval) {
            (format!("{:.2}", share.score))
        }
    }
}
