//! The syntax that chess's PGN lent to other games: tags such as `[White "name"]`, then moves, then
//! a result.
//!
//! Games are split off one at a time and before any move is read, so that a fault spoils only the
//! game that holds it.

mod tokens;

use super::MOST_PLIES;
use crate::{Error, Result};
use std::iter::Peekable;
pub(crate) use tokens::is_blank;
use tokens::{Token, Tokens};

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

impl<'a> TaggedGame<'a> {
    /// The value of the tag with this lower-case name.
    pub(crate) fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = self.tags.iter().find(|(found, _)| found == name)?;
        Some(value)
    }

    /// How many of the first moves were dealt as an opening.
    pub(crate) fn dealt(&self) -> usize {
        let count = self
            .tag("dealt")
            .and_then(|value| value.trim().parse().ok());
        count.unwrap_or(0)
    }

    fn add_tag(&mut self, tag: Result<(String, String)>) {
        match tag {
            Ok(_) if self.tags.len() == MOST_TAGS => self.spoil(too_long()),
            Ok(tag) => self.tags.push(tag),
            Err(error) => self.spoil(error),
        }
    }

    fn add_word(&mut self, word: &'a str) {
        if self.words.len() == MOST_WORDS {
            self.spoil(too_long());
        }
        if self.fault.is_none() {
            self.words.push(word);
        }
    }

    fn spoil(&mut self, fault: Error) {
        self.fault.get_or_insert(fault);
    }

    /// Whether this token is one more of the game's tags.
    fn takes_tag(&self, token: &Token<'_>) -> bool {
        match token {
            Token::Tag(Ok((name, _))) => {
                !(UNIQUE_TAGS.contains(&name.as_str()) && self.tag(name).is_some())
            }
            Token::Tag(Err(_)) => true,
            _ => false,
        }
    }
}

pub(crate) fn too_long() -> Error {
    Error::notation(format!(
        "the game is past the limit of {MOST_PLIES} moves and {MOST_TAGS} tags"
    ))
    .fix("end each game with its result")
}

/// Whether a text begins with a tag.
pub(crate) fn has_tags(text: &str) -> bool {
    matches!(Tokens::new(text).next(), Some(Token::Tag(Ok(_))))
}

/// The games of a text. Each ends at a word that `is_result`, or where the tags of the next begin.
pub(crate) fn games(
    text: &str,
    is_result: fn(&str) -> bool,
) -> impl Iterator<Item = TaggedGame<'_>> {
    let mut tokens = Tokens::new(text).peekable();
    std::iter::from_fn(move || {
        tokens.peek()?;
        Some(split_game(&mut tokens, is_result))
    })
}

fn split_game<'a>(
    tokens: &mut Peekable<Tokens<'a>>,
    is_result: fn(&str) -> bool,
) -> TaggedGame<'a> {
    let mut game = TaggedGame::default();
    while let Some(Token::Tag(tag)) = tokens.next_if(|token| game.takes_tag(token)) {
        game.add_tag(tag);
    }
    while let Some(token) = tokens.next_if(|token| !matches!(token, Token::Tag(_))) {
        match token {
            Token::Word(word) if is_result(word) => {
                game.result = Some(word);
                break;
            }
            Token::Word(word) => game.add_word(word),
            Token::Fault(error) => game.spoil(error),
            Token::Tag(_) => {}
        }
    }
    game
}

/// Writes one game, of which so many moves were dealt. It ends with a blank line, so games can be
/// joined into a file.
pub(crate) fn write(tags: &[(&str, &str)], dealt: usize, words: &[String]) -> String {
    let mut text = String::new();
    for (name, value) in tags {
        let escaped = value
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace(char::is_control, " ");
        text += &format!("[{name} \"{escaped}\"]\n");
    }
    if dealt > 0 {
        text += &format!("[Dealt \"{dealt}\"]\n");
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
