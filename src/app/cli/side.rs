//! Reads the value of `--side`, for every command that has the flag.

use crate::{
    Error, Result,
    core::{error::excerpt, game::Side},
};
use std::fmt::Display;

/// A side by its colour, the colour's first letter, or its place in the order of play.
pub(super) fn parse_side(text: &str, colours: [&str; 2], game: impl Display) -> Result<Side> {
    for (side, order) in Side::BOTH.into_iter().zip(["first", "second"]) {
        let colour = colours[side.index()];
        let initial = colour.get(..1).unwrap_or(colour);
        let names = [colour, initial, order];
        if names
            .iter()
            .any(|name| name.eq_ignore_ascii_case(text.trim()))
        {
            return Ok(side);
        }
    }

    let [first, second] = colours;
    let error = Error::argument(format!("`{}` is no side in {game}", excerpt(text)));
    Err(error.fix(format!("write {first}, {second}, first or second")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_goes_by_colour_initial_or_order() {
        let parse = |text| parse_side(text, ["White", "Black"], "draughts").ok();
        for text in ["white", "W", " First "] {
            assert_eq!(parse(text), Some(Side::First));
        }
        for text in ["BLACK", "b", "second"] {
            assert_eq!(parse(text), Some(Side::Second));
        }
        assert_eq!(parse("x"), None);
    }
}
