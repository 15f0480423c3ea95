//! Who plays a side.

use crate::core::{
    registry::{PlayerName, Source, engine_clock},
    search::{Level, Limit},
};

/// Every level, the weakest first.
pub(crate) fn levels() -> impl Iterator<Item = Level> {
    (1..=Level::HIGHEST.number()).filter_map(Level::new)
}

pub(crate) const PEOPLE: [Seat; 2] = [Seat::Person, Seat::Person];

#[derive(Clone)]
pub(crate) enum Seat {
    Person,
    Machine {
        name: String,
        source: Source,
        limit: Limit,
    },
}

impl Seat {
    pub(crate) fn is_person(&self) -> bool {
        matches!(self, Self::Person)
    }

    /// The name for a record or a page.
    pub(crate) fn label(&self) -> String {
        match self {
            Self::Person => "Human".to_owned(),
            Self::Machine {
                name,
                source: Source::Random | Source::Engine(_),
                ..
            } => name.clone(),
            Self::Machine {
                name,
                limit: Limit::Level(level),
                ..
            } if level_in_name(name).is_none() => format!("{name}, {level}"),
            Self::Machine { name, .. } => name.clone(),
        }
    }

    /// What bounds its strength, in words, where its label does not say.
    pub(crate) fn strength(&self) -> Option<String> {
        let Self::Machine { source, limit, .. } = self else {
            return None;
        };
        match (source, *limit) {
            (Source::Random, _) => Some("every move at random".to_owned()),
            (Source::Engine(_), limit) => Some(format!("{:?} a move", engine_clock(limit))),
            (_, Limit::Level(level)) => Some(level.description()),
            _ => None,
        }
    }
}

/// The level that a name such as `classic@level5` gives.
pub(crate) fn level_in_name(name: &str) -> Option<Level> {
    match PlayerName::parse(name).ok()?.limit? {
        Limit::Level(level) => Some(level),
        _ => None,
    }
}
