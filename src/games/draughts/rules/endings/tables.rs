//! The finished tables of this process, which all its engines share.

use super::{
    entry::Entry,
    index::{Army, Material},
};
use std::sync::{LazyLock, OnceLock};

/// What a builder needs for each position of the slice in hand: its state, and a place in a queue.
const WORKING_BYTES: usize = 8;

static MATERIALS: LazyLock<Vec<Material>> = LazyLock::new(Material::all);
/// By the numbers of their materials.
static TABLES: LazyLock<Vec<OnceLock<Vec<Entry>>>> =
    LazyLock::new(|| vec![OnceLock::new(); Material::NUMBERS]);
/// By the numbers of the materials, the most bytes in use while all tables up to that one are built.
static PEAK_BYTES: LazyLock<Vec<usize>> = LazyLock::new(|| {
    let mut peaks = vec![0; Material::NUMBERS];
    let (mut finished, mut peak) = (0, 0);
    for material in MATERIALS.iter() {
        finished += material.size() * size_of::<Entry>();
        peak = (finished + material.slice_size() * WORKING_BYTES).max(peak);
        peaks[material.number()] = peak;
    }
    peaks
});

/// Whether a table may be built within so many bytes. The smallest always may, as three kings against
/// one cannot be won without them.
///
/// Tables are never freed, so a limit admits the same ones whatever the position. It then holds
/// however many endings are played.
pub(super) fn fits(material: Material, bytes: usize) -> bool {
    material.pieces() <= 3 || material.is_three_kings() || PEAK_BYTES[material.number()] <= bytes
}

/// A table's entries, if it is finished.
#[inline]
pub(super) fn entries(material: Material) -> Option<&'static Vec<Entry>> {
    TABLES[material.number()].get()
}

pub(super) fn keep(material: Material, entries: Vec<Entry>) {
    TABLES[material.number()].get_or_init(|| entries);
}

/// The tables that a game with these armies may come to, in the order in which to build them. Those
/// with fewer pieces come first.
pub(super) fn reachable(armies: [Army; 2]) -> impl Iterator<Item = Material> {
    let all = MATERIALS.iter().copied();
    all.filter(move |material| material.can_follow(armies))
}
