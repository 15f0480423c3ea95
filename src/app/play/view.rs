//! A game as a face needs it, with no trace of its rules.

use crate::core::game::{Diagram, Look, Notation, Outcome, Side, urgency::Urgency};

/// A move as text, and the diagram's cells that it visits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub text: String,
    pub path: Vec<usize>,
    /// Other paths that make the same move, as a king's captures may have.
    pub other_paths: Vec<Vec<usize>>,
}

impl Step {
    pub(crate) fn new<G: Notation>(position: &G, mv: G::Move) -> Self {
        let mut paths = position.paths(mv).into_iter();
        Self {
            text: position.write_move(mv),
            path: paths.next().unwrap_or_default(),
            other_paths: paths.collect(),
        }
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Vec<usize>> {
        std::iter::once(&self.path).chain(&self.other_paths)
    }

    pub(crate) fn is_pass(&self) -> bool {
        self.path.is_empty()
    }
}

/// A move of the heat map.
#[derive(Clone, Debug)]
pub(crate) struct RankedStep {
    pub step: Step,
    /// The evaluator's rank for it, before any search.
    pub value: f64,
    pub urgency: Option<Urgency>,
}

#[derive(Clone, Debug)]
pub(crate) struct View {
    pub diagram: Diagram,
    pub side_names: [&'static str; 2],
    pub side_to_move: Side,
    pub outcome: Option<Outcome>,
    pub history: Vec<Step>,
    pub legal: Vec<Step>,
    pub winning_line: Vec<usize>,
    pub forbidden_cells: Vec<usize>,
    pub end_reason: Option<String>,
}

impl View {
    pub(crate) fn name(&self, side: Side) -> &'static str {
        self.side_names[side.index()]
    }

    /// The cells of the last move that was not a pass.
    pub(crate) fn last_path(&self) -> &[usize] {
        self.history
            .iter()
            .rfind(|step| !step.is_pass())
            .map_or(&[], |step| &step.path)
    }

    /// The pass, when there is nothing else to play.
    pub(crate) fn forced_pass(&self) -> Option<&Step> {
        self.legal.first().filter(|step| step.is_pass())
    }

    /// Each side's pieces, in the games where their number matters.
    pub(crate) fn counts(&self) -> Option<[usize; 2]> {
        let count = |side| {
            self.diagram
                .cells
                .iter()
                .flatten()
                .filter(|piece| piece.side == side)
                .count()
        };
        matches!(self.diagram.look, Look::Discs | Look::Men).then(|| Side::BOTH.map(count))
    }

    /// How the game ended, if it has.
    pub(crate) fn result(&self) -> Option<String> {
        Some(
            match (
                self.outcome?,
                self.counts().filter(|_| self.diagram.look == Look::Discs),
            ) {
                (Outcome::Draw, _) => "Draw".to_owned(),
                (Outcome::Win(side), None) => format!("{} wins", self.name(side)),
                (Outcome::Win(side), Some(discs)) => {
                    format!(
                        "{} wins by {} discs to {}",
                        self.name(side),
                        discs[side.index()],
                        discs[(!side).index()]
                    )
                }
            },
        )
    }
}
