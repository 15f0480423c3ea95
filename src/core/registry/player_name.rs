//! A player as users write it: `NAME`, `NAME@4`, `NAME@100ms`, `NAME@5000nodes` or `NAME@level3`.

use crate::{
    Error, Result,
    core::{
        error::excerpt,
        search::{Level, Limit, MAX_DEPTH, parse_duration},
    },
};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlayerName<'a> {
    pub name: &'a str,
    /// The player's own search, if it has one.
    pub limit: Option<Limit>,
}

impl<'a> PlayerName<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        // An `@` may also be part of a path or of an engine's command.
        if let Some((name, suffix)) = text.rsplit_once('@')
            && looks_like_limit(suffix)
            && !Path::new(text).exists()
        {
            let limit = parse_limit(suffix).map_err(|error| error.at(excerpt(text)))?;
            return Ok(Self {
                name,
                limit: Some(limit),
            });
        }
        Ok(Self {
            name: text,
            limit: None,
        })
    }
}

fn looks_like_limit(suffix: &str) -> bool {
    let lowered = suffix.to_lowercase();
    let number = lowered.strip_prefix("level").unwrap_or(suffix);
    let begins_like_number = number.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    begins_like_number && !suffix.contains(['/', '\\', ' ', ':'])
}

fn parse_limit(text: &str) -> Result<Limit> {
    let text = text.to_lowercase();
    let limit = if let Some(number) = text.strip_prefix("level") {
        number.parse().ok().and_then(Level::new).map(Limit::Level)
    } else if let Some(number) = text.strip_suffix("nodes") {
        number
            .parse()
            .ok()
            .filter(|&nodes| nodes > 0)
            .map(Limit::Nodes)
    } else if let Ok(depth @ 1..=MAX_DEPTH) = text.parse() {
        Some(Limit::Depth(depth))
    } else {
        parse_duration(&text).ok().map(Limit::Time)
    };
    limit.ok_or_else(|| {
        Error::argument(format!("`{}` is not a search limit", excerpt(&text))).fix(format!(
            "write a depth from 1 to {MAX_DEPTH}, a time such as 100ms, a budget such as \
             5000nodes, or level1 to level5"
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_suffix_sets_the_players_own_search() {
        let parsed = |text| PlayerName::parse(text).map(|player| (player.name, player.limit));
        assert_eq!(parsed("classic@4"), Ok(("classic", Some(Limit::Depth(4)))));
        assert_eq!(
            parsed("run:40@100MS"),
            Ok(("run:40", Some(Limit::Time(Duration::from_millis(100)))))
        );
        assert_eq!(parsed("a@b@500nodes"), Ok(("a@b", Some(Limit::Nodes(500)))));
        assert_eq!(
            parsed("a@Level5"),
            Ok(("a", Some(Limit::Level(Level::HIGHEST))))
        );
        assert_eq!(
            parsed("me@2026/best.genome"),
            Ok(("me@2026/best.genome", None))
        );
        assert!(
            [
                "classic@0",
                "classic@33",
                "classic@-1",
                "classic@4x",
                "a@level6"
            ]
            .into_iter()
            .all(|text| parsed(text).is_err())
        );
    }
}
