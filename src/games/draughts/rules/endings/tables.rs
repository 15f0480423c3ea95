//! The finished tables of this process, which all its engines share.

use super::{
    entry::Entry,
    index::{Army, Material},
};
use std::sync::{LazyLock, OnceLock};

static MATERIALS: LazyLock<Vec<Material>> = LazyLock::new(Material::all);
/// By the numbers of their materials.
static TABLES: LazyLock<Vec<OnceLock<Vec<Entry>>>> =
    LazyLock::new(|| vec![OnceLock::new(); Material::NUMBERS]);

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
