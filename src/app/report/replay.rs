//! A game from the first generation and one from the last, to step through.

use super::{champions::Effort, html};
use crate::{
    Result,
    app::draw::board,
    core::{
        arena::PlayedGame,
        error::printable,
        game::{Diagram, Game, MoveIndex, Notation, Outcome, notation::write_moves},
        position::Position,
        train::History,
    },
};
use maud::{Markup, html};
use std::ops::ControlFlow;

const TITLE: &str = "Then and now";
const NOT_PLAYED: &str = "No games were played for the replays; “evoku report RUN” plays them.";

pub(super) fn section(history: &History, effort: Effort) -> Result<Markup> {
    if effort == Effort::NoGames {
        return Ok(html::empty_section(TITLE, NOT_PLAYED));
    }

    let mut figures = Vec::new();
    let genomes = history.champions(2);
    let lineup = history.lineup(&genomes)?;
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
        contest.play_match(&*lineup, [player, player], &mut |pair, _| {
            figures.push(figure(&title, &history.start, &pair.games[0]));
            ControlFlow::Break(())
        })?;
    }

    let settings = history.config.search.settings();
    let note = format!(
        "A generation's best genome against itself at {settings}, from the same random opening."
    );
    let contents = html! { div class="pair" { @for figure in &figures { (figure) } } };
    Ok(html::section(TITLE, &note, contents))
}

/// One game, with the controls that `replay.js` uses to step through it.
fn figure(title: &str, start: &Position, game: &PlayedGame) -> Markup {
    let plies = game.moves.len();
    let moves = write_moves(start, &game.moves).join(" ");
    let result = match game.outcome {
        Outcome::Win(side) => format!("{} wins", start.side_names()[side.index()]),
        Outcome::Draw => "a draw".to_owned(),
    };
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

        let figure = figure("", start, game).into_string();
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
            let tally = contest.play_match(&*lineup, [0, 0], &mut |pair, _| {
                assert_last_position_shows(&start, &pair.games[0]);
                ControlFlow::Continue(())
            });
            assert_eq!(tally.unwrap().games(), 2);
        }
    }
}
