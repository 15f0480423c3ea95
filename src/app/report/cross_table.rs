//! Past champions against each other: steady progress, or a run that goes in circles.

use super::{
    champions::{self, Effort},
    html, previous,
};
use crate::{
    Result,
    core::{arena::Share, config::Config, train::History},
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
    let available = champions::generations(history).len();
    if available < 2 {
        return Ok(html::empty_section(TITLE, NO_EARLIER_CHAMPION));
    }
    let Some((count, games)) = effort.cross_table(available) else {
        return unplayed_section(history, effort);
    };
    let genomes = champions::choose(history, count);
    if genomes.len() < 2 {
        return Ok(html::empty_section(TITLE, NO_EARLIER_CHAMPION));
    }

    let lineup = champions::lineup(history, &genomes)?;
    let pairings = genomes.len() * (genomes.len() - 1) / 2;
    let planned = games * pairings as u64;
    let mut played = 0;
    let table = champions::contest(history, games).play_round_robin(
        &*lineup,
        genomes.len(),
        &mut |_, _| {
            // Games are reported in pairs, one with each colour.
            played += 2;
            on_progress(played, planned)
        },
    )?;
    if played < planned {
        return unplayed_section(history, effort);
    }

    let pairs = pairs(genomes.len());
    let results = Results {
        generation: history.generation,
        games,
        champions: genomes.iter().map(|genome| genome.generation).collect(),
        shares: pairs.filter_map(|[a, b]| table.share(a, b)).collect(),
    };
    played_section(history, &results)
}

/// The results of a round robin. A page holds them as numbers, from which the next page is drawn.
struct Results {
    /// The generation that the run had reached.
    generation: u32,
    /// The games between every two champions.
    games: u64,
    /// The champions' generations.
    champions: Vec<u32>,
    /// The row's share for each of [`pairs`].
    shares: Vec<Share>,
}

/// The row and the column of each cell that is off the diagonal.
fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    let cells = (0..count).flat_map(move |row| (0..count).map(move |column| [row, column]));
    cells.filter(|[row, column]| row != column)
}

impl Results {
    fn share(&self, player: usize, opponent: usize) -> Option<Share> {
        let index = pairs(self.champions.len()).position(|pair| pair == [player, opponent])?;
        self.shares.get(index).copied()
    }

    /// Its numbers, after one that ties them to the run.
    fn to_text(&self, history: &History) -> String {
        let count = self.champions.len() as f64;
        let mut numbers = vec![
            mark_of(history, self.generation),
            self.generation.into(),
            self.games as f64,
            count,
        ];
        numbers.extend(self.champions.iter().copied().map(f64::from));
        for share in &self.shares {
            numbers.extend([share.score, share.low, share.high]);
        }
        let words: Vec<String> = numbers.iter().map(f64::to_string).collect();
        words.join(" ")
    }

    /// Reads the numbers of [`Self::to_text`], if they are whole and tell of this run's past.
    fn from_numbers(numbers: &[f64], history: &History) -> Option<Self> {
        let (&[mark, generation, games, count], rest) = numbers.split_first_chunk()?;
        let (generation, count) = (generation as u32, count as usize);
        let (champions, shares) = rest.split_at_checked(count)?;
        let is_usable = (2..=champions::MAX_CHAMPIONS as usize).contains(&count)
            && shares.len() == 3 * pairs(count).count()
            && shares.iter().all(|share| (0.0..=1.0).contains(share))
            && generation <= history.generation
            && mark == mark_of(history, generation);
        let (shares, _) = shares.as_chunks();
        is_usable.then(|| Self {
            generation,
            games: games as u64,
            champions: champions.iter().map(|&champion| champion as u32).collect(),
            shares: shares
                .iter()
                .map(|&[score, low, high]| Share { score, low, high })
                .collect(),
        })
    }
}

/// A checksum of the settings with which the run reached this generation, whatever its length.
fn mark_of(history: &History, generation: u32) -> f64 {
    let config = history.config.as_of(generation).unwrap_or_default();
    let text = config.with_length_of(&Config::default()).to_string();
    crc32fast::hash(text.as_bytes()).into()
}

fn played_section(history: &History, results: &Results) -> Result<Markup> {
    let Results {
        generation,
        games,
        champions,
        ..
    } = results;
    let note = format!(
        "Played at generation {generation}. \
         The row's score against the column: {games} games a cell at {}, from random openings \
         played with both colours. Coloured cells with an arrow are beyond noise (95%); between \
         equals, one in twenty is by chance. Steady progress is blue below the diagonal.",
        history.config.as_of(*generation)?.search.settings(),
    );
    let share = |player, opponent| results.share(player, opponent);
    let beats = |player, opponent| share(player, opponent).is_some_and(Share::is_clear_win);
    let contents = html! {
        div class="cross" { (grid(champions, &share)) }
        @if let Some(text) = setbacks(champions, &beats) {
            (html::warning(&text))
        } @else {
            p class="verdict" { "No earlier champion beats a later one beyond noise." }
        }
        div hidden data-results=(results.to_text(history)) {}
    };
    Ok(html::section(TITLE, &note, contents))
}

/// The table of the report that is being replaced, if it has one. A run's past does not change, so
/// that table stays true. It is dropped only on request.
fn unplayed_section(history: &History, effort: Effort) -> Result<Markup> {
    let numbers = previous::numbers(history, "data-results").filter(|_| effort != Effort::Games(0));
    match numbers.and_then(|numbers| Results::from_numbers(&numbers, history)) {
        Some(results) => played_section(history, &results),
        None => Ok(html::empty_section(TITLE, NOT_PLAYED)),
    }
}

/// The table of scores. `share` takes two indices into `generations`: the row and the column.
fn grid(generations: &[u32], share: &dyn Fn(usize, usize) -> Option<Share>) -> Markup {
    let labels: Vec<String> = generations.iter().map(u32::to_string).collect();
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

/// Says which champions beat later ones, and names a cycle of three if there is one.
fn setbacks(generations: &[u32], beats: &dyn Fn(usize, usize) -> bool) -> Option<String> {
    let count = generations.len();
    let mut upsets = Vec::new();
    for earlier in 0..count {
        for later in earlier + 1..count {
            if beats(earlier, later) {
                upsets.push(format!(
                    "{} beats {}",
                    generations[earlier], generations[later]
                ));
            }
        }
    }
    if upsets.is_empty() {
        return None;
    }

    let upsets = upsets.join(", ");
    let mut text = format!("Earlier champions that beat later ones beyond noise: {upsets}.");
    if let Some(cycle) = find_cycle(count, beats) {
        let [a, b, c] = cycle.map(|index| generations[index]);
        text += &format!(" A cycle: {a} beats {b}, which beats {c}, which beats {a}.");
    }
    Some(text)
}

/// The first three players of whom each beats the next, and the last beats the first.
fn find_cycle(count: usize, beats: &dyn Fn(usize, usize) -> bool) -> Option<[usize; 3]> {
    for a in 0..count {
        for b in 0..count {
            for c in 0..count {
                if beats(a, b) && beats(b, c) && beats(c, a) {
                    return Some([a, b, c]);
                }
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_named_and_progress_is_not() {
        assert_eq!(setbacks(&[1, 5, 9], &|a, b| a > b), None);
        let text = setbacks(&[1, 5, 9], &|a, b| a == (b + 1) % 3).unwrap();
        assert!(
            text.ends_with("1 beats 9. A cycle: 1 beats 9, which beats 5, which beats 1."),
            "{text}"
        );
    }
}
