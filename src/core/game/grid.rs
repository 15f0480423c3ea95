//! Square boards of one kind of piece a side, written with `X`, `O` and `-`.

use super::{Diagram, Look, Piece, Side, notation::write_square};
use crate::{Error, Result};

/// Reads every cell from a1, row by row, and then the side to move. `X` or `*` is the first side.
/// Returns each side's bitboard, and the side to move.
pub(crate) fn read(text: &str, size: u8) -> Result<([u64; 2], Side)> {
    let cells = size * size;
    let corner = write_square(size - 1, size - 1);
    let error = |problem: String| {
        Error::notation(problem).fix(format!(
            "write {cells} of X, O or - from a1 to {corner}, a space, and the side to move (X or O)"
        ))
    };

    let symbols: Vec<char> = text
        .trim()
        .trim_end_matches(';')
        .chars()
        .filter(|c| !c.is_whitespace())
        .collect();
    let Some((mover, board)) = symbols
        .split_last()
        .filter(|(_, board)| board.len() == usize::from(cells))
    else {
        return Err(error(format!(
            "the position has {} symbols instead of {}",
            symbols.len(),
            cells + 1
        )));
    };

    let mut pieces = [0; 2];
    for (cell, symbol) in (0..cells).zip(board) {
        match side_of(*symbol) {
            Some(side) => pieces[side.index()] |= 1 << cell,
            None if matches!(symbol, '-' | '.') => {}
            None => {
                return Err(error(format!("`{symbol}` is not a piece"))
                    .at(write_square(cell % size, cell / size)));
            }
        }
    }

    let side = side_of(*mover).ok_or_else(|| error(format!("`{mover}` is not a side to move")))?;
    Ok((pieces, side))
}

fn side_of(symbol: char) -> Option<Side> {
    match symbol {
        'X' | 'x' | '*' => Some(Side::First),
        'O' | 'o' => Some(Side::Second),
        _ => None,
    }
}

/// Shows each side's bitboard, whose bit 0 is at the top left.
pub(crate) fn diagram(look: Look, size: usize, pieces: [u64; 2]) -> Diagram {
    let owner = |cell: usize| {
        Side::BOTH
            .into_iter()
            .find(|side| pieces[side.index()] >> cell & 1 == 1)
    };
    Diagram {
        look,
        size,
        cells: (0..size * size)
            .map(|cell| owner(cell).map(Piece::plain))
            .collect(),
    }
}
