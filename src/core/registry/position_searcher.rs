//! To be deleted.

use super::Position;
use crate::core::{
    engine::Engine,
    eval::Score,
    game::MoveIndex,
    search::{Analysis, Query, Scale, Settings, Variations},
};

pub(crate) trait PositionSearcher: Send {
    fn engine(&mut self) -> &mut Engine<Position>;
    fn scale(&self) -> Scale;
    fn search(&mut self, settings: &Settings) -> Option<Analysis<MoveIndex>> {
        let best = self.engine().go(settings, |_| {}).ok()?;
        Some(Analysis {
            best,
            score: 0,
            depth: 0,
            nodes: 0,
        })
    }
    fn variations(
        &mut self,
        settings: &Settings,
        query: Query<MoveIndex>,
        _: &mut dyn FnMut(&Variations<MoveIndex>) -> std::ops::ControlFlow<()>,
    ) -> Option<Variations<MoveIndex>> {
        self.engine().score_moves(settings, &query).ok()
    }
    fn ranked_moves(&mut self) -> Vec<(MoveIndex, Score)> {
        let unit = self.unit();
        let ranked = self.engine().ranked_moves().unwrap_or_default();
        ranked
            .into_iter()
            .map(|(mv, rank)| (mv, (rank * unit).round() as Score))
            .collect()
    }
    fn static_score(&mut self) -> Score {
        (self.engine().static_score().unwrap_or(0.0) * self.unit()).round() as Score
    }
    fn unit(&self) -> f64 {
        self.scale().unit
    }
}

impl PositionSearcher for (Engine<Position>, Scale) {
    fn engine(&mut self) -> &mut Engine<Position> {
        &mut self.0
    }
    fn scale(&self) -> Scale {
        self.1
    }
}

impl Position {
    pub(crate) fn searcher(
        &self,
        source: &super::Source,
    ) -> crate::Result<Box<dyn PositionSearcher>> {
        let mut engine = self.analysis_engine(source)?;
        let scale = engine.scale()?;
        Ok(Box::new((engine, scale)))
    }
}
