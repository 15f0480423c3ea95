//! How the edges of a board are joined. The joins are those of Golly's "Bounded Grids" help page.

use super::size::Size;

/// One of the two pairs of opposite edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pair {
    TopAndBottom,
    LeftAndRight,
}

/// What lies beyond the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edges {
    /// Cells that are always dead.
    Bounded,
    /// The opposite edge, which makes a torus.
    Wrapping,
    /// One pair is joined, and the cells beyond the other are dead.
    Tube(Pair),
    /// A torus on which crossing one pair of edges also moves a cell along them.
    ShiftedTorus { shifted: Pair, shift: i32 },
    /// A torus with one pair joined in reverse, and then shifted by one cell or not at all.
    KleinBottle { twisted: Pair, is_shifted: bool },
    /// Both pairs are joined in reverse.
    CrossSurface,
    /// The top edge is joined to the left one, and the bottom to the right. The board is square.
    Sphere,
}

impl Edges {
    /// The cell of the board that is seen at a place on it or one step off it. `None` is a cell
    /// that is always dead.
    pub(super) fn cell_at(self, size: Size, x: i64, y: i64) -> Option<(usize, usize)> {
        let width = size.width() as i64;
        let height = size.height() as i64;
        // Each is -1 before the board, 0 on it, and 1 after it.
        let beyond_x = x.div_euclid(width);
        let beyond_y = y.div_euclid(height);
        if beyond_x == 0 && beyond_y == 0 {
            return Some((x as usize, y as usize));
        }

        let mirrored_x = width - 1 - x;
        let mirrored_y = height - 1 - y;
        let nearest_x = x.clamp(0, width - 1);
        let nearest_y = y.clamp(0, height - 1);
        let is_corner = beyond_x != 0 && beyond_y != 0;

        // Each join is a change of place, followed by the wrapping of a plain torus.
        let (column, row) = match self {
            Self::Bounded => return None,
            Self::Tube(Pair::TopAndBottom) if beyond_x != 0 => return None,
            Self::Tube(Pair::LeftAndRight) if beyond_y != 0 => return None,
            Self::Wrapping | Self::Tube(_) => (x, y),
            Self::ShiftedTorus { shifted, shift } => match shifted {
                Pair::TopAndBottom => (x + beyond_y * i64::from(shift), y),
                Pair::LeftAndRight => (x, y + beyond_x * i64::from(shift)),
            },
            Self::KleinBottle {
                twisted,
                is_shifted,
            } => match twisted {
                Pair::TopAndBottom if beyond_y != 0 => (mirrored_x + i64::from(is_shifted), y),
                Pair::LeftAndRight if beyond_x != 0 => (x, mirrored_y + i64::from(is_shifted)),
                _ => (x, y),
            },
            // On these surfaces a corner cell is its own diagonal neighbour.
            Self::CrossSurface | Self::Sphere if is_corner => (nearest_x, nearest_y),
            Self::CrossSurface if beyond_y != 0 => (mirrored_x, y),
            Self::CrossSurface => (x, mirrored_y),
            Self::Sphere => (nearest_y, nearest_x),
        };
        Some((
            column.rem_euclid(width) as usize,
            row.rem_euclid(height) as usize,
        ))
    }
}
