//! The pieces of syntax that the formats share.

pub(super) fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '!'])
}

/// The text after a tag, if the line begins with it. For the tag `#P`, `#p 1 2` gives `1 2`, and
/// `#Pulsar` gives nothing.
pub(super) fn after_tag<'a>(line: &'a str, tag: &str) -> Option<&'a str> {
    let (start, rest) = line.trim_start().split_at_checked(tag.len())?;
    let is_tag = start.eq_ignore_ascii_case(tag) && !rest.starts_with(char::is_alphabetic);
    is_tag.then_some(rest.trim())
}

/// Reads `x y` or `x,y`. Each must fit in 32 bits, so that no sum of them overflows.
pub(super) fn read_coordinates(text: &str) -> Option<(i64, i64)> {
    let (x, y) = text
        .split_once(',')
        .or_else(|| text.split_once(char::is_whitespace))?;
    let x: i32 = x.trim().parse().ok()?;
    let y: i32 = y.trim().parse().ok()?;
    Some((x.into(), y.into()))
}

/// Whether a character of a drawn row is a live cell, or `None` if it is no cell at all.
pub(super) fn read_cell(symbol: char) -> Option<bool> {
    match symbol {
        'O' | 'o' | '*' => Some(true),
        '.' | ' ' => Some(false),
        _ => None,
    }
}
