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

// The exact result is sought in several ways, and each gets a share of what is then left.
/// In gomoku, the share in which a win by continuous threats is sought.
const THREATS_SHARE: f64 = 0.4;
/// The share in which the solver settles small positions, before the search runs.
const FIRST_SHARE: f64 = 0.005;
/// The search's share. An evaluator guides it, so it finds long wins that the solver cannot.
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

/// The time or the nodes that `--solve` may take.
pub(super) struct Allowance {
    limit: Limit,
    /// The flag that sets the limit.
    flag: &'static str,
    began: Instant,
    /// The nodes that no share has taken yet.
    nodes_left: u64,
}

impl Allowance {
    /// Begins now.
    pub(super) fn new(limit: Limit, flag: &'static str) -> Self {
        Self {
            limit,
            flag,
            began: Instant::now(),
            nodes_left: limit.expected_nodes(),
        }
    }

    /// A share of what is left.
    fn take(&mut self, share: f64) -> Limit {
        if let Limit::Time(time) = self.limit {
            return Limit::Time(time.saturating_sub(self.began.elapsed()).mul_f64(share));
        }
        let nodes = (self.nodes_left as f64 * share) as u64;
        self.nodes_left = self.nodes_left.saturating_sub(nodes);
        Limit::Nodes(nodes.max(1))
    }

    /// The error for when it has run out, with `remarks` on what is known by then.
    fn error(&self, remarks: &str) -> Error {
        let limit = match self.limit {
            Limit::Time(time) => format!("{time:?}"),
            limit => format!("{} nodes", limit.expected_nodes()),
        };
        let problem = format!("the position was not solved within {limit}{remarks}");
        let fix = format!(
            "allow more {}, or leave out --solve for an estimate",
            self.flag
        );
        Error::new(ErrorKind::Player, problem).fix(fix)
    }
}

/// The answer, or an error if the allowance ends first.
pub(super) fn answer(
    question: Question,
    engine: &mut Engine<Position>,
    settings: &Settings,
    allowance: &mut Allowance,
) -> Result<BestLines> {
    let gomoku = engine.position().typed::<Gomoku>().cloned();
    let (goal, position) = match (question, gomoku) {
        (Question::Vcf, Some(position)) => (Goal::Fours, position),
        (Question::Vct, Some(position)) => (Goal::Threats, position),
        (_, gomoku) => return exact_answer(engine, gomoku.as_ref(), settings, allowance),
    };

    let seek = |effort: &Effort| position.seek_win(goal, effort);
    let (finding, nodes) = with_effort(allowance.limit, settings, &seek);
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
            Err(allowance.error(&format!(": a win by {goal} is neither found nor ruled out")))
        }
    }
}

/// What a game's own solver finds within the limit, and the nodes that it took.
fn with_effort<T>(limit: Limit, settings: &Settings, solver: &dyn Fn(&Effort) -> T) -> (T, u64) {
    let (time, nodes) = match limit {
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
    if let [earlier @ .., reply, five] = &win.line[..] {
        let mut end = position.clone();
        play_line(&mut end, earlier);
        let foul = end.foul(*five);
        play_line(&mut end, &[*reply, *five]);
        // A line that is cut short does not end with the five.
        if let Some(foul) = foul.filter(|_| end.outcome().is_some()) {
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

/// The result of best play. Othello has a solver of its own. In gomoku, a win by threats is the
/// quickest way to know it.
fn exact_answer(
    engine: &mut Engine<Position>,
    gomoku: Option<&Gomoku>,
    settings: &Settings,
    allowance: &mut Allowance,
) -> Result<BestLines> {
    let mut remarks = String::new();
    if let Some(position) = engine.position().typed::<Othello>().cloned() {
        let seek = |effort: &Effort| position.solution(effort);
        if let (Some(solution), nodes) = with_effort(allowance.limit, settings, &seek) {
            let margin = solution.result.margin;
            if solution.is_best {
                let moves = write_moves(&position, &solution.line);
                return exact(engine, moves, margin, nodes);
            }
            remarks += &format!(", but it is a win by at least {margin}");
        }
        return Err(allowance.error(&remarks));
    }
    if let Some(position) = gomoku {
        let seek = |effort: &Effort| position.seek_win(Goal::Threats, effort);
        match with_effort(allowance.take(THREATS_SHARE), settings, &seek) {
            (Finding::Win(win), nodes) => return won(engine, position, &win, nodes),
            (Finding::NoWin, _) => remarks += ", and it has no win by continuous threats",
            (Finding::Unknown, _) => {}
        }
    }

    let (line, nodes) = solve(engine, settings, allowance, remarks)?;
    let moves = write_moves(engine.position(), &line.moves);
    exact(engine, moves, score::margin(line.score), nodes)
}

/// Tries the solver briefly, then the full search, and then the solver with all that is left. If
/// all fail, the error has the `remarks`.
fn solve(
    engine: &mut Engine<Position>,
    settings: &Settings,
    allowance: &mut Allowance,
    mut remarks: String,
) -> Result<(Variation<MoveIndex>, u64)> {
    let position = engine.position().clone();
    if let Some(solution) = position.solve(allowance.take(FIRST_SHARE)) {
        return Ok(solution);
    }

    let has_margins = position.remaining_plies().is_some();
    let limit = allowance.take(SEARCH_SHARE);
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
        remarks += &format!(", but it is a {verdict}");
    }

    let solution = position.solve(allowance.take(1.0));
    solution.ok_or_else(|| allowance.error(&remarks))
}
