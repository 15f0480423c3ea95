//! The `window` network: a sigmoid layer seen from each stone, in which every unit has a job.
//!
//! It is fed and summed like `stones`, and has the same *groups* of eight units, which read the
//! four lines both ways. The units left over form *pairs*. A pair reads the two diagonals, or the
//! row and the column, with weights that are the same both ways. So ten units give the diagonals,
//! on which stones lie further apart, a judge of their own.
//!
//! All weights are shared by the board's symmetries, which leaves few enough genes for a genetic
//! algorithm. Each unit still sees one line, so the score is read from tables.

mod figures;
mod model;
mod table;
#[cfg(test)]
mod tests;
mod weights;

pub(super) use model::UnitLine;
pub(crate) use model::WindowNetwork;
pub(super) use table::WindowEvaluator;
