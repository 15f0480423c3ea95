//! A player's own threads and table, as in `champion@2threads@256MB`, and whether they fit.

use crate::{
    Error, Result,
    app::cli::{output, training::memory},
    core::{arena::games_at_once, engine::parse_memory, error::excerpt, search::MAX_THREADS},
};
use std::{path::Path, thread};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Resources {
    pub threads: Option<usize>,
    pub table_bytes: Option<u64>,
}

impl Resources {
    /// Takes these suffixes off a player's text, and leaves its name and any limit.
    pub(super) fn split(text: &str) -> Result<(String, Self)> {
        let mut found = Self::default();
        let mut name = text;
        let mut limit = "";
        // An `@` may also be part of a path or of an engine's command.
        while let Some((rest, suffix)) = name.rsplit_once('@')
            && !suffix.contains(['/', '\\', ' ', ':'])
            && !Path::new(name).exists()
        {
            if !found
                .take(suffix)
                .map_err(|error| error.at(excerpt(text)))?
            {
                if !limit.is_empty() {
                    break;
                }
                limit = &name[rest.len()..];
            }
            name = rest;
        }
        Ok((format!("{name}{limit}"), found))
    }

    /// Takes a suffix that gives threads or a table, and says whether it was one.
    fn take(&mut self, suffix: &str) -> Result<bool> {
        let suffix = suffix.to_lowercase();
        let number = suffix.trim_end_matches(char::is_alphabetic);
        let is_repeated = match &suffix[number.len()..] {
            _ if number.is_empty() => return Ok(false),
            "thread" | "threads" => {
                let Ok(threads @ 1..=MAX_THREADS) = number.parse() else {
                    return Err(Error::argument("this is not a number of threads")
                        .fix(format!("write 1 to {MAX_THREADS}, as in @2threads")));
                };
                self.threads.replace(threads).is_some()
            }
            "mb" | "mib" | "gb" | "gib" => {
                let Ok(bytes @ 1..) = parse_memory(&suffix) else {
                    return Err(Error::argument("this is not the size of a table")
                        .fix("write 1MB to 1024GB, as in @256MB"));
                };
                self.table_bytes.replace(bytes).is_some()
            }
            _ => return Ok(false),
        };
        if is_repeated {
            return Err(Error::argument("a suffix is given twice").fix("remove one of them"));
        }
        Ok(true)
    }

    /// What follows a player's limit in words, such as `, 2 threads`.
    pub(super) fn describe(self) -> String {
        let mut text = String::new();
        if let Some(threads @ 2..) = self.threads {
            text += &format!(", {threads} threads");
        }
        if let Some(bytes) = self.table_bytes {
            text += &format!(", table of {}", memory::in_words(bytes));
        }
        text
    }
}

/// The threads that a game needs, as only one of its players thinks at a time.
pub(super) fn threads_per_game(players: &[Resources]) -> usize {
    let threads = players.iter().filter_map(|player| player.threads);
    threads.max().unwrap_or(1)
}

/// Fails unless every player can have its threads and its table. Players who shared cores would
/// think less than their clocks say.
pub(super) fn check_fit(players: &[Resources], has_clock: bool) -> Result<()> {
    let needed = threads_per_game(players);
    let threads = rayon::current_num_threads();
    if needed > threads {
        let problem =
            format!("a player is to search on {needed} threads, and the match has {threads}");
        return Err(Error::argument(problem).fix("give the player fewer, or raise --threads"));
    }
    let at_once = games_at_once(needed);
    let used = at_once * needed;
    let cores = thread::available_parallelism().map_or(used, usize::from);
    if used > cores && has_clock {
        output::warn(format_args!(
            "{used} threads share {cores} cores, so players think less than their clocks say; \
             lower --threads"
        ));
    }

    // The two largest tables may meet in every game.
    let mut largest = [0, 0];
    for bytes in players.iter().filter_map(|it| it.table_bytes) {
        largest = [largest[0].max(bytes), largest[1].max(bytes.min(largest[0]))];
    }
    match (largest[0] + largest[1]).saturating_mul(at_once as u64) {
        0 => Ok(()),
        bytes => memory::check_fit(bytes).map_err(|error| {
            error.fix("give the players smaller tables, or play fewer games at once with --threads")
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suffixes_come_in_any_order_and_leave_the_limit() {
        for (text, rest, threads, table_bytes) in [
            ("a@2threads", "a", Some(2), None),
            ("a@1GB@1s+0s@3Threads", "a@1s+0s", Some(3), Some(1 << 30)),
            ("a@b@1thread@level3", "a@b@level3", Some(1), None),
            ("a@5m", "a@5m", None, None),
            ("a@2threads/b", "a@2threads/b", None, None),
            ("me@threads", "me@threads", None, None),
        ] {
            let resources = Resources {
                threads,
                table_bytes,
            };
            assert_eq!(Resources::split(text), Ok((rest.to_owned(), resources)));
        }
        for text in [
            "a@0threads",
            "a@9999threads",
            "a@0MB",
            "a@-1GB",
            "a@1MB@2MB",
        ] {
            assert!(Resources::split(text).is_err(), "{text}");
        }
    }
}
