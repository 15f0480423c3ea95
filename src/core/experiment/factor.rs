//! What a sweep varies, as `--vary` and `--case` give it.

use crate::{
    Error, Result,
    core::{config::normal_key, error::excerpt},
};
use std::collections::BTreeSet;

/// Alternatives, of which each variant takes one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Factor {
    /// The flag that gave it.
    pub(super) flag: &'static str,
    pub(super) levels: Vec<Level>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Level {
    pub name: String,
    /// Each is `KEY=VALUE`.
    pub assignments: Vec<String>,
}

impl Factor {
    /// Reads `KEY=V1,V2`.
    pub(crate) fn of_key(text: &str) -> Result<Self> {
        let (key, values) = text.split_once('=').unwrap_or((text, ""));
        let values = split_outside_brackets(values, |letter| letter == ',');
        if values.iter().any(|value| value.is_empty()) {
            return Err(
                Error::argument(format!("`{}` lacks a value", excerpt(text)))
                    .at("--vary")
                    .fix("write KEY=V1,V2, as in crossover.kind=average,none"),
            );
        }
        let level = |value: &str| {
            let assignment = format!("{}={value}", normal_key(key));
            Level {
                name: assignment.clone(),
                assignments: vec![assignment],
            }
        };
        Ok(Self {
            flag: "--vary",
            levels: values.into_iter().map(level).collect(),
        })
    }

    /// Reads alternatives of the form `NAME: KEY=VALUE KEY=VALUE`.
    pub(crate) fn of_cases(texts: &[String]) -> Result<Self> {
        let level = |text: &String| {
            let (name, assignments) = text.split_once(':').unwrap_or((text, ""));
            if name.contains('=') || name.trim().is_empty() {
                return Err(Error::argument(format!("`{}` has no name", excerpt(text)))
                    .at("--case")
                    .fix("write 'NAME: KEY=VALUE KEY=VALUE', as in 'calm: mutation.sigma=0.1'"));
            }
            let words = split_outside_brackets(assignments, char::is_whitespace).into_iter();
            Ok(Level {
                name: name.trim().to_owned(),
                assignments: words
                    .filter(|word| !word.is_empty())
                    .map(str::to_owned)
                    .collect(),
            })
        };
        Ok(Self {
            flag: "--case",
            levels: texts.iter().map(level).collect::<Result<_>>()?,
        })
    }

    pub(super) fn keys(&self) -> BTreeSet<String> {
        self.levels.iter().flat_map(Level::keys).collect()
    }
}

impl Level {
    pub(super) fn keys(&self) -> impl Iterator<Item = String> {
        let pairs = self
            .assignments
            .iter()
            .filter_map(|one| one.split_once('='));
        pairs.map(|(key, _)| normal_key(key))
    }
}

/// Splits text, but not within a list or quotes, since those belong to one value.
fn split_outside_brackets(text: &str, is_separator: fn(char) -> bool) -> Vec<&str> {
    let mut depth = 0usize;
    let mut open_quote = None;
    let separates = |letter: char| {
        match (open_quote, letter) {
            (Some(quote), _) if quote == letter => open_quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => open_quote = Some(letter),
            (None, '[') => depth += 1,
            (None, ']') => depth = depth.saturating_sub(1),
            (None, _) => return depth == 0 && is_separator(letter),
        }
        false
    };
    text.split(separates).map(str::trim).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_or_a_quoted_text_is_one_value() {
        let factor = Factor::of_key(r#"Tournament.Opponents=[], ["a", "b"],'c,d'"#).unwrap();
        let names: Vec<&str> = factor.levels.iter().map(|level| &*level.name).collect();
        assert_eq!(
            names,
            [
                "tournament.opponents=[]",
                r#"tournament.opponents=["a", "b"]"#,
                "tournament.opponents='c,d'"
            ]
        );
    }
}
