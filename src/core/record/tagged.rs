//! The syntax that chess's PGN lent to other games: tags such as `[White "name"]`, then moves, then
//! a result.
//!
//! Games are split off one at a time and before any move is read, so that a fault spoils only the
//! game that holds it.

use super::{FoundGame, MOST_PLIES, Record, Termination, WantedGame};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{Notation, Outcome, Side},
        text::{decode_keeping_line_ends, is_blank},
    },
};

/// The format that a text file with tags is taken to have.
pub(crate) const EXTENSION: &str = "pgn";
/// The longest line of moves that is written.
pub(crate) const LINE_WIDTH: usize = 79;
/// The tags that a game has only once, so that a repeat of one begins the next game.
const UNIQUE_TAGS: [&str; 6] = ["event", "white", "black", "result", "gametype", "fen"];
/// Room for each move's number and marks, which may be words of their own.
const MOST_WORDS: usize = 4 * MOST_PLIES;
const MOST_TAGS: usize = 256;

/// One game, without its comments and variations.
#[derive(Debug, Default)]
pub(crate) struct TaggedGame<'a> {
    /// Each tag's name in lower case, and its value.
    tags: Vec<(String, String)>,
    /// The moves, their numbers and their marks, up to the first fault.
    pub words: Vec<&'a str>,
    /// The result that follows the moves.
    pub result: Option<&'a str>,
    /// The first fault of syntax.
    pub fault: Option<Error>,
}

impl TaggedGame<'_> {
    /// The value of the tag with this lower-case name.
    pub(crate) fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = self.tags.iter().find(|(found, _)| found == name)?;
        Some(value)
    }

    /// The record of these moves, with the players and the dealt moves that the tags give.
    pub(crate) fn record<G: Notation>(
        &self,
        start: G,
        moves: Vec<G::Move>,
        result: Option<Outcome>,
    ) -> Record<G> {
        let value_of = |name: &str| self.tag(&name.to_lowercase()).unwrap_or_default();
        Record {
            dealt: value_of("dealt").trim().parse().unwrap_or(0),
            names: start.side_names().map(|side| value_of(side).to_owned()),
            result,
            ..Record::new(start, moves)
        }
    }

    /// Keeps the game's first fault.
    fn spoil(&mut self, problem: &str, fix: &str) {
        let fault = || Error::notation(problem).fix(fix);
        self.fault.get_or_insert_with(fault);
    }
}

pub(crate) fn too_long() -> Error {
    Error::notation(format!(
        "the game is past the limit of {MOST_PLIES} moves and {MOST_TAGS} tags"
    ))
    .fix("end each game with its result")
}

/// Finds a game of a file, and gives it to `read`.
pub(crate) fn find<G: Notation>(
    wanted: WantedGame<'_>,
    is_result: fn(&str) -> bool,
    read: fn(&TaggedGame<'_>) -> Result<FoundGame<G>>,
) -> Result<FoundGame<G>> {
    let text = decode_keeping_line_ends(wanted.bytes)?;
    read(&wanted.pick(games(&text, is_result))?).map_err(wanted.locate())
}

/// Whether a text begins with a tag.
pub(crate) fn has_tags(text: &str) -> bool {
    let up_to_first_word = games(text, |_| true).next();
    up_to_first_word.is_some_and(|game| !game.tags.is_empty())
}

/// The games of a text. Each ends at a word that `is_result`, or where the tags of the next begin.
pub(crate) fn games(
    mut text: &str,
    is_result: fn(&str) -> bool,
) -> impl Iterator<Item = TaggedGame<'_>> {
    // A comment that begins within so many bytes of the end is never closed.
    let unclosable = text.rsplit('}').next().map_or(0, str::len);
    std::iter::from_fn(move || split_game(&mut text, unclosable, is_result))
}

/// Takes the first game off `text`, going on after a fault to find its end.
fn split_game<'a>(
    text: &mut &'a str,
    unclosable: usize,
    is_result: fn(&str) -> bool,
) -> Option<TaggedGame<'a>> {
    let mut game = TaggedGame::default();
    let mut is_past_tags = false;
    // Nesting is counted, not recursed into, so that no depth of it exhausts the stack.
    let mut open_variations = 0usize;
    while game.result.is_none() {
        *text = text.trim_start_matches(is_blank);
        let Some(first) = text.chars().next() else {
            break;
        };
        let after = &text[first.len_utf8()..];
        *text = match first {
            '{' if text.len() > unclosable => after.split_once('}').unwrap_or_default().1,
            '{' => {
                is_past_tags = true;
                game.spoil("a comment is never closed", "end it with `}`");
                split_line(after).1
            }
            ';' | '%' => split_line(after).1,
            '$' => after.trim_start_matches(|c: char| c.is_ascii_digit()),
            '(' => {
                open_variations += 1;
                after
            }
            ')' if open_variations > 0 => {
                open_variations -= 1;
                after
            }
            '[' if is_past_tags || open_variations > 0 => break,
            _ if open_variations > 0 => after,
            ')' | '}' | ']' => {
                is_past_tags = true;
                game.spoil(&format!("`{first}` closes nothing"), "remove it");
                after
            }
            '[' => match take_tag(text, &mut game) {
                Some(rest) => rest,
                None => break,
            },
            _ => {
                is_past_tags = true;
                take_word(text, &mut game, is_result)
            }
        };
    }
    if open_variations > 0 {
        game.spoil("a variation is never closed", "end it with `)`");
    }
    (is_past_tags || !game.tags.is_empty() || game.fault.is_some()).then_some(game)
}

/// Adds a move, a move number, a set-up between slashes or the result, and returns the rest.
fn take_word<'a>(text: &'a str, game: &mut TaggedGame<'a>, is_result: fn(&str) -> bool) -> &'a str {
    let end = match text.strip_prefix('/') {
        Some(setup) => setup.find(['/', '\n', '\r']).map(|last| last + 2),
        None => text.find(|c| is_blank(c) || "{}()[];$".contains(c)),
    };
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    if is_result(word) {
        game.result = Some(word);
    } else if game.words.len() == MOST_WORDS {
        game.fault.get_or_insert_with(too_long);
    } else if game.fault.is_none() {
        game.words.push(word);
    }
    rest
}

/// Adds a tag and returns the rest, unless the tag is the next game's. A bad one costs its line.
fn take_tag<'a>(text: &'a str, game: &mut TaggedGame<'_>) -> Option<&'a str> {
    let Some((name, value, rest)) = split_tag(&text[1..]) else {
        let (line, rest) = split_line(text);
        let problem = format!("`{}` is not a tag", excerpt(line));
        game.spoil(&problem, r#"write a tag on one line, as [White "name"]"#);
        return Some(rest);
    };
    if UNIQUE_TAGS.contains(&name.as_str()) && game.tag(&name).is_some() {
        return None;
    }
    if game.tags.len() == MOST_TAGS {
        game.fault.get_or_insert_with(too_long);
    } else {
        game.tags.push((name, value));
    }
    Some(rest)
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once(['\n', '\r']).unwrap_or((text, ""))
}

/// Splits `Name "value"] rest` into the name in lower case, the value and the rest.
fn split_tag(text: &str) -> Option<(String, String, &str)> {
    let text = text.trim_start();
    let name_length = text.find(|c: char| !c.is_alphanumeric() && c != '_')?;
    let (name, quoted) = text.split_at(name_length);
    if name.is_empty() {
        return None;
    }

    let mut value = String::new();
    let mut chars = quoted.trim_start().strip_prefix('"')?.chars();
    loop {
        match chars.next()? {
            '\n' | '\r' => return None,
            // People leave quotation marks unescaped, so only one before `]` ends the value.
            '"' => match chars.as_str().trim_start().strip_prefix(']') {
                Some(rest) => return Some((name.to_ascii_lowercase(), value, rest)),
                None => value.push('"'),
            },
            '\\' if chars.as_str().starts_with(['"', '\\']) => value.push(chars.next()?),
            other => value.push(other),
        }
    }
}

/// The points of the first and second side, or `*` for a game with no result.
pub(crate) fn write_result(result: Option<Outcome>) -> &'static str {
    match result {
        Some(Outcome::Win(Side::First)) => "1-0",
        Some(Outcome::Win(Side::Second)) => "0-1",
        Some(Outcome::Draw) => "1/2-1/2",
        None => "*",
    }
}

/// Writes one game: its players, these tags, any unusual first position, and the words of its moves.
/// It ends with a blank line, so games can be joined into a file.
pub(crate) fn write<G: Notation + Default>(
    record: &Record<G>,
    tags: &[(&str, &str)],
    write_position: fn(&G) -> String,
    words: &[String],
) -> String {
    let names = record.names.iter().map(String::as_str);
    let mut all_tags = Vec::from_iter(record.start.side_names().into_iter().zip(names));
    all_tags.extend(tags);
    // PGN has no value for a resignation, which it counts as a normal end.
    if record.termination() == Some(Termination::Time) {
        all_tags.push(("Termination", "time forfeit"));
    }
    let [start, usual] = [&record.start, &G::default()].map(write_position);
    all_tags.extend((start != usual).then_some(("FEN", start.as_str())));

    let mut text = String::new();
    for (name, value) in all_tags {
        let escaped = value
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace(char::is_control, " ");
        text += &format!("[{name} \"{escaped}\"]\n");
    }
    if record.dealt > 0 {
        text += &format!("[Dealt \"{}\"]\n", record.dealt);
    }
    format!("{text}\n{}\n\n", wrap(words))
}

/// Joins words into lines of at most [`LINE_WIDTH`] columns.
fn wrap(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= LINE_WIDTH => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}
