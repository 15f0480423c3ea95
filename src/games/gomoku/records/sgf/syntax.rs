//! SGF's trees, read without recursion so that no nesting can overflow the stack.

use crate::{Error, Result};

/// One value of a property; `AB[aa][bb]` gives two.
#[derive(Debug)]
pub(crate) struct Property {
    pub name: String,
    pub value: String,
    pub line: usize,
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
        if symbol == '(' && scanner.rest.as_str().trim_start().starts_with(';') {
            games.push(
                scanner
                    .game()
                    .map_err(|error| error.at(format!("game {}", games.len() + 1)))?,
            );
        } else if symbol == ';'
            && ["B[", "W["]
                .iter()
                .any(|mv| scanner.rest.as_str().starts_with(mv))
        {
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

struct Scanner<'a> {
    rest: std::str::Chars<'a>,
    line: usize,
}

impl Scanner<'_> {
    fn next(&mut self) -> Option<char> {
        self.rest
            .next()
            .inspect(|&symbol| self.line += usize::from(symbol == '\n'))
    }

    fn error(&self, problem: &str, fix: &str) -> Error {
        Error::notation(problem)
            .at(format!("line {}", self.line))
            .fix(fix)
    }

    fn game(&mut self) -> Result<Vec<Property>> {
        let (mut properties, mut word, mut name) = (Vec::new(), String::new(), String::new());
        // The first bracket to close ends the main line.
        let (mut depth, mut is_main) = (1usize, true);
        while depth > 0 {
            match self
                .next()
                .ok_or_else(|| self.error("the game has no end", "close it with )"))?
            {
                symbol if symbol.is_whitespace() => {}
                letter if letter.is_ascii_alphabetic() => word.push(letter),
                '[' if !(word.is_empty() && name.is_empty()) => {
                    if !word.is_empty() {
                        name = short_name(&std::mem::take(&mut word));
                    }
                    let (line, value) = (self.line, self.value()?);
                    properties.extend(is_main.then(|| Property {
                        name: name.clone(),
                        value,
                        line,
                    }));
                }
                ';' | '(' | ')' if !word.is_empty() => {
                    return Err(self.error("a property has no value", "write it as in B[hh]"));
                }
                ';' => name.clear(),
                '(' => depth += 1,
                ')' => (depth, is_main) = (depth - 1, false),
                other => {
                    return Err(self.error(
                        &format!("`{other}` is out of place"),
                        "write properties as in B[hh]",
                    ));
                }
            }
        }
        Ok(properties)
    }

    fn value(&mut self) -> Result<String> {
        let (opened, mut value) = (self.line, String::new());
        while let Some(symbol) = self.next() {
            match symbol {
                ']' => return Ok(value),
                '\\' => value.extend(self.next().filter(|&escaped| escaped != '\n')),
                other => value.push(other),
            }
        }
        self.line = opened;
        Err(self.error("a value has no end", "close it with ]"))
    }
}

/// Old files pad names with small letters, as in `AddBlack`. No standard name has three capitals.
fn short_name(word: &str) -> String {
    let capitals: String = word
        .chars()
        .filter(char::is_ascii_uppercase)
        .take(3)
        .collect();
    if capitals.is_empty() {
        word.chars().take(3).collect::<String>().to_uppercase()
    } else {
        capitals
    }
}
