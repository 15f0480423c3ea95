//! SGF's trees, read a game at a time, and without recursion so that no nesting can overflow the
//! stack.
//!
//! The file is scanned as bytes, because each game names its own encoding.

use super::{
    DEALT_COMMENT,
    charset::{self, root_node},
};
use crate::{Error, Result};
use encoding_rs::{Encoding, UTF_8};

/// The properties that affect a game. Labels and the like are not kept, nor is any comment but that
/// on a dealt move.
const KEPT: [&str; 14] = [
    "GM", "SZ", "RU", "KM", "RE", "PB", "PW", "PL", "AB", "AW", "AE", "B", "W", "C",
];
/// Ten for each cell of the largest board.
const MOST_PROPERTIES: usize = 4000;

/// One value of a property; `AB[aa][bb]` gives two.
#[derive(Debug)]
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

/// An iterator that gives, for each game, the properties along the first variation at every fork.
/// A fault spoils only the game that holds it.
pub(super) struct MainLines<'a> {
    rest: &'a [u8],
    line: usize,
    /// Whether a byte-order mark has settled the encoding, whatever the games say.
    is_unicode: bool,
}

/// What is known of the game that is being read.
struct Tree {
    encoding: &'static Encoding,
    properties: Vec<Property>,
    fault: Option<Error>,
    is_main_line: bool,
}

impl Iterator for MainLines<'_> {
    type Item = Result<Vec<Property>>;

    fn next(&mut self) -> Option<Self::Item> {
        // Text may surround the games, as in an e-mail.
        let stray_move = self.skip_to_game();
        if self.rest.is_empty() {
            return stray_move.map(Err);
        }
        let game = self.read_game();
        // A `)` too many has ended the game early.
        Some(self.skip_to_game().map_or(game, Err))
    }
}

impl<'a> MainLines<'a> {
    pub(super) fn new(bytes: &'a [u8], is_unicode: bool) -> Self {
        Self {
            rest: bytes,
            line: 1,
            is_unicode,
        }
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

    fn error(&self, problem: &str, fix: &str) -> Error {
        Error::notation(problem)
            .at(format!("line {}", self.line))
            .fix(fix)
    }

    /// Goes to the next game or the end, and returns the error for any move that lies on the way.
    fn skip_to_game(&mut self) -> Option<Error> {
        let mut stray_move = None;
        while !self.rest.is_empty() && root_node(self.rest).is_none() {
            if stray_move.is_none() && charset::begins_with_move(self.rest) {
                let fix = "check the brackets before it";
                stray_move = Some(self.error("this move is outside any game", fix));
            }
            self.advance(1);
        }
        stray_move
    }

    /// Reads a game from its `(` to its end, even if it has faults.
    fn read_game(&mut self) -> Result<Vec<Property>> {
        let declared = charset::declared(self.rest).filter(|_| !self.is_unicode);
        let mut tree = Tree {
            encoding: declared.unwrap_or(UTF_8),
            properties: Vec::new(),
            fault: None,
            is_main_line: true,
        };
        self.advance(1);
        let mut depth = 1usize;
        while depth > 0 {
            if self.rest.is_empty() || begins_another_game(self.rest) {
                tree.spoil(|| self.error("the game has no end", "close it with )"));
                break;
            }
            match self.rest[0] {
                letter if letter.is_ascii_alphabetic() => {
                    self.read_property(&mut tree);
                    continue;
                }
                space if space.is_ascii_whitespace() => {}
                b';' => {}
                b'(' => depth += 1,
                b')' => {
                    depth -= 1;
                    // The main line takes the first branch of every fork, so it ends first.
                    tree.is_main_line = false;
                }
                other => tree.spoil(|| {
                    let problem = format!("`{}` is out of place", other.escape_ascii());
                    self.error(&problem, "write properties as in B[hh]")
                }),
            }
            self.advance(1);
        }
        tree.fault.map_or(Ok(tree.properties), Err)
    }

    /// Reads a name and all its values.
    fn read_property(&mut self, tree: &mut Tree) {
        let letters = self.rest.iter().take_while(|c| c.is_ascii_alphabetic());
        let length = letters.count();
        let name = kept_name(&self.rest[..length]).filter(|_| tree.is_main_line);
        self.advance(length);
        self.skip_space();
        if !self.rest.starts_with(b"[") {
            tree.spoil(|| self.error("a property has no value", "write it as in B[hh]"));
        }

        while self.rest.starts_with(b"[") {
            let line = self.line;
            let Some(value) = self.read_value(tree) else {
                return;
            };
            let name = name.filter(|&name| name != "C" || is_dealt_comment(value));
            if tree.properties.len() == MOST_PROPERTIES {
                tree.spoil(|| self.error("the game is too long", "keep one game in a tree"));
            } else if let Some(name) = name {
                let value = unescape(&tree.encoding.decode_without_bom_handling(value).0);
                tree.properties.push(Property { name, value, line });
            }
            self.skip_space();
        }
    }

    fn skip_space(&mut self) {
        self.advance(self.rest.len() - self.rest.trim_ascii_start().len());
    }

    /// Reads a value from its `[`, and returns what the brackets hold.
    fn read_value(&mut self, tree: &mut Tree) -> Option<&'a [u8]> {
        let inside = &self.rest[1..];
        let end = charset::value_length(inside, tree.encoding);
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
            .is_some_and(|start| charset::begins_with_move(&value[start..]));
        if end.is_none() || next_game.is_some() || has_taken_move {
            let fix = "close it with ], or name the file's encoding as in CA[Shift_JIS]";
            tree.spoil(|| self.error("a value has no end", fix));
        }

        if let Some(start) = next_game {
            self.advance(1 + start);
            return None;
        }
        self.advance(value.len() + 2);
        Some(value)
    }
}

impl Tree {
    /// Keeps the first fault of the main line. Those in other variations do not affect the game.
    fn spoil(&mut self, fault: impl FnOnce() -> Error) {
        if self.is_main_line && self.fault.is_none() {
            self.fault = Some(fault());
        }
    }
}

fn is_dealt_comment(value: &[u8]) -> bool {
    value
        .trim_ascii()
        .eq_ignore_ascii_case(DEALT_COMMENT.as_bytes())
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

/// Removes the backslashes. An escaped line break only wraps the text.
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
    value
}
