//! Spreads a run's games over the ranks of an MPI job. See `docs/cluster.md`.
//!
//! A pair of games depends on nothing but its players and opening, so who plays it changes no byte.

mod claims;
mod leader;
mod message;
#[cfg(feature = "mpi")]
mod mpi_link;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use leader::Leader;
#[cfg(feature = "mpi")]
pub(crate) use mpi_link::World;
pub(crate) use worker::work;

/// What ranks need of MPI. Every rank broadcasts and gathers in the same order.
pub(crate) trait Link: Send + Sync {
    fn rank(&self) -> usize;

    fn ranks(&self) -> usize;

    /// Replaces every rank's bytes with those of rank 0.
    fn broadcast(&self, bytes: &mut Vec<u8>);

    /// Gives rank 0 every rank's bytes, and the others nothing.
    fn gather(&self, bytes: Vec<u8>) -> Vec<Vec<u8>>;

    fn send(&self, rank: usize, numbers: [u32; 2]);

    /// Numbers that another rank has sent, and which rank, if any have come.
    fn receive(&self) -> Option<(usize, [u32; 2])>;
}
