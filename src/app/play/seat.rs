//! Who plays a side.

use crate::core::{registry::Source, search::Limit};

#[derive(Clone, Debug)]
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
            } => format!("{name}, {level}"),
            Self::Machine { name, .. } => name.clone(),
        }
    }
}
