//! The lines with which an outside engine answers.

use super::split_command;
use crate::games::gomoku::rules::Point;

/// How many characters of an `ERROR` or `UNKNOWN` are quoted.
const QUOTED_LENGTH: usize = 200;

/// What an engine's line means.
pub(super) enum EngineReply {
    Ok,
    Move(Point),
    /// A move that the engine makes only when it is told to `PLAY` it.
    Suggestion(Point),
    /// In Swap2, it takes Black.
    Swap,
    /// An `ERROR` or `UNKNOWN` line.
    Refusal(String),
}

impl EngineReply {
    /// Any other line, such as `MESSAGE` and `DEBUG`, means nothing.
    pub(super) fn of(line: &str) -> Option<Self> {
        let (word, rest) = split_command(line);
        match word.trim_end_matches(':') {
            "OK" => Some(Self::Ok),
            "SWAP" => Some(Self::Swap),
            "ERROR" | "UNKNOWN" => Some(Self::Refusal(format!("{line:.QUOTED_LENGTH$}"))),
            "SUGGEST" => leading_point(rest).map(Self::Suggestion),
            _ => leading_point(line).map(Self::Move),
        }
    }
}

/// The `x,y` with which a text begins. Some engines put their score after it.
fn leading_point(text: &str) -> Option<Point> {
    let (x, rest) = text.split_once(',')?;
    let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let y = rest.trim_start().split(is_separator).next()?;
    Point::parse(&format!("{x},{y}"))
}

/// The points with which a text begins, each `x,y` after a space.
pub(super) fn leading_points(text: &str) -> Vec<Point> {
    let text = text.replace(", ", ",").replace(" ,", ",");
    text.split_whitespace().map_while(leading_point).collect()
}

/// The moves in an engine's output.
#[cfg(any(test, fuzzing))]
pub(crate) fn moves_in_replies(output: &[u8]) -> Vec<Point> {
    let lines = crate::core::text::read_lines(output);
    let moves = lines.filter_map(|line| match EngineReply::of(&line.text)? {
        EngineReply::Move(point) | EngineReply::Suggestion(point) => Some(point),
        _ => None,
    });
    moves.collect()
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

    #[test]
    fn swap2_answers_with_several_points() {
        let points = leading_points("7,8 9, 10  0,1 eval 3,4");
        assert_eq!(
            Vec::from_iter(points.iter().map(Point::to_string)),
            ["7,8", "9,10", "0,1"]
        );
    }
}
