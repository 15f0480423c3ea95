//! The French Othello federation's WTHOR database. Each file has a header of 16 bytes, and then
//! entries of one length: games in a `.wtb` file, and players' names in `WTHOR.JOU`. Numbers are
//! little-endian.

use crate::{
    Error, ErrorKind, Result,
    core::{
        game::{Outcome, Side, notation::write_square, play_moves},
        record::{FoundGame, LARGEST_FILE, Record, RecordFormat, WantedGame},
        text::read_bytes,
    },
    games::othello::rules::Othello,
};
use encoding_rs::WINDOWS_1252;
use std::{
    fs,
    path::{Path, PathBuf},
};

pub(crate) const FORMAT: RecordFormat<Othello> = RecordFormat {
    extension: "wtb",
    is_usual: false,
    holds_many_games: true,
    holds_setup: false,
    write: None,
    find,
};

const HEADER_LENGTH: usize = 16;
/// A game is its tournament (2 bytes), Black and White (2 each), Black's discs at the end (1) and
/// with best play (1), and 60 moves (1 each).
const GAME_LENGTH: usize = 68;
const NAME_LENGTH: usize = 20;

fn find(wanted: WantedGame<'_>) -> Result<FoundGame<Othello>> {
    let game = pick_game(wanted)?;
    let start = Othello::default();
    let moves = write_squares(&game[8..])
        .and_then(|squares| play_moves(&mut start.clone(), &squares))
        .map_err(wanted.locate())?;
    let mut record = Record::new(start, moves);
    // The winner is given the empty squares, so half the board is a draw.
    let black_discs = game[6];
    record.result =
        (black_discs <= 64).then(|| Outcome::by_count(Side::First, black_discs.cmp(&32)));

    let mut note = None;
    if let Some(path) = wanted.folder.and_then(find_player_list) {
        let players = [2, 4].map(|at| u16::from_le_bytes([game[at], game[at + 1]]));
        match read_names(&path, players) {
            Ok(names) => record.names = names,
            // The game is of use without its names.
            Err(error) => note = Some(format!("the names are left out: {error}")),
        }
    }
    Ok(FoundGame::of(record, note))
}

/// The wanted game's entry, among as many as the header states.
fn pick_game(wanted: WantedGame<'_>) -> Result<&[u8; GAME_LENGTH]> {
    let refuse =
        |problem| Error::new(ErrorKind::WrongFile, problem).fix("give a file such as WTH_2024.wtb");
    let Some((header, entries)) = wanted.bytes.split_first_chunk::<HEADER_LENGTH>() else {
        return Err(refuse("too short for a WTHOR file"));
    };
    let (size, kind) = (header[12], header[13]);
    let count = match (size, kind) {
        // Old files leave the size at zero.
        (0 | 8, 0) => u32::from_le_bytes([header[4], header[5], header[6], header[7]]),
        (10, 0) => return Err(refuse("these games are on a board of 10×10")),
        _ => return Err(refuse("not a WTHOR file of games")),
    };
    let game = entries.as_chunks().0.get(wanted.pick(0..count as usize)?);
    let cut_short = Error::notation("the file is cut short").fix("download it again");
    game.ok_or(cut_short).map_err(wanted.locate())
}

/// Writes a game's moves as text. Each is ten times its row plus its column, both counted from
/// one. Passes are left out, and zeros fill up a short game.
fn write_squares(codes: &[u8]) -> Result<String> {
    let length = codes.iter().rposition(|&code| code != 0);
    let mut squares = String::new();
    for &code in &codes[..length.map_or(0, |last| last + 1)] {
        let (row @ 1..=8, column @ 1..=8) = (code / 10, code % 10) else {
            let problem = format!("{code} stands for no square");
            return Err(Error::notation(problem).fix("download the file again"));
        };
        squares += &write_square(column - 1, row - 1);
    }
    Ok(squares)
}

/// The list of names in this folder, whatever the letter case of its own name.
fn find_player_list(folder: &Path) -> Option<PathBuf> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let namesakes = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case("WTHOR.JOU"));
    let paths = namesakes.map(|entry| entry.path());
    paths.filter(|path| path.is_file()).min()
}

/// The names of the players with these numbers, counted from zero.
fn read_names(path: &Path, players: [u16; 2]) -> Result<[String; 2]> {
    let list = read_bytes(path, LARGEST_FILE)?;
    let entries = list.get(HEADER_LENGTH..).unwrap_or_default();
    let name = |player: u16| {
        let Some(entry) = entries.chunks_exact(NAME_LENGTH).nth(player.into()) else {
            return Err(Error::notation(format!("there is no player {player}")).in_file(path));
        };
        let name = entry.split(|&byte| byte == 0).next().unwrap_or_default();
        let (name, _had_errors) = WINDOWS_1252.decode_without_bom_handling(name);
        Ok(name.trim().to_owned())
    };
    Ok([name(players[0])?, name(players[1])?])
}
