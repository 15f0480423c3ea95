//! Files of games, in any format of any registered game: reading one game, and saving a match's.

use crate::{
    Error, Result,
    core::{
        arena::PairResult,
        config::{Board, Setup},
        error::printable,
        game::{Game, Outcome},
        position::Position,
        record::{
            FoundGame, LARGEST_FILE, Record, WantedGame,
            move_list::{self, Heading},
            tagged,
        },
        registry::Registry,
        store::atomic::folder_of,
        text::{decode, read_bytes},
    },
};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

/// A game that has been found in its file, but not yet checked against the rules.
pub(crate) struct RecordFile {
    path: PathBuf,
    /// The game that the file's format or heading names. A bare list of moves suits any.
    game: Option<String>,
    found: FoundGame<Position>,
    /// Whether the user has named the game, which settles what the file leaves open.
    pub is_game_stated: bool,
    /// Whether the user has named the rule, so that none is assumed.
    pub is_rule_stated: bool,
}

impl RecordFile {
    /// Finds the game with this number, counted from one.
    pub(crate) fn open(registry: &Registry, path: &Path, number: usize) -> Result<Self> {
        registry.record_extension(path)?;
        let wanted = WantedGame {
            bytes: &read_bytes(path, LARGEST_FILE)?,
            number,
            folder: Some(folder_of(path)),
        };
        Self::find(registry, path, wanted)
    }

    /// Like [`Self::open`], for a file that is in memory. `path` gives its format and its name.
    /// The game counts as stated, as there are no flags to name it with.
    pub(crate) fn from_bytes(
        registry: &Registry,
        path: &Path,
        bytes: &[u8],
        number: usize,
    ) -> Result<Self> {
        let mut file = Self::find(registry, path, WantedGame::in_memory(bytes, number))?;
        file.is_game_stated = true;
        Ok(file)
    }

    fn find(registry: &Registry, path: &Path, wanted: WantedGame<'_>) -> Result<Self> {
        let extension = registry.record_extension(path)?;
        let (game, found) =
            find_game(registry, extension, wanted).map_err(|error| error.in_file(path))?;
        Ok(Self {
            path: path.to_owned(),
            game,
            found,
            is_game_stated: false,
            is_rule_stated: false,
        })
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
            let title = start.title();
            notes.push(format!("the file names no game, so {title} is assumed"));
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
        let played = &start.setup().game;
        let record = match (&self.found.doubt, &self.game) {
            (Some(doubt), _) if !self.is_game_stated => Err(doubt.clone()),
            (_, Some(named)) if named != played => {
                let problem = format!("this is a record of {named}, not of {played}");
                Err(Error::argument(problem).fix("leave out --game, or choose another file"))
            }
            _ => (self.found.replay)(start),
        };
        let mut record = record.map_err(|error| error.in_file(&self.path))?;
        record.dealt = record.dealt.min(record.moves.len());
        Ok(record)
    }
}

impl Registry {
    /// The record format that a file's name asks for, as its extension.
    pub(crate) fn record_extension(&self, path: &Path) -> Result<&'static str> {
        let given = path.extension().unwrap_or_default();
        if given.eq_ignore_ascii_case(move_list::EXTENSION) {
            return Ok(move_list::EXTENSION);
        }
        let mut choices = Vec::new();
        for game in self.games().filter(|game| !game.record_formats.is_empty()) {
            let own = Vec::from_iter(game.record_formats.iter().map(|format| format.extension));
            if let Some(extension) = own.iter().find(|own| given.eq_ignore_ascii_case(own)) {
                return Ok(extension);
            }
            choices.push(format!(".{} for {}", own.join(" or ."), game.name));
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
        let written = game
            .record_formats
            .iter()
            .filter(|format| format.is_written);
        let mut choices: Vec<_> = written.map(|format| format.extension).collect();
        choices.push(move_list::EXTENSION);
        if choices.contains(&extension) {
            return Ok(extension);
        }
        let problem = match game.record_format(extension) {
            Some(_) => "this format is read, but not written".to_owned(),
            None => format!("this format cannot hold {}", game.name),
        };
        Err(Error::argument(problem)
            .in_file(path)
            .fix(format!("end the name in .{}", choices.join(" or ."))))
    }
}

/// A game of a file, after the name of what is played if the file gives it.
type NamedGame = (Option<String>, FoundGame<Position>);

fn find_game(registry: &Registry, extension: &str, wanted: WantedGame<'_>) -> Result<NamedGame> {
    if let Some(game) = find_in_own_format(registry, extension, wanted) {
        return game;
    }
    let text = decode(wanted.bytes)?;
    if tagged::has_tags(&text)
        && let Some(game) = find_in_own_format(registry, tagged::EXTENSION, wanted)
    {
        return game;
    }
    find_line_of_moves(registry, &text, wanted)
}

/// Asks the game that has a format of this extension, if there is one.
fn find_in_own_format(
    registry: &Registry,
    extension: &str,
    wanted: WantedGame<'_>,
) -> Option<Result<NamedGame>> {
    let mut games = registry.games();
    let game = games.find(|game| game.record_format(extension).is_some())?;
    let setup = Setup {
        game: game.name.clone(),
        board: Default::default(),
    };
    let start = registry.start(&setup).ok()?;
    let found = start.find_record(extension, wanted)?;
    Some(found.map(|found| (Some(setup.game), found)))
}

fn find_line_of_moves(
    registry: &Registry,
    text: &str,
    wanted: WantedGame<'_>,
) -> Result<NamedGame> {
    let (number, line) = wanted.pick(move_list::lines(text))?;
    let dealt = text.lines().nth(number - 1).map_or(0, move_list::dealt_in);

    // A comment such as `# game: the final` names no game that is known, and so is no heading.
    let headings = text.lines().take(number).filter_map(Heading::read);
    let known =
        headings.filter_map(|heading| Some((registry.game(Some(&heading.game)).ok()?, heading)));
    let (game, heading) = known.last().unzip();

    // The format in which the game is usually saved may know that play goes on past a draw that
    // nobody claimed, so the line is also read as a whole file of that format.
    let as_usual_file = game.and_then(|game| {
        let wanted = WantedGame::in_memory(line.as_bytes(), 1);
        find_in_own_format(registry, game.usual_record_extension()?, wanted)?.ok()
    });

    let line = line.to_owned();
    let mut found = FoundGame::new(move |start: &Position| {
        let mut end = start.clone();
        let record = match end.play_listed_line(&line) {
            Ok(moves) => Record {
                result: end.outcome(),
                ..Record::new(start.clone(), moves)
            },
            Err(error) => {
                let is_drawn = end.outcome() == Some(Outcome::Draw);
                let past_draw = as_usual_file.as_ref().filter(|_| is_drawn);
                let record = past_draw.and_then(|(_, found)| (found.replay)(start).ok());
                record.ok_or_else(|| error.at(format!("line {number}")))?
            }
        };
        Ok(Record { dealt, ..record })
    });
    if let Some(heading) = heading {
        (found.size, found.rule) = (heading.size, heading.rule);
    }
    Ok((game.map(|game| game.name.clone()), found))
}

impl Position {
    /// Whether a record of this extension can begin at another position than the usual one.
    pub(crate) fn can_record_setup(&self, extension: &str) -> bool {
        let format = self.info().record_format(extension);
        format.is_some_and(|format| format.holds_setup)
    }

    /// The extension under which this game is usually saved.
    pub(crate) fn usual_record_extension(&self) -> &'static str {
        let own = self.info().usual_record_extension();
        own.unwrap_or(move_list::EXTENSION)
    }
}

impl Record<Position> {
    /// A file that holds this game alone, and names which game it is.
    pub(crate) fn write_file(&self, extension: &str) -> String {
        let Setup { game, board } = self.start.setup();
        let Board { size, rule } = board;
        let heading = if extension != move_list::EXTENSION {
            String::new()
        } else if self.start.info().has_board_choice {
            format!("# game: {game}, size: {size}, rule: {rule}\n")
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
        let format = start.info().record_format(extension);
        let holds_one_game = format.is_some_and(|format| !format.holds_many_games);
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

    /// Saves a pair of kept games between the players with these names.
    pub(crate) fn add(&mut self, pair: &PairResult, [a, b]: [&str; 2]) -> Result<()> {
        let games = pair.games.iter().zip(&pair.forfeits);
        for (number, (game, forfeit)) in games.enumerate() {
            let names = [[a, b], [b, a]][pair.side_of_a(number).index()];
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
