//! A draughts move.

/// A step or a whole capture. Routes with the same start, end and captured pieces are one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub(super) from: u8,
    pub(super) to: u8,
    /// Whether a man becomes a king, at the end or on the way.
    pub(super) crowns: bool,
    /// The squares of the captured pieces; none for a step.
    pub(super) captured: u64,
}
