//! Frees a network's genes in stages, from a few that its weights share to one for each weight.
//!
//! The games that evolution needs grow with the number of genes. So a strategy first works on a
//! short *genotype*, which the network's [`Sharing`] expands into the genes that play. When a stage
//! ends, every genotype gains zeros for the genes that are freed, and the strategy goes on from there.
//!
//! Its memory is the length of a genotype, then each genome's genotype, then the strategy's memory.

use super::{
    population::{Genes, to_gene},
    strategy::{Origin, State, Strategy, Update},
};
use crate::core::{eval::Sharing, parallel, random::Streams};

/// There is a stage for each of the sharing's, in order, and the first starts at 0.
pub(crate) struct SharedGenes {
    pub sharing: Sharing,
    pub stages: Vec<SharingStage>,
}

pub(crate) struct SharingStage {
    /// The generations that come before it.
    pub start: u32,
    /// The length of its genotypes.
    pub genes: usize,
    /// What the genes that it adds count for. Small values keep their mutations from undoing what
    /// the earlier stages found.
    pub scale: f32,
    pub strategy: Box<dyn Strategy>,
}

/// The state of the strategy within, whose population is the genotypes, unless the memory is not
/// of that form.
pub(crate) fn unpack(state: &State) -> Option<State> {
    let (&length, rest) = state.memory.split_first()?;
    let length = (length.fract() == 0.0 && length >= 1.0).then_some(length as usize)?;
    let (genotypes, memory) = rest.split_at_checked(state.population.len().checked_mul(length)?)?;
    let to_genotype = |values: &[f64]| values.iter().copied().map(to_gene).collect();
    let population = parallel::map(genotypes.chunks(length), to_genotype);
    Some(State::new(population, memory.to_vec()))
}

impl SharedGenes {
    /// The stage of a generation, of which the first is 0.
    fn stage_of(&self, generation: u32) -> &SharingStage {
        let begun = self.stages.partition_point(|one| one.start <= generation);
        &self.stages[begun.saturating_sub(1)]
    }

    /// The stage whose genotypes are as long as these.
    fn stage_for(&self, genotypes: &[Genes]) -> Option<&SharingStage> {
        let length = genotypes.first()?.len();
        self.stages.iter().find(|stage| stage.genes == length)
    }

    fn expand(&self, genotype: &[f32]) -> Genes {
        let mut scaled = Vec::with_capacity(genotype.len());
        for stage in &self.stages {
            let added = genotype.iter().take(stage.genes).skip(scaled.len());
            scaled.extend(added.map(|gene| gene * stage.scale));
        }
        let mut genes = (self.sharing.expand)(&scaled);
        for gene in &mut genes {
            *gene = to_gene(f64::from(*gene));
        }
        genes
    }

    /// The state that the trainer sees, for a state of genotypes.
    fn pack(&self, stage: &SharingStage, inner: &State) -> State {
        let genotypes = &inner.population;
        let population = parallel::map(genotypes, |one| self.expand(one));

        let mut memory = Vec::with_capacity(1 + genotypes.len() * stage.genes + inner.memory.len());
        memory.push(stage.genes as f64);
        for genotype in genotypes {
            memory.extend(genotype.iter().copied().map(f64::from));
        }
        memory.extend(&inner.memory);
        State::new(population, memory)
    }
}

impl Strategy for SharedGenes {
    /// The saved genomes, if there are any, are genotypes of the stage in which to start.
    fn start(&self, origin: &Origin, streams: Streams) -> State {
        let (stage, sigma) = match self.stage_for(&origin.saved) {
            Some(stage) => (stage, 0.0),
            None => (self.stage_of(0), origin.sigma),
        };
        let mut inner = Origin::random(origin.population_size, stage.genes, sigma);
        inner.saved.clone_from(&origin.saved);
        self.pack(stage, &stage.strategy.start(&inner, streams))
    }

    fn tell(&self, state: &State, fitness: &[f64], generation: u32, streams: Streams) -> Update {
        let inner = unpack(state).unwrap_or_default();
        let Some(stage) = self.stage_for(&inner.population) else {
            // Only a faulty strategy inside can lead here. The trainer refuses an empty mean.
            return Update::new(inner, Vec::new());
        };
        let mut update = stage.strategy.tell(&inner, fitness, generation, streams);
        update.mean = self.expand(&update.mean);

        let next = self.stage_of(generation.saturating_add(1));
        update.state = if next.genes == stage.genes {
            self.pack(stage, &update.state)
        } else {
            let mut origin = Origin::random(fitness.len(), next.genes, 0.0);
            origin.saved = update.state.population;
            for genotype in &mut origin.saved {
                genotype.resize(next.genes, 0.0);
            }
            self.start(&origin, streams)
        };
        update
    }

    fn accepts(&self, state: &State) -> bool {
        unpack(state).is_some_and(|inner| {
            let stage = self.stage_for(&inner.population);
            stage.is_some_and(|stage| stage.strategy.accepts(&inner))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::{
        evolve::{Optimizer, tests::strategy},
        random::Purpose,
    };
    use std::sync::Arc;

    /// Three weights that share one gene, and get one each after generation 30.
    fn staged(kind: &str) -> SharedGenes {
        let expand = |genotype: &[f32]| {
            let own = |weight: usize| genotype.get(1 + weight).copied().unwrap_or(0.0);
            (0..3).map(|weight| genotype[0] + own(weight)).collect()
        };
        let sharing = Sharing {
            added_genes: vec![1, 3],
            expand: Arc::new(expand),
        };
        let stage = |(start, genes, scale)| SharingStage {
            start,
            genes,
            scale,
            strategy: strategy(&format!("strategy.kind = '{kind}'")),
        };
        let stages = [(0, 1, 1.0), (30, 4, 0.5)].map(stage).into();
        SharedGenes { sharing, stages }
    }

    #[test]
    fn weights_move_together_until_they_are_freed() {
        const BEST: [f32; 3] = [1.0, 2.0, 3.0];
        let fitness = |genes: &Genes| -> f64 {
            let gaps = genes.iter().zip(BEST).map(|(gene, best)| gene - best);
            -gaps.map(|gap| f64::from(gap * gap)).sum::<f64>()
        };
        for kind in ["genetic", "antithetic", "cma"] {
            let origin = Origin::random(32, 3, 1.0);
            let mut optimizer = Optimizer::new(Box::new(staged(kind)), &origin, 1).unwrap();
            let mut advance = || {
                let scores: Vec<f64> = optimizer.ask().iter().map(fitness).collect();
                optimizer.tell(&scores).unwrap()
            };
            let means: Vec<Genes> = (0..90).map(|_| advance()).collect();
            assert_eq!(means[29], [means[29][0]; 3]);
            assert!((means[29][0] - 2.0).abs() < 0.3, "{kind}: {:?}", means[29]);
            assert!(fitness(&means[89]) > -0.1, "{kind}: {:?}", means[89]);
        }
    }

    #[test]
    fn a_memory_of_another_form_is_refused() {
        let staged = staged("genetic");
        let streams = Streams::new(1, 0, Purpose::Start);
        let state = staged.start(&Origin::random(4, 3, 1.0), streams);
        assert!(staged.accepts(&state));
        for memory in [vec![], vec![2.0; 13], vec![4.0; 9], vec![1.0; 8]] {
            assert!(!staged.accepts(&State::new(state.population.clone(), memory)));
        }
    }
}
