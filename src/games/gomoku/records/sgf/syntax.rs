//! SGF's trees, read without recursion so that no nesting can overflow the stack.

use crate::{Error, Result};

/// No standard name has three capitals, so a name that is cut to three is never taken for one.
const NAME_LIMIT: usize = 3;

/// One value of a property; `AB[aa][bb]` gives two.
#[derive(Debug)]
pub(crate) struct Property {
    pub name: String,
    pub value: String,
    pub line: usize,
}

impl Property {
    /// Where it stands in the file, for an error.
    pub(super) fn place(&self) -> String {
        format!("line {}, {}", self.line, self.name)
    }
}

/// For each game, the properties along the first variation at every fork.
pub(crate) fn main_lines(text: &str) -> Result<Vec<Vec<Property>>> {
    let mut scanner = Scanner {
        rest: text.chars(),
        line: 1,
    };
    let mut games = Vec::new();
    while let Some(symbol) = scanner.next() {
        // Text may surround the games, as in an e-mail.
        let rest = scanner.rest.as_str();
        if symbol == '(' && rest.trim_start().starts_with(';') {
            let place = format!("game {}", games.len() + 1);
            games.push(scanner.read_game().map_err(|error| error.at(place))?);
        } else if symbol == ';' && (rest.starts_with("B[") || rest.starts_with("W[")) {
            return Err(scanner.error(
                "this move is outside any game",
                "check the brackets before it",
            ));
        }
    }

    if games.is_empty() {
        return Err(
            Error::notation("there is no game").fix("give an SGF file, which begins like (;GM[4]")
        );
    }
    Ok(games)
}

/// Reads characters, and counts lines for errors.
struct Scanner<'a> {
    rest: std::str::Chars<'a>,
    line: usize,
}

impl Scanner<'_> {
    fn next(&mut self) -> Option<char> {
        let symbol = self.rest.next()?;
        if symbol == '\n' {
            self.line += 1;
        }
        Some(symbol)
    }

    fn error(&self, problem: &str, fix: &str) -> Error {
        Error::notation(problem)
            .at(format!("line {}", self.line))
            .fix(fix)
    }

    /// Reads a game whose `(` has been read, and returns the properties of its main line.
    fn read_game(&mut self) -> Result<Vec<Property>> {
        let mut properties = Vec::new();
        // The letters that no value has followed yet.
        let mut word = String::new();
        // The name of the property to which a further value would belong.
        let mut name = String::new();
        let mut depth = 1usize;
        let mut is_main_line = true;

        while depth > 0 {
            let Some(symbol) = self.next() else {
                return Err(self.error("the game has no end", "close it with )"));
            };
            match symbol {
                space if space.is_whitespace() => {}
                letter if letter.is_ascii_alphabetic() => word.push(letter),
                '[' if !word.is_empty() || !name.is_empty() => {
                    if !word.is_empty() {
                        name = short_name(&word);
                        word.clear();
                    }
                    let line = self.line;
                    let value = self.read_value()?;
                    if is_main_line {
                        let name = name.clone();
                        properties.push(Property { name, value, line });
                    }
                }
                ';' | '(' | ')' if !word.is_empty() => {
                    return Err(self.error("a property has no value", "write it as in B[hh]"));
                }
                ';' => name.clear(),
                '(' => depth += 1,
                ')' => {
                    depth -= 1;
                    // The main line takes the first branch of every fork, so it ends first.
                    is_main_line = false;
                }
                other => {
                    let problem = format!("`{other}` is out of place");
                    return Err(self.error(&problem, "write properties as in B[hh]"));
                }
            }
        }
        Ok(properties)
    }

    /// Reads a value whose `[` has been read.
    fn read_value(&mut self) -> Result<String> {
        let first_line = self.line;
        let mut value = String::new();
        while let Some(symbol) = self.next() {
            match symbol {
                ']' => return Ok(value),
                '\\' => match self.next() {
                    // An escaped line break only wraps the text.
                    Some('\n') | None => {}
                    Some(escaped) => value.push(escaped),
                },
                other => value.push(other),
            }
        }
        self.line = first_line;
        Err(self.error("a value has no end", "close it with ]"))
    }
}

/// Drops the small letters with which old files pad names, as in `AddBlack`. A name that has only
/// small letters is read as if they were capitals.
fn short_name(word: &str) -> String {
    let mut name: String = word.chars().filter(char::is_ascii_uppercase).collect();
    if name.is_empty() {
        name = word.to_ascii_uppercase();
    }
    name.chars().take(NAME_LIMIT).collect()
}
