//! `evoku export`: writes a genome's weights, or a run's population or games, for other programs.

use super::{
    inspect::find_genome,
    interrupt,
    options::{GameOptions, Threads},
    output::{self, Answer},
    progress::Progress,
};
use crate::{
    Error, Result,
    app::exchange::{self, ExportFormat, Sample},
    core::{
        config::named,
        experiment::check_not_own_file,
        game::{
            Notation,
            notation::{play_moves, write_moves},
        },
        position::Position,
        registry::Registry,
        spec::Source,
        store::{Genome, RunFolder, atomic},
        text::as_text,
        train::{Entrant, Meeting, RunReplay, Trainer},
    },
};
use serde_json::json;
use std::{
    fs::File,
    io::Seek,
    path::{Path, PathBuf},
};

/// A row of `--games`. `first` and `second` are the players of the game's first and second side,
/// `result` is the first side's points, `winner` a colour, and `length` the moves after the opening.
const GAME_COLUMNS: &str =
    "generation,first_kind,first,second_kind,second,opening,result,winner,length";

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku export champion champion.safetensors\n  \
                  evoku export RUN weights.json --moves h8i9h9\n  \
                  evoku export RUN population.csv --population\n  \
                  evoku export RUN games.csv --games --generations 100..120")]
pub(super) struct Args {
    /// A genome file, a run folder, RUN:GENERATION or champion
    player: String,
    /// The file to write, ending with .json, .safetensors or .csv
    file: PathBuf,
    /// json or safetensors [default: by the file's extension]
    #[arg(long, value_parser = named::<ExportFormat>)]
    format: Option<ExportFormat>,
    /// Include the evaluator's score after these moves, to check your own code against; may be
    /// repeated
    #[arg(long, value_name = "TEXT")]
    moves: Vec<String>,
    /// Write a run's whole population with its fitness; the file may also be .csv
    #[arg(long, conflicts_with_all = ["moves", "game", "rule", "size"])]
    population: bool,
    /// Start the `engine:` opponents that the run names, without asking
    #[arg(long, requires = "population")]
    allow_engines: bool,
    /// Write who met whom in a run's tournaments, and the result, as CSV; this plays them again
    #[arg(long, conflicts_with_all = ["population", "format", "moves", "game", "rule", "size"])]
    games: bool,
    /// The generations whose games are written, such as 40, 1..20 or 290.. [default: all]
    #[arg(long, value_name = "RANGE", requires = "games", value_parser = parse_range)]
    generations: Option<(u32, Option<u32>)>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    game: GameOptions,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn has_extension(file: &Path, extension: &str) -> bool {
    let own = file.extension().unwrap_or_default();
    own.eq_ignore_ascii_case(extension)
}

/// Reads the first and the last of a range of generations. Without a last it ends with the run.
fn parse_range(text: &str) -> Result<(u32, Option<u32>)> {
    let bad = || {
        Error::argument("this is not a range of generations")
            .fix("write one from 1 on, as in 40, 1..20 or 290..")
    };
    let end = |text: &str| match text.trim_start_matches('=').trim() {
        "" => Ok(None),
        number => number.parse::<u32>().map(Some).map_err(|_| bad()),
    };
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let (first, last) = (end(first)?.unwrap_or(1), end(last)?);
    if first == 0 || last.is_some_and(|last| last < first) {
        return Err(bad());
    }
    Ok((first, last))
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    args.threads.start()?;
    if args.games {
        export_games(&args, registry)
    } else if args.population {
        export_population(&args, registry)
    } else {
        export_genome(&args, registry)
    }
}

fn export_genome(args: &Args, registry: &Registry) -> Result<Answer> {
    let genome = find_genome(registry, &args.player, &args.game)?;
    let format = ExportFormat::choose(args.format, &args.file)?;
    let start = registry.start(&genome.setup)?;
    let title = start.title();
    if args.game.start(registry, Some(&genome))?.setup() != start.setup() {
        let problem = format!("this genome is for {title}, and an export says so");
        let error = Error::argument(problem).in_file(&args.player);
        return Err(error.fix("leave out --game, --rule and --size"));
    }
    let mut samples = Vec::new();
    for moves in &args.moves {
        let mut position = start.clone();
        let moves = play_moves(&mut position, moves).map_err(|error| error.at("--moves"))?;
        let mut engine = position.analysis_engine(&Source::Saved(genome.clone().into()))?;
        samples.push(Sample {
            moves: write_moves(&start, &moves),
            score: engine.static_score()?,
        });
    }
    let bytes = format.export(registry, &genome, samples.clone())?;
    write_new(&args.file, &bytes, args.force)?;

    let mut text = wrote_genome(&args.file, &genome, &start);
    let mut shapes = json!({});
    for (name, tensor) in start.network_of(&genome)?.layout.tensors(&genome.genes) {
        text += &format!("\n  {name} {:?}", tensor.shape());
        shapes[name] = json!(tensor.shape());
    }
    for Sample { moves, score } in &samples {
        text += &format!("\nScore {score:+.4} after [{}]", moves.join(" "));
    }
    let json = json!({
        "file": args.file.to_string_lossy(),
        "format": format,
        "genes": genome.genes.len(),
        "tensors": shapes,
        "samples": samples,
    });
    Ok(Answer::new(args.json, json, text))
}

pub(super) fn wrote_genome(file: &Path, genome: &Genome, start: &Position) -> String {
    let (file, title) = (output::shell_path(file), start.title());
    let (kind, genes) = (&genome.network.kind, genome.genes.len());
    format!("Wrote {file}: a {kind} network for {title}, {genes} genes")
}

/// A checkpoint holds the population that has yet to play, so its tournament is played here.
fn export_population(args: &Args, registry: &Registry) -> Result<Answer> {
    if args.allow_engines {
        registry.commands.allow_all();
    }
    let format = match args.format {
        None if has_extension(&args.file, "csv") => None,
        given => Some(ExportFormat::choose(given, &args.file)?),
    };
    check_new(&args.file, args.force)?;

    let folder = RunFolder::find(Path::new(&args.player))?;
    let loaded = folder.load()?;
    loaded.warning.into_iter().for_each(output::warn);
    let mut trainer = Trainer::as_saved(registry, &folder, loaded.state)?;
    let fitness = trainer.population_fitness(interrupt::watch())?;
    let bytes = exchange::export_population(trainer.state(), &fitness, format)?;
    write_new(&args.file, &bytes, args.force)?;

    let genomes = fitness.len();
    let genes = trainer.state().strategy.gene_count();
    let generation = trainer.generation().saturating_add(1);
    let json = json!({
        "file": args.file.to_string_lossy(),
        "format": format.map_or(json!("csv"), |format| json!(format)),
        "population": genomes,
        "genes": genes,
        "generation": generation,
    });
    let text = format!(
        "Wrote {}: {genomes} genomes of {genes} genes, with their fitness in generation {generation}",
        output::shell_path(&args.file)
    );
    Ok(Answer::new(args.json, json, text))
}

/// Who met whom in a run's tournaments, and the result. The games are played again for it.
fn export_games(args: &Args, registry: &Registry) -> Result<Answer> {
    let file = &args.file;
    if !has_extension(file, "csv") {
        return Err(Error::argument("games are written as CSV")
            .in_file(file)
            .fix("name a file that ends with .csv"));
    }
    check_new(file, args.force)?;
    let folder = RunFolder::find(Path::new(&args.player))?;
    let loaded = folder.load()?;
    loaded.warning.iter().for_each(output::warn);
    let latest = &loaded.state;
    let start = registry.start_of_run(&latest.config)?;
    let (first, last) = args.generations.unwrap_or((1, None));
    let last = last.unwrap_or(latest.generation.max(first));

    // The rows can outgrow memory. This file has no name, so a failure leaves nothing behind.
    let unwritten = |cause| Error::writing(file, &cause);
    let spool = tempfile::tempfile_in(atomic::folder_of(file)).map_err(unwritten)?;
    let mut writer = csv::Writer::from_writer(spool);
    let header = writer.write_record(GAME_COLUMNS.split(','));
    header.map_err(|cause| unwritten(cause.into()))?;
    let mut games: u64 = 0;
    let mut progress = Progress::follow("generation", "playing the past again");
    let mut replay = RunReplay {
        registry,
        folder: &folder,
        latest,
        interrupt: interrupt::watch(),
        on_progress: &mut |done, total| _ = progress(done.into(), total.into()),
    };
    let warning = replay.meetings(first..=last, &mut |meeting| {
        games += 2;
        write_pair(&mut writer, &start, &meeting).map_err(|cause| unwritten(cause.into()))
    })?;
    drop(progress);
    warning.into_iter().for_each(output::warn);

    let spool = writer.into_inner();
    let mut spool = spool.map_err(|cause| unwritten(cause.into_error()))?;
    spool.rewind().map_err(unwritten)?;
    check_new(file, args.force)?;
    atomic::write_from(file, spool)?;

    let sides = start.side_names();
    let json = json!({
        "file": file.to_string_lossy(),
        "format": "csv",
        "games": games,
        "first_generation": first,
        "last_generation": last,
        "sides": sides,
    });
    let (file, games) = (output::shell_path(file), output::count(games));
    let text = format!(
        "Wrote {file}: {games} games of generations {first} to {last}, with {} first and {} second",
        sides[0], sides[1],
    );
    Ok(Answer::new(args.json, json, text))
}

fn write_pair(
    writer: &mut csv::Writer<File>,
    start: &Position,
    meeting: &Meeting<'_>,
) -> csv::Result<()> {
    let players = meeting.entrants.map(|entrant| match entrant {
        Entrant::Genome(number) => ("genome", number.to_string()),
        Entrant::Champion(generation) => ("champion", generation.to_string()),
        Entrant::Opponent(name) => ("opponent", as_text(name)),
    });
    let opening = write_moves(start, meeting.opening).join(" ");
    let [first_side, second_side] = start.side_names();
    let [in_first_game, in_second_game] = meeting.result.half_points;

    // The players change sides for the second game.
    for (game, half_points) in [in_first_game, 2 - in_second_game].into_iter().enumerate() {
        let (result, winner) = match half_points {
            0 => ("0", second_side),
            1 => ("0.5", ""),
            _ => ("1", first_side),
        };
        let (first, second) = (&players[game], &players[1 - game]);
        let length = meeting.result.moves[game];
        let ending = (result, winner, length);
        writer.serialize((meeting.generation, first, second, &opening, ending))?;
    }
    Ok(())
}

/// Writes a file that must not exist yet, unless forced.
pub(super) fn write_new(path: &Path, bytes: &[u8], force: bool) -> Result<()> {
    check_new(path, force)?;
    atomic::write(path, bytes)
}

fn check_new(path: &Path, force: bool) -> Result<()> {
    check_not_own_file(path)?;
    let (problem, fix) = if path.is_dir() {
        ("this is a folder", "name a file")
    } else if !force && path.symlink_metadata().is_ok() {
        ("this file exists", "choose another name, or add --force")
    } else {
        return Ok(());
    };
    Err(Error::argument(problem).in_file(path).fix(fix))
}
