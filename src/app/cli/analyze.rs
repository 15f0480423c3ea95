//! `evoku analyze`: the best moves in a position with their scores and lines, or a game's review.

mod review;
mod solve;
mod trace;

use super::{
    board,
    options::{GameOptions, PositionOptions, SearchOptions, default_setup},
    output,
};
use crate::{
    Error, Result,
    app::review::REVIEW_NODES,
    core::{
        engine::{Engine, Evaluation, Variation, Variations},
        game::{Game, MoveIndex, Notation, Outcome, notation::write_moves, play_line},
        players::PlayerSpec,
        position::Position,
        record::Record,
        record_files::RecordFile,
        registry::Registry,
        search::{Limit, Scale, Settings, parse_duration},
    },
};
use review::Review;
use serde_json::{Value, json};
use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    time::Duration,
};

/// The full search's budget unless flags choose a search: about a second's worth.
const USUAL_NODES: u64 = 2_000_000;
const HEAT_LEGEND: &str =
    "Digits show the evaluator's order of the moves before any search; 9 is its first.\n";

#[derive(clap::Args)]
#[command(
    after_help = "Unless a flag chooses a search, it uses the full search for 2000000 nodes.\n\n\
                  Examples:\n  evoku analyze --moves h8i9h9 --move-time 1s\n  \
                  evoku analyze --moves h8i9h9 --lines 3\n  \
                  evoku analyze --record game.sgf --review\n  \
                  evoku analyze classic --game tictactoe --moves b2a1c3 --trace"
)]
pub(super) struct Args {
    /// A genome file, a run folder, champion or classic [default: champion]
    player: Option<String>,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    position: PositionOptions,
    /// Take the position from an SGF, PSQ, PDN, PGN, GGF, WTHOR or text record
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    record: Option<PathBuf>,
    /// Which game of the record
    #[arg(long, value_name = "N", default_value_t = 1, requires = "record")]
    record_game: usize,
    /// Stop after this many of the record's moves [default: all]
    #[arg(long, value_name = "N", requires = "record")]
    ply: Option<usize>,
    #[command(flatten)]
    search: SearchOptions,
    /// Show this many of the best moves, at each depth as it is reached
    #[arg(long, value_name = "N", conflicts_with_all = ["solve", "trace"])]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    lines: Option<u16>,
    /// Judge every move of --record or --moves, and mark the blunders; it searches 200000 nodes a
    /// move unless told otherwise
    #[arg(long, conflicts_with_all = ["solve", "trace"])]
    review: bool,
    /// Search to the end of the game for the exact result
    #[arg(long, group = "limit")]
    solve: bool,
    /// How long --solve may take
    #[arg(long, value_name = "T", default_value = "60s", value_parser = parse_duration)]
    patience: Duration,
    /// Print the plain search's tree, step by step
    #[arg(long, conflicts_with_all = ["move_time", "nodes", "threats"])]
    trace: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// What the search, the solver or the rules say of a position.
#[derive(Default)]
struct Assessment {
    /// The best play for both sides.
    line: Vec<MoveIndex>,
    score: Value,
    /// The score in words.
    verdict: String,
    /// The margin and whether it is exact, if there is one to tell.
    margin: Option<(i32, bool)>,
    win_chance: Option<f64>,
    /// The best moves that a search scored.
    variations: Vec<Variation<MoveIndex>>,
    depth: usize,
    nodes: u64,
    trace: Vec<String>,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    let player = registry.player_or_strongest(args.player.as_deref())?;
    let record = match &args.record {
        Some(path) => Some(args.game.open_record(registry, path, args.record_game)?),
        None => None,
    };
    let defaults = default_setup(registry, player.source.saved())?;
    let start = args
        .game
        .start_of_record(registry, defaults, record.as_ref())?;
    let mut game = recorded(record.as_ref(), args.ply, start)?;
    // Further moves take the foul's place.
    let foul = game.forfeit.take().filter(|_| !args.position.is_given());
    args.position.set_up(&mut game.start)?;
    let mut position = game.start.clone();
    play_line(&mut position, &game.moves);
    game.moves.extend(args.position.play(&mut position)?);

    let engine = &mut player.analysis_engine(&position)?;
    let scale = engine.scale()?;
    let settings = args.settings(&player, &position);
    let review = args
        .review
        .then(|| Review::of(&game, &player.source, &settings))
        .transpose()?;
    let assessment = match (position.outcome(), foul) {
        (Some(outcome), _) => assess_finished_game(&position, outcome, args.solve, scale),
        (None, Some(foul)) => {
            let outcome = Outcome::Win(!position.side_to_move());
            let mut assessment = assess_finished_game(&position, outcome, args.solve, scale);
            assessment.verdict += &format!("; {foul}");
            assessment
        }
        (None, None) if args.solve => solve_exactly(&args, engine)?,
        (None, None) => search(&args, &settings, engine)?,
    };

    if args.json {
        let mut object = to_json(&args, assessment, engine)?;
        if let Some(review) = review {
            object["review"] = review.to_json();
        }
        return output::result(object);
    }
    output::result(to_text(assessment, engine)?)?;
    if let Some(rule) = record
        .as_ref()
        .and_then(|file| file.assumed_rule(&position))
    {
        output::result(format_args!(
            "rule   {rule}, assumed since the file names none"
        ))?;
    }
    match review {
        Some(review) => output::result(format_args!("\n{}", review.to_text())),
        None => Ok(()),
    }
}

impl Args {
    fn settings(&self, player: &PlayerSpec, position: &Position) -> Settings {
        let usual_nodes = if self.search.is_given() || self.trace {
            None
        } else if self.review {
            Some(REVIEW_NODES)
        } else {
            Some(USUAL_NODES)
        };
        let limit = player.limit.or(usual_nodes.map(Limit::Nodes));
        self.search.settings(limit, &position.info().play_defaults)
    }
}

/// The record's first `ply` moves, or none from `start` if there is no record. If the last of them
/// is a foul, it is given in words instead, as the forfeit.
fn recorded(
    file: Option<&RecordFile>,
    ply: Option<usize>,
    start: Position,
) -> Result<Record<Position>> {
    let Some(file) = file else {
        return Ok(Record {
            start,
            moves: Vec::new(),
            dealt: 0,
            names: Default::default(),
            result: None,
            forfeit: None,
        });
    };
    let mut record = file.replay(&start)?;
    let length = record.moves.len() + usize::from(record.forfeit.is_some());
    let ply = ply.unwrap_or(length);
    if ply > length {
        let problem = format!("the game has only {length} moves");
        return Err(Error::argument(problem)
            .at("--ply")
            .fix("give a smaller number"));
    }
    record.moves.truncate(ply);
    record.dealt = record.dealt.min(ply);
    record.forfeit = record.forfeit.filter(|_| ply == length);
    Ok(record)
}

impl Assessment {
    fn of_line(line: &Variation<MoveIndex>, scale: Scale) -> Self {
        let evaluation = scale.evaluate_line(line);
        Self {
            line: line.moves.clone(),
            score: evaluation.number().into(),
            verdict: evaluation.verdict.to_string(),
            margin: evaluation.margin(),
            win_chance: evaluation.win_chance,
            ..Self::default()
        }
    }

    /// The fields of its line, which the position shares with each of its `lines`.
    fn line_json(&self, position: &Position) -> Value {
        let pv = write_moves(position, &self.line);
        let (margin, is_exact) = self.margin.unzip();
        json!({
            "move": pv.first(),
            "score": self.score,
            "verdict": self.verdict,
            "margin": margin,
            "exact": is_exact,
            "win_chance": self.win_chance,
            "pv": pv,
        })
    }
}

fn to_json(args: &Args, assessment: Assessment, engine: &mut Engine<Position>) -> Result<Value> {
    let scale = engine.scale()?;
    let static_score = engine.static_score()?;
    let ranked = engine.ranked_moves()?.into_iter();
    let position = engine.position();

    let mut object = assessment.line_json(position);
    let line_json = |line| Assessment::of_line(line, scale).line_json(position);
    let mut lines: Vec<Value> = assessment.variations.iter().map(line_json).collect();
    if args.solve && !assessment.line.is_empty() {
        lines.push(object.clone());
    }
    let heat = ranked.map(|(mv, rank)| json!({"move": position.write_move(mv), "rank": rank}));
    let rule = &position.setup().board.rule;

    object["lines"] = lines.into();
    object["depth"] = assessment.depth.into();
    object["nodes"] = assessment.nodes.into();
    object["heat"] = heat.collect();
    object["static_score"] = static_score.into();
    object["rule"] = json!(position.info().has_board_choice.then_some(rule));
    if args.trace {
        object["trace"] = assessment.trace.into();
    }
    Ok(object)
}

fn to_text(assessment: Assessment, engine: &mut Engine<Position>) -> Result<String> {
    let scale = engine.scale()?;
    let ranked = engine.ranked_moves()?;
    let position = engine.position();
    let pv = write_moves(position, &assessment.line);

    // Ranks span orders of magnitude, so the map shows their order instead. Each lower digit
    // covers twice as many moves.
    let heat = |cell: usize| {
        let place = ranked
            .iter()
            .position(|&(mv, _)| position.path(mv).last() == Some(&cell))?;
        Some(9u32.saturating_sub((2 * place + 1).ilog2()) as u8)
    };
    let mut lines = [assessment.trace, board::draw(&position.diagram(), &heat)].concat();
    if let Some(best) = pv.first() {
        let mover = position.side_names()[position.side_to_move().index()];
        let nodes = output::count(assessment.nodes);
        lines.push(HEAT_LEGEND.to_owned());
        lines.push(format!("move   {best} for {mover}"));
        lines.push(format!("line   {}", pv.join(" ")));
        lines.push(format!("depth  {}, {nodes} nodes", assessment.depth));
    }
    lines.push(format!("score  {}", assessment.verdict));
    if let Some(chance) = assessment.win_chance.filter(|_| !pv.is_empty()) {
        lines.push(format!("chance {} of winning", percentage(chance)));
    }
    if assessment.variations.len() > 1 {
        lines.push(String::new());
        lines.extend(numbered_rows(position, scale, &assessment.variations));
    }
    Ok(lines.join("\n"))
}

/// A row for each line, with the scores in one column.
fn numbered_rows(position: &Position, scale: Scale, lines: &[Variation<MoveIndex>]) -> Vec<String> {
    let score_of = |line: &Variation<_>| evaluation_text(scale.evaluate_line(line));
    let scores: Vec<String> = lines.iter().map(score_of).collect();
    let width = scores.iter().map(String::len).max().unwrap_or(0);

    let mut rows = Vec::new();
    for ((line, score), place) in lines.iter().zip(scores).zip(1..) {
        let moves = write_moves(position, &line.moves).join(" ");
        rows.push(format!("{place:2}. {score:>width$}  {moves}"));
    }
    rows
}

/// A verdict, with the chance of winning if there is one.
fn evaluation_text(evaluation: Evaluation) -> String {
    match evaluation.win_chance {
        Some(chance) => format!("{} ({})", evaluation.verdict, percentage(chance)),
        None => evaluation.verdict.to_string(),
    }
}

fn percentage(chance: f64) -> String {
    format!("{:.0}%", 100.0 * chance)
}

/// With `is_solved`, the score is the margin, as the solver's is.
fn assess_finished_game(
    position: &Position,
    outcome: Outcome,
    is_solved: bool,
    scale: Scale,
) -> Assessment {
    let result = match outcome {
        Outcome::Win(side) => format!("{} won", position.side_names()[side.index()]),
        Outcome::Draw => "a draw".to_owned(),
    };
    let sign = outcome.sign(position.side_to_move());
    let margin = sign * position.margin();
    let score = if is_solved {
        margin.into()
    } else {
        (f64::from(sign) * Evaluation::WON).into()
    };
    Assessment {
        score,
        verdict: format!("the game is over: {result}"),
        margin: position.outcome().map(|_| (margin, true)),
        win_chance: scale.exact_chance(sign),
        ..Assessment::default()
    }
}

fn solve_exactly(args: &Args, engine: &mut Engine<Position>) -> Result<Assessment> {
    let solution = solve::solve(engine, args.patience)?;
    let verdict = match solution.margin {
        0 => "0, exact: a draw".to_owned(),
        margin @ 1.. => format!("{margin:+}, exact: a win"),
        margin => format!("{margin:+}, exact: a loss"),
    };
    let depth = solution.line.len();
    let mut trace = Vec::new();
    if args.trace {
        let plies = engine.position().remaining_plies().unwrap_or(0).max(depth);
        let to_the_end = Settings::depth(u8::try_from(plies).unwrap_or(u8::MAX));
        (_, trace) = trace::trace(engine, &to_the_end)?;
    }
    Ok(Assessment {
        line: solution.line,
        score: solution.margin.into(),
        verdict,
        margin: Some((solution.margin, true)),
        win_chance: engine.scale()?.exact_chance(solution.margin),
        variations: Vec::new(),
        depth,
        nodes: solution.nodes,
        trace,
    })
}

fn search(args: &Args, settings: &Settings, engine: &mut Engine<Position>) -> Result<Assessment> {
    let (found, trace) = if args.trace {
        trace::trace(engine, settings)?
    } else {
        (search_lines(args.lines, settings, engine)?, Vec::new())
    };
    let best = Assessment::of_line(&found.lines[0], engine.scale()?);
    Ok(Assessment {
        variations: found.lines,
        depth: found.depth.into(),
        nodes: found.nodes,
        trace,
        ..best
    })
}

/// Searches for the best `count` moves, and shows each depth to whoever is waiting for it.
fn search_lines(
    count: Option<u16>,
    settings: &Settings,
    engine: &mut Engine<Position>,
) -> Result<Variations<MoveIndex>> {
    let is_watched = count.is_some() || io::stderr().is_terminal();
    let count = count.map_or(1, usize::from);
    let beam = settings.beam;
    if matches!(settings.limit, Limit::Depth(_)) && (1..count).contains(&beam) {
        output::warn(format_args!(
            "the plain search tries only {beam} moves; a wider --beam gives more --lines"
        ));
    }

    let scale = engine.scale()?;
    let position = engine.position().clone();
    engine.analyze(settings, count, |found| {
        if !is_watched {
            return;
        }
        let nodes = output::count(found.nodes);
        let mut head = format!("depth {:2}  {nodes:>11} nodes", found.depth);
        for row in numbered_rows(&position, scale, &found.lines) {
            output::note(format_args!("{head}  {row}"));
            head = " ".repeat(head.len());
        }
    })
}
