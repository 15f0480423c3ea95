//! `evoku analyze`: the best moves in a position with their scores and lines, or a game's review.

mod review;
mod solve;
mod trace;

use super::{
    board,
    options::{GameOptions, PositionOptions, SearchOptions},
    output::{self, Answer},
    training::memory,
};
use crate::{
    Error, Result,
    app::review::REVIEW_NODES,
    core::{
        engine::{Engine, Evaluation, Variations},
        game::{Game, MoveIndex, Notation, Outcome, notation::write_moves},
        position::Position,
        record::Record,
        registry::Registry,
        search::{Limit, MAX_THREADS, Scale, Settings, parse_duration},
    },
    games::gomoku::rules::Gomoku,
};
use clap::ValueEnum;
use serde_json::{Value, json};
use solve::{Allowance, Question};
use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    time::Duration,
};

/// The full search's budget unless flags choose a search: about a second's worth.
const USUAL_NODES: u64 = 2_000_000;
const USUAL_PATIENCE: Duration = Duration::from_secs(60);
/// The most bytes for `--solve`, unless `--hash` says otherwise. Only a long search takes them all.
const SOLVER_MEMORY: usize = 256 << 20;
const HEAT_LEGEND: &str =
    "Digits show the evaluator's order of the moves before any search; 9 is its first.\n";

#[derive(clap::Args)]
#[command(
    after_help = "Unless a flag chooses a search, it uses the full search for 2000000 nodes.\n\n\
                  Examples:\n  evoku analyze --moves h8i9h9 --move-time 1s\n  \
                  evoku analyze --moves h8i9h9 --lines 3\n  \
                  evoku analyze --solve=vct --position B:Bf8,g8,h9,h10:We8,h11,i9,g7\n  \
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
    /// Search for the exact result, or in gomoku for one kind of win
    #[arg(long, value_name = "KIND", num_args = 0..=1, require_equals = true, ignore_case = true)]
    #[arg(default_missing_value = "exact", conflicts_with = "depth")]
    solve: Option<Question>,
    /// How long --solve may take [default: 60s]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    patience: Option<Duration>,
    /// Threads for the full search; only one gives the same answer every time
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: u16,
    /// The most megabytes for the table of positions [default: 16, or 256 with --solve]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    hash: Option<u32>,
    /// Print the plain search's tree, step by step
    #[arg(long, conflicts_with_all = ["move_time", "nodes", "threats"])]
    trace: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// A line of play and its score, as they are shown. A finished game has a score but no moves.
#[derive(Clone)]
struct ScoredLine {
    moves: Vec<String>,
    score: Value,
    /// The score in words.
    verdict: String,
    /// The margin and whether it is exact, if there is one to tell.
    margin: Option<(i32, bool)>,
    win_chance: Option<f64>,
}

/// What the search or the solver found.
#[derive(Default)]
struct BestLines {
    /// The best first.
    lines: Vec<ScoredLine>,
    depth: usize,
    nodes: u64,
    /// `vcf` or `vct`, for a win of that kind.
    win_by: Option<&'static str>,
    /// More rows for the text.
    notes: Vec<String>,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    let player = registry.player_or_strongest(args.player.as_deref());
    let player = player.map_err(|error| args.with_kind_hint(error))?;
    let open = |path| args.game.open_record(registry, path, args.record_game);
    let file = args.record.as_deref().map(open).transpose()?;
    let genome = player.source.saved();
    let start = args.game.start_of_record(registry, genome, file.as_ref())?;
    let mut game = match &file {
        Some(file) => first_moves(file.replay(&start)?, args.ply)?,
        None => Record::new(start, Vec::new()),
    };
    // Further moves take the foul's place.
    let foul = game.forfeit.take().filter(|_| !args.position.is_given());
    args.position.set_up(&mut game.start)?;
    let mut position = game.position_after(game.moves.len());
    game.moves.extend(args.position.play(&mut position)?);

    let engine = position.analysis_engine(&player.source);
    let engine = &mut engine.map_err(|error| error.in_file(&player.name))?;
    let limit = match player.limit {
        Some(own) => Some(own),
        None if args.search.is_given() || args.trace => None,
        None if args.review => Some(Limit::Nodes(REVIEW_NODES)),
        None => Some(Limit::Nodes(USUAL_NODES)),
    };
    let settings = args.search.settings(limit, &position.info().play_defaults);
    let settings = args.with_resources(settings)?;
    let review = || review::review_game(&game, &player.source, &settings);
    let review = args.review.then(review).transpose()?;

    args.warn_of_idle_flags(player.limit.is_some());
    let mut allowance = args.solve_allowance(&position)?;
    let result = result_of(&position, foul, args.solve.is_some(), engine.scale()?);
    let mut tree = Vec::new();
    let found = match (&result, args.solve) {
        (Some(_), _) => BestLines::default(),
        (None, Some(question)) => solve::answer(question, engine, &settings, &mut allowance)?,
        (None, None) if args.trace => {
            let traced = trace::trace(engine, &settings, &mut tree)?;
            BestLines::searched(&traced, &position, engine.scale()?)
        }
        (None, None) => search(args.lines, &settings, engine)?,
    };
    if args.solve.is_some() && args.trace && result.is_none() {
        let plies = position.remaining_plies().unwrap_or(0).max(found.depth);
        let to_the_end = Settings::depth(u8::try_from(plies).unwrap_or(u8::MAX));
        trace::trace(engine, &to_the_end, &mut tree)?;
    }
    let best = result.unwrap_or_else(|| found.lines[0].clone());

    let mut json = found.to_json(&best, engine)?;
    json["threads"] = settings.threads.into();
    if args.solve.is_some() {
        json["win_by"] = json!(found.win_by);
    }
    if args.trace {
        json["trace"] = tree.clone().into();
    }
    let mut text = [tree, found.to_text(&best, engine)?].concat();
    text.extend(found.notes);
    if let Some(rule) = file.and_then(|file| file.assumed_rule(&position)) {
        text.push(format!("rule   {rule}, assumed since the file names none"));
    }
    if let Some((rows, table)) = review {
        json["review"] = rows;
        text.push(format!("\n{table}"));
    }
    Ok(Answer::new(args.json, json, text.join("\n")))
}

impl Args {
    /// The settings with `--threads` and `--hash`, where the search can use them.
    fn with_resources(&self, settings: Settings) -> Result<Settings> {
        if matches!(settings.limit, Limit::Depth(_)) && self.solve.is_none() {
            for (flag, is_given) in [
                ("--threads", self.threads > 1),
                ("--hash", self.hash.is_some()),
            ] {
                if is_given {
                    output::warn(format_args!("{flag} has no effect on the plain search"));
                }
            }
            return Ok(settings);
        }

        let settings = match self.hash {
            Some(megabytes) => {
                let bytes = memory::table_bytes(megabytes).map_err(|error| error.at("--hash"))?;
                settings.with_memory(bytes)
            }
            // Only a size that the user gives also limits a game's endgame tables.
            None if self.solve.is_some() => Settings {
                memory: SOLVER_MEMORY,
                ..settings
            },
            None => settings,
        };
        if self.threads > 1 && self.seeks_kind_of_win() {
            output::warn("--threads has no effect on vcf and vct, which use one thread");
            return Ok(settings);
        }
        Ok(settings.with_threads(self.threads.into()))
    }

    fn seeks_kind_of_win(&self) -> bool {
        matches!(self.solve, Some(Question::Vcf | Question::Vct))
    }

    /// Explains the error for `--solve vct`, in which `vct` is read as the player.
    fn with_kind_hint(&self, error: Error) -> Error {
        match &self.player {
            Some(word) if self.solve.is_some() && Question::from_str(word, true).is_ok() => {
                error.fix(format!("write --solve={word}"))
            }
            _ => error,
        }
    }

    /// Warns of what has no effect with `--solve`, or without it.
    fn warn_of_idle_flags(&self, has_own_limit: bool) {
        let is_solving = self.solve.is_some();
        for (warning, is_due) in [
            (
                "--patience has no effect without --solve",
                self.patience.is_some() && !is_solving,
            ),
            (
                "--threats has no effect with --solve",
                self.search.threats && is_solving,
            ),
            (
                "the player's limit has no effect with --solve",
                has_own_limit && is_solving,
            ),
            (
                "--beam has no effect on vcf and vct",
                self.search.beam.is_some() && self.seeks_kind_of_win(),
            ),
        ] {
            if is_due {
                output::warn(warning);
            }
        }
    }

    /// What ends `--solve`, unless the flags do not suit the question.
    fn solve_allowance(&self, position: &Position) -> Result<Allowance> {
        let refuse =
            |problem: &str, fix: &str| Err(Error::argument(problem).at("--solve").fix(fix));
        if self.seeks_kind_of_win() && position.typed::<Gomoku>().is_none() {
            return refuse(
                "only gomoku has wins by fours and threats",
                "give --solve alone",
            );
        }
        if self.seeks_kind_of_win() && self.trace {
            return refuse("vcf and vct cannot be traced", "leave out --trace");
        }
        let patience = Limit::Time(self.patience.unwrap_or(USUAL_PATIENCE));
        match self.search.limit() {
            None => Ok(Allowance::new(patience, "--patience")),
            Some(_) if self.solve.is_some() && self.patience.is_some() => refuse(
                "there are two limits",
                "give one of --patience, --move-time and --nodes",
            ),
            Some(limit @ Limit::Time(_)) => Ok(Allowance::new(limit, "--move-time")),
            Some(limit) => Ok(Allowance::new(limit, "--nodes")),
        }
    }
}

/// The record's first `ply` moves. A foul counts as a move, although it is kept as the forfeit.
fn first_moves(mut record: Record<Position>, ply: Option<usize>) -> Result<Record<Position>> {
    let length = record.moves.len() + usize::from(record.forfeit.is_some());
    let ply = ply.unwrap_or(length);
    if ply > length {
        let error = Error::argument(format!("the game has only {length} moves"));
        return Err(error.at("--ply").fix("give a smaller number"));
    }
    record.moves.truncate(ply);
    record.dealt = record.dealt.min(ply);
    record.forfeit = record.forfeit.filter(|_| ply == length);
    Ok(record)
}

impl ScoredLine {
    fn new(position: &Position, moves: &[MoveIndex], evaluation: Evaluation) -> Self {
        Self {
            moves: write_moves(position, moves),
            score: evaluation.number().into(),
            verdict: evaluation.verdict.to_string(),
            margin: evaluation.margin(),
            win_chance: evaluation.win_chance,
        }
    }

    fn to_json(&self) -> Value {
        let (margin, is_exact) = self.margin.unzip();
        json!({
            "move": self.moves.first(),
            "score": self.score,
            "verdict": self.verdict,
            "margin": margin,
            "exact": is_exact,
            "win_chance": self.win_chance,
            "pv": self.moves,
        })
    }

    /// The verdict, with the chance of winning if there is one.
    fn score_text(&self) -> String {
        match self.win_chance {
            Some(chance) => format!("{} ({:.0}%)", self.verdict, 100.0 * chance),
            None => self.verdict.clone(),
        }
    }
}

impl BestLines {
    fn searched(found: &Variations<MoveIndex>, position: &Position, scale: Scale) -> Self {
        let lines = found.lines.iter();
        let lines = lines.map(|it| ScoredLine::new(position, &it.moves, scale.evaluate_line(it)));
        Self {
            lines: lines.collect(),
            depth: found.depth.into(),
            nodes: found.nodes,
            ..Self::default()
        }
    }

    fn to_json(&self, best: &ScoredLine, engine: &mut Engine<Position>) -> Result<Value> {
        let mut object = best.to_json();
        let lines = self.lines.iter().filter(|line| !line.moves.is_empty());
        object["lines"] = lines.map(ScoredLine::to_json).collect();
        object["depth"] = self.depth.into();
        object["nodes"] = self.nodes.into();
        object["static_score"] = engine.static_score()?.into();

        let ranked = engine.ranked_moves()?.into_iter();
        let position = engine.position();
        let heat = ranked.map(|(mv, rank)| json!({"move": position.write_move(mv), "rank": rank}));
        let rule = &position.setup().board.rule;
        object["heat"] = heat.collect();
        object["rule"] = json!(position.info().has_board_choice.then_some(rule));
        Ok(object)
    }

    fn to_text(&self, best: &ScoredLine, engine: &mut Engine<Position>) -> Result<Vec<String>> {
        let ranked = engine.ranked_moves()?;
        let position = engine.position();
        // Ranks span orders of magnitude, so the map shows their order instead. Each lower digit
        // covers twice as many moves.
        let heat = |cell: usize| {
            let ends_there = |&(mv, _): &_| position.path(mv).last() == Some(&cell);
            let place = ranked.iter().position(ends_there)?;
            Some(9u32.saturating_sub((2 * place + 1).ilog2()) as u8)
        };
        let mut text = board::draw(&position.diagram(), &heat);
        if let Some(mv) = best.moves.first() {
            let mover = position.side_names()[position.side_to_move().index()];
            let nodes = output::count(self.nodes);
            text.push(HEAT_LEGEND.to_owned());
            text.push(format!("move   {mv} for {mover}"));
            text.push(format!("line   {}", best.moves.join(" ")));
            text.push(format!("depth  {}, {nodes} nodes", self.depth));
        }
        text.push(format!("score  {}", best.verdict));
        if let Some(chance) = best.win_chance.filter(|_| !best.moves.is_empty()) {
            text.push(format!("chance {:.0}% of winning", 100.0 * chance));
        }
        if self.lines.len() > 1 {
            text.push(format!("\n{}", self.table("")));
        }
        Ok(text)
    }

    /// A numbered row for each line, after a `heading` that only the first row shows.
    fn table(&self, mut heading: &str) -> String {
        let mut rows = Vec::new();
        for (line, place) in self.lines.iter().zip(1..) {
            let head = std::mem::take(&mut heading).to_owned();
            let score = format!("{place:2}. {}", line.score_text());
            rows.push(vec![head, score, line.moves.join(" ")]);
        }
        output::table(&rows)
    }
}

/// The result of a game that is over, or that the side to move has lost by a `foul`. With
/// `is_solved`, the score is the margin, as the solver's is.
fn result_of(
    position: &Position,
    foul: Option<String>,
    is_solved: bool,
    scale: Scale,
) -> Option<ScoredLine> {
    let (outcome, reason) = match position.outcome() {
        Some(outcome) => (outcome, String::new()),
        None => (
            Outcome::Win(!position.side_to_move()),
            format!("; {}", foul?),
        ),
    };
    let result = match outcome {
        Outcome::Win(side) => format!("{} won", position.side_names()[side.index()]),
        Outcome::Draw => "a draw".to_owned(),
    };
    let sign = outcome.sign(position.side_to_move());
    let margin = sign * position.margin();
    let won = f64::from(sign) * Evaluation::WON;
    Some(ScoredLine {
        moves: Vec::new(),
        score: if is_solved { margin.into() } else { won.into() },
        verdict: format!("the game is over: {result}{reason}"),
        margin: position.outcome().map(|_| (margin, true)),
        win_chance: scale.exact_chance(sign),
    })
}

/// Searches for the best `count` moves, and shows each depth to whoever is waiting for it.
fn search(
    count: Option<u16>,
    limits: &Settings,
    engine: &mut Engine<Position>,
) -> Result<BestLines> {
    let is_watched = count.is_some() || io::stderr().is_terminal();
    let count = count.map_or(1, usize::from);
    let beam = limits.beam;
    if matches!(limits.limit, Limit::Depth(_)) && (1..count).contains(&beam) {
        output::warn(format_args!(
            "the plain search tries only {beam} moves; a wider --beam gives more --lines"
        ));
    }

    let scale = engine.scale()?;
    let position = engine.position().clone();
    let found = engine.analyze(limits, count, |found| {
        if is_watched {
            let nodes = output::count(found.nodes);
            let heading = format!("depth {:2}  {nodes:>11} nodes", found.depth);
            output::note(BestLines::searched(found, &position, scale).table(&heading));
        }
    })?;
    Ok(BestLines::searched(&found, &position, scale))
}
