//! Splits PDN into tags and words, dropping comments, variations and numeric annotations.

use crate::{Error, Result, core::error::excerpt};

pub(super) enum Token<'a> {
    /// The name is in lower case.
    Tag { name: String, value: String },
    /// A move, a move number or a result.
    Word(&'a str),
}

/// Ends after the first error.
pub(super) struct Tokens<'a> {
    rest: &'a str,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Result<Token<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().inspect_err(|_| self.rest = "").transpose()
    }
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    fn read(&mut self) -> Result<Option<Token<'a>>> {
        // Nesting is counted, not recursed into, so that no depth of it exhausts the stack.
        let mut open_variations = 0usize;
        loop {
            self.rest = self.rest.trim_start();
            let Some(first) = self.rest.chars().next() else {
                return if open_variations == 0 {
                    Ok(None)
                } else {
                    Err(unclosed("variation", ')'))
                };
            };
            let after = &self.rest[first.len_utf8()..];
            self.rest = match first {
                '{' => {
                    after
                        .split_once('}')
                        .ok_or_else(|| unclosed("comment", '}'))?
                        .1
                }
                ';' | '%' => after.split_once('\n').map_or("", |(_, rest)| rest),
                '$' => after.trim_start_matches(|c: char| c.is_ascii_digit()),
                '(' => {
                    open_variations += 1;
                    after
                }
                ')' if open_variations > 0 => {
                    open_variations -= 1;
                    after
                }
                '[' if open_variations > 0 => return Err(unclosed("variation", ')')),
                _ if open_variations > 0 => after,
                ')' | '}' | ']' => {
                    return Err(
                        Error::notation(format!("`{first}` closes nothing")).fix("remove it")
                    );
                }
                '[' => return self.read_tag().map(Some),
                _ => return Ok(Some(self.read_word())),
            };
        }
    }

    fn read_word(&mut self) -> Token<'a> {
        let end = self
            .rest
            .find(|c: char| c.is_whitespace() || "{}()[];$".contains(c));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        Token::Word(word)
    }

    fn read_tag(&mut self) -> Result<Token<'a>> {
        let (name, value, rest) = split_tag(&self.rest[1..]).ok_or_else(|| {
            Error::notation(format!(
                "`{}` is not a tag",
                excerpt(self.rest.lines().next().unwrap_or_default())
            ))
            .fix(r#"write a tag as [White "name"], with \" for a quotation mark"#)
        })?;
        self.rest = rest;
        Ok(Token::Tag {
            name: name.to_ascii_lowercase(),
            value,
        })
    }
}

/// Splits `Name "value"] rest`.
fn split_tag(text: &str) -> Option<(&str, String, &str)> {
    let (name, quoted) = text.split_once('"')?;
    let name = Some(name.trim())
        .filter(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'))?;
    let mut value = String::new();
    let mut chars = quoted.chars();
    loop {
        match chars.next().filter(|&c| c != '\n')? {
            '"' => return Some((name, value, chars.as_str().trim_start().strip_prefix(']')?)),
            '\\' if chars.as_str().starts_with(['"', '\\']) => value.extend(chars.next()),
            other => value.push(other),
        }
    }
}

fn unclosed(what: &str, closer: char) -> Error {
    Error::notation(format!("a {what} is never closed")).fix(format!("end it with `{closer}`"))
}
