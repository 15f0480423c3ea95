//! A game from the first generation and one from the last, to step through.

use super::{Effort, History, champions, html};
use crate::{
    Result,
    app::draw::{board, escape},
    core::{
        arena::PlayedGame,
        game::{Diagram, Notation, Outcome, notation::write_moves},
        registry::BuiltIn,
    },
};
use std::ops::ControlFlow;

const TITLE: &str = "Then and now";

pub(super) fn section<G: BuiltIn>(history: &History, start: &G, effort: Effort) -> Result<String> {
    if effort == Effort::NoGames {
        return Ok(html::section(
            TITLE,
            "No games were played for the replays; “evoku report RUN” plays them.",
            "",
        ));
    }
    let mut figures = String::new();
    for genome in champions::choose(history, 2) {
        let player = champions::contestant(history, &genome, start)?;
        let generation = if genome == history.best {
            history.generation
        } else {
            genome.generation
        };
        champions::contest(start, 2).play_watched([&player, &player], &mut |[game, _], _| {
            figures += &figure(&format!("Generation {generation}"), start, game);
            ControlFlow::Break(())
        })?;
    }
    let settings = history.config.search.settings();
    let note = format!(
        "A generation's best genome against itself at {settings}, from the same random opening."
    );
    Ok(html::section(
        TITLE,
        &note,
        &format!(r#"<div class="pair">{figures}</div>"#),
    ))
}

fn figure<G: Notation>(title: &str, start: &G, game: &PlayedGame<G::Move>) -> String {
    let (mut position, plies) = (start.clone(), game.moves.len());
    let (mut diagrams, mut trails) = (vec![start.diagram()], String::new());
    for (&mv, ply) in game.moves.iter().zip(1..) {
        trails += &shown(
            ply,
            ply,
            plies,
            &board::trail(&diagrams[0], &position.path(mv)),
        );
        position.play_unchecked(mv);
        diagrams.push(position.diagram());
    }
    let result = match game.outcome {
        Outcome::Win(side) => format!("{} wins", G::SIDE_NAMES[side.index()]),
        Outcome::Draw => "a draw".to_owned(),
    };
    let caption = format!("{title}: {result} after {plies} moves");
    let board = board::frame(&diagrams[0], &caption, &(pieces(&diagrams) + &trails));
    format!(
        r#"<figure class="replay" data-moves="{}" data-opening="{}"><figcaption>{caption}</figcaption>{board}<div class="controls"><button aria-label="Previous move" data-step="-1">‹</button><input type="range" aria-label="Move" max="{plies}" value="{plies}"><button aria-label="Next move" data-step="1">›</button></div><output></output></figure>"#,
        escape(&write_moves(start, &game.moves).join(" ")),
        game.opening_plies,
    )
}

/// Each piece once for every stay on a cell, which is far smaller than a board for every move.
fn pieces(diagrams: &[Diagram]) -> String {
    let Some(&Diagram { look, size, .. }) = diagrams.first() else {
        return String::new();
    };
    let mut drawn = String::new();
    for cell in 0..size * size {
        let mut first = 0;
        for stay in diagrams.chunk_by(|a, b| a.cells[cell] == b.cells[cell]) {
            if let Some(piece) = stay[0].cells[cell] {
                let piece = board::piece(look, board::centre(size, cell), piece);
                drawn += &shown(first, first + stay.len() - 1, diagrams.len() - 1, &piece);
            }
            first += stay.len();
        }
    }
    drawn
}

/// A drawing for the plies from `first` to `last`. Without scripts, the last position shows.
fn shown(first: usize, last: usize, plies: usize, drawing: &str) -> String {
    let class = if last < plies { r#" class="gone""# } else { "" };
    format!(r#"<g data-first="{first}" data-last="{last}"{class}>{drawing}</g>"#)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        core::arena::{Contestant, Match},
        games::{
            draughts::rules::Draughts, gomoku::rules::Gomoku, othello::rules::Othello,
            tictactoe::rules::TicTacToe,
        },
    };

    fn assert_last_position_shows<G: Notation + Default>() {
        let (start, random) = (G::default(), Contestant::random());
        let mut check = |[game, _]: &[PlayedGame<G::Move>; 2], _: &_| {
            let mut end = start.clone();
            game.moves.iter().for_each(|&mv| _ = end.play_unchecked(mv));
            let visible = figure("", &start, game)
                .matches(&format!(r#"data-last="{}">"#, game.moves.len()))
                .count();
            assert_eq!(
                visible,
                end.diagram().cells.iter().flatten().count() + 1,
                "the pieces and one trail"
            );
            ControlFlow::Break(())
        };
        Match::new(start.clone())
            .games(2)
            .play_watched([&random, &random], &mut check)
            .unwrap();
    }

    #[test]
    fn every_game_opens_on_its_last_position() {
        assert_last_position_shows::<Gomoku>();
        assert_last_position_shows::<Othello>();
        assert_last_position_shows::<Draughts>();
        assert_last_position_shows::<TicTacToe>();
    }
}
