//! SGF's trees, read a game at a time, and without recursion so that no nesting can overflow the
//! stack. The file is scanned as bytes, because each game names its own encoding.
//!
//! No crate serves here. `sgf-parse` takes text that is decoded already, so it loses moves from
//! files in Shift_JIS or Big5; it runs a torn game into the next; and deep trees overflow the stack.

use crate::{
    Error, Result,
    core::{
        record::WantedGame,
        text::{check_text, decode_keeping_line_ends},
    },
};
use encoding_rs::{Encoding, UTF_8};
use std::fmt::Display;

/// The comment on a move that was dealt, in the words that c-gomoku-cli uses too.
pub(super) const DEALT_COMMENT: &str = "opening move";
/// No label of an encoding is longer.
const LONGEST_LABEL: usize = 32;
/// The properties that affect a game. Labels and the like are not kept, nor is any comment but that
/// on a dealt move.
const KEPT: [&str; 14] = [
    "GM", "SZ", "RU", "KM", "RE", "PB", "PW", "PL", "AB", "AW", "AE", "B", "W", "C",
];
/// Ten for each cell of the largest board.
const MOST_PROPERTIES: usize = 4000;

/// One value of a property; `AB[aa][bb]` gives two.
pub(super) struct Property {
    pub name: &'static str,
    pub value: String,
    pub line: usize,
}

impl Property {
    /// Where it stands in the file, for an error.
    pub(super) fn place(&self) -> String {
        format!("line {}, {}", self.line, self.name)
    }
}

/// The properties along the first variation at every fork, of the wanted game.
pub(super) fn main_line(wanted: WantedGame<'_>) -> Result<Vec<Property>> {
    let bytes = wanted.bytes;
    // An editor that adds a byte-order mark has also changed the encoding, but not `CA[]`.
    let has_mark = Encoding::for_bom(bytes).is_some();
    let decoded = has_mark
        .then(|| decode_keeping_line_ends(bytes))
        .transpose()?;
    let rest = decoded.as_deref().map_or(bytes, str::as_bytes);
    check_text(rest)?;
    let mut reader = SgfReader {
        rest,
        line: 1,
        has_mark,
        is_main_line: true,
        fault: None,
    };
    let games = std::iter::from_fn(|| reader.next_game());
    wanted.pick(games)?.map_err(wanted.locate())
}

/// Reads each game's main line. A fault spoils only the game that holds it.
struct SgfReader<'a> {
    rest: &'a [u8],
    line: usize,
    /// Whether a byte-order mark has settled the encoding, whatever the games say.
    has_mark: bool,
    /// Whether `rest` begins on the main line of the game that is being read.
    is_main_line: bool,
    /// The first fault of that line.
    fault: Option<Error>,
}

impl<'a> SgfReader<'a> {
    fn next_game(&mut self) -> Option<Result<Vec<Property>>> {
        // Text may surround the games, as in an e-mail.
        let stray_move = self.skip_to_game();
        if self.rest.is_empty() {
            return stray_move.map(Err);
        }
        let game = self.read_game();
        // A `)` too many has ended the game early.
        Some(self.skip_to_game().map_or(game, Err))
    }

    /// Passes over so many bytes, counting their lines.
    fn advance(&mut self, length: usize) {
        for _ in 0..length {
            if let [b'\n', ..] | [b'\r'] | [b'\r', ..=b'\t' | b'\x0b'.., ..] = self.rest {
                self.line += 1;
            }
            self.rest = self.rest.get(1..).unwrap_or_default();
        }
    }

    fn error(&self, problem: impl Display, fix: &str) -> Error {
        let error = Error::notation(problem.to_string()).fix(fix);
        error.at(format!("line {}", self.line))
    }

    /// Keeps the first fault of the main line. Those in other variations do not affect the game.
    fn spoil(&mut self, problem: impl Display, fix: &str) {
        if self.is_main_line && self.fault.is_none() {
            self.fault = Some(self.error(problem, fix));
        }
    }

    /// Goes to the next game or the end, and returns the error for any move that lies on the way.
    fn skip_to_game(&mut self) -> Option<Error> {
        let mut stray_move = None;
        while !self.rest.is_empty() && root_node(self.rest).is_none() {
            if stray_move.is_none() && begins_with_move(self.rest) {
                let fix = "check the brackets before it";
                stray_move = Some(self.error("this move is outside any game", fix));
            }
            self.advance(1);
        }
        stray_move
    }

    /// Reads a game from its `(` to its end, even if it has faults.
    fn read_game(&mut self) -> Result<Vec<Property>> {
        let declared = declared_encoding(self.rest).filter(|_| !self.has_mark);
        let mut properties = Vec::new();
        self.is_main_line = true;
        self.advance(1);
        let mut depth = 1usize;
        while depth > 0 {
            if self.rest.is_empty() || begins_another_game(self.rest) {
                self.spoil("the game has no end", "close it with )");
                break;
            }
            match self.rest[0] {
                letter if letter.is_ascii_alphabetic() => {
                    self.read_property(declared.unwrap_or(UTF_8), &mut properties);
                    continue;
                }
                space if space.is_ascii_whitespace() => {}
                b';' => {}
                b'(' => depth += 1,
                b')' => {
                    depth -= 1;
                    // The main line takes the first branch of every fork, so it ends first.
                    self.is_main_line = false;
                }
                other => self.spoil(
                    format_args!("`{}` is out of place", other.escape_ascii()),
                    "write properties as in B[hh]",
                ),
            }
            self.advance(1);
        }
        self.fault.take().map_or(Ok(properties), Err)
    }

    /// Reads a name and all its values.
    fn read_property(&mut self, encoding: &'static Encoding, properties: &mut Vec<Property>) {
        let letters = self.rest.iter().take_while(|c| c.is_ascii_alphabetic());
        let length = letters.count();
        let name = kept_name(&self.rest[..length]).filter(|_| self.is_main_line);
        self.advance(length);
        self.skip_space();
        if !self.rest.starts_with(b"[") {
            self.spoil("a property has no value", "write it as in B[hh]");
        }

        while self.rest.starts_with(b"[") {
            let line = self.line;
            let value = self.read_value(encoding);
            let dealt = DEALT_COMMENT.as_bytes();
            let is_dealt = value.trim_ascii().eq_ignore_ascii_case(dealt);
            if properties.len() == MOST_PROPERTIES {
                self.spoil("the game is too long", "keep one game in a tree");
            } else if let Some(name) = name.filter(|&name| name != "C" || is_dealt) {
                let value = unescape(&encoding.decode_without_bom_handling(value).0);
                properties.push(Property { name, value, line });
            }
            self.skip_space();
        }
    }

    fn skip_space(&mut self) {
        self.advance(self.rest.len() - self.rest.trim_ascii_start().len());
    }

    /// Reads a value from its `[`, and returns what the brackets hold.
    fn read_value(&mut self, encoding: &'static Encoding) -> &'a [u8] {
        let inside = &self.rest[1..];
        let end = value_length(inside, encoding);
        let value = &inside[..end.unwrap_or(inside.len())];

        // A value that lacks its `]` ends at that of the next property. Say so when this would
        // lose a game or a move.
        let after_last = |byte| value.iter().rposition(|&found| found == byte);
        let is_open = |&start: &usize| !value[start..].contains(&b']');
        let next_game = after_last(b'(')
            .filter(is_open)
            .filter(|&start| begins_another_game(&value[start..]));
        let has_taken_move = after_last(b';')
            .filter(is_open)
            .is_some_and(|start| begins_with_move(&value[start..]));
        if end.is_none() || next_game.is_some() || has_taken_move {
            let fix = "close it with ], or name the file's encoding as in CA[Shift_JIS]";
            self.spoil("a value has no end", fix);
        }

        // Go on at the next game, or else after the `]`.
        self.advance(1 + next_game.unwrap_or(value.len() + 1));
        value
    }
}

/// Whether the bytes open a tree with a property that only a game's first node may have.
fn begins_another_game(bytes: &[u8]) -> bool {
    root_node(bytes).is_some_and(|node| node.starts_with(b"GM[") || node.starts_with(b"FF["))
}

/// Ignores the small letters with which old files pad names, as in `AddBlack`. A name that has only
/// small letters is read as if they were capitals.
fn kept_name(word: &[u8]) -> Option<&'static str> {
    let capitals = || word.iter().copied().filter(u8::is_ascii_uppercase);
    KEPT.into_iter().find(|name| match capitals().next() {
        Some(_) => capitals().eq(name.bytes()),
        None => word.eq_ignore_ascii_case(name.as_bytes()),
    })
}

/// Removes the backslashes, and any space at either end. An escaped line break only wraps the text.
fn unescape(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let mut symbols = text.chars();
    let mut value = String::new();
    while let Some(symbol) = symbols.next() {
        match symbol {
            '\\' => value.extend(symbols.next().filter(|next| !matches!(next, '\n' | '\r'))),
            other => value.push(other),
        }
    }
    value.trim().to_owned()
}

/// The bytes from the first property on, if these open a tree with `(;`.
fn root_node(bytes: &[u8]) -> Option<&[u8]> {
    let tree = bytes.strip_prefix(b"(")?.trim_ascii_start();
    Some(tree.strip_prefix(b";")?.trim_ascii_start())
}

fn begins_with_move(bytes: &[u8]) -> bool {
    let node = bytes.strip_prefix(b";").map(<[u8]>::trim_ascii_start);
    matches!(node, Some([b'B' | b'W', b'[', ..]))
}

/// The encoding of the game with which the bytes begin, if it names one that is known.
///
/// Names may stand before `CA[]`, and cannot be parsed without it. So it is found by a plain search
/// that stops at the first move or tree.
fn declared_encoding(game: &[u8]) -> Option<&'static Encoding> {
    let mut rest = root_node(game)?;
    let mut may_be_name = true;
    while !begins_with_move(rest) && root_node(rest).is_none() {
        if may_be_name && let [b'C' | b'c', b'A' | b'a', b'[', value @ ..] = rest {
            let length = value.iter().take(LONGEST_LABEL).position(|&c| c == b']')?;
            // This turns UTF-16 into UTF-8, since the label itself was readable as ASCII.
            return Some(Encoding::for_label(&value[..length])?.output_encoding());
        }
        let (&byte, after) = rest.split_first()?;
        may_be_name = byte == b']' || byte.is_ascii_whitespace();
        rest = after;
    }
    None
}

/// How many bytes come before the first `]` that is not escaped.
///
/// In Shift_JIS, Big5 and GBK the second byte of a character may look like `]` or `\`, so there the
/// bytes go through the decoder one at a time.
fn value_length(bytes: &[u8], encoding: &'static Encoding) -> Option<usize> {
    let is_plain = encoding == UTF_8 || encoding.is_single_byte();
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut is_escaped = false;
    for (index, &byte) in bytes.iter().enumerate() {
        let mut decoded = [byte; 32];
        let mut length = 1;
        if !is_plain {
            (_, _, length, _) = decoder.decode_to_utf8(&[byte], &mut decoded, false);
        }
        for &symbol in &decoded[..length] {
            if symbol == b']' && !is_escaped {
                return Some(index);
            }
            is_escaped = symbol == b'\\' && !is_escaped;
        }
    }
    None
}
