//! The transposition table: what earlier searches learned about a position.
//!
//! Threads share it without locks. An entry is two words, which another thread may find half
//! written. So the first word holds the position's hash XORed with the second, and two halves that
//! do not belong together match no position (Hyatt and Mann's lockless hashing).

use super::{score, settings::Settings};
use crate::core::{eval::Score, game::Game, random::mix};
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

const MIN_ENTRIES: usize = 1024;
/// A position may lie in any entry of one bucket, and a bucket fills one cache line.
const BUCKET_ENTRIES: usize = 4;
/// A new table is written in steps of this many buckets, between which it can be stopped.
const BUCKETS_PER_STEP: usize = 1 << 12;
/// 2^64 divided by the golden ratio, the multiplier of Fibonacci hashing.
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

// Where the fields lie in a packed entry. The score takes the low 32 bits.
const TAG_SHIFT: u32 = 32;
const DEPTH_SHIFT: u32 = 54;
const BOUND_SHIFT: u32 = 62;
const TAG_MASK: usize = (1 << (DEPTH_SHIFT - TAG_SHIFT)) - 1;
/// These bits of a stored hash hold the number of the search that stored it.
const AGE_MASK: u64 = 63;
/// Each later search makes an entry count as this much shallower: four plies.
const DEPTH_PER_AGE: i32 = 12;
/// A bound does not replace an entry for its own position that is this much deeper: three plies.
const KEPT_DEPTH_LEAD: i32 = 9;

/// How an entry's score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// The search failed low: the true score is at most this.
    Upper,
    /// The search failed high: the true score is at least this.
    Lower,
    Exact,
}

/// The result of searching one position to `depth`.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: u8,
    /// The best move's [tag](tag_of).
    pub tag: usize,
}

impl Entry {
    /// The depth of a search that followed every line to the end of the game.
    pub(super) const TO_THE_END: u8 = u8::MAX;

    /// An entry for a search of the window from `alpha` to `beta`.
    pub(super) fn new(score: Score, (alpha, beta): (Score, Score), depth: u8, tag: usize) -> Self {
        let bound = if score <= alpha {
            Bound::Upper
        } else if score >= beta {
            Bound::Lower
        } else {
            Bound::Exact
        };
        Self {
            score,
            bound,
            depth,
            tag,
        }
    }

    /// Whether it shows a forced win or loss, which no deeper search can overturn.
    pub(super) fn is_proof(self) -> bool {
        score::is_win(self.score) && self.bound != Bound::Upper
            || score::is_loss(self.score) && self.bound != Bound::Lower
    }

    /// Whether the score answers a search of this window.
    pub(super) fn allows_cutoff(self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::Upper => self.score <= alpha,
            Bound::Lower => self.score >= beta,
            Bound::Exact => true,
        }
    }

    /// Bounds are numbered from 1, which leaves 0 for an empty place.
    #[inline(always)]
    fn pack(self) -> u64 {
        u64::from(self.score as u32)
            | ((self.tag & TAG_MASK) as u64) << TAG_SHIFT
            | u64::from(self.depth) << DEPTH_SHIFT
            | (self.bound as u64 + 1) << BOUND_SHIFT
    }

    #[inline(always)]
    fn unpack(data: u64) -> Option<Self> {
        let bound = match data >> BOUND_SHIFT {
            1 => Bound::Upper,
            2 => Bound::Lower,
            3 => Bound::Exact,
            _ => return None,
        };
        Some(Self {
            score: data as Score,
            bound,
            depth: (data >> DEPTH_SHIFT) as u8,
            tag: (data >> TAG_SHIFT) as usize & TAG_MASK,
        })
    }
}

/// A key is hashed again, because a user's game may have keys that differ in few bits.
#[inline(always)]
pub(super) fn hash(key: u64) -> u64 {
    key.wrapping_mul(HASH_MULTIPLIER)
}

/// Room for one entry.
#[derive(Default)]
struct Place {
    check: AtomicU64,
    data: AtomicU64,
}

impl Place {
    /// The stored hash with its age, and the packed entry.
    #[inline(always)]
    fn read(&self) -> (u64, u64) {
        let data = self.data.load(Relaxed);
        (self.check.load(Relaxed) ^ data, data)
    }
}

#[derive(Default)]
#[repr(align(64))]
struct Bucket([Place; BUCKET_ENTRIES]);

/// Clones share their entries.
#[derive(Clone, Default)]
pub(super) struct TranspositionTable {
    buckets: Option<Arc<Vec<Bucket>>>,
    /// The entries that were wanted when it was made. The machine may have given fewer.
    planned_entries: usize,
    /// Training's table is a power of two in size. A position has one place in it, and always takes it.
    is_training: bool,
    /// Mixed into every key, so that a search finds only the entries that hold for it.
    salt: u64,
    /// Counts the searches, and the games.
    age: u64,
    game: u64,
    /// Whether the next search does not carry on from the last.
    is_left_over: bool,
}

impl TranspositionTable {
    /// Notes that the next position does not follow from the last.
    pub(super) fn leave(&mut self, is_new_game: bool) {
        self.is_left_over = true;
        self.game += u64::from(is_new_game);
    }

    /// Gets ready for a search, which will find only what searches of the same game and `kind` have
    /// stored.
    pub(super) fn begin(&mut self, settings: &Settings, kind: u64) {
        // Left-over entries would make moves depend on the past. On a time they do anyway, and
        // there is none to spare for a new table.
        let is_reproducible = !settings.limit.is_timed();
        if self.is_left_over && is_reproducible || self.is_training != settings.is_training {
            *self = Self::default();
        }
        self.is_left_over = false;
        self.is_training = settings.is_training;
        self.age += 1;
        // The first kind of the first game has no salt, as training's moves depend on its hashes.
        self.salt = mix(self.game << 8 | kind) ^ mix(0);
    }

    /// Makes room for about `entries` within `memory` bytes, and says whether that took a new table.
    /// Once `is_due`, it makes do with the size that it has reached.
    pub(super) fn resize(
        &mut self,
        entries: u64,
        memory: usize,
        is_due: &dyn Fn() -> bool,
    ) -> bool {
        let most = (memory / size_of::<Place>()).max(MIN_ENTRIES);
        let mut wanted = entries.clamp(MIN_ENTRIES as u64, most as u64) as usize;
        if self.is_training {
            wanted = wanted.next_power_of_two().min(1 << most.ilog2());
        }
        if self.planned_entries > wanted / 2 && self.planned_entries <= most {
            return false;
        }

        // The old table is freed first, so that the two never take up memory together.
        self.buckets = None;
        let buckets = empty_buckets(wanted / BUCKET_ENTRIES, is_due);
        self.planned_entries = if is_due() {
            buckets.len() * BUCKET_ENTRIES
        } else {
            wanted
        };
        self.buckets = Some(Arc::new(buckets));
        true
    }

    pub(super) fn bytes(&self) -> usize {
        let buckets = self.buckets.as_ref();
        buckets.map_or(0, |buckets| size_of_val(buckets.as_slice()))
    }

    #[inline(always)]
    fn bucket(&self, hash: u64) -> Option<&[Place; BUCKET_ENTRIES]> {
        let buckets = self.buckets.as_deref()?;
        let index = if self.is_training {
            ((hash >> 32) as usize / BUCKET_ENTRIES) & buckets.len().wrapping_sub(1)
        } else {
            // The hash is read as a fraction of the length, which suits any length.
            ((u128::from(hash) * buckets.len() as u128) >> u64::BITS) as usize
        };
        Some(&buckets.get(index)?.0)
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let hash = hash(key ^ self.salt);
        for place in self.bucket(hash)? {
            let (stored, data) = place.read();
            if stored ^ hash <= AGE_MASK && data != 0 {
                return Entry::unpack(data);
            }
        }
        None
    }

    pub(super) fn put(&self, key: u64, entry: Entry) {
        let hash = hash(key ^ self.salt);
        if let Some(place) = self.place_for(hash, entry) {
            let data = entry.pack();
            let check = (hash & !AGE_MASK | self.age & AGE_MASK) ^ data;
            place.check.store(check, Relaxed);
            place.data.store(data, Relaxed);
        }
    }

    /// The position's own place, unless that holds more than `entry` does. A position that has none
    /// takes the place of the entry that is worth least: an old one, or else a shallow one.
    fn place_for(&self, hash: u64, entry: Entry) -> Option<&Place> {
        let bucket = self.bucket(hash)?;
        let mut weakest = &bucket[(hash >> 32) as usize % BUCKET_ENTRIES];
        if self.is_training {
            return Some(weakest);
        }

        let mut least_worth = self.worth(weakest.read());
        for place in bucket {
            let (stored, data) = place.read();
            let worth = self.worth((stored, data));
            if stored ^ hash <= AGE_MASK {
                let is_outranked = worth > i32::from(entry.depth) + KEPT_DEPTH_LEAD;
                let is_news = entry.bound == Bound::Exact || entry.is_proof();
                return (is_news || !is_outranked).then_some(place);
            }
            if worth < least_worth {
                (weakest, least_worth) = (place, worth);
            }
        }
        Some(weakest)
    }

    /// A stored entry's depth, less some for each search since.
    #[inline(always)]
    fn worth(&self, (stored, data): (u64, u64)) -> i32 {
        let searches_since = (self.age.wrapping_sub(stored) & AGE_MASK) as i32;
        match data {
            0 => i32::MIN,
            _ => i32::from((data >> DEPTH_SHIFT) as u8) - DEPTH_PER_AGE * searches_since,
        }
    }
}

/// Up to `count` buckets: as many as the system grants, and as can be written before `is_due`.
fn empty_buckets(mut count: usize, is_due: &dyn Fn() -> bool) -> Vec<Bucket> {
    let mut buckets = Vec::new();
    while buckets.try_reserve_exact(count).is_err() {
        count /= 2;
    }
    loop {
        let length = count.min(buckets.len() + BUCKETS_PER_STEP);
        buckets.resize_with(length, Bucket::default);
        if length == count || is_due() {
            return buckets;
        }
    }
}

/// A move's slot is below this.
pub(super) const SLOTS: usize = 1024;

/// The *tag* of `mv` among the `moves` of its position: the number by which the table remembers it.
///
/// A move's [slot](Game::move_slot) is only a hint: two captures may share one, and in a game that
/// defines none all moves do. So a tag also counts the moves with the same slot that are listed
/// earlier, which makes it name one move of its position.
#[inline]
pub(super) fn tag_of<G: Game>(moves: &[G::Move], mv: G::Move) -> usize {
    let slot = G::move_slot(mv) % SLOTS;
    let mut tag = slot;
    for &other in moves {
        if other == mv {
            break;
        }
        if G::move_slot(other) % SLOTS == slot {
            tag += SLOTS;
        }
    }
    tag
}

/// The move with this tag, among `moves` that are listed as they were for [`tag_of`].
#[inline]
pub(super) fn tagged<G: Game>(moves: &[G::Move], tag: usize) -> Option<G::Move> {
    let mut earlier = tag / SLOTS;
    for &mv in moves {
        if G::move_slot(mv) % SLOTS == tag % SLOTS {
            if earlier == 0 {
                return Some(mv);
            }
            earlier -= 1;
        }
    }
    None
}

/// A position in which threat search found no proof.
#[derive(Clone, Copy, Default)]
pub(super) struct Failure {
    pub key: u64,
    /// There is no proof with fewer threatening moves than this. It is 0 in an empty slot.
    pub needs_at_least: u8,
}

#[cfg(test)]
mod tests {
    use super::{
        super::{state::Searcher, tuning::Tuning},
        *,
    };
    use crate::game::tictactoe::TicTacToe;

    fn entry(depth: u8) -> Entry {
        Entry::new(depth.into(), (500, 501), depth, 7)
    }

    fn table(settings: Settings) -> TranspositionTable {
        let mut table = TranspositionTable::default();
        table.begin(&settings, 0);
        table.resize(settings.expected_nodes(), settings.memory, &|| false);
        table
    }

    /// How many of these keys the table has.
    fn kept(table: &TranspositionTable, keys: std::ops::Range<u64>) -> usize {
        keys.filter(|&key| table.get(mix(key)).is_some()).count()
    }

    #[test]
    fn it_takes_any_size_and_uses_all_of_it() {
        let table = table(Settings::infinite().with_memory(96_000));
        assert_eq!(table.bytes(), 96_000);
        (0..60_000).for_each(|key| table.put(mix(key), entry(1)));
        assert_eq!(kept(&table, 0..60_000), 6000);
    }

    #[test]
    fn more_memory_than_there_is_gives_a_table_and_a_stop_is_heard() {
        let mut table = TranspositionTable::default();
        table.resize(u64::MAX, 1 << 45, &|| true);
        assert_eq!(table.bytes(), BUCKETS_PER_STEP * size_of::<Bucket>());
        table.put(5, entry(3));
        assert_eq!(
            table.get(5).map(|found| (found.score, found.tag)),
            Some((3, 7))
        );
    }

    #[test]
    fn an_infinite_search_grows_its_table_with_its_stages() {
        let mut searcher = Searcher::new(&TicTacToe::default(), (), Tuning::default());
        let searcher = searcher.bare();
        searcher.begin(Settings::infinite().with_memory(20 << 20), true);
        assert!(searcher.table.bytes() <= 8 << 20);
        for has_grown in [true, false] {
            searcher.nodes = searcher.stage_nodes;
            assert!(searcher.advance_stage(&mut []));
            assert_eq!(searcher.outgrows_table(), has_grown);
            assert_eq!(searcher.table.bytes(), 20 << 20);
        }
    }

    #[test]
    fn deep_entries_outlast_shallow_ones_until_they_are_old() {
        let settings = Settings::nodes(1024);
        let mut table = table(settings);
        (0..50).for_each(|key| table.put(mix(key), entry(30)));
        (0..10_000).for_each(|key| table.put(mix(key), entry(3)));
        assert_eq!(kept(&table, 0..50), 50);
        assert_eq!(table.get(mix(0)).map(|found| found.depth), Some(30));

        (0..3).for_each(|_| table.begin(&settings, 0));
        assert_eq!(kept(&table, 0..50), 50);
        (10_000..20_000).for_each(|key| table.put(mix(key), entry(3)));
        assert_eq!(kept(&table, 0..50), 0);
    }

    #[test]
    fn a_search_finds_only_the_entries_of_its_own_game_and_kind() {
        let settings = Settings::infinite().with_memory(0);
        let mut table = table(settings);
        table.put(0, entry(1));
        let mut is_found = |kind, is_new_game| {
            table.leave(is_new_game);
            table.begin(&settings, kind);
            table.get(0).is_some()
        };
        assert!(!is_found(1, false));
        assert!(is_found(0, false));
        assert!(!is_found(0, true));
    }

    #[test]
    fn a_half_written_entry_is_not_found() {
        let table = table(Settings::nodes(1024));
        table.put(5, entry(3));
        let place = table.place_for(hash(5), entry(3)).unwrap();
        place.data.store(entry(9).pack(), Relaxed);
        assert!(table.get(5).is_none());
    }
}
