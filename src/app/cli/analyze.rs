//! `evoku analyze`: the best move in a position, with its score and line.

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
        registry::{Position, PositionSearcher, RecordFile, Registry, parse_duration},
        search::{Limit, score::Verdict},
    },
};
use serde_json::{Value, json};
use std::{path::PathBuf, time::Duration};
use trace::Tree;

/// The JSON `score` of a forced win, beyond every evaluator's output.
const WON: f64 = 1e9;
/// The deepest trace that `--solve` prints.
const MAX_TRACE_DEPTH: usize = 32;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evoku analyze --moves h8i9h9 --move-time 1s\n  \
                  evoku analyze classic --game tictactoe --moves b2a1c3 --trace"
)]
pub(super) struct Args {
    /// A genome file, a run folder, champion or classic [default: champion]
    player: Option<String>,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    position: PositionOptions,
    /// Take the position from a PSQ, SGF, PDN or text record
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
    depth: usize,
    nodes: u64,
    trace: Vec<String>,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    let player = ResolvedPlayer::find_or_strongest(registry, args.player.as_deref())?;
    let record = match &args.record {
        Some(path) => Some(RecordFile::open(registry, path, args.record_game)?),
        None => None,
    };
    let mut defaults = default_setup(registry, player.source.saved())?;
    if let Some(record) = &record {
        defaults = record.setup_over(registry, defaults)?;
    }

    let start = args.game.start_over(registry, defaults)?;
    let position = recorded(record.as_ref(), args.ply, start)?;
    analyze(&args, &player, args.position.reach(position)?)
}

/// The position after `ply` moves of the record, or `start` if there is no record.
fn recorded(file: Option<&RecordFile>, ply: Option<usize>, start: Position) -> Result<Position> {
    let Some(file) = file else { return Ok(start) };
    let mut record = file.replay(&start)?;
    let moves = record
        .moves
        .get(..ply.unwrap_or(record.moves.len()))
        .ok_or_else(|| {
            Error::argument(format!("the game has only {} moves", record.moves.len()))
                .at("--ply")
                .fix("give a smaller number")
        })?;
    play_line(&mut record.start, moves);
    Ok(record.start)
}

fn analyze(args: &Args, player: &ResolvedPlayer, position: Position) -> Result<()> {
    let mut searcher = position
        .searcher(&player.source)
        .map_err(|error| error.in_file(&player.name))?;
    let assessment = match position.outcome() {
        Some(outcome) => assess_finished_game(&position, outcome, args.solve),
        None if args.solve => solve_exactly(args, &position, &mut *searcher)?,
        None => search(args, player, &position, &mut *searcher)?,
    };
    if args.json {
        output::result(to_json(args, &position, assessment, &mut *searcher))
    } else {
        output::result(to_text(&position, assessment, &mut *searcher))
    }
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
    let mut heat = Vec::new();
    for (mv, rank) in searcher.ranked_moves() {
        let rank = f64::from(rank) / searcher.unit();
        heat.push(json!({"move": position.write_move(mv), "rank": rank}));
    }

    let mut object = json!({
        "move": pv.first(),
        "score": score,
        "verdict": assessment.verdict,
        "depth": assessment.depth,
        "nodes": assessment.nodes,
        "pv": pv,
        "heat": heat,
        "static_score": f64::from(searcher.static_score()) / searcher.unit(),
    });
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
    lines.join("\n")
}

fn assess_finished_game(position: &Position, outcome: Outcome, is_exact: bool) -> Assessment {
    let scale = if is_exact {
        position.margin().into()
    } else {
        WON
    };
    let verdict = match outcome {
        Outcome::Win(side) => format!(
            "the game is over: {} won",
            position.side_names()[side.index()]
        ),
        Outcome::Draw => "the game is over: a draw".to_owned(),
    };
    let score = f64::from(outcome.sign(position.side_to_move())) * scale;
    Assessment {
        line: Vec::new(),
        score,
        verdict,
        depth: 0,
        nodes: 0,
        trace: Vec::new(),
    }
}

fn solve_exactly(
    args: &Args,
    position: &Position,
    searcher: &mut dyn PositionSearcher,
) -> Result<Assessment> {
    let solution = position.solve(args.patience).ok_or_else(|| {
        Error::new(
            ErrorKind::Player,
            format!("the position was not solved within {:?}", args.patience),
        )
        .fix("allow more --patience, or estimate it with --move-time")
    })?;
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
        depth,
        nodes: solution.nodes,
        trace,
    })
}

fn search(
    args: &Args,
    player: &ResolvedPlayer,
    position: &Position,
    searcher: &mut dyn PositionSearcher,
) -> Result<Assessment> {
    let settings = args
        .search
        .settings(player.limit, &position.info().play_defaults);
    let mut tree = args
        .trace
        .then(|| Tree::new(position.clone(), searcher.unit()));
    let analysis = match (&mut tree, settings.limit) {
        (None, _) => searcher.search(&settings),
        (Some(tree), Limit::Depth(depth)) => {
            searcher.trace(depth, settings.beam, &mut |step| tree.add(step))
        }
        (Some(_), _) => {
            return Err(Error::argument("only the plain search can be traced")
                .fix("give the player a depth"));
        }
    };
    let analysis =
        analysis.ok_or_else(|| Error::new(ErrorKind::Player, "there is no move to play"))?;
    let verdict = Verdict::new(analysis.score, searcher.unit());
    let score = match verdict {
        Verdict::Estimate(value) => value,
        _ => WON * f64::from(analysis.score.signum()),
    };
    Ok(Assessment {
        line: searcher.principal_variation(),
        score,
        verdict: verdict.to_string(),
        depth: analysis.depth.into(),
        nodes: analysis.nodes,
        trace: tree.map(Tree::into_lines).unwrap_or_default(),
    })
}
