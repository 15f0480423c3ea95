//! The parts of a report for which games are played: past champions against each other, which
//! shows steady progress or a run that goes in circles, and games of theirs to step through.

use super::html;
use crate::{
    ErrorKind, Result,
    app::{draw::board, play::describe_outcome},
    core::{
        arena::{PlayedGame, Share},
        config::Config,
        error::printable,
        game::{Diagram, Game, MoveIndex, Notation, notation::write_moves},
        position::Position,
        train::{ChampionTable, OnProgress, RunHistory, USUAL_CHAMPIONS},
    },
};
use maud::{Markup, html};
use std::{f64::consts::TAU, ops::ControlFlow};

const TITLE: &str = "Past champions";
const REPLAYS_TITLE: &str = "Then and now";
const NO_EARLIER_CHAMPION: &str = "There is no earlier champion to play against.";
const NOT_PLAYED: &str = "No games were played for this; “evoku report RUN” plays them.";

/// Fewer games between two champions would show nothing but noise.
const MIN_GAMES: u64 = 30;
/// A budget never buys more games than this between two champions.
const MAX_GAMES: u64 = 1000;

/// Lengths, in the units of the ring's picture, which is 320 wide.
const RING: f64 = 134.0;
const NODE: f64 = 23.0;

/// How much play a report may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Neither replays nor a cross-table.
    NoGames,
    /// Replays alone.
    Replays,
    /// Replays, and this many games between every two champions.
    Games(u64),
    /// Replays, and a cross-table of at most this many games in all.
    Budget(u64),
}

impl Effort {
    /// How many of the `available` champions meet, and for how many games each time.
    fn cross_table(self, available: usize) -> Option<(usize, u64)> {
        let most = USUAL_CHAMPIONS.min(available);
        // Each opening is played with both colours, so the number of games is even.
        match self {
            Self::Games(games @ 1..) if most > 1 => Some((most, games.next_multiple_of(2))),
            // As many champions meet as the budget allows.
            Self::Budget(total) => (2..=most).rev().find_map(|count| {
                let meetings = (count * (count - 1) / 2) as u64;
                let games = (total / meetings / 2 * 2).min(MAX_GAMES);
                (games >= MIN_GAMES).then_some((count, games))
            }),
            _ => None,
        }
    }
}

/// Plays a round robin between champions, and shows the results. If `on_progress` breaks, the
/// report gets no new cross-table.
pub(super) fn section(
    history: &RunHistory,
    effort: Effort,
    on_progress: &mut OnProgress<'_>,
) -> Result<Markup> {
    let available = history.champion_generations().len();
    let play = |(count, games)| history.play_champions(count, games, on_progress);
    let table = match effort.cross_table(available).map(play) {
        Some(Ok(table)) => Some((history.generation, table)),
        Some(Err(error)) if error.kind() != ErrorKind::Interrupted => return Err(error),
        // A run's past does not change, so an old table stays true. It is dropped only on request.
        _ => table_of_present_report(history).filter(|_| effort != Effort::Games(0)),
    };
    match table {
        Some((generation, table)) if table.generations.len() > 1 => {
            show(history, generation, &table)
        }
        None if available > 1 => Ok(html::empty_section(TITLE, NOT_PLAYED)),
        _ => Ok(html::empty_section(TITLE, NO_EARLIER_CHAMPION)),
    }
}

/// A table that was played at `generation`, as the numbers from which the next page draws it again.
/// The first ties them to the run.
fn to_text(history: &RunHistory, generation: u32, table: &ChampionTable) -> String {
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

/// Reads the numbers of [`to_text`] from the run's present report, if they are whole and tell of this
/// run's past. The page may be a stranger's, so nothing but numbers is ever taken from it.
fn table_of_present_report(history: &RunHistory) -> Option<(u32, ChampionTable)> {
    let page = html::own_page(&history.folder.report_path())?;
    let (_, rest) = page.split_once(" data-results=\"")?;
    let words = rest.split_once('"')?.0.split(' ');
    let numbers: Vec<f64> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;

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
fn mark_of(history: &RunHistory, generation: u32) -> f64 {
    let config = history.config.as_of(generation).unwrap_or_default();
    let text = config.with_length_of(&Config::default()).to_string();
    crc32fast::hash(text.as_bytes()).into()
}

fn show(history: &RunHistory, generation: u32, table: &ChampionTable) -> Result<Markup> {
    let note = format!(
        "Played at generation {generation}. \
         The row's score against the column: {} games a cell at {}, from random openings \
         played with both colours. A champion beats another, and its cell is coloured, only if it \
         leads by more than luck allows: luck colours at most one whole table in twenty. Steady \
         progress is blue below the diagonal.",
        table.games,
        history.config.as_of(generation)?.search.settings(),
    );
    let labels: Vec<String> = table.generations.iter().map(u32::to_string).collect();
    let share = |row, column| (row != column).then(|| table.share(row, column));
    let contents = html! {
        div class="pair measures" {
            (ring(table))
            dl class="facts" {
                @for (name, value, remark) in table.measures() {
                    (html::fact(name, &format!("{value:.3}"), &remark))
                }
            }
        }
        (html::cross_table("gen.", &labels, &share, true))
        p class=(if table.upsets().is_empty() { "verdict" } else { "flag" }) { (table.verdict()) }
        div hidden data-results=(to_text(history, generation, table)) {}
    };
    Ok(html::section(TITLE, &note, contents))
}

/// Who beats whom, as arrows between champions that stand in a ring.
fn ring(table: &ChampionTable) -> Markup {
    let count = table.generations.len();
    let centres: Vec<[f64; 2]> = (0..count)
        .map(|place| {
            let (sine, cosine) = libm::sincos(TAU * place as f64 / count as f64);
            [RING * sine, -RING * cosine]
        })
        .collect();
    let picture = html! {
        svg class="wins" viewBox="-160 -160 320 320" role="img" aria-label=(table.verdict()) {
            @for winner in 0..count {
                @for loser in (0..count).filter(|&loser| table.beats(winner, loser)) {
                    (arrow(centres[winner], centres[loser], (winner < loser).then_some("upset")))
                }
            }
            @for (generation, [x, y]) in table.generations.iter().zip(&centres) {
                g transform=(format!("translate({x:.1} {y:.1})")) {
                    circle class="node" r=(NODE) {}
                    text y="4" { (generation) }
                }
            }
        }
    };
    let caption = "Champions by generation, clockwise. An arrow leads from winner to loser, and is \
                   thick and orange if the winner is the earlier.";
    html::figure(picture, caption)
}

/// An arrow between the rims of two nodes. It is drawn pointing right, and then turned.
fn arrow([x, y]: [f64; 2], to: [f64; 2], class: Option<&str>) -> Markup {
    const HEAD: &str = "m0 3.5l9-3.5-9-3.5z";
    let neck = libm::hypot(to[0] - x, to[1] - y) - NODE - 12.0;
    let angle = libm::atan2(to[1] - y, to[0] - x).to_degrees();
    let transform = format!("translate({x:.1} {y:.1}) rotate({angle:.1})");
    html! { path class=[class] transform=(transform) d=(format!("M{NODE} 0H{neck:.1}{HEAD}")) {} }
}

/// A game from the first generation and one from the last.
pub(super) fn replays(history: &RunHistory, effort: Effort) -> Result<Markup> {
    if effort == Effort::NoGames {
        return Ok(html::empty_section(REPLAYS_TITLE, NOT_PLAYED));
    }

    let mut figures = Vec::new();
    let genomes = history.champions(2);
    let lineup = history.lineup(&genomes, &history.config)?;
    let mut contest = history.contest(2);
    contest.conditions.keeps_games = true;
    for (player, genome) in genomes.into_iter().enumerate() {
        // The present champion stands for the last generation, however long ago it was born.
        let generation = if genome == history.best {
            history.generation
        } else {
            genome.generation
        };
        let title = format!("Generation {generation}");
        contest.play(&*lineup, &[[player, player]], &mut |pair, _| {
            figures.push(replay_figure(&title, &history.start, &pair.games[0]));
            ControlFlow::Break(())
        })?;
    }

    let settings = history.config.search.settings();
    let note = format!(
        "A generation's best genome against itself at {settings}, from the same random opening."
    );
    let contents = html! { div class="pair" { @for figure in &figures { (figure) } } };
    Ok(html::section(REPLAYS_TITLE, &note, contents))
}

/// One game, with the controls that `replay.js` uses to step through it.
fn replay_figure(title: &str, start: &Position, game: &PlayedGame) -> Markup {
    let plies = game.moves.len();
    let moves = write_moves(start, &game.moves).join(" ");
    let result = describe_outcome(game.outcome, start.side_names());
    let caption = format!("{title}: {result} after {plies} moves");

    html! {
        figure class="replay" data-moves=(printable(&moves)) data-opening=(game.opening_plies) {
            figcaption { (caption) }
            (board::frame(&start.diagram(), &caption, all_positions(start, &game.moves)))
            div class="controls" {
                button aria-label="Previous move" data-step="-1" { "‹" }
                input type="range" aria-label="Move" max=(plies) value=(plies);
                button aria-label="Next move" data-step="1" { "›" }
            }
            output {}
        }
    }
}

/// The pieces and the last move's trail for every position of a game. Each piece is drawn once for
/// every stay on a cell, which is far smaller than a board for every move.
fn all_positions(start: &Position, moves: &[MoveIndex]) -> Markup {
    let mut position = start.clone();
    let mut diagrams = vec![start.diagram()];
    let Diagram { look, size, .. } = diagrams[0];
    // Each with the first and the last ply at which it shows.
    let (mut pieces, mut trails) = (Vec::new(), Vec::new());
    for (&mv, ply) in moves.iter().zip(1..) {
        trails.push((ply, ply, board::trail(&diagrams[0], &position.path(mv))));
        position.play_unchecked(mv);
        diagrams.push(position.diagram());
    }
    for cell in 0..size * size {
        let mut first = 0;
        for stay in diagrams.chunk_by(|a, b| a.cells[cell] == b.cells[cell]) {
            if let Some(piece) = stay[0].cells[cell] {
                let drawing = board::piece(look, board::centre(size, cell), piece);
                pieces.push((first, first + stay.len() - 1, drawing));
            }
            first += stay.len();
        }
    }

    html! {
        @for (first, last, drawing) in pieces.into_iter().chain(trails) {
            // Without scripts, the page shows the final position.
            @let class = (last < moves.len()).then_some("gone");
            g data-first=(first) data-last=(last) class=[class] { (drawing) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::{
        arena::{Conditions, Contest},
        game::play_line,
        registry::Registry,
        search::Settings,
        spec::Source,
    };

    fn assert_last_position_shows(start: &Position, game: &PlayedGame) {
        let mut end = start.clone();
        play_line(&mut end, &game.moves);
        let pieces = end.diagram().cells.iter().flatten().count();

        let figure = replay_figure("", start, game).into_string();
        let visible_at_end = format!(r#"data-last="{}">"#, game.moves.len());
        let visible = figure.matches(&visible_at_end).count();
        assert_eq!(visible, pieces + 1, "the pieces and one trail");
    }

    #[test]
    fn every_game_opens_on_its_last_position() {
        let registry = Registry::built_in();
        for game in registry.games() {
            let start = registry.usual_start(Some(&game.name)).unwrap();
            let mut lineup = start.lineup();
            lineup.add(&Source::Random, Settings::depth(1)).unwrap();
            let mut contest = Contest::new(Conditions::random_openings(4), 2);
            contest.conditions.keeps_games = true;
            let table = contest.play(&*lineup, &[[0, 0]], &mut |pair, _| {
                assert_last_position_shows(&start, &pair.games[0]);
                ControlFlow::Continue(())
            });
            assert_eq!(table.unwrap().games(), 2);
        }
    }

    #[test]
    fn a_small_budget_buys_fewer_champions_and_is_never_exceeded() {
        let plans = [0, 29, 100, 1240, 1 << 40].map(|total| Effort::Budget(total).cross_table(50));
        assert_eq!(
            plans,
            [None, None, Some((3, 32)), Some((8, 44)), Some((8, 1000))]
        );
        assert_eq!(Effort::Games(10).cross_table(1), None);
    }
}
