//! Game records: what every format has in common, and the plain text that suits any game. A game's
//! own formats are in its folder. See `docs/records.md`.

mod format;
pub(crate) mod move_list;
pub(crate) mod tagged;

pub(crate) use format::{FoundGame, MOST_PLIES, PlayerList, Record, RecordFormat, pick_game};
