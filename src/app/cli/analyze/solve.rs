//! `analyze --solve`: the exact result, or in gomoku a win by continuous fours or threats.

use super::{BestLines, ScoredLine};
use crate::{
    Error, ErrorKind, Result,
    app::cli::output,
    core::{
        engine::{Engine, Variation, Verdict},
        game::{Effort, Game, MoveIndex, notation::write_moves, play_line},
        position::Position,
        search::{Limit, Settings, score},
    },
    games::{
        gomoku::rules::{Finding, Goal, Gomoku, Win},
        othello::rules::Othello,
    },
};
use serde_json::Value;
use std::time::{Duration, Instant};

/// The share of `--patience` in which the solver settles small positions, before anything else runs.
const FIRST_SHARE: f64 = 0.005;
/// In gomoku, the share in which a win by continuous threats is sought.
const THREATS_SHARE: f64 = 0.4;
/// The search's share of the rest. An evaluator guides it, so it finds long wins that the solver
/// cannot.
const SEARCH_SHARE: f64 = 0.75;

/// What `--solve` is asked.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Question {
    /// The result of best play
    Exact,
    /// A win by continuous fours
    Vcf,
    /// A win by continuous threats
    Vct,
}

/// The answer, or an error if the limit of the settings ends first.
pub(super) fn answer(
    question: Question,
    engine: &mut Engine<Position>,
    settings: &Settings,
) -> Result<BestLines> {
    let gomoku = engine.position().typed::<Gomoku>().cloned();
    let (goal, position) = match (question, gomoku) {
        (Question::Vcf, Some(position)) => (Goal::Fours, position),
        (Question::Vct, Some(position)) => (Goal::Threats, position),
        (_, gomoku) => return exact_answer(engine, gomoku.as_ref(), settings),
    };

    let (finding, nodes) = with_effort(settings, &|effort| position.seek_win(goal, effort));
    let line = ScoredLine {
        moves: Vec::new(),
        score: Value::Null,
        verdict: format!("no win by {goal}"),
        margin: None,
        win_chance: None,
    };
    match finding {
        Finding::Win(win) => {
            let mut found = won(engine, &position, &win, nodes)?;
            let verdict = Verdict::Decided {
                margin: 1,
                plies: win.plies.into(),
                is_exact: true,
            };
            found.lines[0].verdict = verdict.to_string();
            Ok(found)
        }
        Finding::NoWin => Ok(BestLines {
            lines: vec![line],
            nodes,
            notes: vec![format!("nodes  {}", output::count(nodes))],
            ..BestLines::default()
        }),
        Finding::Unknown => {
            let (limit, flag) = match settings.limit {
                Limit::Time(time) => (format!("{time:?}"), "--patience"),
                _ => (
                    format!("{} nodes", settings.limit.expected_nodes()),
                    "--nodes",
                ),
            };
            let problem = format!(
                "the position was not solved within {limit}: \
                 a win by {goal} is neither found nor ruled out"
            );
            Err(Error::new(ErrorKind::Player, problem).fix(format!("allow more {flag}")))
        }
    }
}

/// What a game's own solver finds within the settings, and the nodes that it took.
fn with_effort<T>(settings: &Settings, solver: &dyn Fn(&Effort) -> T) -> (T, u64) {
    let (time, nodes) = match settings.limit {
        Limit::Time(time) => (time, u64::MAX),
        limit => (Duration::MAX, limit.expected_nodes()),
    };
    let began = Instant::now();
    let is_due = || began.elapsed() >= time;
    let mut effort = Effort::new(nodes, &is_due);
    effort.threads = settings.threads;
    effort.memory = settings.memory;
    (solver(&effort), effort.spent())
}

/// A win that gomoku's solver has proven.
fn won(
    engine: &mut Engine<Position>,
    position: &Gomoku,
    win: &Win,
    nodes: u64,
) -> Result<BestLines> {
    let mut notes = vec![format!("proof  by {}", win.goal)];
    if let [earlier @ .., _, five] = &win.line[..] {
        let mut before_reply = position.clone();
        play_line(&mut before_reply, earlier);
        if let Some(foul) = before_reply.foul(*five) {
            notes.push(format!(
                "foul   Black may not block at {five}, which makes {foul}"
            ));
        }
    }
    Ok(BestLines {
        depth: win.plies.into(),
        win_by: Some(match win.goal {
            Goal::Fours => "vcf",
            Goal::Threats => "vct",
        }),
        notes,
        ..exact(engine, write_moves(position, &win.line), 1, nodes)?
    })
}

/// A line of best play with this margin.
fn exact(
    engine: &mut Engine<Position>,
    moves: Vec<String>,
    margin: i32,
    nodes: u64,
) -> Result<BestLines> {
    let line = ScoredLine {
        moves,
        score: margin.into(),
        verdict: match margin {
            0 => "0, exact: a draw".to_owned(),
            1.. => format!("{margin:+}, exact: a win"),
            _ => format!("{margin:+}, exact: a loss"),
        },
        margin: Some((margin, true)),
        win_chance: engine.scale()?.exact_chance(margin),
    };
    Ok(BestLines {
        depth: line.moves.len(),
        lines: vec![line],
        nodes,
        ..BestLines::default()
    })
}

/// The result of best play. Othello has a solver of its own. In gomoku, a win by threats is the quickest way to know it.
fn exact_answer(
    engine: &mut Engine<Position>,
    gomoku: Option<&Gomoku>,
    settings: &Settings,
) -> Result<BestLines> {
    let began = Instant::now();
    let patience = settings.limit.usual_time().unwrap_or_default();
    let mut problem = format!("the position was not solved within {patience:?}");
    if let Some(position) = engine.position().typed::<Othello>().cloned() {
        let (solution, nodes) = with_effort(settings, &|effort| position.solution(effort));
        if let Some(solution) = solution {
            let margin = solution.result.margin;
            if solution.is_best {
                return exact(
                    engine,
                    write_moves(&position, &solution.line),
                    margin,
                    nodes,
                );
            }
            problem += &format!(", but it is a win by at least {margin}");
        }
        return Err(out_of_patience(problem));
    }
    if let Some(position) = gomoku {
        let limit = Limit::Time(patience.mul_f64(THREATS_SHARE));
        let seek = |effort: &Effort| position.seek_win(Goal::Threats, effort);
        match with_effort(&Settings { limit, ..*settings }, &seek) {
            (Finding::Win(win), nodes) => return won(engine, position, &win, nodes),
            (Finding::NoWin, _) => problem += ", and it has no win by continuous threats",
            (Finding::Unknown, _) => {}
        }
    }

    let time_left = patience.saturating_sub(began.elapsed());
    let (line, nodes) = solve(engine, settings, time_left, problem)?;
    let moves = write_moves(engine.position(), &line.moves);
    exact(engine, moves, score::margin(line.score), nodes)
}

/// Tries the solver briefly, then the full search, and then the solver for the time that is left.
/// If all fail, the error states the `problem`.
fn solve(
    engine: &mut Engine<Position>,
    settings: &Settings,
    patience: Duration,
    mut problem: String,
) -> Result<(Variation<MoveIndex>, u64)> {
    let position = engine.position().clone();
    let began = Instant::now();
    if let Some(solution) = position.solve(Limit::Time(patience.mul_f64(FIRST_SHARE))) {
        return Ok(solution);
    }

    let has_margins = position.remaining_plies().is_some();
    let limit = Limit::Time(patience.mul_f64(SEARCH_SHARE));
    let mut found = engine.analyze(&Settings { limit, ..*settings }, 1, |_| {})?;
    let line = found.lines.swap_remove(0);

    let verdict = engine.evaluate(&line)?.verdict;
    if verdict == Verdict::Draw {
        return Ok((line, found.nodes));
    }
    if let Verdict::Decided { margin, .. } = verdict {
        if line.is_exact || (!has_margins && margin.abs() == 1) {
            return Ok((line, found.nodes));
        }
        problem += &format!(", but it is a {verdict}");
    }

    let time_left = patience.saturating_sub(began.elapsed());
    let solution = position.solve(Limit::Time(time_left));
    solution.ok_or_else(|| out_of_patience(problem))
}

fn out_of_patience(problem: String) -> Error {
    Error::new(ErrorKind::Player, problem)
        .fix("allow more --patience, or estimate it with --move-time")
}
