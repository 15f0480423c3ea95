//! One game from a record file of any format.

use super::{catalog::Registry, position::Position};
use crate::{
    Error, Result,
    core::{
        config::Setup,
        error::printable,
        game::{Game, Outcome},
        record::{
            FoundGame, PlayerList, Record,
            move_list::{self, Heading},
            pick_game, tagged,
        },
        store::atomic::folder_of,
        text::{decode, read_bytes},
    },
};
use std::{
    fs,
    path::{Path, PathBuf},
};

const LARGEST_FILE: u64 = 256 << 20;

/// A game that has been found in its file, but not yet checked against the rules.
pub(crate) struct RecordFile {
    path: PathBuf,
    /// The game that the file's format or heading names. A bare list of moves suits any.
    game: Option<String>,
    found: FoundGame<Position>,
    /// The players' names, if they come from another file.
    listed_names: Option<[String; 2]>,
    is_game_stated: bool,
    is_rule_stated: bool,
}

impl RecordFile {
    /// Finds the game with this number, counted from one.
    pub(crate) fn open(registry: &Registry, path: &Path, number: usize) -> Result<Self> {
        registry.record_extension(path)?;
        let mut file = Self::from_bytes(registry, path, &read_bytes(path, LARGEST_FILE)?, number)?;
        if let Some(list) = file.found.player_list {
            match look_up_names(list, folder_of(path)) {
                Ok(names) => file.listed_names = names,
                // The game is of use without its names.
                Err(error) => file.found.note = Some(format!("the names are left out: {error}")),
            }
        }
        Ok(file)
    }

    /// Like [`Self::open`], for a file that is in memory. `path` gives its format and its name.
    pub(crate) fn from_bytes(
        registry: &Registry,
        path: &Path,
        bytes: &[u8],
        number: usize,
    ) -> Result<Self> {
        let extension = registry.record_extension(path)?;
        let (game, found) =
            find_game(registry, extension, bytes, number).map_err(|error| error.in_file(path))?;
        Ok(Self {
            path: path.to_owned(),
            game,
            found,
            listed_names: None,
            is_game_stated: false,
            is_rule_stated: false,
        })
    }

    /// Says whether the user has named the game, which settles what the file leaves open.
    pub(crate) fn with_game_stated(mut self, is_stated: bool) -> Self {
        self.is_game_stated = is_stated;
        self
    }

    /// Says whether the user has named the rule, so that none is assumed.
    pub(crate) fn with_rule_stated(mut self, is_stated: bool) -> Self {
        self.is_rule_stated = is_stated;
        self
    }

    /// The rule of `start`, if the game has several and neither the file nor the user named one.
    pub(crate) fn assumed_rule<'a>(&self, start: &'a Position) -> Option<&'a str> {
        let is_named = self.found.rule.is_some() || self.is_rule_stated;
        (start.info().has_board_choice && !is_named).then_some(&start.setup().board.rule)
    }

    /// Whether the file says which game it holds.
    pub(crate) fn names_game(&self) -> bool {
        self.game.is_some()
    }

    /// What the user should know of how the file is read under the rules of `start`.
    pub(crate) fn note(&self, start: &Position) -> Option<String> {
        let mut notes = Vec::from_iter(self.found.note.clone());
        if self.game.is_none() && !self.is_game_stated {
            notes.push(format!(
                "the file names no game, so {} is assumed",
                start.title()
            ));
        } else if let Some(rule) = self.assumed_rule(start) {
            notes.push(format!("the file names no rule, so {rule} is assumed"));
        }
        let note = format!("{}: {}", self.path.display(), notes.join("; "));
        (!notes.is_empty()).then(|| printable(&note))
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
        let record = match &self.found.doubt {
            Some(doubt) if !self.is_game_stated => Err(doubt.clone()),
            _ => (self.found.replay)(start),
        };
        let mut record = record.map_err(|error| error.in_file(&self.path))?;
        record.dealt = record.dealt.min(record.moves.len());
        if let Some(names) = &self.listed_names {
            record.names.clone_from(names);
        }
        Ok(record)
    }
}

/// The two players' names, if their list is in this folder, with its name in any letter case.
fn look_up_names(list: PlayerList, folder: &Path) -> Result<Option<[String; 2]>> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let namesakes = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(list.file_name));
    let Some(path) = namesakes
        .map(|entry| entry.path())
        .filter(|path| path.is_file())
        .min()
    else {
        return Ok(None);
    };
    let bytes = read_bytes(&path, LARGEST_FILE)?;
    let [first, second] = list.players.map(|player| {
        let missing = || Error::notation(format!("there is no player {player}")).in_file(&path);
        (list.read_name)(&bytes, player).ok_or_else(missing)
    });
    Ok(Some([first?, second?]))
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
        let mut formats = game.record_formats.iter();
        let problem = match formats.find(|format| format.extension == extension) {
            Some(format) if format.is_written => return Ok(extension),
            Some(_) => "this format is read, but not written".to_owned(),
            None if extension == move_list::EXTENSION => return Ok(extension),
            None => format!("this format cannot hold {}", game.name),
        };
        let written = game
            .record_formats
            .iter()
            .filter(|format| format.is_written);
        let mut choices: Vec<_> = written.map(|format| format.extension).collect();
        choices.push(move_list::EXTENSION);
        Err(Error::argument(problem)
            .in_file(path)
            .fix(format!("end the name in .{}", choices.join(" or ."))))
    }
}

/// A game of a file, after the name of what is played if the file gives it.
type NamedGame = (Option<String>, FoundGame<Position>);

fn find_game(
    registry: &Registry,
    extension: &str,
    bytes: &[u8],
    number: usize,
) -> Result<NamedGame> {
    if let Some(game) = find_in_own_format(registry, extension, bytes, number)? {
        return Ok(game);
    }
    let text = decode(bytes)?;
    if tagged::has_tags(&text)
        && let Some(game) = find_in_own_format(registry, tagged::EXTENSION, bytes, number)?
    {
        return Ok(game);
    }
    find_line_of_moves(registry, &text, number)
}

/// Asks the game that has a format of this extension, if there is one.
fn find_in_own_format(
    registry: &Registry,
    extension: &str,
    bytes: &[u8],
    number: usize,
) -> Result<Option<NamedGame>> {
    for info in registry.games() {
        let game = registry.registered_game(Some(&info.name))?;
        if let Some(found) = game.find_record(extension, bytes, number) {
            return Ok(Some((Some(info.name.clone()), found?)));
        }
    }
    Ok(None)
}

/// Reads a line of moves as a whole file of the format in which this game is usually saved.
fn find_in_usual_format(
    registry: &Registry,
    game: &str,
    line: &str,
) -> Option<FoundGame<Position>> {
    let formats = &registry.game(Some(game)).ok()?.record_formats;
    let usual = formats.iter().find(|format| format.is_usual)?;
    let game = registry.registered_game(Some(game)).ok()?;
    game.find_record(usual.extension, line.as_bytes(), 1)?.ok()
}

fn find_line_of_moves(registry: &Registry, text: &str, number: usize) -> Result<NamedGame> {
    let (line_number, line) = pick_game(move_list::lines(text), number)?;
    let line = line.to_owned();
    let dealt = text
        .lines()
        .nth(line_number - 1)
        .map_or(0, move_list::dealt_in);

    // A comment such as `# game: the final` names no game that is known, and so is no heading.
    let mut game = None;
    let mut heading = Heading::default();
    for candidate in text.lines().take(line_number).filter_map(Heading::read) {
        if let Ok(info) = registry.game(Some(&candidate.game)) {
            game = Some(info.name.clone());
            heading = candidate;
        }
    }

    let in_own_format = game
        .as_deref()
        .and_then(|game| find_in_usual_format(registry, game, &line));
    let named_game = game.clone();
    let mut found = FoundGame::new(move |start: &Position| {
        let played = &start.setup().game;
        if let Some(named) = named_game.as_ref().filter(|named| *named != played) {
            let problem = format!("this is a record of {named}, not of {played}");
            return Err(Error::argument(problem).fix("leave out --game, or choose another file"));
        }
        let mut end = start.clone();
        let record = match end.play_listed_line(&line) {
            Ok(moves) => Record {
                start: start.clone(),
                moves,
                dealt: 0,
                names: Default::default(),
                result: end.outcome(),
                forfeit: None,
            },
            Err(error) => {
                // A game's own format may know that play goes on past a draw that nobody claimed.
                let past_draw = in_own_format
                    .as_ref()
                    .filter(|_| end.outcome() == Some(Outcome::Draw));
                let record = past_draw.and_then(|found| (found.replay)(start).ok());
                record.ok_or_else(|| error.at(format!("line {line_number}")))?
            }
        };
        Ok(Record {
            dealt: dealt.min(record.moves.len()),
            ..record
        })
    });
    found.size = heading.size;
    found.rule = heading.rule;
    Ok((game, found))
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
        std::fs::write(&path, "(;SZ[15];B[z])\r\n(;SZ[9]RU[renju];B[ee];W[aa])").unwrap();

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
