//! The link over MPI.

use super::Link;
use crate::{Error, ErrorKind, Result};
use mpi::{
    Count, Threading,
    datatype::PartitionMut,
    environment::Universe,
    topology::SimpleCommunicator,
    traits::{Communicator, Destination, Root, Source},
};

/// MPI for as long as this lives. Only the thread that starts it may use its link.
pub(crate) struct MpiJob(#[expect(dead_code, reason = "dropping it ends MPI")] Universe);

struct MpiLink;

impl MpiJob {
    pub(crate) fn start() -> Result<Self> {
        let (universe, granted) = mpi::initialize_with_threading(Threading::Funneled)
            .ok_or_else(|| Error::new(ErrorKind::System, "MPI is running already"))?;
        // A library may grant less than was asked for, and then the process may have no other thread.
        if granted < Threading::Funneled {
            let problem = "this MPI library allows no threads (MPI_THREAD_SINGLE)";
            return Err(Error::new(ErrorKind::System, problem).fix(
                "build evoku with one that grants MPI_THREAD_FUNNELED, or start one process",
            ));
        }
        Ok(Self(universe))
    }

    pub(crate) fn link(&self) -> Box<dyn Link> {
        Box::new(MpiLink)
    }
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
            .send(&numbers[..]);
    }

    fn receive(&self) -> Option<(usize, [u32; 2])> {
        let (message, status) = SimpleCommunicator::world()
            .any_process()
            .immediate_matched_probe()?;
        let mut numbers = [0; 2];
        message.matched_receive_into(&mut numbers[..]);
        Some((status.source_rank() as usize, numbers))
    }

    fn gather(&self, bytes: Vec<u8>) -> Vec<Vec<u8>> {
        let (world, length) = (SimpleCommunicator::world(), bytes.len() as Count);
        let root = world.process_at_rank(0);
        if self.rank() != 0 {
            root.gather_into(&length);
            root.gather_varcount_into(&bytes[..]);
            return Vec::new();
        }
        let mut lengths = vec![0; self.ranks()];
        root.gather_into_root(&length, &mut lengths[..]);
        let starts: Vec<Count> = lengths
            .iter()
            .scan(0, |end, length| Some(std::mem::replace(end, *end + length)))
            .collect();
        let mut all = vec![0u8; lengths.iter().sum::<Count>() as usize];
        root.gather_varcount_into_root(
            &bytes[..],
            &mut PartitionMut::new(&mut all[..], &lengths[..], &starts[..]),
        );
        starts
            .iter()
            .zip(lengths)
            .map(|(&start, length)| all[start as usize..][..length as usize].to_vec())
            .collect()
    }
}
