//! The names and numbers that other programs give to the rules.

use crate::{Error, Result, core::error::excerpt, games::gomoku::rules::Rule};

/// Renju, and the opening rules under which only renju is played.
const RENJU_NAMES: [&str; 7] = [
    "renju",
    "yamaguchi",
    "soosyrv",
    "soosorv",
    "taraguchi",
    "tarannikov",
    "sakata",
];

/// Reads a rule's name or its Gomocup number. Other text may name an opening rule, and so gives
/// `None` and no error.
pub(super) fn read(text: &str) -> Result<Option<Rule>> {
    let mut word = text.to_lowercase();
    word.retain(char::is_alphanumeric);

    let is_renju = RENJU_NAMES.iter().any(|name| word.contains(name));
    if is_renju || matches!(word.as_str(), "4" | "5" | "rif") {
        Ok(Some(Rule::Renju))
    } else if word.contains("freestyle") || word.contains("fastgame") || word == "0" {
        Ok(Some(Rule::Freestyle))
    } else if word.contains("standard") || word == "1" {
        Ok(Some(Rule::Standard))
    } else if word.contains("caro") || word.parse::<u32>().is_ok() {
        let problem = format!("rule `{}` is not supported", excerpt(text));
        Err(Error::notation(problem).fix("give a game of freestyle, standard or renju"))
    } else {
        Ok(None)
    }
}
