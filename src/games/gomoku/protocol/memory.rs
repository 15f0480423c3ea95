//! How the brain keeps within the memory that a manager allows.

use crate::{Error, Result, core::search::Settings};

/// What the process takes with one thread and the smallest tables. Most of it is the program's code.
const LEAST_MEMORY: usize = 16 << 20;
/// So much of that is there for the network. A larger one raises the least.
const ROOM_FOR_NETWORK: usize = 2 << 20;
/// A gene is read from a file, kept in the genome, and made into a weight.
const BYTES_PER_GENE: usize = 16;
/// Each further thread has its own caches, and may still be ending while the next search's starts.
const BYTES_PER_THREAD: usize = 3 << 20;

/// What the manager has said of memory, in bytes.
pub(super) struct Memory {
    /// What the process takes before it has more threads or larger tables.
    least: usize,
    /// The most for a table, whatever the manager says.
    largest_table: usize,
    /// For the whole process.
    limit: Option<usize>,
    pub wanted_table: Option<usize>,
}

impl Memory {
    /// For a network with so many genes.
    pub(super) fn new(genes: usize, largest_table: usize) -> Self {
        Self {
            least: LEAST_MEMORY + (genes * BYTES_PER_GENE).saturating_sub(ROOM_FOR_NETWORK),
            largest_table,
            limit: None,
            wanted_table: None,
        }
    }

    /// A limit that cannot be kept is an error, and the brain then takes as little as it can.
    pub(super) fn set_limit(&mut self, bytes: usize) -> Result<()> {
        self.limit = Some(bytes);
        if bytes < self.least {
            let fix = format!("allow {} bytes", self.least);
            return Err(Error::argument("this is too little").fix(fix));
        }
        Ok(())
    }

    /// These settings, with the table and as many of their threads as there is room for.
    pub(super) fn fit(&self, mut settings: Settings) -> Settings {
        let mut allowed_table = None;
        if let Some(limit) = self.limit {
            let spare = limit.saturating_sub(self.least);
            let helpers = (settings.threads - 1).min(spare / 2 / BYTES_PER_THREAD);
            settings = settings.with_threads(1 + helpers);
            // The other half is for the tables of the solver and of Swap2, and for what the
            // allocator keeps of earlier tables.
            allowed_table = Some((spare - helpers * BYTES_PER_THREAD) / 2);
        }
        match allowed_table.into_iter().chain(self.wanted_table).min() {
            Some(bytes) => settings.with_memory(bytes.min(self.largest_table)),
            None => settings,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    #[test]
    fn the_limit_bounds_the_threads_and_any_table_that_is_wanted() {
        let fitted = |limit, wanted_table| {
            let mut memory = Memory::new(0, 1000 * MIB);
            memory.set_limit(limit).unwrap();
            memory.wanted_table = wanted_table;
            let settings = memory.fit(Settings::infinite().with_threads(8));
            (settings.threads, settings.memory / MIB)
        };
        assert_eq!(fitted(16 * MIB, None), (1, 0));
        assert_eq!(fitted(32 * MIB, Some(500 * MIB)), (3, 5));
        assert_eq!(fitted(237 * MIB, None), (8, 100));
        assert_eq!(fitted(237 * MIB, Some(4 * MIB)), (8, 4));
        assert_eq!(fitted(usize::MAX, None), (8, 1000));
    }

    #[test]
    fn a_large_network_needs_a_higher_limit() {
        let accepts = |genes, limit| Memory::new(genes, usize::MAX).set_limit(limit).is_ok();
        assert!(accepts(100_000, 16 * MIB) && !accepts(0, 16 * MIB - 1));
        assert!(accepts(MIB, 30 * MIB) && !accepts(MIB, 29 * MIB));
    }
}
