//! What an engine's lines mean.

use crate::games::gomoku::{protocol::lines::Line, rules::Point};

/// How many characters of an `ERROR` or `UNKNOWN` are quoted.
const MAX_REFUSAL_LENGTH: usize = 200;

#[derive(Debug, PartialEq)]
pub(super) enum Reply {
    Ok,
    Move(Point),
    /// A move that the engine makes only when it is told to `PLAY` it.
    Suggestion(Point),
    /// An `ERROR` or `UNKNOWN` line.
    Refusal(String),
    /// Anything else, such as `MESSAGE` and `DEBUG`.
    Chatter,
}

impl Reply {
    pub(super) fn of(line: &Line) -> Self {
        let (word, rest) = line.split();
        match word.trim_end_matches(':') {
            "OK" => Self::Ok,
            "ERROR" | "UNKNOWN" => {
                Self::Refusal(line.text.chars().take(MAX_REFUSAL_LENGTH).collect())
            }
            "SUGGEST" => leading_point(rest).map_or(Self::Chatter, Self::Suggestion),
            _ => leading_point(&line.text).map_or(Self::Chatter, Self::Move),
        }
    }
}

/// The `x,y` with which a text begins. Some engines put their score after it.
fn leading_point(text: &str) -> Option<Point> {
    let (x, rest) = text.split_once(',')?;
    let rest = rest.trim_start();
    let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let y = rest.split(is_separator).next()?;
    Point::parse(&format!("{x},{y}"))
}

/// The moves in an engine's output.
#[cfg(any(test, fuzzing))]
pub(crate) fn moves_in_replies(output: &[u8]) -> Vec<Point> {
    let lines = crate::games::gomoku::protocol::lines::Lines::new(output);
    let point = |line: Line| match Reply::of(&line) {
        Reply::Move(point) | Reply::Suggestion(point) => Some(point),
        _ => None,
    };
    lines.filter_map(point).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_may_be_followed_by_text_but_not_preceded() {
        let moves = |text: &str| moves_in_replies(text.as_bytes());
        for text in ["7,8", " 7 , 8 ", "7,8 eval=3", "7,8,1", "suggest 7,8\tx"] {
            assert_eq!(moves(text), [Point { x: 7, y: 8 }], "{text}");
        }
        for text in ["MESSAGE 7,8", "7,8k nodes", "7,", "7 8", "ERROR 7,8"] {
            assert_eq!(moves(text), [], "{text}");
        }
    }
}
