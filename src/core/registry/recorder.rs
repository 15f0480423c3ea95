//! Saves a match's games as they end.

use super::BuiltIn;
use crate::{
    Error, Result,
    core::{
        arena::PlayedGame,
        record::{Format, Record},
    },
};
use std::{
    ffi::OsString,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

pub(crate) struct Recorder<G> {
    path: PathBuf,
    format: Format,
    start: G,
    /// The one file of a format that holds many games, once there is a game.
    file: Option<File>,
    written: u64,
    most_games: u64,
}

impl<G: BuiltIn> Recorder<G> {
    /// Checks, without writing yet, that the games can be saved and that no file will be lost.
    pub(crate) fn create(path: &Path, start: &G, most_games: u64) -> Result<Self> {
        let format = Format::holding(path, G::KIND)?;
        let folder = path
            .parent()
            .filter(|parent| !parent.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        tempfile::tempfile_in(folder).map_err(|cause| {
            let error = Error::argument(format!("cannot write in this folder: {}", cause.kind()));
            error
                .in_file(path)
                .fix("check that the folder exists and is writable")
        })?;
        let recorder = Self {
            path: path.to_owned(),
            format,
            start: start.clone(),
            file: None,
            written: 0,
            most_games,
        };
        let files = if format == Format::Psq { most_games } else { 1 };
        for path in (1..=files).map(|number| recorder.path_of(number)) {
            let problem = match fs::symlink_metadata(&path) {
                Ok(_) => "this file exists already".to_owned(),
                Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => continue,
                Err(cause) => format!("cannot write: {cause}"),
            };
            return Err(Error::argument(problem)
                .in_file(path)
                .fix("choose another name"));
        }
        Ok(recorder)
    }

    /// Saves a pair of games, in the first of which `a` had the first side.
    pub(crate) fn add(&mut self, pair: &[PlayedGame<G::Move>; 2], [a, b]: [&str; 2]) -> Result<()> {
        pair.iter()
            .zip([[a, b], [b, a]])
            .try_for_each(|(game, names)| {
                let text = self.format.write(&Record {
                    start: self.start.clone(),
                    moves: game.moves.clone(),
                    names: names.map(str::to_owned),
                    result: Some(game.outcome),
                    forfeit: game.forfeit.as_ref().map(Error::to_string),
                });
                self.append(&text)
            })
    }

    fn append(&mut self, text: &str) -> Result<()> {
        self.written += 1;
        let path = self.path_of(self.written);
        let failed = |cause| Error::writing(&path, &cause);
        let mut file = self
            .file
            .take()
            .map_or_else(|| File::create_new(&path), Ok)
            .map_err(failed)?;
        file.write_all(text.as_bytes()).map_err(failed)?;
        self.file = (self.format != Format::Psq).then_some(file);
        Ok(())
    }

    /// A PSQ file holds one game, so `games.psq` becomes `games-01.psq`, `games-02.psq` and so on.
    fn path_of(&self, number: u64) -> PathBuf {
        if self.format != Format::Psq || self.most_games == 1 {
            return self.path.clone();
        }
        let mut name = OsString::from(self.path.file_stem().unwrap_or_default());
        name.push(format!(
            "-{number:0width$}.",
            width = self.most_games.to_string().len()
        ));
        name.push(self.path.extension().unwrap_or_default());
        self.path.with_file_name(name)
    }
}
