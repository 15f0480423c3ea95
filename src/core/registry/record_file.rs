//! One game from a record file of any format.

use super::{catalog::Registry, position::Position};
use crate::{
    Error, Result,
    core::{
        config::Setup,
        game::Game,
        record::{FoundGame, Record, move_list, pick_game},
        text::read_text,
    },
};
use std::path::{Path, PathBuf};

const LARGEST_FILE: u64 = 256 << 20;

/// A game that has been found in its file, but not yet checked against the rules.
pub(crate) struct RecordFile {
    path: PathBuf,
    /// The game whose format the file has. Plain text suits any.
    game: Option<String>,
    found: FoundGame<Position>,
}

impl RecordFile {
    /// Finds the game with this number, counted from one.
    pub(crate) fn open(registry: &Registry, path: &Path, number: usize) -> Result<Self> {
        let extension = registry.record_extension(path)?;
        let text = read_text(path, LARGEST_FILE)?;
        let file = |game: Option<&str>, found: Result<_>| {
            Ok(Self {
                path: path.to_owned(),
                game: game.map(str::to_owned),
                found: found.map_err(|error| error.in_file(path))?,
            })
        };
        for info in registry.games() {
            let game = registry.registered_game(Some(&info.name))?;
            if let Some(found) = game.find_record(extension, &text, number) {
                return file(Some(&info.name), found);
            }
        }
        file(None, find_line_of_moves(&text, number))
    }

    /// What the file says of the game, size and rule, with the rest taken from `usual`.
    pub(crate) fn setup_over(&self, registry: &Registry, usual: Setup) -> Result<Setup> {
        let mut setup = match &self.game {
            Some(game) if *game != usual.game => registry.usual_start(Some(game))?.setup().clone(),
            _ => usual,
        };
        setup.board.size = self.found.size.unwrap_or(setup.board.size);
        setup.board.rule = self.found.rule.clone().unwrap_or(setup.board.rule);
        Ok(setup)
    }

    /// The game's first position and its legal moves, under the rules of `start`.
    pub(crate) fn replay(&self, start: &Position) -> Result<Record<Position>> {
        (self.found.replay)(start).map_err(|error| error.in_file(&self.path))
    }
}

impl Registry {
    /// The record format that a file's name asks for, as its extension.
    pub(crate) fn record_extension(&self, path: &Path) -> Result<&'static str> {
        let given = path.extension().unwrap_or_default();
        let formats = self.games().flat_map(|game| &game.record_formats);
        let mut known = formats
            .map(|format| format.extension)
            .chain([move_list::EXTENSION]);
        if let Some(extension) = known.find(|extension| given.eq_ignore_ascii_case(extension)) {
            return Ok(extension);
        }
        let mut choices = Vec::new();
        for game in self.games().filter(|game| !game.record_formats.is_empty()) {
            let extensions: Vec<_> = game
                .record_formats
                .iter()
                .map(|format| format.extension)
                .collect();
            choices.push(format!(".{} for {}", extensions.join(" or ."), game.name));
        }
        choices.push(".txt for any game".to_owned());
        Err(Error::argument("the extension names no record format")
            .in_file(path)
            .fix(format!("end the name in {}", choices.join(", "))))
    }

    /// Like [`Registry::record_extension`], for a file that is to hold a game of this position.
    pub(crate) fn record_extension_for(
        &self,
        path: &Path,
        position: &Position,
    ) -> Result<&'static str> {
        let extension = self.record_extension(path)?;
        let game = position.info();
        let is_own = game
            .record_formats
            .iter()
            .any(|format| format.extension == extension);
        if is_own || extension == move_list::EXTENSION {
            return Ok(extension);
        }
        Err(
            Error::argument(format!("this format cannot hold {}", game.name))
                .in_file(path)
                .fix("end the name in .txt, which holds any game"),
        )
    }
}

fn find_line_of_moves(text: &str, number: usize) -> Result<FoundGame<Position>> {
    let (line_number, line) = pick_game(move_list::lines(text), number)?;
    let line = line.to_owned();
    let replay = move |start: &Position| {
        let mut end = start.clone();
        let moves = end
            .play_listed_line(&line)
            .map_err(|error| error.at(format!("line {line_number}")))?;
        Ok(Record {
            start: start.clone(),
            moves,
            names: Default::default(),
            result: end.outcome(),
            forfeit: None,
        })
    };
    Ok(FoundGame {
        size: None,
        rule: None,
        replay: Box::new(replay),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::game::notation::write_moves;

    #[test]
    fn a_numbered_game_gives_its_setup_and_moves() {
        let registry = Registry::built_in();
        let usual = registry.parse_config("").unwrap().setup();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.SGF");
        std::fs::write(&path, "(;SZ[15];B[])\r\n(;SZ[9]RU[renju];B[ee];W[aa])").unwrap();

        let file = RecordFile::open(&registry, &path, 2).unwrap();
        let setup = file.setup_over(&registry, usual.clone()).unwrap();
        assert_eq!((setup.board.size, setup.board.rule()), (9, "renju"));
        let record = file.replay(&registry.start(&setup).unwrap()).unwrap();
        assert_eq!(write_moves(&record.start, &record.moves), ["e5", "a9"]);

        assert!(file.replay(&registry.start(&usual).unwrap()).is_err());
        for number in [0, 1, 3] {
            assert!(RecordFile::open(&registry, &path, number).is_err());
        }
    }
}
