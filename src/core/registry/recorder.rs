//! Saves a match's games as they end.

use super::{catalog::Registry, position::Position};
use crate::{
    Error, Result,
    core::{
        arena::PairResult,
        record::{Record, move_list},
        store::atomic::folder_of,
    },
};
use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

pub(crate) struct Recorder {
    path: PathBuf,
    extension: &'static str,
    start: Position,
    /// What a new file begins with.
    heading: String,
    /// Whether each game needs a numbered file of its own.
    has_file_per_game: bool,
    /// The one file of a format that holds many games, once there is a game.
    file: Option<File>,
    written: u64,
    most_games: u64,
}

impl Recorder {
    /// Checks, without writing yet, that the games can be saved and that no file will be lost.
    pub(crate) fn create(
        registry: &Registry,
        path: &Path,
        start: &Position,
        most_games: u64,
    ) -> Result<Self> {
        let extension = registry.record_extension_for(path, start)?;
        tempfile::tempfile_in(folder_of(path)).map_err(|cause| {
            Error::argument(format!("cannot write in this folder: {}", cause.kind()))
                .in_file(path)
                .fix("check that the folder exists and is writable")
        })?;
        let mut formats = start.info().record_formats.iter();
        let holds_one_game =
            formats.any(|format| format.extension == extension && !format.holds_many_games);
        // A list that names no game is read as the default one, and stays a plain line a game.
        let is_default_game = registry.usual_start(None)?.setup() == start.setup();
        let heading = if extension == move_list::EXTENSION && !is_default_game {
            start.list_heading()
        } else {
            String::new()
        };
        let recorder = Self {
            path: path.to_owned(),
            extension,
            start: start.clone(),
            heading,
            has_file_per_game: holds_one_game && most_games > 1,
            file: None,
            written: 0,
            most_games,
        };
        let file_count = if recorder.has_file_per_game {
            most_games
        } else {
            1
        };
        for number in 1..=file_count {
            check_absent(&recorder.path_of(number))?;
        }
        Ok(recorder)
    }

    /// Saves a pair of kept games, in the first of which `a` had the first side.
    pub(crate) fn add(&mut self, pair: &PairResult, [a, b]: [&str; 2]) -> Result<()> {
        let games = pair.games.iter().zip(&pair.forfeits);
        for ((game, forfeit), names) in games.zip([[a, b], [b, a]]) {
            let record = Record {
                start: self.start.clone(),
                moves: game.moves.clone(),
                dealt: game.opening_plies,
                names: names.map(str::to_owned),
                result: Some(game.outcome),
                forfeit: forfeit.as_ref().map(Error::to_string),
            };
            self.written += 1;
            let path = self.path_of(self.written);
            self.append(&path, &record.write(self.extension))
                .map_err(|cause| Error::writing(&path, &cause))?;
        }
        Ok(())
    }

    fn append(&mut self, path: &Path, text: &str) -> io::Result<()> {
        let mut file = match self.file.take() {
            Some(file) => file,
            None => {
                let mut file = File::create_new(path)?;
                file.write_all(self.heading.as_bytes())?;
                file
            }
        };
        file.write_all(text.as_bytes())?;
        if !self.has_file_per_game {
            self.file = Some(file);
        }
        Ok(())
    }

    /// With a file for each game, `games.psq` becomes `games-01.psq`, `games-02.psq` and so on.
    fn path_of(&self, number: u64) -> PathBuf {
        if !self.has_file_per_game {
            return self.path.clone();
        }
        let width = self.most_games.to_string().len();
        let mut name = OsString::from(self.path.file_stem().unwrap_or_default());
        name.push(format!("-{number:0width$}."));
        name.push(self.path.extension().unwrap_or_default());
        self.path.with_file_name(name)
    }
}

fn check_absent(path: &Path) -> Result<()> {
    let problem = match fs::symlink_metadata(path) {
        Ok(_) => "this file exists already".to_owned(),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
        Err(cause) => format!("cannot write: {cause}"),
    };
    Err(Error::argument(problem)
        .in_file(path)
        .fix("choose another name"))
}
