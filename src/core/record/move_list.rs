//! Text with a game or an opening on each line, in the game's own notation.

use super::Record;
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{Notation, Outcome, play_moves, write_moves},
        text::is_blank,
    },
};

pub(crate) const EXTENSION: &str = "txt";
/// Stands for no moves, since a blank line is skipped.
pub(crate) const NO_MOVES: &str = "-";
/// Begins the note that says how many moves were dealt, as in `dealt: 4`.
const DEALT: &str = "dealt:";

/// The lines that hold something, numbered from one and without their comments.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let contents = text.lines().map(|line| {
        let before_comment = line.split('#').next().unwrap_or(line);
        before_comment.trim_matches(is_padding)
    });
    (1..).zip(contents).filter(|(_, line)| !line.is_empty())
}

/// The note that says how many of a game's moves were dealt, if any were.
pub(crate) fn write_dealt(dealt: usize) -> Option<String> {
    (dealt > 0).then(|| format!("{DEALT} {dealt}"))
}

/// The number in a note that [`write_dealt`] wrote.
pub(crate) fn read_dealt(note: &str) -> Option<usize> {
    let note = note.trim_matches(is_padding).to_lowercase();
    note.strip_prefix(DEALT)?.trim().parse().ok()
}

/// How many moves the comment at the end of a line says were dealt.
pub(crate) fn dealt_in(line: &str) -> usize {
    line.split('#').skip(1).find_map(read_dealt).unwrap_or(0)
}

/// A spreadsheet adds quotation marks, and separators for its empty cells.
fn is_padding(symbol: char) -> bool {
    is_blank(symbol) || "\",;".contains(symbol)
}

/// A comment such as `# game: NAME, size: 15, rule: NAME`, which describes the lines below it.
#[derive(Debug, Default)]
pub(crate) struct Heading {
    pub game: String,
    pub size: Option<u8>,
    pub rule: Option<String>,
}

impl Heading {
    /// The heading that a line is, if it is one.
    pub(crate) fn read(line: &str) -> Option<Self> {
        let is_padding = |c: char| is_blank(c) || c == '"';
        let comment = line.trim_start_matches(is_padding).strip_prefix('#')?;
        let mut heading = Self::default();
        for field in comment.to_lowercase().split([',', ';']) {
            let (key, value) = field.split_once(':').unwrap_or_default();
            let value = value.trim_matches(is_padding);
            match key.trim_matches(is_padding) {
                "game" => value.clone_into(&mut heading.game),
                "size" => heading.size = value.parse().ok(),
                "rule" => heading.rule = Some(value.to_owned()),
                _ => {}
            }
        }
        (!heading.game.is_empty()).then_some(heading)
    }
}

/// Gives a line in the game's own notation, from any form that the game knows.
pub(crate) type Translate<'a, G> = &'a dyn Fn(&G, &str) -> Result<String>;

/// Plays one line.
pub(crate) fn play<G: Notation>(
    position: &mut G,
    line: &str,
    translate: Translate<'_, G>,
) -> Result<Vec<G::Move>> {
    if line == NO_MOVES {
        return Ok(Vec::new());
    }
    // A spreadsheet quotes its cells.
    let line = &translate(position, &line.replace('"', " "))?;
    let moves = play_moves(position, line)?;
    if moves.is_empty() {
        let problem = format!("`{}` holds no move", excerpt(line));
        return Err(Error::notation(problem).fix("write squares as in c3"));
    }
    Ok(moves)
}

/// A game's whole line.
pub(crate) fn write_game<G: Notation>(record: &Record<G>) -> String {
    let mut line = write(&record.start, &record.moves);
    if let Some(note) = write_dealt(record.dealt) {
        line += &format!(" # {note}");
    }
    if let (Some(termination), Some(Outcome::Win(winner))) = (record.termination(), record.result) {
        let loser = record.start.side_names()[(!winner).index()];
        line += &format!(" # {loser} {}", termination.reason());
    }
    line + "\n"
}

pub(crate) fn write<G: Notation>(start: &G, moves: &[G::Move]) -> String {
    if moves.is_empty() {
        return NO_MOVES.to_owned();
    }
    write_moves(start, moves).join(" ")
}
