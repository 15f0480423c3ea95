//! Turns a search's steps into an indented tree.

use crate::{
    Result,
    app::cli::board,
    core::{
        engine::{Engine, Variations, Verdict},
        eval::Score,
        game::{Game, MoveIndex, Notation},
        position::Position,
        search::{Settings, Step, score},
    },
};

/// A deep search has more steps than anyone reads or memory holds.
const MAX_LINES: usize = 200_000;

const LEGEND: &str = "Each value is for the side that plays the move. \
                      [alpha, beta] is the range that still matters to it.";

/// A move that the search has entered and not yet left.
struct OpenMove {
    mv: MoveIndex,
    /// Its side and its name, indented to its ply.
    name: String,
    /// The alpha and beta of the side that plays it.
    window: [Score; 2],
    /// The number of lines just after the move's own was added.
    line_count: usize,
}

/// Runs the plain search, and adds the lines of its tree to `lines`.
pub(super) fn trace(
    engine: &mut Engine<Position>,
    settings: &Settings,
    lines: &mut Vec<String>,
) -> Result<Variations<MoveIndex>> {
    let unit = engine.scale()?.unit;
    let verdict = |score: Score| match score {
        // The edges of a window that nothing has narrowed yet.
        score::INFINITY => "+inf".to_owned(),
        _ if score == -score::INFINITY => "-inf".to_owned(),
        _ => Verdict::new(score, unit).to_string(),
    };
    // The position that the search has reached, and the moves that lead there.
    let mut position = engine.position().clone();
    let mut path: Vec<OpenMove> = Vec::new();
    let mut steps = 0u64;
    lines.push(LEGEND.to_owned());

    let found = engine.trace(settings, &mut |step| {
        steps += 1;
        if lines.len() >= MAX_LINES {
            return;
        }
        let mover = position.side_names()[position.side_to_move().index()];
        let indent = "| ".repeat(path.len());
        let name = |mv| format!("{indent}{mover} {}", position.write_move(mv));
        match step {
            Step::Enter {
                mv,
                depth,
                alpha,
                beta,
            } => {
                let name = name(mv);
                position.play_unchecked(mv);
                let board = board::in_one_line(&position.diagram());
                let board = board.map_or(String::new(), |board| format!("  {board}"));
                let window = [-beta, -alpha];
                let [alpha, beta] = window.map(verdict);
                lines.push(format!("{name}{board}  depth {depth}  [{alpha}, {beta}]"));
                path.push(OpenMove {
                    mv,
                    name,
                    window,
                    line_count: lines.len(),
                });
            }
            Step::Leave { score } => {
                let Some(open) = path.pop() else { return };
                let (name, [alpha, beta]) = (open.name, open.window);
                position.undo(open.mv, ());
                // A leaf gets its value on its own line. Outside the window a score is only a bound,
                // so a win or a loss there is not proven.
                if lines.len() == open.line_count {
                    lines[open.line_count - 1] += &format!("  = {}", verdict(score));
                } else if score::is_win(score) && score <= alpha {
                    lines.push(format!("{name} backs up no more than alpha"));
                } else if score::is_loss(score) && score >= beta {
                    lines.push(format!("{name} backs up no less than beta"));
                } else {
                    lines.push(format!("{name} backs up {}", verdict(score)));
                }
            }
            Step::KnownWin { mv } => lines.push(name(mv) + " wins by force"),
            Step::CutOff { skipped: 0 } => {}
            Step::CutOff { skipped } => lines.push(format!(
                "{indent}cut-off: {mover}'s other moves ({skipped}) cannot matter"
            )),
        }
    })?;
    if lines.len() >= MAX_LINES {
        lines.push(format!(
            "The trace stops here; the search took {steps} steps. Use a smaller --depth."
        ));
    }
    Ok(found)
}
