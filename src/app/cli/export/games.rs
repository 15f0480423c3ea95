//! `evoku export --games`: who met whom in a run's tournaments, and the result.

use super::{Args, check_new};
use crate::{
    Error, Result,
    app::cli::{interrupt, output, progress::Progress},
    core::{
        game::{Notation, notation::write_moves},
        registry::{Position, Registry},
        store::{RunFolder, atomic},
        text::as_text,
        train::{Entrant, Meeting, Replay},
    },
};
use serde::Serialize;
use serde_json::json;
use std::{io::Seek, path::Path};

/// A range of generations, which includes both ends. Without a last one it ends with the run.
#[derive(Clone, Copy)]
pub(super) struct Generations {
    first: u32,
    last: Option<u32>,
}

pub(super) fn parse_range(text: &str) -> Result<Generations> {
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
    Ok(Generations { first, last })
}

/// One game. `first` and `second` are the players of the game's first and second side.
#[derive(Serialize)]
struct Row<'a> {
    generation: u32,
    first_kind: &'static str,
    first: &'a str,
    second_kind: &'static str,
    second: &'a str,
    opening: &'a str,
    /// The first side's points.
    result: &'static str,
    /// The colour that won.
    winner: &'static str,
    /// The moves after the opening.
    length: u32,
}

pub(super) fn export(args: &Args, registry: &Registry) -> Result<()> {
    let file = &args.file;
    let extension = file.extension().unwrap_or_default();
    if !extension.eq_ignore_ascii_case("csv") {
        return Err(Error::argument("games are written as CSV")
            .in_file(file)
            .fix("name a file that ends with .csv"));
    }
    check_new(file, args.force)?;
    let folder = RunFolder::find(Path::new(&args.player))?;
    let loaded = folder.load()?;
    loaded.warning().into_iter().for_each(output::warn);
    let latest = &loaded.state;
    let start = registry.start_of_run(&latest.config)?;
    let first = args.generations.map_or(1, |range| range.first);
    let last = args.generations.and_then(|range| range.last);
    let last = last.unwrap_or(latest.generation.max(first));

    // The rows can outgrow memory. This file has no name, so a failure leaves nothing behind.
    let unwritten = |cause| Error::writing(file, &cause);
    let spool = tempfile::tempfile_in(atomic::folder_of(file)).map_err(unwritten)?;
    let mut writer = csv::Writer::from_writer(spool);
    let mut games: u64 = 0;
    let mut progress = None;
    let mut replay = Replay {
        registry,
        folder: &folder,
        latest,
        interrupt: interrupt::watch(),
        on_progress: &mut |done, total| {
            progress
                .get_or_insert_with(|| Progress::new("generation", 0, total.into()))
                .update(done.into(), || "playing the past again".to_owned());
        },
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
    if args.json {
        return output::result(json!({
            "file": file.to_string_lossy(),
            "format": "csv",
            "games": games,
            "first_generation": first,
            "last_generation": last,
            "sides": sides,
        }));
    }
    output::result(format_args!(
        "Wrote {}: {} games of generations {first} to {last}, with {} first and {} second",
        output::shell_path(file),
        output::count(games),
        sides[0],
        sides[1],
    ))
}

fn write_pair(
    writer: &mut csv::Writer<std::fs::File>,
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
        let ((first_kind, first), (second_kind, second)) = (&players[game], &players[1 - game]);
        let (result, winner) = match half_points {
            0 => ("0", second_side),
            1 => ("0.5", ""),
            _ => ("1", first_side),
        };
        writer.serialize(Row {
            generation: meeting.generation,
            first_kind,
            first,
            second_kind,
            second,
            opening: &opening,
            result,
            winner,
            length: meeting.result.moves[game],
        })?;
    }
    Ok(())
}
