//! Splits PDN into tags and words, dropping comments, variations and numeric annotations.

use crate::{Error, Result, core::error::excerpt};

pub(super) enum Token<'a> {
    /// The name is in lower case.
    Tag { name: String, value: String },
    /// A move, a move number or a result.
    Word(&'a str),
}

/// An iterator over the tokens of a text. It ends after the first error.
pub(super) struct Tokens<'a> {
    rest: &'a str,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Result<Token<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.read() {
            Ok(token) => token.map(Ok),
            Err(error) => {
                self.rest = "";
                Some(Err(error))
            }
        }
    }
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    /// Reads the next token of the main line, or `None` at the end of the text.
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
                '{' => skip_comment(after)?,
                ';' | '%' => skip_line(after),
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
        let Some((token, rest)) = split_tag(&self.rest[1..]) else {
            let line = self.rest.lines().next().unwrap_or_default();
            return Err(Error::notation(format!("`{}` is not a tag", excerpt(line)))
                .fix(r#"write a tag as [White "name"], with \" for a quotation mark"#));
        };
        self.rest = rest;
        Ok(token)
    }
}

/// Returns what follows a comment whose `{` has been read.
fn skip_comment(text: &str) -> Result<&str> {
    match text.split_once('}') {
        Some((_, rest)) => Ok(rest),
        None => Err(unclosed("comment", '}')),
    }
}

fn skip_line(text: &str) -> &str {
    text.split_once('\n').map_or("", |(_, rest)| rest)
}

/// Splits `Name "value"] rest` into the tag and the rest.
fn split_tag(text: &str) -> Option<(Token<'_>, &str)> {
    let (name, quoted) = text.split_once('"')?;
    let name = name.trim().to_ascii_lowercase();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return None;
    }

    let mut value = String::new();
    let mut chars = quoted.chars();
    loop {
        match chars.next()? {
            '\n' => return None,
            '"' => break,
            '\\' if chars.as_str().starts_with(['"', '\\']) => value.push(chars.next()?),
            other => value.push(other),
        }
    }

    let rest = chars.as_str().trim_start().strip_prefix(']')?;
    Some((Token::Tag { name, value }, rest))
}

fn unclosed(what: &str, closer: char) -> Error {
    Error::notation(format!("a {what} is never closed")).fix(format!("end it with `{closer}`"))
}
