//! `evoku analyze`: the best moves in a position with their scores and lines, or a game's review.

mod lines;
mod review;
mod solve;
mod trace;

use super::{
    board,
    options::{GameOptions, PositionOptions, SearchOptions, default_setup},
    output,
    players::ResolvedPlayer,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        game::{Game, MoveIndex, Notation, Outcome, notation::write_moves, play_line},
        record::Record,
        registry::{
            Evaluation, Position, PositionSearcher, REVIEW_NODES, RecordFile, Registry,
            parse_duration,
        },
        search::{Limit, Query, Settings, Variation, Variations},
    },
};
use lines::{LineWriter, percentage};
use review::Review;
use serde_json::{Value, json};
use std::{
    io::{self, IsTerminal},
    ops::ControlFlow,
    path::PathBuf,
    time::Duration,
};
use trace::Tree;

/// The full search's budget unless flags choose a search: about a second's worth.
const USUAL_NODES: u64 = 2_000_000;
/// The deepest trace that `--solve` prints.
const MAX_TRACE_DEPTH: usize = 32;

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
struct Assessment {
    /// The best play for both sides.
    line: Vec<MoveIndex>,
    score: f64,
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
    let player = ResolvedPlayer::find_or_strongest(registry, args.player.as_deref())?;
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

    let searcher = &mut *position
        .searcher(&player.source)
        .map_err(|error| error.in_file(&player.name))?;
    let settings = args.settings(&player, &position);
    let review = args
        .review
        .then(|| Review::of(&game, &player.source, &settings))
        .transpose()?;
    let assessment = match (position.outcome(), foul) {
        (Some(outcome), _) => assess_finished_game(&position, outcome, args.solve, searcher),
        (None, Some(foul)) => assess_foul(&position, &foul, searcher),
        (None, None) if args.solve => solve_exactly(&args, &position, searcher)?,
        (None, None) => search(&args, &settings, &position, searcher)?,
    };

    if args.json {
        let mut object = to_json(&args, &position, assessment, searcher);
        if let Some(review) = review {
            object["review"] = review.to_json();
        }
        return output::result(object);
    }
    output::result(to_text(&position, assessment, searcher))?;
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
    fn settings(&self, player: &ResolvedPlayer, position: &Position) -> Settings {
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

fn to_json(
    args: &Args,
    position: &Position,
    assessment: Assessment,
    searcher: &mut dyn PositionSearcher,
) -> Value {
    let pv = write_moves(position, &assessment.line);
    // The solver's score is a whole margin, and is written without a fraction.
    let score = if args.solve {
        json!(assessment.score as i32)
    } else {
        json!(assessment.score)
    };
    let (margin, is_exact) = assessment.margin.unzip();
    let mut heat = Vec::new();
    for (mv, rank) in searcher.ranked_moves() {
        let rank = f64::from(rank) / searcher.unit();
        heat.push(json!({"move": position.write_move(mv), "rank": rank}));
    }

    let writer = LineWriter {
        position,
        scale: searcher.scale(),
    };
    let variations = assessment.variations.iter();
    let mut lines: Vec<Value> = variations.map(|line| writer.to_json(line)).collect();
    if args.solve && !pv.is_empty() {
        lines.push(json!({
            "move": pv.first(),
            "score": score,
            "verdict": assessment.verdict,
            "margin": margin,
            "exact": is_exact,
            "win_chance": assessment.win_chance,
            "pv": pv,
        }));
    }

    let mut object = json!({
        "move": pv.first(),
        "score": score,
        "verdict": assessment.verdict,
        "margin": margin,
        "exact": is_exact,
        "win_chance": assessment.win_chance,
        "lines": lines,
        "depth": assessment.depth,
        "nodes": assessment.nodes,
        "pv": pv,
        "heat": heat,
        "static_score": f64::from(searcher.static_score()) / searcher.unit(),
    });
    let rule = &position.setup().board.rule;
    object["rule"] = json!(position.info().has_board_choice.then_some(rule));
    if args.trace {
        object["trace"] = json!(assessment.trace);
    }
    object
}

fn to_text(
    position: &Position,
    assessment: Assessment,
    searcher: &mut dyn PositionSearcher,
) -> String {
    let Assessment {
        line,
        verdict,
        win_chance,
        variations,
        depth,
        nodes,
        trace,
        ..
    } = assessment;
    let pv = write_moves(position, &line);
    let ranked = searcher.ranked_moves();

    // Ranks span orders of magnitude, so the map shows their order instead. Each lower digit
    // covers twice as many moves.
    let heat = |cell: usize| {
        let place = ranked
            .iter()
            .position(|&(mv, _)| position.path(mv).last() == Some(&cell))?;
        Some(9u32.saturating_sub((2 * place + 1).ilog2()) as u8)
    };
    let mut lines = [trace, board::draw(&position.diagram(), &heat)].concat();
    if let Some(best) = pv.first() {
        lines.push(
            "Digits show the evaluator's order of the moves before any search; 9 is its first.\n"
                .to_owned(),
        );
        lines.push(format!(
            "move   {best} for {}",
            position.side_names()[position.side_to_move().index()]
        ));
        lines.push(format!("line   {}", pv.join(" ")));
        lines.push(format!("depth  {depth}, {} nodes", output::count(nodes)));
    }
    lines.push(format!("score  {verdict}"));
    if let Some(chance) = win_chance.filter(|_| !pv.is_empty()) {
        lines.push(format!("chance {} of winning", percentage(chance)));
    }
    if variations.len() > 1 {
        let writer = LineWriter {
            position,
            scale: searcher.scale(),
        };
        lines.push(String::new());
        lines.extend(writer.to_rows(&variations));
    }
    lines.join("\n")
}

fn assess_finished_game(
    position: &Position,
    outcome: Outcome,
    is_exact: bool,
    searcher: &dyn PositionSearcher,
) -> Assessment {
    let scale = if is_exact {
        position.margin().into()
    } else {
        Evaluation::WON
    };
    let verdict = match outcome {
        Outcome::Win(side) => format!(
            "the game is over: {} won",
            position.side_names()[side.index()]
        ),
        Outcome::Draw => "the game is over: a draw".to_owned(),
    };
    let sign = outcome.sign(position.side_to_move());
    Assessment {
        line: Vec::new(),
        score: f64::from(sign) * scale,
        verdict,
        margin: position.outcome().map(|_| (sign * position.margin(), true)),
        win_chance: searcher.scale().exact_chance(sign),
        variations: Vec::new(),
        depth: 0,
        nodes: 0,
        trace: Vec::new(),
    }
}

/// The end of a game that the side to move lost by a foul.
fn assess_foul(position: &Position, foul: &str, searcher: &dyn PositionSearcher) -> Assessment {
    let outcome = Outcome::Win(!position.side_to_move());
    let mut assessment = assess_finished_game(position, outcome, false, searcher);
    assessment.verdict += &format!("; {foul}");
    assessment
}

fn solve_exactly(
    args: &Args,
    position: &Position,
    searcher: &mut dyn PositionSearcher,
) -> Result<Assessment> {
    let solution = solve::solve(position, searcher, args.patience)?;
    let verdict = match solution.margin {
        0 => "0, exact: a draw".to_owned(),
        margin => format!(
            "{margin:+}, exact: a {}",
            if margin > 0 { "win" } else { "loss" }
        ),
    };
    let depth = solution.line.len();
    let mut trace = Vec::new();
    if args.trace {
        let mut tree = Tree::new(position.clone(), searcher.unit());
        searcher.trace(
            position
                .remaining_plies()
                .unwrap_or(0)
                .max(depth)
                .min(MAX_TRACE_DEPTH) as u8,
            0,
            &mut |step| tree.add(step),
        );
        trace = tree.into_lines();
    }
    Ok(Assessment {
        line: solution.line,
        score: solution.margin.into(),
        verdict,
        margin: Some((solution.margin, true)),
        win_chance: searcher.scale().exact_chance(solution.margin),
        variations: Vec::new(),
        depth,
        nodes: solution.nodes,
        trace,
    })
}

fn search(
    args: &Args,
    settings: &Settings,
    position: &Position,
    searcher: &mut dyn PositionSearcher,
) -> Result<Assessment> {
    let mut trace = Vec::new();
    let found = if args.trace {
        let mut tree = Tree::new(position.clone(), searcher.unit());
        let found = traced_search(settings, &mut tree, searcher)?;
        trace = tree.into_lines();
        found
    } else {
        search_lines(args.lines, settings, position, searcher)
    };
    let found = found.ok_or_else(|| Error::new(ErrorKind::Player, "there is no move to play"))?;

    let best = &found.lines[0];
    let evaluation = searcher.scale().evaluate_line(best);
    Ok(Assessment {
        line: best.moves.clone(),
        score: evaluation.number(),
        verdict: evaluation.verdict.to_string(),
        margin: evaluation.margin(),
        win_chance: evaluation.win_chance,
        variations: found.lines,
        depth: found.depth.into(),
        nodes: found.nodes,
        trace,
    })
}

/// Searches for the best `count` moves, and shows each depth to whoever is waiting for it.
fn search_lines(
    count: Option<u16>,
    settings: &Settings,
    position: &Position,
    searcher: &mut dyn PositionSearcher,
) -> Option<Variations<MoveIndex>> {
    let query = Query::best(count.map_or(1, usize::from));
    let beam = settings.beam;
    if matches!(settings.limit, Limit::Depth(_)) && (1..query.count).contains(&beam) {
        output::warn(format_args!(
            "the plain search tries only {beam} moves; a wider --beam gives more --lines"
        ));
    }
    let writer = LineWriter {
        position,
        scale: searcher.scale(),
    };
    let is_watched = count.is_some() || io::stderr().is_terminal();
    searcher.variations(settings, query, &mut |found| {
        if is_watched {
            writer.show_progress(found);
        }
        ControlFlow::Continue(())
    })
}

fn traced_search(
    settings: &Settings,
    tree: &mut Tree<Position>,
    searcher: &mut dyn PositionSearcher,
) -> Result<Option<Variations<MoveIndex>>> {
    let Limit::Depth(depth) = settings.limit else {
        return Err(
            Error::argument("only the plain search can be traced").fix("give the player a depth")
        );
    };
    Ok(searcher.trace(depth, settings.beam, &mut |step| tree.add(step)))
}
