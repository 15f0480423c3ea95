//! The unfinished tables of this process. Whichever search needs one goes on with it.

use super::{build::Builder, index::Material, tables};
use std::{
    sync::{LazyLock, Mutex, TryLockError},
    thread,
    time::Duration,
};

/// How long a search sleeps while another builds the table that it needs.
const WAIT: Duration = Duration::from_micros(200);

/// By the numbers of their materials.
static BUILDERS: LazyLock<Vec<Mutex<Option<Box<Builder>>>>> =
    LazyLock::new(|| (0..Material::NUMBERS).map(|_| Mutex::new(None)).collect());

/// Works on a table until it is finished or `is_due`, and says whether it is finished. The tables
/// that come before it among the [`tables::reachable`] must be.
pub(super) fn build(material: Material, is_due: &dyn Fn() -> bool) -> bool {
    while tables::entries(material).is_none() {
        if is_due() {
            return false;
        }
        // Waiting for the lock could outlast a stop or the time for the move.
        let mut builder = match BUILDERS[material.number()].try_lock() {
            Ok(builder) => builder,
            Err(TryLockError::Poisoned(_)) => return false,
            Err(TryLockError::WouldBlock) => {
                thread::sleep(WAIT);
                continue;
            }
        };
        // Another search may have finished the table just before it let go of the lock.
        let start = || Box::new(Builder::new(material));
        if tables::entries(material).is_none()
            && let Some(entries) = builder.get_or_insert_with(start).step()
        {
            tables::keep(material, entries);
            *builder = None;
        }
    }
    true
}
