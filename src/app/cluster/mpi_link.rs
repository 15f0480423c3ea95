//! The link over MPI.

use super::Link;
use crate::{Error, ErrorKind, Result};
use mpi::{
    Tag, Threading,
    environment::Universe,
    topology::SimpleCommunicator,
    traits::{Communicator, Destination, Root, Source},
};

/// A rank's report may reach rank 0 while that still answers claims, so each kind has a tag.
const CLAIM: Tag = 0;
const REPORT: Tag = 1;

pub(crate) struct MpiLink;

/// Starts MPI, which runs until the result is dropped. Only this thread may use an [`MpiLink`].
pub(crate) fn start_mpi() -> Result<Universe> {
    let (universe, granted) = mpi::initialize_with_threading(Threading::Funneled)
        .ok_or_else(|| Error::new(ErrorKind::System, "MPI is running already"))?;
    // A library may grant less than was asked for, and then the process may have no other thread.
    if granted < Threading::Funneled {
        let problem = "this MPI library allows no threads (MPI_THREAD_SINGLE)";
        return Err(Error::new(ErrorKind::System, problem)
            .fix("build evoku with one that grants MPI_THREAD_FUNNELED, or start one process"));
    }
    Ok(universe)
}

impl Link for MpiLink {
    fn rank(&self) -> usize {
        SimpleCommunicator::world().rank() as usize
    }

    fn ranks(&self) -> usize {
        SimpleCommunicator::world().size() as usize
    }

    fn broadcast(&self, bytes: &mut Vec<u8>) {
        let (world, mut length) = (SimpleCommunicator::world(), bytes.len() as u64);
        world.process_at_rank(0).broadcast_into(&mut length);
        bytes.resize(length as usize, 0);
        // An empty slice's address is 1, which Open MPI takes for MPI_IN_PLACE.
        if length > 0 {
            world.process_at_rank(0).broadcast_into(&mut bytes[..]);
        }
    }

    fn send(&self, rank: usize, numbers: [u32; 2]) {
        SimpleCommunicator::world()
            .process_at_rank(rank as mpi::Rank)
            .send_with_tag(&numbers[..], CLAIM);
    }

    fn receive(&self) -> Option<(usize, [u32; 2])> {
        let (message, status) = SimpleCommunicator::world()
            .any_process()
            .immediate_matched_probe_with_tag(CLAIM)?;
        let mut numbers = [0; 2];
        message.matched_receive_into(&mut numbers[..]);
        Some((status.source_rank() as usize, numbers))
    }

    fn gather(&self, bytes: Vec<u8>) -> Vec<Vec<u8>> {
        let world = SimpleCommunicator::world();
        if self.rank() != 0 {
            world.process_at_rank(0).send_with_tag(&bytes[..], REPORT);
            return Vec::new();
        }
        let receive = |rank| world.process_at_rank(rank).receive_vec_with_tag(REPORT).0;
        let others = (1..world.size()).map(receive);
        std::iter::once(bytes).chain(others).collect()
    }
}
