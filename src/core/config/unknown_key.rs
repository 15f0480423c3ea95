//! The error for a key that no config has, with a hint at what was meant.

use super::layer::last_part;
use crate::{Error, ErrorKind, core::error::excerpt};
use toml::Table;

/// A known key that takes more slips than this to reach is no likely meaning.
const MOST_SLIPS: usize = 4;

/// `table` holds the known keys.
pub(super) fn unknown_key(table: &Table, key: &str) -> Error {
    let key = excerpt(key);
    let listing = "`evoku train --dry-run` lists every key";
    let fix = match (flag_for(last_part(&key)), nearest_key(table, &key)) {
        (Some(flag), _) => format!("this is a flag and no key: use `{flag}`"),
        (None, Some(nearest)) => format!("did you mean `{nearest}`? {listing}"),
        (None, None) => listing.to_owned(),
    };
    Error::new(ErrorKind::Config, format!("unknown key `{key}`")).fix(fix)
}

/// The flag that does what a key of this name would. These say how a run is carried out, which
/// changes none of its genes, and so a config has no place for them.
fn flag_for(name: &str) -> Option<&'static str> {
    Some(match name {
        "threads" | "thread" | "num_threads" | "jobs" | "workers" | "cores" | "cpus" => {
            "--threads N"
        }
        "out" | "output" => "--out DIR",
        "seeds" => "--seeds 1..5",
        "watch" => "--watch",
        "json" => "--json",
        "dry_run" => "--dry-run",
        _ => return None,
    })
}

fn nearest_key(table: &Table, key: &str) -> Option<String> {
    let mut known_keys = Vec::new();
    for (outer, value) in table {
        let inner_keys = value.as_table().into_iter().flat_map(Table::keys);
        known_keys.extend(inner_keys.map(|inner| format!("{outer}.{inner}")));
        known_keys.push(outer.clone());
    }
    // The right name under the wrong heading counts as two slips.
    let distance = |known: &String| {
        let whole = strsim::damerau_levenshtein(known, key);
        let name_alone = strsim::damerau_levenshtein(last_part(known), last_part(key));
        (whole.min(2 * name_alone + 2), whole)
    };
    let nearest = known_keys.into_iter().min_by_key(distance)?;
    (distance(&nearest).0 <= MOST_SLIPS).then_some(nearest)
}
