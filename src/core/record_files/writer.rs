//! Writes records: which format a game can be saved in, and a match's games as they end.

use crate::{
    Error, Result,
    core::{
        arena::PairResult,
        config::Setup,
        position::Position,
        record::{Record, move_list},
        registry::Registry,
        store::atomic::folder_of,
    },
};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

impl Registry {
    /// Like [`Registry::record_extension`], for a file that is to hold a game of this position.
    pub(crate) fn record_extension_for(
        &self,
        path: &Path,
        position: &Position,
    ) -> Result<&'static str> {
        let extension = self.record_extension(path)?;
        let game = position.info();
        let formats = game.record_formats.iter();
        let written = formats.clone().filter(|format| format.is_written);
        let mut choices: Vec<_> = written.map(|format| format.extension).collect();
        choices.push(move_list::EXTENSION);
        if choices.contains(&extension) {
            return Ok(extension);
        }
        let problem = match formats.clone().find(|format| format.extension == extension) {
            Some(_) => "this format is read, but not written".to_owned(),
            None => format!("this format cannot hold {}", game.name),
        };
        Err(Error::argument(problem)
            .in_file(path)
            .fix(format!("end the name in .{}", choices.join(" or ."))))
    }
}

impl Position {
    /// Whether a record of this extension can begin at another position than the usual one.
    pub(crate) fn can_record_setup(&self, extension: &str) -> bool {
        let mut formats = self.info().record_formats.iter();
        formats.any(|format| format.extension == extension && format.holds_setup)
    }

    /// The extension under which this game is usually saved.
    pub(crate) fn usual_record_extension(&self) -> &'static str {
        let formats = &self.info().record_formats;
        formats
            .iter()
            .find(|format| format.is_usual)
            .map_or(move_list::EXTENSION, |format| format.extension)
    }
}

impl Record<Position> {
    /// A file that holds this game alone, and names which game it is.
    pub(crate) fn write_file(&self, extension: &str) -> String {
        let Setup { game, board } = self.start.setup();
        let heading = if extension != move_list::EXTENSION {
            String::new()
        } else if self.start.info().has_board_choice {
            format!(
                "# game: {game}, size: {}, rule: {}\n",
                board.size, board.rule
            )
        } else {
            format!("# game: {game}\n")
        };
        heading + &self.write(extension)
    }

    /// The game's text in the format of this extension, or else as a line of moves.
    pub(crate) fn write(&self, extension: &str) -> String {
        let text = self.start.write_record(extension, self);
        text.unwrap_or_else(|| move_list::write_game(self))
    }
}

/// Saves a match's games as they end.
pub(crate) struct Recorder {
    path: PathBuf,
    extension: &'static str,
    start: Position,
    /// Whether a new file must say which game it holds.
    names_game: bool,
    /// How many numbered files a format of one game needs; 1 for a single file.
    file_count: u64,
    /// The single file, once there is a game.
    file: Option<File>,
    written: u64,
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
        let recorder = Self {
            path: path.to_owned(),
            extension,
            start: start.clone(),
            // A list that names no game is read as the default one, and stays a plain line a game.
            names_game: registry.usual_start(None)?.setup() != start.setup(),
            file_count: if holds_one_game { most_games.max(1) } else { 1 },
            file: None,
            written: 0,
        };
        for number in 1..=recorder.file_count {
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
            self.append(&path, &record)
                .map_err(|cause| Error::writing(&path, &cause))?;
        }
        Ok(())
    }

    fn append(&mut self, path: &Path, record: &Record<Position>) -> io::Result<()> {
        let (mut file, text) = match self.file.take() {
            Some(file) => (file, record.write(self.extension)),
            None if self.names_game => (File::create_new(path)?, record.write_file(self.extension)),
            None => (File::create_new(path)?, record.write(self.extension)),
        };
        file.write_all(text.as_bytes())?;
        self.file = (self.file_count == 1).then_some(file);
        Ok(())
    }

    /// With a file for each game, `games.psq` becomes `games-01.psq`, `games-02.psq` and so on.
    fn path_of(&self, number: u64) -> PathBuf {
        if self.file_count == 1 {
            return self.path.clone();
        }
        let width = self.file_count.to_string().len();
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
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
