//! Splits text into tags and words, dropping comments, variations and numeric annotations.

use crate::{
    Error, Result,
    core::{error::excerpt, text::END_OF_FILE},
};

const LINE_ENDS: [char; 2] = ['\n', '\r'];

pub(super) enum Token<'a> {
    /// A name in lower case, and a value.
    Tag(Result<(String, String)>),
    /// A move, a move number, a result, or a set-up between slashes.
    Word(&'a str),
    Fault(Error),
}

/// An iterator over the tokens of the main line. It goes on after a fault.
pub(super) struct Tokens<'a> {
    rest: &'a str,
    /// Whether `rest` is known to hold no `}`, so that it is searched only once.
    lacks_comment_end: bool,
}

/// White space, and the marks that are left inside a file when several are joined.
pub(crate) fn is_blank(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == '\u{feff}' || symbol == END_OF_FILE
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        // Nesting is counted, not recursed into, so that no depth of it exhausts the stack.
        let mut open_variations = 0usize;
        loop {
            self.rest = self.rest.trim_start_matches(is_blank);
            if open_variations > 0 && (self.rest.is_empty() || self.rest.starts_with('[')) {
                return Some(unclosed("variation", ')'));
            }
            let first = self.rest.chars().next()?;
            let after = &self.rest[first.len_utf8()..];
            self.rest = match first {
                '{' => match self.skip_comment(after) {
                    Some(rest) => rest,
                    None => {
                        self.rest = split_line(after).1;
                        return Some(unclosed("comment", '}'));
                    }
                },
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
                _ if open_variations > 0 => after,
                ')' | '}' | ']' => {
                    self.rest = after;
                    let problem = format!("`{first}` closes nothing");
                    return Some(Token::Fault(Error::notation(problem).fix("remove it")));
                }
                '[' => return Some(Token::Tag(self.read_tag())),
                _ => return Some(self.read_word()),
            };
        }
    }
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            rest: text,
            lacks_comment_end: false,
        }
    }

    /// What follows a comment whose `{` has been read, if it has an end.
    fn skip_comment(&mut self, text: &'a str) -> Option<&'a str> {
        if self.lacks_comment_end {
            return None;
        }
        let rest = text.split_once('}').map(|(_, rest)| rest);
        self.lacks_comment_end = rest.is_none();
        rest
    }

    fn read_word(&mut self) -> Token<'a> {
        let end = match self.rest.strip_prefix('/') {
            Some(setup) => setup.find(['/', '\n', '\r']).map(|last| last + 2),
            None => self.rest.find(|c| is_blank(c) || "{}()[];$".contains(c)),
        };
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        Token::Word(word)
    }

    /// Reads a tag, or else skips the rest of its line.
    fn read_tag(&mut self) -> Result<(String, String)> {
        if let Some((tag, rest)) = split_tag(&self.rest[1..]) {
            self.rest = rest;
            return Ok(tag);
        }
        let (line, rest) = split_line(self.rest);
        self.rest = rest;
        Err(Error::notation(format!("`{}` is not a tag", excerpt(line)))
            .fix(r#"write a tag on one line, as [White "name"]"#))
    }
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once(LINE_ENDS).unwrap_or((text, ""))
}

/// Splits `Name "value"] rest` into the tag and the rest.
fn split_tag(text: &str) -> Option<((String, String), &str)> {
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
                Some(rest) => return Some(((name.to_ascii_lowercase(), value), rest)),
                None => value.push('"'),
            },
            '\\' if chars.as_str().starts_with(['"', '\\']) => value.push(chars.next()?),
            other => value.push(other),
        }
    }
}

fn unclosed(what: &str, closer: char) -> Token<'static> {
    let problem = format!("a {what} is never closed");
    Token::Fault(Error::notation(problem).fix(format!("end it with `{closer}`")))
}
